from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def count_turns_owed(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Release 0.1.0 stored only whose turn it was, and which hidden NPCs that turn had passed."""
    combatants = apps.get_model("combat", "Combatant").objects.select_related("character")
    in_order = list(combatants.order_by("character__campaign_id", "place"))
    for _campaign, fight in groupby(in_order, lambda row: row.character.campaign_id):
        has_reached_the_turn = False
        for row in fight:
            has_reached_the_turn |= row.turn == "now"
            if row.owed is None:
                row.owed = has_reached_the_turn + (row.turn == "due")
            if row.turn == "due":
                row.turn = ""
            row.save(update_fields=["owed", "turn"])


class Migration(migrations.Migration):
    dependencies = [("combat", "0005_attacks_with_weapons")]

    operations = [migrations.RunPython(count_turns_owed, migrations.RunPython.noop)]
