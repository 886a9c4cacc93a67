"""The wounds' slice of the state. Fights write it, and every roll asks it who is down."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from campaigns.lib import sql
from campaigns.slices import State, state_slice
from characters.sheets.state import CharacterState, Roster, roster_slice


class VitalsState(NamedTuple):
    character_id: UUID | None = None
    lost: int = 0
    shown: bool = False
    blind: bool = False
    fate: str = ""
    wakes_in: int = 0


_UNHURT = VitalsState()


@dataclass(frozen=True, eq=False)
class Health:
    vitals: Mapping[UUID | None, VitalsState]

    def of(self, character: CharacterState) -> VitalsState:
        return self.vitals.get(character.id, _UNHURT)

    def hit_points(self, character: CharacterState) -> int:
        return character.max_hit_points - self.of(character).lost

    def is_down(self, character: CharacterState) -> bool:
        return self.of(character).lost >= max(character.max_hit_points, 1)


@state_slice("combat.Vitals characters.Character")
def health_slice(campaign_id: UUID) -> Health:
    query = """
        SELECT who.id, lost, shown, blind, fate, wakes_in
        FROM combat_vitals JOIN characters_character who ON who.id = character_id
        WHERE who.campaign_id = %(campaign)s AND who.status = 'approved'"""
    rows = sql.select(VitalsState, query, campaign=campaign_id)
    return Health({row.character_id: row for row in rows})


def health_as_in(roster: Roster, health: Health) -> Health:
    """The wounds that go with one seat's roster: as they were, of those apart from it."""
    if not roster.remembered:
        return health
    vitals = dict(health.vitals)
    for who, memory in roster.remembered.items():
        vitals[who] = VitalsState(who, **memory.vitals)
    return Health(vitals)


def those_down(state: State) -> frozenset[UUID]:
    return state.once(_those_down, state[roster_slice], state[health_slice])


def _those_down(roster: Roster, health: Health) -> frozenset[UUID]:
    hurt = (roster[who] for who in health.vitals if who)
    return frozenset(each.id for each in hurt if health.is_down(each))
