import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("story", "0004_read_ahead")]

    operations = [
        migrations.RemoveConstraint("scenepiece", "a_piece_is_one_thing"),
        migrations.RemoveConstraint("scenepiece", "npc_in_a_scene_once"),
        migrations.RenameModel("ScenePiece", "Placement"),
        migrations.RenameField("placement", "npc", "character"),
        migrations.AlterField(
            "placement",
            "scene",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="placements",
                to="rolls.scene",
            ),
        ),
        migrations.AddField(
            "placement",
            "has_left",
            models.BooleanField(default=False, help_text="Its player still knows of the scene."),
        ),
        migrations.AddField(
            "placement",
            "known_name",
            models.CharField(
                blank=True, default="", help_text="If renamed since it left.", max_length=80
            ),
        ),
        migrations.AddConstraint(
            "placement",
            models.CheckConstraint(
                condition=models.Q(
                    models.Q(("character__isnull", False), ("obstacle", None), ("prop", None)),
                    models.Q(("character", None), ("obstacle__isnull", False), ("prop", None)),
                    models.Q(("character", None), ("obstacle", None), ("prop__isnull", False)),
                    _connector="OR",
                ),
                name="places_one_thing",
            ),
        ),
        migrations.AddConstraint(
            "placement",
            models.UniqueConstraint(fields=("scene", "character"), name="in_a_scene_once"),
        ),
    ]
