"""What a seat may know of one stage's fight, and of everyone's wounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from campaigns.models import Member, Seat
from campaigns.slices import State, state_of
from campaigns.state import campaign_slice
from characters.models import Status
from characters.sheets.catalogue import in_viewer_language, name_of
from characters.sheets.likeness import likeness
from characters.sheets.state import CharacterState, Face, Roster, roster_slice
from rolls.checks.state import Health, health_as_in, health_slice
from rolls.combat import wording
from rolls.combat.borrowing import InForce, in_force
from rolls.combat.order import as_order, turn_mark
from rolls.combat.state import (
    CombatantState,
    FightState,
    PropState,
    SurroundingsState,
    fight_slice,
    order_slice,
    surroundings_slice,
)
from rolls.log.clocks import ClockState, clocks_slice
from rolls.log.state import scenes_slice
from rolls.rules.dying import Fate, dying_odds
from rolls.rules.pools import lasting
from rolls.rules.turn_order import Order
from rolls.rules.visibility import BLIND, Condition


class PoolState(NamedTuple):
    key: str
    name: str
    now: int
    max: int


class Tag(NamedTuple):
    """A condition that a character is under."""

    key: str
    name: str
    rounds: int | None  # the rounds left; None lasts until it is removed


class Fighter(NamedTuple):
    """A character's pools and conditions. None stands for a number that the viewer may not know."""

    character: Face
    hit_points: int | None
    maximum: int | None
    state: str  # "", "down", "dying", "doomed", "unconscious" or "fallen"
    wakes: str
    blind: bool
    pools: tuple[PoolState, ...]  # besides hit points; only a GM gets an NPC's
    conditions: tuple[Tag, ...]
    can_act: bool
    has_powers: bool

    @property
    def state_name(self) -> str:
        return self.wakes or str(wording.STATE_NAMES[self.state])

    @property
    def odds(self) -> Mapping[str, Fraction]:
        chances = dying_odds(self.hit_points or 0)
        return {str(wording.FATE_NAMES[fate]): chance for fate, chance in chances.items()}


class Turn(NamedTuple):
    """One row of the order: a fighter, or a group that acts together."""

    name: str
    members: tuple[Fighter, ...]
    is_current: bool

    @property
    def first(self) -> Fighter:
        return self.members[0]

    @property
    def face(self) -> Face:
        """A group has its first member's picture, or else its own initials."""
        face = self.first.character
        return face._replace(name=self.name) if self.members[1:] else face

    @property
    def is_out(self) -> bool:
        return all(fighter.state for fighter in self.members)

    def label(self, fighter: Fighter) -> str:
        """Returns what tells one member from the others, such as the 4 of “Sentry 4”."""
        return fighter.character.name.removeprefix(f"{self.name} ")


@dataclass(frozen=True, eq=False)
class Wounds:
    """Each character as a fighter. It is apart from `Battle`, so that a new turn reuses it."""

    _roster: Roster
    _health: Health
    rules: InForce
    is_for_gm: bool

    def __getitem__(self, character_id: UUID) -> Fighter:
        if character_id not in self._made:
            self._made[character_id] = self._fighter(self._roster[character_id])
        return self._made[character_id]

    @cached_property
    def _made(self) -> dict[UUID, Fighter]:
        return {}

    @cached_property
    def survivors(self) -> tuple[Face, ...]:
        """The living who are known to the viewer, with the players' characters first."""
        known = (each.face for each in self._roster.living if self.is_for_gm or not each.hidden)
        return tuple(sorted(known, key=lambda each: each.is_npc))

    @cached_property
    def at_deaths_door(self) -> tuple[Fighter, ...]:
        """The fighters who wait for their dying roll, or for the GM to confirm it."""
        hurt = (self[each.id] for each in self.survivors if each.id in self._health.vitals)
        return tuple(each for each in hurt if each.state in ("dying", "doomed"))

    def _fighter(self, character: CharacterState) -> Fighter:
        vitals, state = self._health.of(character), self._state(character)
        is_open = state != "fallen" and (self.is_for_gm or vitals.shown or not character.is_npc)
        knows_its_sheet, game = self.is_for_gm or not character.is_npc, self._roster.rules
        conditions = lasting(vitals.conditions)
        return Fighter(
            character.face,
            hit_points=self._health.hit_points(character) if is_open else None,
            maximum=character.max_hit_points if is_open else None,
            state=state,
            wakes=wording.wakes(vitals.fate, vitals.wakes_in) if state == "unconscious" else "",
            blind=BLIND in conditions and self.rules.visibility,
            pools=self._pools(character) if is_open and knows_its_sheet else (),
            conditions=tuple(
                Tag(key, in_viewer_language(*wording.condition_names(game, key)), rounds)
                for key, rounds in conditions.items()
            ),
            has_powers=knows_its_sheet and bool(character.figure.powers),
            can_act=not (state or self._health.is_out(character)),
        )

    def _pools(self, character: CharacterState) -> tuple[PoolState, ...]:
        """Returns a character's pools, less any that it has none of, such as a soldier's mana."""
        figure, pools = self._health.figure(character), self._roster.rules.game.pools
        states = (PoolState(each.key, name_of(each), *figure.pool(each.key)) for each in pools)
        return tuple(each for each in states if each.max)

    def _state(self, character: CharacterState) -> str:
        if character.status == Status.DEAD:
            return "fallen"
        if not self._health.is_down(character):
            return ""
        fate = self._health.of(character).fate
        if not self.rules.dying or (character.is_npc and not fate):
            return "down"
        if not fate:
            return "dying"
        return "doomed" if fate == Fate.DEAD else "unconscious"


@dataclass(frozen=True, eq=False)
class Battle:
    stage_id: UUID | None
    clock: ClockState
    _light: Condition
    _roster: Roster
    _health: Health
    _everyone: tuple[CombatantState, ...]
    _fighting_at_the_table: tuple[CombatantState, ...]
    _surroundings: SurroundingsState
    fight: FightState
    wounds: Wounds

    @property
    def rules(self) -> InForce:
        return self.wounds.rules

    @cached_property
    def _combatants(self) -> Mapping[UUID, CombatantState]:
        return {
            each.character_id: each
            for each in self._everyone
            if self.wounds.is_for_gm or not self._roster[each.character_id].hidden
        }

    @cached_property
    def _turns(self) -> Order:
        rows = list(self._combatants.values())
        return as_order(rows, self._roster, self._health, self.clock.round)

    @cached_property
    def order(self) -> tuple[Fighter, ...]:
        return tuple(self.wounds[who] for who in self._combatants)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        groups: dict[object, list[Fighter]] = {}
        for each, combatant in zip(self.order, self._combatants.values(), strict=True):
            key = combatant.group or combatant.character_id, each.character.hidden
            groups.setdefault(key, []).append(each)
        return tuple(
            Turn(
                likeness(group[0].character) if group[1:] else group[0].character.short_name,
                tuple(group),
                is_current=any(each in self.acting for each in group),
            )
            for group in groups.values()
        )

    @cached_property
    def acting(self) -> tuple[Fighter, ...]:
        """Whose turn it is: one fighter, a group, or those of a side who have yet to act."""
        return tuple(self.wounds[UUID(who)] for who in self._turns.acting)

    @cached_property
    def current(self) -> Turn | None:
        return next((turn for turn in self.turns if turn.is_current), None)

    @cached_property
    def mark(self) -> str:
        return turn_mark(self._turns)

    @cached_property
    def turn_began_at(self) -> datetime | None:
        """When the current turn began. A hidden turn does not change it for a player."""
        rows = self._combatants.values()
        holders = [each for each in rows if self.by_sides and each.turn]
        if holders:
            return min(filter(None, (each.turned_at for each in holders)), default=None)
        return max(filter(None, (each.turned_at for each in rows)), default=None)

    @property
    def by_sides(self) -> bool:
        return self._turns.by_sides

    def fights(self, character_id: UUID) -> bool:
        return character_id in self._combatants

    def has_acted(self, character_id: UUID) -> bool:
        """Whether they have had their turn in the table's round."""
        return not self._combatants[character_id].owed

    def has_attacked(self, character_id: UUID) -> bool:
        return self._combatants[character_id].has_attacked

    def initiative_of(self, character: Face) -> int | None:
        is_known = self.wounds.is_for_gm or not character.is_npc
        return self._combatants[character.id].total if is_known else None

    @cached_property
    def turn_round(self) -> int:
        """The round of the current turn. For a GM that may be a hidden turn of an earlier round."""
        return self._turns.current_round

    @property
    def round(self) -> int:
        """The round of the current turn, counted from the start of the mission."""
        return max(self.turn_round - self.clock.rounds_before_mission, 1)

    @property
    def turns_left(self) -> int:
        """How many turns Next round would discard."""
        return self._turns.turns_left

    @property
    def can_go_back(self) -> bool:
        """Whether the GM can take back a turn, which never goes back past the mission's start."""
        has_step = self.fight.round_of_last_step > self.clock.rounds_before_mission
        return self.wounds.is_for_gm and bool(self.order) and has_step

    @property
    def fallen_npcs(self) -> list[Face]:
        """The NPCs who are down, whom ending the fight offers to clear away."""
        down = (each.character for each in self.order if each.state not in ("", "fallen"))
        return [each for each in down if each.is_npc]

    def _is_at_hand(self, thing: Face | PropState) -> bool:
        """Whether it is on this stage, or idle and hidden at the table for the GM to call in."""
        if thing.apart_in == self.stage_id:
            return True
        is_busy = any(each.character_id == thing.id for each in self._fighting_at_the_table)
        return thing.hidden and not (thing.apart_in or is_busy)

    @cached_property
    def living(self) -> tuple[Fighter, ...]:
        present = filter(self._is_at_hand, self.wounds.survivors)
        return tuple(self.wounds[each.id] for each in present)

    @cached_property
    def bystanders(self) -> tuple[Face, ...]:
        return tuple(each.character for each in self.living if not self.fights(each.character.id))

    @cached_property
    def onlookers(self) -> tuple[Fighter, ...]:
        """The NPCs outside the fight."""
        return tuple(self.wounds[each.id] for each in self.bystanders if each.is_npc)

    @cached_property
    def has_a_countdown(self) -> bool:
        """Whether someone here has a condition that lasts some rounds, or wakes after some."""
        hurt = (
            self.wounds[each.id] for each in self.wounds.survivors if each.id in self._health.vitals
        )
        return any(
            any(tag.rounds for tag in each.conditions)
            or (each.wakes and self._health.vitals[each.character.id].fate == Fate.TURNS)
            for each in hurt
            if each.character.apart_in == self.stage_id
        )

    def played_by(self, seat: Seat) -> tuple[Fighter, ...]:
        return tuple(self.wounds[each.id] for each in self._roster.played_by(seat.id))

    @property
    def condition(self) -> Condition:
        return self._light if self.rules.visibility else Condition.NORMAL

    @property
    def condition_name(self) -> str:
        return str(wording.CONDITION_NAMES[self.condition])

    def sight_of(self, fighter: Fighter) -> str:
        """Says how far the fighter sees and shoots, or nothing if neither is hindered."""
        if self.condition == Condition.NORMAL and not fighter.blind:
            return ""
        movement = self._roster[fighter.character.id].movement
        return wording.sight_line(self.condition, movement, blind=fighter.blind)

    @cached_property
    def props(self) -> tuple[PropState, ...]:
        props = filter(self._is_at_hand, self._surroundings.props if self.rules.scenery else ())
        return tuple(each for each in props if self.wounds.is_for_gm or not each.hidden)


def wounds_in(state: State, seat: Seat | None) -> Wounds:
    """Returns everyone's wounds as a seat knows them or, with no seat, as a GM does."""
    roster = state[roster_slice].seen_by(seat) if seat else state[roster_slice]
    health = state.once(health_as_in, roster, state[health_slice])
    rules = state.once(in_force, state[campaign_slice])
    return state.once(Wounds, roster, health, rules, not seat or seat.is_gm)


def battle_in(state: State, seat: Seat, scene_id: UUID | None = None) -> Battle:
    """Returns the fight and the light of a scene that the seat is in. None means the table."""
    scenes, wounds = state[scenes_slice], wounds_in(state, seat)
    stage_id, surroundings = scenes.stage_of(scene_id), state[surroundings_slice]
    return state.once(
        Battle,
        stage_id,
        state[clocks_slice].at(stage_id),
        surroundings.light_in(scene_id or scenes.scene_of(None)),
        wounds._roster,
        wounds._health,
        state[order_slice].get(stage_id, ()),
        state[order_slice].get(None, ()),
        surroundings,
        state[fight_slice].get(stage_id, FightState()),
        wounds,
    )


def battle_of(member: Member, scene_id: UUID | None = None) -> Battle:
    return battle_in(state_of(member.campaign_id), member.seat, scene_id)


def stages_fought_on(state: State, seat: Seat) -> list[UUID | None]:
    """Returns the stages on which this seat's own characters are in a fight."""
    roster = state[roster_slice]
    return [
        stage_id
        for stage_id, order in state[order_slice].items()
        if any(roster[each.character_id].player_id == seat.id for each in order)
    ]
