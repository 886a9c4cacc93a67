"""The obstacles' slice of the state: those in play, their attempts, and the rolls asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from types import GenericAlias
from typing import Any, NamedTuple, get_type_hints
from uuid import UUID

from pydantic import Json

from campaigns.games.dice import Standing
from campaigns.lib import sql
from campaigns.slices import state_slice
from characters.sheets.state import Roster
from rolls.checks.rolling import AGENT, REACTOR
from rolls.checks.terms import Terms
from rolls.models import Visibility
from rolls.obstacles.models import Call
from rolls.obstacles.values import ObstacleState
from rolls.rules.progress import Progress, progress

NOT_TRIED = Progress()
# This SQL follows FROM, and selects the obstacles in play as `attempts.in_play` does.
IN_PLAY = """
    campaigns_campaign campaign
    JOIN table_obstacle obstacle ON obstacle.campaign_id = campaign.id
        AND campaign.id = %(campaign)s AND NOT obstacle.closed
        AND (obstacle.mission_id IS NULL OR obstacle.mission_id = campaign.mission_id)
        AND NOT EXISTS (
            SELECT 1 FROM rolls_scene WHERE id = obstacle.scene_id AND status = 'closed')"""
# This condition is `ObstacleState.is_shared`.
IS_SHARED = """obstacle.visibility NOT IN ('private', 'secret') AND NOT EXISTS (
    SELECT 1 FROM characters_character WHERE id = obstacle.reactor_id AND player_id IS NOT NULL)"""


class AttemptState(NamedTuple):
    id: UUID
    obstacle_id: UUID
    character_id: UUID
    entry_id: UUID
    round: int
    standing: str
    void: bool
    awaits_ruling: bool


class CallState(NamedTuple):
    """One character's part in a request, while it waits for dice."""

    id: UUID
    request_id: UUID
    obstacle_id: UUID
    character_id: UUID
    rounds_left: int
    hands: Json[dict[str, Any]]
    rounds: int
    note: str
    is_a_challenge: bool
    asked_at: sql.Time
    has_lapsed: bool = False  # someone whom it needs has died in a scene apart


@dataclass(frozen=True, eq=False)
class Obstacles:
    by_id: Mapping[UUID, ObstacleState]  # the named, and those that a call or a tie waits at
    named: tuple[ObstacleState, ...]  # oldest first
    attempts: Mapping[UUID, tuple[AttemptState, ...]]  # by obstacle
    ties: tuple[AttemptState, ...]  # the attempts that wait for a ruling, latest first
    _all_calls: tuple[CallState, ...]
    targets: Mapping[UUID | None, tuple[UUID, ...]]  # by attack, of those that a call is for
    ever_asked: frozenset[tuple[UUID, UUID]]  # obstacle and character, at private obstacles

    @cached_property
    def calls(self) -> tuple[CallState, ...]:
        """The rolls that wait, oldest first."""
        return tuple(each for each in self._all_calls if not each.has_lapsed)

    @cached_property
    def asked(self) -> frozenset[tuple[UUID, UUID]]:
        """The obstacle and the character of each call."""
        return frozenset((call.obstacle_id, call.character_id) for call in self.calls)

    @cached_property
    def progress(self) -> Mapping[UUID, Mapping[UUID, Progress]]:
        """The progress of each character with an attempt that counts, by obstacle and character."""
        return {at: progress_by_character(made) for at, made in self.attempts.items()}

    def progress_of(self, obstacle_id: UUID, character_id: UUID) -> Progress:
        return self.progress.get(obstacle_id, {}).get(character_id, NOT_TRIED)

    def calls_among(self, known: Roster) -> tuple[CallState, ...]:
        """The calls that seem to wait, to a seat that may not know of a death in a scene apart."""
        living = {None, *(each.id for each in known.living)}

        def seems_to_wait(call: CallState) -> bool:
            obstacle = self.by_id[call.obstacle_id]
            targets = self.targets.get(obstacle.attack_id, (None,))
            needed = {call.character_id, obstacle.terms.reactor_id}
            return needed <= living and not living.isdisjoint(targets)

        return tuple(each for each in self._all_calls if not each.has_lapsed or seems_to_wait(each))

    def awaited(self, call: CallState, roster: Roster) -> dict[str, UUID]:
        """Returns the players' characters whose dice are still missing, by side."""
        obstacle, sides = self.by_id[call.obstacle_id], {}
        if AGENT not in call.hands and not roster[call.character_id].is_npc:
            sides[AGENT] = call.character_id
        reactor_id = obstacle.terms.reactor_id
        if reactor_id and obstacle.awaits_a_players_reaction and REACTOR not in call.hands:
            sides[REACTOR] = reactor_id
        return sides


def progress_by_character(attempts: Iterable[AttemptState]) -> dict[UUID, Progress]:
    made = defaultdict(list)
    for attempt in attempts:
        if not attempt.void:
            made[attempt.character_id].append((attempt.round, Standing(attempt.standing)))
    return {who: progress(own) for who, own in made.items()}


@state_slice(
    "table.Obstacle table.Attempt table.Request table.Call table.AttackTarget"
    " campaigns.Campaign campaigns.Mission characters.Character rolls.Scene"
)
def obstacles_slice(campaign_id: UUID) -> Obstacles:
    calls = sql.select_planned(CallState, _WAITING_CALLS, campaign=campaign_id)
    attempts = sql.select_planned(AttemptState, _ATTEMPTS, campaign=campaign_id)
    ties = tuple(each for each in attempts if each.awaits_ruling)
    found = _obstacles(
        campaign_id, {each.obstacle_id for each in calls} | {each.obstacle_id for each in ties}
    )
    named = tuple(obstacle for obstacle, is_listed in found if is_listed)
    made = defaultdict(list)
    for attempt in attempts:
        made[attempt.obstacle_id].append(attempt)
    private = [each.id for each in named if each.terms.visibility == Visibility.PRIVATE]
    return Obstacles(
        by_id={obstacle.id: obstacle for obstacle, _is_listed in found},
        named=named,
        attempts={obstacle_id: tuple(own) for obstacle_id, own in made.items()},
        ties=ties,
        _all_calls=calls,
        targets=targets_of({each.attack_id for each, _is_listed in found if each.attack_id}),
        ever_asked=_ever_asked(private) if private else frozenset(),
    )


def _has_everyone(alive: str) -> str:
    """Whether a call still has its agent, its reactor and a target. `alive` tests a row `{0}`."""
    return f"""
        {alive.format("who")}
        AND (reactor.id IS NULL OR reactor.status <> 'dead' OR {alive.format("reactor")})
        AND 0 < COALESCE((
            SELECT SUM(CASE WHEN {alive.format("target")} THEN 1 ELSE 0 END)
            FROM table_attacktarget aim
            JOIN characters_character target ON target.id = aim.character_id
            WHERE aim.attack_id = obstacle.attack_id), 1)"""


_WAITING_CALLS = f"""
    SELECT waiting.id, request.id, obstacle.id, who.id, waiting.rounds_left, waiting.hands,
        request.rounds, request.note, request.is_a_challenge, request.at,
        NOT ({_has_everyone("{0}.status = 'approved'")})
    FROM characters_character who
    JOIN table_call waiting ON waiting.character_id = who.id AND waiting.waiting
    JOIN table_request request ON request.id = waiting.request_id
    JOIN table_obstacle obstacle ON obstacle.id = request.obstacle_id
    LEFT JOIN characters_character reactor ON reactor.id = obstacle.reactor_id
    WHERE who.campaign_id = %(campaign)s
        AND NOT EXISTS (
            SELECT 1 FROM campaigns_mission
            WHERE id = obstacle.mission_id AND closed_at IS NOT NULL)
        AND {_has_everyone("({0}.status = 'approved' OR {0}.apart_in IS NOT NULL)")}
    ORDER BY request.at, request.id, who.created_at, who.id"""

_ATTEMPTS = f"""
    SELECT attempt.id, obstacle.id, attempt.character_id, attempt.entry_id,
        attempt.round, attempt.standing, attempt.void, attempt.awaits_ruling
    FROM {IN_PLAY}
    JOIN table_attempt attempt ON attempt.obstacle_id = obstacle.id
    WHERE obstacle.name <> '' OR attempt.awaits_ruling
    ORDER BY (SELECT position FROM rolls_entry WHERE id = attempt.entry_id) DESC"""

_TERMS = {field.name: get_type_hints(Terms)[field.name] for field in fields(Terms)}
_OWN = [get_type_hints(ObstacleState)[field.name] for field in fields(ObstacleState)[:-1]]
_OBSTACLE_ROW: Any = GenericAlias(tuple, (bool, *_OWN, *_TERMS.values()))
_LISTED = f"SELECT obstacle.id FROM {IN_PLAY} WHERE obstacle.name <> ''"
_OBSTACLES = f"""
    SELECT wanted.is_listed, obstacle.id, obstacle.name, revealed, closed, locked_for_all,
        obstacle.mission_id, scene_id, attack_id, reactor.player_id IS NOT NULL,
        COALESCE(reactor.status = 'dead', FALSE), COALESCE(scene.has_cast, FALSE),
        {", ".join(f"obstacle.{name}" for name in _TERMS)}
    FROM (
        SELECT id, MAX(is_listed) AS is_listed FROM (
            SELECT id, 1 AS is_listed FROM ({_LISTED}) listed
            UNION ALL SELECT id, 0 FROM table_obstacle WHERE id IN %(awaited)s) either
        GROUP BY id) wanted
    JOIN table_obstacle obstacle ON obstacle.id = wanted.id
    LEFT JOIN characters_character reactor ON reactor.id = obstacle.reactor_id
    LEFT JOIN rolls_scene scene ON scene.id = obstacle.scene_id
    ORDER BY obstacle.created_at, obstacle.id"""


def _obstacles(campaign_id: UUID, awaited: Collection[UUID]) -> list[tuple[ObstacleState, bool]]:
    """Reads the named obstacles in play, each with True, and the `awaited` rest with False."""
    rows = sql.select_planned(_OBSTACLE_ROW, _OBSTACLES, campaign=campaign_id, awaited=awaited)
    found = []
    for is_listed, *columns in rows:
        terms = Terms(**dict(zip(_TERMS, columns[len(_OWN) :], strict=True)))
        own: list[Any] = [*columns[: len(_OWN)], terms]
        found.append((ObstacleState(*own), is_listed))
    return found


def targets_of(attack_ids: Collection[UUID]) -> Mapping[UUID | None, tuple[UUID, ...]]:
    """Reads the characters that each attack is aimed at, sorted by name with the hidden last."""
    query = """
        SELECT attack_id, who.hidden, who.name, who.id
        FROM table_attacktarget JOIN characters_character who ON who.id = character_id
        WHERE attack_id IN %(attacks)s"""
    rows = sql.select(tuple[UUID, bool, str, UUID], query, attacks=attack_ids) if attack_ids else ()
    targets: defaultdict[UUID | None, tuple[UUID, ...]] = defaultdict(tuple)
    for attack_id, _hidden, _name, character_id in sorted(rows):
        targets[attack_id] += (character_id,)
    return dict(targets)


def _ever_asked(obstacle_ids: Collection[UUID]) -> frozenset[tuple[UUID, UUID]]:
    calls = Call.objects.filter(request__obstacle__in=obstacle_ids)
    return frozenset(calls.values_list("request__obstacle", "character"))
