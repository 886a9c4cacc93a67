import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rolls", "0004_shared_entries")]

    operations = [
        migrations.AddField(
            "scene",
            "name_for_all",
            models.CharField(
                blank=True, default="", help_text="If renamed since it got a cast.", max_length=80
            ),
        ),
        migrations.CreateModel(
            "Clock",
            [
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("round", models.PositiveIntegerField(default=1)),
                ("rounds_before_mission", models.PositiveIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clocks",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "scene",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="rolls.scene",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            "clock",
            models.UniqueConstraint(
                condition=models.Q(("scene", None)),
                fields=("campaign",),
                name="one_clock_at_the_table",
            ),
        ),
    ]
