"""Where an entry is written: its scene, the post that carries it, and who is there to know.

An action needs no word about scenes. Whatever it appends inside `in_scene` or `within` lands
there, and is known to nobody outside.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.actions import seated
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member
from campaigns.slices import slice_of
from characters.models import Character
from characters.sheets.state import Face
from rolls.log.state import scenes_slice
from rolls.models import CastMember, Scene


@dataclass(frozen=True)
class Place:
    scene_id: UUID | None = None
    audience: frozenset[UUID] | None = None  # the seats beside the GMs; None is the whole table
    post_id: UUID | None = None

    def narrowed(self, inner: "Place") -> "Place":
        audiences = [each for each in (self.audience, inner.audience) if each is not None]
        audience = frozenset.intersection(*audiences) if audiences else None
        return Place(inner.scene_id or self.scene_id, audience, inner.post_id or self.post_id)

    def includes(self, seats: Iterable[UUID | None]) -> bool:
        return self.audience is None or set(seats) - {None} <= self.audience

    def require_present(self, seats: Iterable[UUID | None], field: str = "character") -> None:
        if not self.includes(seats):
            raise Invalid(_("That character is outside this scene or whisper."), field)


THE_TABLE = Place()
_current: ContextVar[Place] = ContextVar("place", default=THE_TABLE)


def current_place() -> Place:
    return _current.get()


@contextmanager
def within(place: Place) -> Iterator[Place]:
    """A place inside another is known only to those who are in both."""
    token = _current.set(current_place().narrowed(place))
    try:
        yield current_place()
    finally:
        _current.reset(token)


def place_in(campaign_id: UUID, scene_id: UUID | None) -> Place:
    if not scene_id:
        return Place()
    scene = slice_of(campaign_id, scenes_slice).by_id[scene_id]
    return Place(scene_id, None if scene.cast is None else scene.seats)


def place_of(scene: Scene | None) -> Place:
    return place_in(scene.campaign_id, scene.id) if scene else Place()


def is_in(member: Member, scene: str = "") -> Q:
    """Whether a player is in a scene now. `scene` is the path to it from another model."""
    cast = CastMember.objects.filter(scene=OuterRef(scene or "pk"), character__player=member)
    has_cast = f"{scene}__has_cast" if scene else "has_cast"
    return Q(**{has_cast: False}) | Q(Exists(cast.filter(has_left=False)))


def is_nameless(character: Character | Face, scene_id: UUID | None) -> bool:
    """A hidden NPC is "Someone", except to the cast of a scene that brings it in."""
    if not (character.hidden and scene_id):
        return character.hidden
    return not slice_of(character.campaign_id, scenes_slice).names_npc(character.id, scene_id)


def scenes_known_to(member: Member) -> QuerySet[Scene, Any]:
    """Also those that they have left. Each has `is_present`."""
    scenes = Scene.objects.filter(campaign=member.campaign_id)
    if member.is_gm:
        return scenes.annotate(is_present=Q(campaign=member.campaign_id))
    cast = CastMember.objects.filter(scene=OuterRef("pk"), character__player=member)
    known = scenes.filter(Q(was_for_all=True) | Exists(cast)).exclude(status=Scene.Status.PREPARED)
    return known.annotate(is_present=is_in(member))


def status_for(scene: Scene) -> str:
    """Of one of `scenes_known_to`. To whoever has left a scene, it is closed."""
    return scene.status if vars(scene)["is_present"] else Scene.Status.CLOSED


def require_open_scene(status: str) -> None:
    if status == Scene.Status.PREPARED:
        raise Conflict(_("This scene is only prepared. Open it first."), "scene")
    if status == Scene.Status.CLOSED:
        raise Conflict(_("This scene is closed."), "scene")


def open_place(by: Member, scene_id: UUID) -> Place:
    """Refuses a scene that is not open to this seat."""
    scene = slice_of(by.campaign_id, scenes_slice).by_id.get(scene_id)
    if not (scene and scene.is_known_to(by.seat)):
        raise Http404
    require_open_scene(scene.status_for(by.seat))
    return place_in(by.campaign_id, scene_id)


@contextmanager
def in_scene(by: Member, scene_id: UUID | None) -> Iterator[Place]:
    """Runs actions in an open scene that `by` is in. With no scene it does nothing."""
    if not scene_id:
        yield current_place()
        return
    with seated(by), within(open_place(by, scene_id)) as place:
        yield place
