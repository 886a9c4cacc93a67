from typing import Any

from django.db import migrations


def move_blindness(apps: Any, schema_editor: Any) -> None:
    apps.get_model("combat", "Vitals").objects.filter(blind=True).update(conditions={"blind": None})
    for seen in apps.get_model("characters", "LastSeen").objects.all():
        conditions = {"blind": None} if seen.vitals.pop("blind", False) else {}
        seen.vitals |= {"pools": {}, "conditions": conditions}
        seen.save()


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0010_partings"),
        ("combat", "0010_pools_and_conditions"),
        ("story", "0006_stored_casts"),
    ]

    operations = [
        migrations.RunPython(move_blindness, migrations.RunPython.noop),
    ]
