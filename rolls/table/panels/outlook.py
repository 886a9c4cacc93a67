"""One seat's view of the state, from one address of the table."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Self, TypeVar
from uuid import UUID

from django.http import Http404, QueryDict
from django.utils.http import urlencode

from campaigns.models import Seat
from campaigns.slices import State
from campaigns.state import campaign_slice
from campaigns.web.pages import id_in
from characters.sheets.state import roster_slice
from rolls.combat.battle import battle_in
from rolls.obstacles.board import board_in
from rolls.story.storyline import OPEN, storyline_in, total_of, unread_by_scene

T = TypeVar("T")
SHOWN = 8


class Listed(NamedTuple, Generic[T]):
    """The first few of a list, so that a crowded table costs no more than a small one."""

    name: str
    items: tuple[T, ...]
    left_out: int
    whole_at: str  # the address that shows all of it, if any are left out


class Place(NamedTuple):
    """What the table's address asks for."""

    scene_id: UUID | None = None  # None is the whole story
    more: str = ""  # the list that is shown whole
    squad: str = ""  # which eight of a large squad
    seat_id: UUID | None = None  # the player whom a GM looks as

    @classmethod
    def of(cls, query: QueryDict) -> Self:
        lists = query.get("more", ""), query.get("squad", "")
        return cls(id_in(query, "scene"), *lists, id_in(query, "as"))

    def address(self) -> str:
        named = zip(("scene", "more", "squad", "as"), self, strict=True)
        return "?" + urlencode({name: str(value) for name, value in named if value})

    def listed(self, name: str, items: Sequence[T]) -> Listed[T]:
        if self.more == name or len(items) <= SHOWN:
            return Listed(name, tuple(items), 0, "")
        whole_at = f"{self._replace(more=name).address()}#{name}"
        return Listed(name, tuple(items[:SHOWN]), len(items) - SHOWN, whole_at)


class Outlook:
    """Gathers what each subject lets a seat know. An unknown scene in the address is a 404."""

    def __init__(self, state: State, seat: Seat, place: Place) -> None:
        self.state, self.seat, self.place = state, seat, place
        self.campaign, self.roster = state[campaign_slice], state[roster_slice].seen_by(seat)
        self.board = board_in(state, seat)
        self.story = storyline_in(state, seat)
        self.unread = unread_by_scene(state, seat)
        self.all_unread = total_of(self.unread)
        # The scene that is being read, and the one where posts, requests and rolls land.
        self.scene = self.story.cards.get(place.scene_id)
        self.here = self.scene or self.story.usual_scene
        if place.scene_id and not self.scene:
            raise Http404
        self.is_open = not self.scene or self.scene.status == OPEN
        self.battle = battle_in(state, seat, self._scene_of_play())
        self.can_post = seat.plays and not place.seat_id

    def _scene_of_play(self) -> UUID | None:
        """Returns the scene whose fight is shown. A player's is where their character is."""
        here = self.here if self.is_open else None
        stages = [each.apart_in for each in self.board.own if not self.seat.is_gm]
        if stages and (here.id if here and here.cast else None) not in stages:
            return stages[0]
        return here.id if here else None
