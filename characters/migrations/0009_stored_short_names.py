from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.lib.personal_names import give_short_names


def store_short_names(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The living keep the short names that the table showed for them."""
    model = apps.get_model("characters", "Character")
    enlisted = model.objects.filter(status__in=("approved", "dead")).exclude(player=None)
    everyone = list(enlisted.order_by("campaign_id", "status", "created_at"))
    for _campaign, rows in groupby(everyone, lambda row: row.campaign_id):
        give_short_names(*(list(group) for _status, group in groupby(rows, lambda row: row.status)))
    model.objects.bulk_update(everyone, ["short_name"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("characters", "0008_named_rolls")]

    operations = [migrations.RunPython(store_short_names, migrations.RunPython.noop)]
