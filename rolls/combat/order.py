"""Reads and stores a stage's `Order`, whose rules are in `rolls.rules.turn_order`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from pydantic import Json

from campaigns.lib import sql
from campaigns.lib.clock import distinct_now
from campaigns.models import Campaign
from campaigns.slices import slice_of, state_of
from characters.models import Character, Status
from characters.sheets.state import Roster, roster_slice
from rolls.checks.state import Health, health_slice
from rolls.combat.models import Combatant, Fight
from rolls.combat.state import CombatantState, order_slice
from rolls.log.clocks import clock_at, clocks_slice
from rolls.rules.turn_order import Order, Place, Step

Turn = Combatant.Turn
_ITS_FIGHT = "campaign_id = %(id)s AND COALESCE(scene_id, campaign_id) = %(stage)s"


def places_of(rows: Iterable[CombatantState], roster: Roster, health: Health) -> tuple[Place, ...]:
    return tuple(
        Place(
            str(row.character_id),
            hidden=who.hidden,
            is_npc=who.is_npc,
            standing=who.status == Status.APPROVED and not health.is_out(who),
            group=row.group,
            owed=row.owed,
            missed=row.missed,
        )
        for row in rows
        for who in [roster[row.character_id]]
    )


def as_order(
    rows: Sequence[CombatantState], roster: Roster, health: Health, round_number: int
) -> Order:
    """Builds an order with no steps. The rows that a player knows of give that player's order."""
    turn = next((str(row.character_id) for row in rows if row.turn == Turn.NOW), None)
    by_sides = any(row.by_sides for row in rows)
    return Order(round_number, places_of(rows, roster, health), turn, by_sides=by_sides).settled()


def turn_mark(order: Order) -> str:
    """Names the current turn. A screen sends it back, so that two taps pass the turn once."""
    if order.by_sides and order.current:
        return f"{order.current_round}/{'npcs' if order.current.is_npc else 'players'}"
    return f"{order.round}/{order.current.id if order.current else ''}"


def current_order(campaign: Campaign, stage_id: UUID | None) -> Order:
    """Returns the order as it stands, without the steps that Back would need."""
    state = state_of(campaign.id)
    rows, clock = state[order_slice].get(stage_id, ()), state[clocks_slice].at(stage_id)
    return as_order(rows, state[roster_slice], state[health_slice], clock.round)


def load_order(campaign: Campaign, stage_id: UUID | None) -> Order:
    """Returns the order with the steps that Back can take back, within this mission."""
    order, clock = current_order(campaign, stage_id), clock_at(campaign.id, stage_id)
    query = f"SELECT steps FROM combat_fight WHERE {_ITS_FIGHT}"
    row: Any = tuple[Json[list[Any]]]
    fight = {"id": campaign.id, "stage": stage_id or campaign.id}
    for (stored,) in sql.select(row, query, **fight) if order.places else ():
        own = (each for each in stored if each["round"] > clock.rounds_before_mission)
        steps = tuple(Step(**each | {"actors": tuple(each["actors"])}) for each in own)
        return replace(order, steps=steps)
    return order


def store_order(campaign: Campaign, stage_id: UUID | None, order: Order) -> None:
    rows = slice_of(campaign.id, order_slice).get(stage_id, ())
    stored = {str(row.character_id): row for row in rows}
    update = """
        UPDATE combat_combatant
        SET place = %(place)s, turn = %(turn)s, owed = %(owed)s, missed = %(missed)s,
            turned_at = %(turned_at)s
        WHERE character_id = %(character_id)s"""
    holders = _side_in_turn(order.in_the_open, stored) if order.by_sides else {order.turn}
    for index, place in enumerate(order.places):
        row, turn = stored[place.id], Turn.NOW if place.id in holders else Turn.WAITING
        moved = row._replace(place=index, turn=turn.value, owed=place.owed, missed=place.missed)
        if (moved.turn, moved.owed) != (row.turn, row.owed):
            moved = moved._replace(turned_at=distinct_now())
        if moved != row:
            sql.execute(update, **moved._asdict())
    steps = [vars(step) for step in order.steps]
    update = f"UPDATE combat_fight SET steps = %(steps)s, by_sides = %(sides)s WHERE {_ITS_FIGHT}"
    fight = {"id": campaign.id, "stage": stage_id or campaign.id}
    if not sql.execute(update, steps=json.dumps(steps), sides=order.by_sides, **fight):
        Fight.objects.create(
            campaign=campaign, scene_id=stage_id, steps=steps, by_sides=order.by_sides
        )


def _side_in_turn(order: Order, stored: Mapping[str, CombatantState]) -> set[str]:
    """Returns those who hold a side's turn, with any who fell in it.

    A fall stores no order. If the next step dropped the fallen, a hidden one would show in the
    time at which the turn began.
    """
    return set(order.acting) | {
        each.id
        for each in order.current_side
        if stored[each.id].turn == Turn.NOW and stored[each.id].missed == each.missed
    }


def give_turn_back(character: Character) -> None:
    """Gives a fighter whose fall was just undone the turn that passed them by."""
    if Combatant.objects.filter(character=character).exists():
        order = load_order(character.campaign, character.apart_in)
        store_order(character.campaign, character.apart_in, order.given_back(str(character.id)))
