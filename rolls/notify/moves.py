"""Whose move it is in each open scene, and outside scenes.

A player's answer is worked out only from what was done in front of them, so it may differ from a
GM's. Someone who answered a call or a request by a whisper still seems to be awaited.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Seat
from campaigns.slices import State
from campaigns.state import group_slice
from characters.sheets.state import Face, roster_slice
from characters.sheets.waiting import Waiting
from rolls.combat.battle import battle_in, wounds_in
from rolls.combat.state import order_slice
from rolls.log.state import scenes_slice
from rolls.notify.state import away_slice
from rolls.obstacles.state import obstacles_slice
from rolls.story.deeds import Deed, last_posts_slice, last_rolls_slice
from rolls.story.state import calling_posts_slice
from rolls.story.storyline import storyline_in
from rolls.story.waiting import story_link


class Owed(NamedTuple):
    """A post, a roll or a turn that play waits for from one character."""

    what: Literal["post", "roll", "turn", "fight"]  # a "fight" is one in which nobody has the turn
    who: Face
    since: datetime | None
    is_awaited: bool  # False if it is an NPC, or is down, or if its player is away or gone


class Move(NamedTuple):
    """Whose move it is: some `characters`, or the GM, or else any player who wishes."""

    since: datetime | None
    characters: tuple[Face, ...] = ()
    # The GM has it because all have answered, a player acted, it is the turn of someone whom
    # the GM plays, nobody in a fight can act, or nobody is there to answer.
    gms_reason: Literal["", "answered", "acted", "turn", "stalled", "absent"] = ""


@dataclass(frozen=True)
class Situation:
    """One scene, or what lies outside scenes, as one seat knows it."""

    owed: tuple[Owed, ...]
    deeds: tuple[Deed, ...]  # oldest first
    open_calls: frozenset[UUID]  # the posts, in any scene, that still wait for someone

    @property
    def told_at(self) -> datetime | None:
        return _told_at(self.deeds)

    def move(self) -> Move | None:
        """Returns whose move it is, awaited players first, or None if nothing has happened yet."""
        if awaited := [each for each in self.owed if each.is_awaited]:
            # A call left open from before a fight does not make its turn any older.
            timed = [each for each in awaited if each.what == "turn"] or awaited
            since = min(filter(None, (each.since for each in timed)), default=None)
            return Move(since, tuple(dict.fromkeys(each.who for each in awaited)))
        return self.gms_move() or (Move(self.told_at) if self.told_at else None)

    def gms_move(self) -> Move | None:
        """Returns the GM's move, if it is theirs. In a fight the turn order alone decides."""
        if fighting := [each for each in self.owed if each.what in ("turn", "fight")]:
            return _gms_turn(fighting)
        awaited = [each for each in self.owed if each.is_awaited]
        for deed in reversed(self._unreplied()):
            if deed.what == "acted" and not deed.call_id:
                return Move(deed.at, gms_reason="acted")
            if deed.call_id not in self.open_calls and not self._is_one_of_many(deed, awaited):
                return Move(deed.at, gms_reason="answered" if deed.call_id else "acted")
        if self.owed and not awaited:
            return Move(self.owed[-1].since, (self.owed[-1].who,), "absent")
        return None

    def _is_one_of_many(self, deed: Deed, awaited: list[Owed]) -> bool:
        """Whether others are still awaited.

        A roll asked before the GM's last post delays no post.
        """
        sort, told_at = "roll" if deed.what == "rolled" else "post", self.told_at
        return any(
            each.what == sort or not (told_at and each.since) or each.since >= told_at
            for each in awaited
        )

    def _unreplied(self) -> list[Deed]:
        """Returns the deeds that the GM has not replied to, by a post or an open request."""
        asked = (each.since for each in self.owed if each.what == "roll")
        replied_at = max(filter(None, (self.told_at, *asked)), default=None)
        acts = (each for each in self.deeds if each.what != "told")
        return [each for each in acts if not replied_at or each.at > replied_at]


def _gms_turn(fighting: list[Owed]) -> Move | None:
    first, npcs = fighting[0], [each for each in fighting if each.who.is_npc]
    if first.what == "fight":
        return Move(first.since, gms_reason="stalled")
    if not npcs and any(each.is_awaited for each in fighting):
        return None
    return Move(first.since, ((npcs or fighting)[0].who,), "turn")


def situation_in(state: State, seat: Seat, scene_id: UUID | None) -> Situation:
    owed = (*_turns(state, seat, scene_id), *_posts(state, seat, scene_id))
    last = (*state[last_posts_slice], *state[last_rolls_slice])
    here = sorted((each for each in last if each.scene_id == scene_id), key=lambda each: each.at)
    deeds = tuple(each for each in here if seat.is_gm or each.is_open_to(seat))
    # An answer that this seat could not see seems to be owed until the GM's next post.
    told_at = _told_at(deeds)
    unseen = [each for each in here if each not in deeds and not (told_at and told_at > each.at)]
    open_calls = (
        post.id
        for post in (state[calling_posts_slice] if seat.is_gm else ())
        if any(_is_here(state, who) for who in post.silent)
    )
    return Situation((*owed, *_rolls(state, seat, scene_id, unseen)), deeds, frozenset(open_calls))


def _told_at(deeds: Iterable[Deed]) -> datetime | None:
    told = (each.at for each in deeds if each.what == "told" and not each.is_whispered)
    return max(told, default=None)


def _is_here(state: State, character_id: UUID) -> bool:
    """Whether the character has a player who can be waited for."""
    player_id = state[roster_slice][character_id].player_id
    return player_id in state[group_slice].playing_ids and player_id not in state[away_slice]


def _posts(state: State, seat: Seat, scene_id: UUID | None) -> Iterator[Owed]:
    for post in state[calling_posts_slice]:
        if post.scene_id == scene_id and post.is_known_to(seat):
            for who in state[roster_slice].seen_by(seat).living:
                knows_all = seat.is_gm or who.player_id == seat.id
                if who.id in (post.silent if knows_all else post.seem_silent):
                    yield Owed("post", who.face, post.at, _is_here(state, who.id))


def _rolls(state: State, seat: Seat, scene_id: UUID | None, unseen: list[Deed]) -> Iterator[Owed]:
    obstacles, roster = state[obstacles_slice], state[roster_slice].seen_by(seat)
    asked = [
        (call.asked_at, who, obstacle.is_shared)
        for call in obstacles.calls_among(roster)
        if (obstacle := obstacles.by_id[call.obstacle_id]).scene_id == scene_id
        for who in obstacles.awaited(call, roster).values()
    ]
    asked += [(at, who, True) for *_deed, who, at in unseen if who and at]
    if not asked:
        return
    wounds, stage_id = wounds_in(state, seat), state[scenes_slice].stage_of(scene_id)
    # The order must not tell which of them only seem to be awaited.
    age = {who: place for place, who in enumerate(roster.characters)}
    for asked_at, who, is_shared in sorted(asked, key=lambda each: (each[0], age[each[1]])):
        face = wounds[who].character
        # Whoever has gone apart answers there, and the others must not learn when.
        has_not_left = state[roster_slice][who].face.apart_in == stage_id
        if seat.is_gm or face.player_id == seat.id or (is_shared and has_not_left):
            yield Owed("roll", face, asked_at, wounds[who].can_act and _is_here(state, who))


def _turns(state: State, seat: Seat, scene_id: UUID | None) -> Iterator[Owed]:
    """Yields the turns that are owed, if this is the scene where the fight is written."""
    scenes = state[scenes_slice]
    stage_id = scenes.stage_of(scene_id)
    if stage_id not in state[order_slice] or scene_id != scenes.scene_of(stage_id):
        return
    battle = battle_in(state, seat, scene_id)
    for each in battle.acting:
        can_act = (each.can_act or each.state == "dying") and _is_here(state, each.character.id)
        yield Owed("turn", each.character, battle.turn_began_at, can_act)
    if battle.order and not battle.acting:
        yield Owed("fight", battle.order[0].character, battle.turn_began_at, False)


def moves_wait_for(state: State, seat: Seat) -> list[Waiting]:
    """Lists for a GM the calls that are late, and each scene in which the move is theirs."""
    if not seat.is_gm:
        return []
    places = [None, *(card.id for card in storyline_in(state, seat).open)]
    moves = (move_waiting_in(state, seat, scene_id) for scene_id in places)
    return [*_late_calls(state, seat), *filter(None, moves)]


def move_waiting_in(state: State, seat: Seat, scene_id: UUID | None) -> Waiting | None:
    situation, story = situation_in(state, seat, scene_id), storyline_in(state, seat)
    if not (move := situation.gms_move()):
        return None
    names = {"name": ", ".join(each.name for each in move.characters)}
    text = {
        "answered": _("Everyone has answered. Your move"),
        "acted": _("A player has acted. Your move"),
        "turn": _("Play the turn of %(name)s") % names,
        "stalled": _("Nobody in the fight can act. Your move"),
        "absent": _("%(name)s cannot answer now. Your move") % names,
    }[move.gms_reason]
    is_an_npcs_turn = move.gms_reason == "turn" and move.characters[0].is_npc
    if is_an_npcs_turn and battle_in(state, seat, scene_id).by_sides:
        text = _("Play the enemy's turn")
    if scene_id and len(story.open) > 1:
        text = f"{story.cards[scene_id].name}: {text}"
    begun = move.since if move.gms_reason == "turn" else situation.told_at
    key = f"{move.gms_reason} {begun} {[each.id for each in move.characters]}"
    return Waiting(text, story_link(seat, scene_id), kind="move", key=key)


def _late_calls(state: State, seat: Seat) -> Iterator[Waiting]:
    for post in state[calling_posts_slice]:
        late = [state[roster_slice][who].name for who in post.silent if _is_here(state, who)]
        if post.is_late and late:
            text = _("The time is up, with no answer from %(names)s") % {"names": ", ".join(late)}
            yield Waiting(text, story_link(seat, post.scene_id, post.id), kind="move")
