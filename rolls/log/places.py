"""Where an entry is written: its scene, the post that carries it, and who is there to know.

An action needs no word about scenes. Whatever it appends inside `in_scene` or `within` lands
there, and is known to nobody outside.

A stage is where people play together, with one round and at most one fight. Each scene with a cast
is a stage, which goes by the scene's id. The rest is the table's stage, which goes by None.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.actions import seated
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member
from campaigns.slices import slice_of
from characters.models import Character
from characters.sheets.state import Face, roster_of
from rolls.log.state import scenes_slice
from rolls.models import Scene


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
    """Narrows the place where entries are written to those who are in this place too."""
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


def current_stage(campaign_id: UUID) -> UUID | None:
    scene_id = current_place().scene_id
    return slice_of(campaign_id, scenes_slice).stage_of(scene_id) if scene_id else None


@contextmanager
def at_scene(campaign_id: UUID, scene_id: UUID | None) -> Iterator[None]:
    """Writes the block's entries in this scene. Unlike `within`, it replaces the current place."""
    place = current_place()
    token = _current.set(place if place.scene_id == scene_id else place_in(campaign_id, scene_id))
    try:
        yield
    finally:
        _current.reset(token)


def scene_on(campaign_id: UUID, stage_id: UUID | None) -> UUID | None:
    """Returns the current scene if it is on this stage, or else the stage's own scene."""
    if current_stage(campaign_id) == stage_id:
        return current_place().scene_id
    return slice_of(campaign_id, scenes_slice).scene_of(stage_id)


def on_stage(campaign_id: UUID, stage_id: UUID | None) -> AbstractContextManager[None]:
    """Writes the block's entries on that stage, wherever their writer is reading."""
    return at_scene(campaign_id, scene_on(campaign_id, stage_id))


def stages_of(characters: Iterable[Character | Face]) -> set[UUID | None]:
    """Returns the stages that these characters are on. An NPC at the table is not counted."""
    return {each.apart_in for each in characters if each.apart_in or not each.is_npc}


def beside(by: Member, character_ids: Iterable[UUID | None]) -> AbstractContextManager[None]:
    """Keeps a roll within a scene's cast when all who take part in it are in that scene."""
    place, known = current_place(), roster_of(by.campaign_id).characters
    stages = stages_of(known[who].face for who in character_ids if who and who in known)
    if place.audience is None and not place.post_id and len(stages) == 1 and None not in stages:
        return at_scene(by.campaign_id, *stages)
    return nullcontext()


def _cast_with(member: Member, scene: str = "pk", **conditions: Any) -> QuerySet[Scene]:
    """Selects the outer query's scene, if this player has had a character in its cast."""
    of_placement = {f"placements__{name}": value for name, value in conditions.items()}
    scenes = Scene.objects.filter(pk=OuterRef(scene))
    return scenes.filter(placements__character__player=member, **of_placement)


def is_in(member: Member, scene: str = "") -> Q:
    """Builds the condition that a player is in a scene now. `scene` is the lookup path to it."""
    has_cast = f"{scene}__has_cast" if scene else "has_cast"
    return Q(**{has_cast: False}) | Q(Exists(_cast_with(member, scene or "pk", has_left=False)))


def scenes_known_to(member: Member) -> QuerySet[Scene, Any]:
    """Returns the scenes that a seat is or was in, each with `is_present` and `known_name`."""
    scenes = Scene.objects.filter(campaign=member.campaign_id)
    if member.is_gm:
        return scenes.annotate(is_present=Q(campaign=member.campaign_id), known_name=F("name"))
    cast = _cast_with(member)
    known = scenes.filter(Q(was_for_all=True) | Exists(cast)).exclude(status=Scene.Status.PREPARED)
    return known.annotate(is_present=is_in(member), known_name=_name_known_to(member))


def names_of(scenes: QuerySet[Scene, Any]) -> dict[UUID, str]:
    """Maps each id to the name that the seat knows, for rows from `scenes_known_to`."""
    return dict(scenes.values_list("id", F("known_name")))


def _name_known_to(member: Member) -> Case:
    """Does in SQL what `SceneState.name_for` does in Python."""
    own = _cast_with(member).values("placements__known_name").order_by("-placements__known_name")
    former = NullIf(Coalesce(Subquery(own[:1]), "name_for_all"), Value(""))
    return Case(When(is_in(member), then="name"), default=Coalesce(former, "name"))


def status_for(scene: Scene) -> str:
    """Returns the status of a row from `scenes_known_to`. A scene that was left is closed."""
    return scene.status if vars(scene)["is_present"] else Scene.Status.CLOSED


def require_open_scene(status: str) -> None:
    if status == Scene.Status.PREPARED:
        raise Conflict(_("This scene is only prepared. Open it first."), "scene")
    if status == Scene.Status.CLOSED:
        raise Conflict(_("This scene is closed."), "scene")


def open_place(by: Member, scene_id: UUID) -> Place:
    """Returns a scene as a place to write in, and refuses one that is not open to this seat."""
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
