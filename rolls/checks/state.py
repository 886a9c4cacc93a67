"""The slice of the state with each character's pools and conditions, which every roll reads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID

from pydantic import Json

from campaigns.games.figures import Figure
from campaigns.games.names import HIT_POINTS
from campaigns.lib import sql
from campaigns.models import Seat
from campaigns.slices import State, slice_of, state_slice
from characters.models import Character
from characters.sheets.state import CharacterState, Roster, roster_slice
from characters.sheets.vitality import figure_of
from rolls.rules.pools import lasting


class VitalsState(NamedTuple):
    character_id: UUID | None = None
    lost: int = 0
    shown: bool = False
    fate: str = ""
    wakes_in: int = 0
    pools: Json[dict[str, int]] = {}  # noqa: RUF012
    conditions: Json[dict[str, int | None]] = {}  # noqa: RUF012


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

    def figure(self, character: CharacterState) -> Figure:
        """Returns the character as it stands, with its wounds, pools and conditions."""
        return self.applied_to(character.figure, character.id)

    def applied_to(self, figure: Figure, character_id: UUID) -> Figure:
        if not (vitals := self.vitals.get(character_id)):
            return figure
        changes = {**vitals.pools, HIT_POINTS: -vitals.lost}
        return figure.in_play(changes, tuple(lasting(vitals.conditions)))

    def is_out(self, character: CharacterState) -> bool:
        """Whether it is down, or under a condition that lets it do nothing."""
        has_conditions = bool(self.of(character).conditions)
        is_stopped = has_conditions and self.figure(character).stopped_by is not None
        return is_stopped or self.is_down(character)


@state_slice("combat.Vitals characters.Character")
def health_slice(campaign_id: UUID) -> Health:
    query = """
        SELECT who.id, lost, shown, fate, wakes_in, pools, conditions
        FROM combat_vitals JOIN characters_character who ON who.id = character_id
        WHERE who.campaign_id = %(campaign)s AND who.status = 'approved'"""
    rows = sql.select(VitalsState, query, campaign=campaign_id)
    return Health({row.character_id: row for row in rows})


def health_as_in(roster: Roster, health: Health) -> Health:
    """Returns the wounds as one seat knows them: for characters in other scenes, as last seen."""
    if not roster.remembered:
        return health
    vitals = dict(health.vitals)
    for who, memory in roster.remembered.items():
        vitals[who] = VitalsState(who, **memory.vitals)
    return Health(vitals)


def as_they_stand(state: State, seat: Seat | None = None) -> Roster:
    """Returns the roster with each figure as play has left it, as far as this seat knows."""
    roster = state[roster_slice].seen_by(seat) if seat else state[roster_slice]
    if roster.rules.game.format == 1:  # Nothing that happens in play changes its numbers.
        return roster
    return state.once(_in_play, roster, state.once(health_as_in, roster, state[health_slice]))


def _in_play(roster: Roster, health: Health) -> Roster:
    touched = (roster[who] for who in health.vitals if who)
    changed = {each.id: replace(each, figure=health.figure(each)) for each in touched}
    return replace(roster, characters={**roster.characters, **changed})


def figure_now(character: Character) -> Figure:
    """Returns a stored character as it stands, whether or not its sheet is approved."""
    health = slice_of(character.campaign_id, health_slice)
    return health.applied_to(figure_of(character), character.id)


def those_out(state: State) -> frozenset[UUID]:
    """Returns the characters who cannot act."""
    return state.once(_those_out, state[roster_slice], state[health_slice])


def _those_out(roster: Roster, health: Health) -> frozenset[UUID]:
    hurt = (roster[who] for who in health.vitals if who)
    return frozenset(each.id for each in hurt if health.is_out(each))
