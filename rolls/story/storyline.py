"""What one seat knows of the scenes, of what is unread in them, and of the GM's calls."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from campaigns.models import Member, Seat
from campaigns.slices import State
from campaigns.state import state_for
from characters.sheets.state import Face, Roster, roster_slice
from rolls.log.state import Scenes, scenes_slice
from rolls.models import Scene
from rolls.story.state import (
    MOST_COUNTED,
    CallingPost,
    Unread,
    calling_posts_slice,
    quotes_slice,
    unread_slice,
)

PREPARED, OPEN, CLOSED = Scene.Status


class SceneCard(NamedTuple):
    """A scene as one seat knows it."""

    id: UUID
    name: str
    status: str
    mission_id: UUID | None
    cast: tuple[Face, ...] | None  # None for the whole table, and for someone who has left
    notes: str | None  # None for all but a GM


@dataclass(frozen=True, eq=False)
class Storyline:
    _scenes: Scenes
    _roster: Roster
    seat: Seat

    @cached_property
    def cards(self) -> Mapping[UUID | None, SceneCard]:
        """The scenes that the seat knows of, by id: in the order of opening, then the prepared."""
        return {
            scene.id: SceneCard(
                scene.id,
                scene.name_for(self.seat),
                scene.status_for(self.seat),
                scene.mission_id,
                cast=tuple(self._roster[who].face for who in scene.cast)
                if scene.cast is not None and scene.includes(self.seat)
                else None,
                notes=scene.notes if self.seat.is_gm else None,
            )
            for scene in self._scenes.by_id.values()
            if scene.is_known_to(self.seat)
        }

    @cached_property
    def open(self) -> tuple[SceneCard, ...]:
        return tuple(card for card in self.cards.values() if card.status == OPEN)

    @cached_property
    def prepared(self) -> tuple[SceneCard, ...]:
        return tuple(card for card in self.cards.values() if card.status == PREPARED)

    @cached_property
    def closed(self) -> tuple[SceneCard, ...]:
        return tuple(card for card in self.cards.values() if card.status == CLOSED)

    @cached_property
    def usual_scene(self) -> SceneCard | None:
        """Where the seat's posts and rolls land, unless it names a scene.

        A player who is apart writes to their own cast.
        """
        apart = [card for card in self.open if card.cast and not self.seat.is_gm]
        return next(reversed(apart or [card for card in self.open if card.cast is None]), None)


def storyline_in(state: State, seat: Seat) -> Storyline:
    return state.once(Storyline, state[scenes_slice], state[roster_slice], seat)


def unread_by_scene(state: State, seat: Seat) -> dict[UUID | None, Unread]:
    """Returns the scenes in which something is unread. The key None is outside scenes."""
    known, left = storyline_in(state, seat).cards, state[unread_slice][seat.id]
    return {scene_id: each for scene_id, each in left.items() if not scene_id or scene_id in known}


def total_of(unread: Mapping[UUID | None, Unread]) -> Unread:
    parts = unread.values()
    whisper_id = next((each.first_whisper_id for each in parts if each.has_whisper), None)
    return Unread(min(sum(each.count for each in parts), MOST_COUNTED), None, whisper_id)


def unread_of(member: Member) -> dict[UUID | None, Unread]:
    return unread_by_scene(state_for(member), member.seat)


def calls_on(state: State, seat: Seat) -> list[tuple[Face, CallingPost]]:
    """Returns each of this player's characters that is called on, with the latest calling post."""
    posts = state[calling_posts_slice] if seat.plays else ()
    found = []
    for character in state[roster_slice].played_by(seat.id) if posts else ():
        waiting = (post for post in reversed(posts) if character.id in post.silent)
        if post := next((each for each in waiting if each.is_known_to(seat)), None):
            found.append((character, post))
    return found


class CallProgress(NamedTuple):
    post_id: UUID
    since: datetime
    beginning: str
    silent: tuple[Face, ...]
    answered: tuple[Face, ...]
    due_at: datetime | None
    is_late: bool


def call_progress(state: State, seat: Seat) -> tuple[CallProgress, ...]:
    """Tells a GM who has answered each call. A player gets nothing: an answer may be a whisper."""
    return tuple(
        CallProgress(
            post.id,
            post.at,
            state[quotes_slice].get(post.id, ""),
            silent=tuple(state[roster_slice][who].face for who in post.silent),
            answered=tuple(state[roster_slice][who].face for who in post.answered),
            due_at=post.due_at,
            is_late=post.is_late,
        )
        for post in (state[calling_posts_slice] if seat.is_gm else ())
        if post.silent
    )
