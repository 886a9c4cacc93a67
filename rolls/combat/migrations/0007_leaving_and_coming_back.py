from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("combat", "0006_every_turn_is_counted"),
    ]

    operations = [
        migrations.AddField(
            model_name="vitals",
            name="left_after_round",
            field=models.PositiveIntegerField(
                help_text="The last round that they had played on leaving the fight under way.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="combatant",
            name="owed",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="combatant",
            name="turn",
            field=models.CharField(
                blank=True, choices=[("", "Waiting"), ("now", "Now")], max_length=3
            ),
        ),
    ]
