"""Works out where each character and object is, and what those left behind last saw of it.

A thing may be placed in several open scenes, and is in the one that it came to last. A fighter
stays where its fight is. The answer is kept in `apart_in`, which nothing else writes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Greatest

from campaigns.models import Campaign
from characters.gear.items import carried_by
from characters.models import Character
from characters.sheets.item_designs import ItemDesign
from rolls.checks.state import VitalsState
from rolls.combat.models import Combatant, Prop, Vitals, vitals_of
from rolls.models import Clock, Scene
from rolls.story.models import Placement


def settle(campaign: Campaign) -> None:
    """Updates each thing's stage. Call it after a change of placements, status or cast."""
    apart = campaign.scenes.filter(status=Scene.Status.OPEN, has_cast=True)
    stages = set(apart.values_list("id", flat=True))
    _give_each_a_clock(campaign, stages)
    latest = _latest_placements(campaign)
    may_move = Q(id__in=[who for who in latest if who]) | Q(apart_in__isnull=False)
    fighters = Combatant.objects.filter(character__campaign=campaign)
    fighting = set(fighters.values_list("character", flat=True))
    characters = list(campaign.characters.filter(may_move))
    stage_after = {each.id: _stage_of(latest.get(each.id)) for each in characters}
    for each in characters:
        if each.id in fighting:
            stage_after[each.id] = each.apart_in if each.apart_in in stages else None
    before = _seats_by_stage(characters, {each.id: each.apart_in for each in characters})
    after = _seats_by_stage(characters, stage_after)
    for each in characters:
        stage_id = stage_after[each.id]
        left_behind = before[each.apart_in] - after[stage_id] if stage_id else set()
        for seat_id in () if each.is_npc else left_behind:
            _remember(each, seat_id)
        if stage_id != each.apart_in:
            _move(each, stage_id, latest.get(each.id), is_fighting=each.id in fighting)
    for prop in campaign.props.filter(may_move):
        if (stage_id := _stage_of(latest.get(prop.id))) != prop.apart_in:
            prop.hidden = _arrives_hidden(prop, latest.get(prop.id), otherwise=True)
            prop.apart_in = stage_id
            prop.save(update_fields=["hidden", "apart_in"])


def _give_each_a_clock(campaign: Campaign, stages: set[UUID]) -> None:
    """Gives each new stage a clock, which counts on from the table's round."""
    clocks = {clock.scene_id: clock for clock in campaign.clocks.all()} if stages else {}
    table = clocks.get(None) or Clock()
    for stage_id in stages - set(clocks):
        campaign.clocks.create(
            scene_id=stage_id, round=table.round, rounds_before_mission=table.rounds_before_mission
        )


def _latest_placements(campaign: Campaign) -> Mapping[UUID | None, Placement]:
    """Maps the id of each character or object to its latest placement in an open scene."""
    placements = Placement.objects.filter(
        scene__campaign=campaign, scene__status=Scene.Status.OPEN, obstacle=None, has_left=False
    )
    in_order = placements.select_related("scene").order_by(
        Greatest("created_at", "scene__opened_at")
    )
    return {each.character_id or each.prop_id: each for each in in_order}


def _stage_of(placement: Placement | None) -> UUID | None:
    return placement.scene_id if placement and placement.scene.has_cast else None


def _seats_by_stage(
    characters: Iterable[Character], stages: Mapping[UUID, UUID | None]
) -> Mapping[UUID | None, set[UUID]]:
    seats = defaultdict(set)
    for each in characters:
        if each.player_id and stages[each.id]:
            seats[stages[each.id]].add(each.player_id)
    return seats


def _move(
    character: Character, stage_id: UUID | None, placement: Placement | None, *, is_fighting: bool
) -> None:
    if not character.apart_in:
        _remember(character, None)
    if not is_fighting:
        # Its last turn was counted by another stage's clock.
        character.campaign.attacks.filter(attacker=character).update(round=None)
        Vitals.objects.filter(character=character).update(left_after_round=None)
    if character.is_npc and not is_fighting:
        was_unknown = not character.last_seen.filter(seat=None, hidden=False).exists()
        character.hidden = _arrives_hidden(character, placement, otherwise=was_unknown)
    if not stage_id:
        character.last_seen.all().delete()
    character.apart_in = stage_id
    character.save(update_fields=["hidden", "apart_in"])


def _arrives_hidden(
    thing: Character | Prop, placement: Placement | None, *, otherwise: bool
) -> bool:
    """Whether a thing is hidden on its new stage. With no placement, it returns `otherwise`."""
    if not placement:
        return otherwise
    if placement.scene_id == thing.apart_in:  # The whole table has come to its scene.
        return thing.hidden
    return placement.stays_hidden and (thing.hidden or thing.apart_in is not None)


def _remember(character: Character, seat_id: UUID | None) -> None:
    vitals = vitals_of(character)
    items = [{"id": str(each.id)} | asdict(ItemDesign.of(each)) for each in carried_by(character)]
    as_it_is = {
        "status": character.status,
        "hidden": character.hidden,
        "equipment": character.equipment,
        "ledger_lines": character.ledger.count(),
        "vitals": {name: getattr(vitals, name) for name in VitalsState._fields[1:]},
        "items": items,
    }
    character.last_seen.update_or_create(seat_id=seat_id, defaults=as_it_is)
