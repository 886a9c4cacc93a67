from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.lib.colours import give_colours


def store_colours(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    model = apps.get_model("characters", "Character")
    enlisted = model.objects.filter(status__in=("approved", "dead")).exclude(player=None)
    everyone = list(enlisted.order_by("campaign_id", "status", "created_at"))
    for _campaign, rows in groupby(everyone, lambda row: row.campaign_id):
        give_colours(list(rows))
    model.objects.bulk_update(everyone, ["colour"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("characters", "0013_colours")]

    operations = [migrations.RunPython(store_colours, migrations.RunPython.noop)]
