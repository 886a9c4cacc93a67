from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0008_fights_apart"),
    ]

    operations = [
        migrations.AddField(
            model_name="combatant",
            name="turned_at",
            field=models.DateTimeField(help_text="When its turn last began or ended.", null=True),
        ),
    ]
