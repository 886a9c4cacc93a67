"""Reads and stores a campaign's `Order`, whose rules are in `rolls.rules.turn_order`."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.db.models import QuerySet

from campaigns.lib.prepared import prepared
from campaigns.models import Campaign
from characters.models import Character, Status
from rolls.combat.models import Combatant, Fight, fight_of, vitals_of
from rolls.rules.turn_order import Order, Place, Step

Turn = Combatant.Turn


def order_of(campaign: Campaign) -> list[Combatant]:
    return _combatants(campaign)


@prepared
def _combatants(campaign: Campaign) -> QuerySet[Combatant]:
    combatants = Combatant.objects.filter(character__campaign=campaign)
    joined = combatants.select_related("character__vitals", "character__campaign")
    return joined.prefetch_related("character__skills")


def can_act(combatant: Combatant) -> bool:
    character = combatant.character
    return character.status == Status.APPROVED and not vitals_of(character).is_down


def as_order(rows: Sequence[Combatant], round_number: int) -> Order:
    """With no steps. The rows that a player knows of give that player's order."""
    turn = next((str(row.character_id) for row in rows if row.turn == Turn.NOW), None)
    places = tuple(
        Place(
            str(row.character_id),
            hidden=row.character.hidden,
            standing=can_act(row),
            group=row.group,
            owed=row.owed,
            missed=row.missed,
        )
        for row in rows
    )
    return Order(round_number, places, turn).settled()


def steps_of(campaign: Campaign, fight: Fight) -> tuple[Step, ...]:
    """Back never leaves the mission."""
    steps = (Step(**each | {"actors": tuple(each["actors"])}) for each in fight.steps)
    return tuple(step for step in steps if step.round > campaign.rounds_before_mission)


def load_order(campaign: Campaign) -> Order:
    order = as_order(order_of(campaign), campaign.round)
    return replace(order, steps=steps_of(campaign, fight_of(campaign))) if order.places else order


def store_order(campaign: Campaign, order: Order) -> None:
    rows = Combatant.objects.filter(character__campaign=campaign)
    by_id = {str(row.character_id): row for row in rows}
    moved = []
    for index, place in enumerate(order.places):
        row, turn = by_id[place.id], Turn.NOW if place.id == order.turn else Turn.WAITING
        if (row.place, row.turn, row.owed, row.missed) != (index, turn, place.owed, place.missed):
            row.place, row.turn, row.owed, row.missed = index, turn, place.owed, place.missed
            moved.append(row)
    Combatant.objects.bulk_update(moved, ["place", "turn", "owed", "missed"])
    fight = fight_of(campaign)
    fight.steps = [asdict(step) for step in order.steps]
    fight.save()


def give_turn_back(character: Character) -> None:
    """For someone whose fall was just undone."""
    if Combatant.objects.filter(character=character).exists():
        order = load_order(character.campaign)
        store_order(character.campaign, order.given_back(str(character.id)))
