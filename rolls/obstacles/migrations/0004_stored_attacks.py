"""Apart from its neighbours, since PostgreSQL alters no table with key checks still pending."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def make_attacks(apps: Apps, schema_editor: object) -> None:
    """The attack and its target take the obstacle's id, as in the import of an old export."""
    Attack, AttackTarget, Attempt, Call, Obstacle = (
        apps.get_model("table", name)
        for name in ("Attack", "AttackTarget", "Attempt", "Call", "Obstacle")
    )
    rolled = Attempt.objects.filter(obstacle=OuterRef("pk")).values("character")[:1]
    asked = Call.objects.filter(request__obstacle=OuterRef("pk")).values("character")[:1]
    tests = list(
        Obstacle.objects.exclude(target=None)
        .annotate(attacker=Coalesce(Subquery(rolled), Subquery(asked)))
        .filter(attacker__isnull=False)
    )
    Attack.objects.bulk_create(
        Attack(id=t.id, campaign_id=t.campaign_id, attacker_id=t.attacker, at=t.created_at)
        for t in tests
    )
    AttackTarget.objects.bulk_create(
        AttackTarget(id=t.id, attack_id=t.id, character_id=t.target_id, settled=t.closed)
        for t in tests
    )
    Obstacle.objects.filter(id__in=Attack.objects.values("id")).update(attack=F("id"))


class Migration(migrations.Migration):
    dependencies = [("table", "0003_attacks")]

    operations = [migrations.RunPython(make_attacks)]
