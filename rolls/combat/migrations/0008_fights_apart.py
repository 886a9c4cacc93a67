import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("combat", "0007_leaving_and_coming_back"), ("rolls", "0002_scenes")]

    operations = [
        migrations.AlterField(
            "fight",
            "campaign",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            "fight",
            "scene",
            models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="rolls.scene",
            ),
        ),
        migrations.AddConstraint(
            "fight",
            models.UniqueConstraint(
                condition=models.Q(("scene", None)),
                fields=("campaign",),
                name="one_fight_at_the_table",
            ),
        ),
        migrations.AlterField(
            "surroundings",
            "campaign",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            "surroundings",
            "scene",
            models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="rolls.scene",
            ),
        ),
        migrations.AddConstraint(
            "surroundings",
            models.UniqueConstraint(
                condition=models.Q(("scene", None)),
                fields=("campaign",),
                name="one_light_outside_scenes",
            ),
        ),
        migrations.AddField("prop", "apart_in", models.UUIDField(null=True)),
    ]
