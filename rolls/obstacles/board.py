"""What one seat knows of the obstacles and the requests, and which rolls it may make."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.models import Member, Seat
from campaigns.slices import State, state_of
from characters.models import Status
from characters.sheets.catalogue import name_of
from characters.sheets.state import CharacterState, Face, Roster
from rolls.checks.rolling import AGENT, REACTOR
from rolls.checks.state import as_they_stand, those_out
from rolls.checks.terms import Matchup, matchup, tested_in
from rolls.checks.wording import name_of_test
from rolls.log.clocks import Clocks, clocks_slice
from rolls.log.state import Scenes, scenes_slice
from rolls.models import Scene, Visibility
from rolls.obstacles import attempts, briefs
from rolls.obstacles.briefs import Chances
from rolls.obstacles.state import CallState, Obstacles, obstacles_slice
from rolls.obstacles.values import ObstacleState
from rolls.rules.progress import Progress


class Row(NamedTuple):
    """One character's progress at one obstacle."""

    character: Face
    progress: Progress
    why_not: str
    is_asked: bool
    can_try: bool


class ObstacleCard(NamedTuple):
    id: UUID
    name: str
    brief: str
    visibility: str  # in words, if this seat is told that it is not public
    is_blind: bool
    is_prepared: bool
    is_locked: bool
    is_askable: bool
    rows: tuple[Row, ...]  # a player gets none at a blind obstacle

    @property
    def has_catastrophe(self) -> bool:
        return any(row.progress.standing == Standing.LOCKED for row in self.rows)


class CallCard(NamedTuple):
    """A roll that waits for one character. It never shows a player whether a reactor is passive."""

    id: UUID
    request_id: UUID
    obstacle_id: UUID
    character: Face
    agent_id: UUID | None  # None for a player who reacts, since the agent may be hidden
    title: str
    has_own_title: bool
    skill_key: str
    skill: str
    brief: str
    note: str
    rounds_left: int
    is_blind: bool
    is_public: bool


class Odds(NamedTuple):
    chance: Fraction
    by_outcome: tuple[tuple[str, Fraction], ...]


class Tie(NamedTuple):
    id: UUID
    entry_id: UUID
    character: Face
    subject: str
    visibility: str
    is_contest: bool


class Present(NamedTuple):
    squad: tuple[Face, ...]
    absent: tuple[Face, ...]  # those who have not joined the mission
    npcs: tuple[Face, ...]


@dataclass(frozen=True, eq=False)
class Board:
    _clocks: Clocks
    _roster: Roster
    _scenes: Scenes
    _obstacles: Obstacles
    _out: frozenset[UUID]
    seat: Seat

    @property
    def squad(self) -> tuple[Face, ...]:
        return self._roster.squad

    @property
    def absent(self) -> tuple[Face, ...]:
        return self._roster.absent

    @property
    def npcs(self) -> tuple[Face, ...]:
        return self._roster.npcs_known_to(self.seat)

    @property
    def own(self) -> tuple[Face, ...]:
        return self._roster.played_by(self.seat.id)

    def rolls_for(self, character: Face) -> bool:
        """Whether the character is this seat's own, and the seat can roll for it now."""
        is_own = character.player_id == self.seat.id and self.seat.plays
        return is_own and (self.seat.is_gm or character.id not in self._out)

    def on_stage(self, stage_id: UUID | None) -> "Present":
        """Returns whom a picker offers on a stage. The GM can also call in an NPC at the table."""
        callable_from = (stage_id, None) if self.seat.is_gm else (stage_id,)
        return Present(
            squad=tuple(each for each in self.squad if each.apart_in == stage_id),
            absent=tuple(each for each in self.absent if each.apart_in == stage_id),
            npcs=tuple(each for each in self.npcs if each.apart_in in callable_from),
        )

    def name_of(self, character: CharacterState) -> str:
        return _("Someone") if character.hidden and not self.seat.is_gm else character.name

    def brief(self, obstacle: ObstacleState) -> str:
        return briefs.brief(self._roster, self.seat, obstacle, self.name_of)

    @cached_property
    def calls(self) -> tuple[CallCard, ...]:
        """The rolls that wait: everyone's for a GM, and for a player those they can make now."""
        return tuple(
            self._call_card(call, side, self._roster[who].face)
            for call in self._obstacles.calls
            for side, who in self._obstacles.awaited(call, self._roster).items()
            if self.seat.is_gm or self.rolls_for(self._roster[who].face)
        )

    @cached_property
    def is_waiting_for_the_other_side(self) -> bool:
        own = {each.id for each in self.own}
        return any(
            (AGENT in call.hands and call.character_id in own)
            or (REACTOR in call.hands and self._terms_of(call).terms.reactor_id in own)
            for call in self._obstacles.calls
        )

    def odds_of(self, card: CallCard) -> Odds | None:
        call = next(each for each in self._obstacles.calls if each.id == card.id)
        if not (match := self._open_matchup(call.obstacle_id, call.character_id)):
            return None
        chances = briefs.chances(match, self.name_of)
        is_agent = card.character.id == call.character_id
        chance = chances.to_win if is_agent else briefs.reactors_chance(match)
        return None if chance is None else Odds(chance, chances.by_outcome)

    def _terms_of(self, call: CallState) -> ObstacleState:
        return self._obstacles.by_id[call.obstacle_id]

    def _call_card(self, call: CallState, side: str, who: Face) -> CallCard:
        obstacle, agent = self._terms_of(call), self._roster[call.character_id]
        title, key = self._title(call, obstacle), obstacle.terms.skill
        if side == AGENT:
            brief = self.brief(obstacle)
        else:
            key = obstacle.terms.reactor_skill
            names = {"name": self.name_of(agent), "target": who.name}
            brief = _("Reacts to %(name)s") if self.seat.is_gm else _("%(name)s acts against you")
            brief %= names
            if obstacle.attack_id:
                title = _("%(name)s attacks %(target)s") % names
        return CallCard(
            call.id,
            call.request_id,
            obstacle.id,
            who,
            agent_id=agent.id if side == AGENT or self.seat.is_gm else None,
            title=title,
            has_own_title=bool(obstacle.name or obstacle.attack_id),
            skill_key=key,
            skill=name_of(tested_in(self._roster, key)),
            brief=brief,
            note=call.note,
            rounds_left=call.rounds_left,
            is_blind=obstacle.is_blind,
            is_public=obstacle.is_for_all_to_see,
        )

    def _title(self, call: CallState, obstacle: ObstacleState) -> str:
        for target in self._obstacles.targets.get(obstacle.attack_id, ()):
            if obstacle.terms.reactor_id in (None, target):
                name = self.name_of(self._roster[target])
                return _("Attack on %(name)s") % {"name": name}
        if call.is_a_challenge:
            return name_of_test(self._roster.rules.tests[obstacle.terms.test])
        return obstacle.name or _("The GM asks")

    @cached_property
    def obstacle_ids(self) -> tuple[UUID, ...]:
        """The named obstacles that this seat knows of: the revealed first, the latest on top."""
        known = filter(self.knows_of, reversed(self._obstacles.named))
        return tuple(each.id for each in sorted(known, key=lambda each: not each.revealed))

    def knows_of(self, obstacle: ObstacleState) -> bool:
        """Whether the seat knows of an obstacle in play. `attempts.known_to` is the same in SQL."""
        if self.seat.is_gm:
            return True
        scene = self._scenes.by_id.get(obstacle.scene_id)
        if scene and (scene.status == Scene.Status.PREPARED or not scene.includes(self.seat)):
            return False
        if obstacle.is_shared or not obstacle.revealed:
            return obstacle.revealed
        tried = {each.character_id for each in self._obstacles.attempts.get(obstacle.id, ())}
        if not obstacle.is_against_a_player:
            tried |= {who for at, who in self._obstacles.ever_asked if at == obstacle.id}
        return any(self._roster[who].player_id == self.seat.id for who in tried)

    def card(self, obstacle_id: UUID) -> ObstacleCard:
        obstacle, is_gm = self._obstacles.by_id[obstacle_id], self.seat.is_gm
        visibility = obstacle.terms.visibility
        return ObstacleCard(
            obstacle.id,
            obstacle.name,
            self.brief(obstacle),
            visibility=_in_words(visibility) if is_gm or obstacle.is_blind else "",
            is_blind=obstacle.is_blind,
            is_prepared=not obstacle.revealed and visibility != Visibility.SECRET,
            is_locked=obstacle.locked_for_all and (is_gm or not obstacle.is_blind),
            is_askable=is_gm and obstacle.is_askable,
            rows=tuple(self._row(obstacle, who) for who in self._followed_at(obstacle)),
        )

    def _followed_at(self, obstacle: ObstacleState) -> Sequence[Face]:
        """Returns the characters whose progress at this obstacle the seat may see."""
        tried = self._obstacles.progress.get(obstacle.id, {})
        others = (self._roster[who] for who in tried if not self._roster[who].is_in_squad)
        everyone = [*self.squad, *(each.face for each in others if each.status == Status.APPROVED)]
        if not self.seat.is_gm:
            comrades = (each for each in everyone if each.id in tried and not each.is_npc)
            everyone = [] if obstacle.is_blind else [*self.own]
            if obstacle.is_followed and not obstacle.is_blind:
                everyone += [each for each in comrades if each.player_id != self.seat.id]
        return [each for each in everyone if each.id != obstacle.terms.reactor_id]

    def _row(self, obstacle: ObstacleState, who: Face) -> Row:
        progress = self._obstacles.progress_of(obstacle.id, who.id)
        is_asked = (obstacle.id, who.id) in self._obstacles.asked
        if who.player_id != self.seat.id:
            return Row(who, progress, "", is_asked and self.seat.is_gm, False)
        why_not = attempts.why_not(self._clocks.at(obstacle.scene_id), obstacle, who, progress)
        is_open = not (obstacle.is_only_on_request or obstacle.has_lost_its_reactor)
        can_try = is_open and not (why_not or is_asked) and self.rolls_for(who)
        return Row(who, progress, why_not, is_asked, can_try)

    def chance_at(self, obstacle_id: UUID, who: Face) -> Fraction | None:
        match = self._open_matchup(obstacle_id, who.id)
        return briefs.agents_chance(match) if match else None

    def chances_at(self, obstacle_id: UUID, who: Face) -> Chances | None:
        match = self._open_matchup(obstacle_id, who.id)
        return briefs.chances(match, self.name_of) if match else None

    def best_chance(self, card: ObstacleCard) -> Fraction | None:
        """Returns, for a GM, the chance of the ablest among those who may still try."""
        trying = [row.character for row in card.rows if row.progress.standing == Standing.TRYING]
        if not (trying and card.is_askable):
            return None
        skill = self._obstacles.by_id[card.id].terms.skill
        return self.chance_at(card.id, max(trying, key=lambda who: self._level(who, skill)))

    def _level(self, who: Face, skill: str) -> int:
        figure = self._roster[who.id].figure
        footing = figure.footing(self._roster.rules.main, skill)
        return footing.level + dict(footing.numbers).get("base", 0)

    def _open_matchup(self, obstacle_id: UUID, agent_id: UUID) -> Matchup | None:
        """Returns a test's matchup, or None if its odds would give a concealed number away."""
        match = matchup(self._roster, self._obstacles.by_id[obstacle_id].terms, agent_id)
        is_hidden = not self.seat.is_gm and (
            match.concealed or match.visibility == Visibility.BLIND
        )
        return None if is_hidden else match

    @cached_property
    def ties(self) -> tuple[Tie, ...]:
        """The attempts that wait for a ruling. Only a GM gets any."""
        return tuple(
            Tie(
                tie.id,
                tie.entry_id,
                who.face,
                obstacle.name or name_of(tested_in(self._roster, obstacle.terms.skill)),
                _in_words(obstacle.terms.visibility),
                is_contest=bool(obstacle.terms.reactor_id),
            )
            for tie in (self._obstacles.ties if self.seat.is_gm else ())
            if (who := self._roster[tie.character_id]).status == Status.APPROVED
            for obstacle in [self._obstacles.by_id[tie.obstacle_id]]
        )


def _in_words(visibility: str) -> str:
    return "" if visibility in ("", Visibility.PUBLIC) else str(Visibility(visibility).label)


def board_in(state: State, seat: Seat) -> Board:
    roster = as_they_stand(state, seat)
    slices = state[clocks_slice], roster, state[scenes_slice], state[obstacles_slice]
    return state.once(Board, *slices, those_out(state), seat)


def board_of(member: Member) -> Board:
    return board_in(state_of(member.campaign_id), member.seat)
