import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0009_stored_short_names")]

    operations = [
        migrations.AddField("character", "apart_in", models.UUIDField(null=True)),
        migrations.CreateModel(
            "LastSeen",
            [
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("submitted", "Under review"),
                            ("returned", "Returned"),
                            ("approved", "Approved"),
                            ("dead", "Fallen"),
                        ],
                        max_length=10,
                    ),
                ),
                ("hidden", models.BooleanField()),
                ("equipment", models.TextField(blank=True)),
                ("ledger_lines", models.PositiveIntegerField()),
                (
                    "vitals",
                    models.JSONField(help_text="Its wounds, by the names of their columns."),
                ),
                ("items", models.JSONField(help_text="Each item's id and design.")),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="last_seen",
                        to="characters.character",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.member",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            "lastseen",
            models.UniqueConstraint(fields=("character", "seat"), name="last_seen_by_a_seat"),
        ),
        migrations.AddConstraint(
            "lastseen",
            models.UniqueConstraint(
                condition=models.Q(("seat", None)),
                fields=("character",),
                name="last_seen_by_the_table",
            ),
        ),
    ]
