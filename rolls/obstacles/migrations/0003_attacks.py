import uuid
from typing import Any

import django.utils.timezone
from django.db import migrations, models


def _id() -> Any:
    return models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)


def _key(to: str, related_name: str, null: bool = False) -> Any:
    return models.ForeignKey(to, models.CASCADE, related_name=related_name, null=null)


class Migration(migrations.Migration):
    dependencies = [("table", "0002_attack_targets")]

    operations = [
        migrations.CreateModel(
            name="Attack",
            fields=[
                ("id", _id()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attacker", _key("characters.character", "+")),
                ("campaign", _key("campaigns.campaign", "attacks")),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="AttackTarget",
            fields=[
                ("id", _id()),
                (
                    "settled",
                    models.BooleanField(
                        default=False, help_text="Its damage was dealt, or waived."
                    ),
                ),
                ("attack", _key("table.attack", "targets")),
                ("character", _key("characters.character", "+")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("attack", "character"), name="targeted_once")
                ]
            },
        ),
        migrations.AddField(
            model_name="obstacle", name="attack", field=_key("table.attack", "tests", null=True)
        ),
    ]
