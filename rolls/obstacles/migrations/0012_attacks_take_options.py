from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("table", "0011_options_and_modifiers"),
    ]

    operations = [
        migrations.AddField(
            model_name="attack",
            name="modifier",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="attack",
            name="option",
            field=models.CharField(blank=True, default="", max_length=40),
        ),
    ]
