from typing import Any

from django.db import migrations
from django.db.models.functions import Greatest

UNHURT = {"lost": 0, "shown": False, "blind": False, "fate": "", "wakes_in": 0}
OF_AN_ITEM = "name quantity skill damage range capacity ammunition armour expendable"


def move_casts_and_rounds(apps: Any, schema_editor: Any) -> None:
    placements, clocks = (
        apps.get_model("story.Placement").objects,
        apps.get_model("rolls.Clock").objects,
    )
    for member in apps.get_model("rolls.CastMember").objects.select_related("scene"):
        scene = member.scene
        placements.create(
            id=member.id,
            scene=scene,
            character_id=member.character_id,
            has_left=member.has_left,
            created_at=scene.created_at,
        )
    for campaign in apps.get_model("campaigns.Campaign").objects.all():
        apart = campaign.scenes.filter(status="open", has_cast=True)
        for scene in [None, *apart]:
            clocks.create(
                campaign=campaign,
                scene=scene,
                round=campaign.round,
                rounds_before_mission=campaign.rounds_before_mission,
            )


def part_the_casts(apps: Any, schema_editor: Any) -> None:
    """Each thing goes to the open scene that it came to last. A fight stays the whole table's."""
    placements = apps.get_model("story.Placement").objects
    in_play = placements.filter(scene__status="open", has_left=False, obstacle=None)
    in_order = in_play.order_by(Greatest("created_at", "scene__opened_at"))
    latest = {each.character_id or each.prop_id: each for each in in_order}
    fighting = set(apps.get_model("combat.Combatant").objects.values_list("character", flat=True))
    for placement in latest.values():
        thing = placement.character or placement.prop
        if placement.scene.has_cast and thing.id not in fighting:
            if placement.character:
                remember(apps, thing)
            thing.hidden, thing.apart_in = (
                thing.hidden and placement.stays_hidden,
                placement.scene_id,
            )
            thing.save()


def remember(apps: Any, character: Any) -> None:
    vitals = apps.get_model("combat.Vitals").objects.filter(character=character)
    items = character.items.filter(quantity__gt=0).values("id", *OF_AN_ITEM.split())
    character.last_seen.create(
        status=character.status,
        hidden=character.hidden,
        equipment=character.equipment,
        ledger_lines=character.ledger.count(),
        vitals=vitals.values(*UNHURT).first() or UNHURT,
        items=[item | {"id": str(item["id"])} for item in items],
    )


def move_them_back(apps: Any, schema_editor: Any) -> None:
    casts = apps.get_model("story.Placement").objects.filter(character__player__isnull=False)
    for row in casts.values("id", "scene_id", "character_id", "has_left"):
        apps.get_model("rolls.CastMember").objects.update_or_create(id=row["id"], defaults=row)
    casts.delete()
    clocks = apps.get_model("rolls.Clock").objects.all()
    for clock in clocks.filter(scene=None).select_related("campaign"):
        clock.campaign.round = clock.round
        clock.campaign.rounds_before_mission = clock.rounds_before_mission
        clock.campaign.save()
    clocks.delete()


def bring_everyone_back(apps: Any, schema_editor: Any) -> None:
    apps.get_model("characters.LastSeen").objects.all().delete()
    characters = apps.get_model("characters.Character").objects.exclude(apart_in=None)
    characters.filter(player=None).update(hidden=True)
    characters.update(apart_in=None)
    apps.get_model("combat.Prop").objects.exclude(apart_in=None).update(hidden=True, apart_in=None)


class Migration(migrations.Migration):
    dependencies = [
        ("story", "0005_placements"),
        ("rolls", "0005_clocks"),
        ("characters", "0010_partings"),
        ("combat", "0008_fights_apart"),
        ("table", "0010_indexes_of_open_attacks"),
    ]

    operations = [
        migrations.RunPython(move_casts_and_rounds, move_them_back),
        migrations.RunPython(part_the_casts, bring_everyone_back),
    ]
