"""A scene's life: prepared, open and closed, for the whole table or for a cast.

A change of cast counts from then on. Each entry keeps the readers that it was written for.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.game_sessions import NOTES_LIMIT
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import NAME_LIMIT, Member
from rolls.combat.calling_off import call_off, unrolled_attacks
from rolls.combat.damage import require_no_open_hit
from rolls.log.places import place_of
from rolls.models import Scene
from rolls.obstacles.models import Call
from rolls.story import pieces
from rolls.story.models import PostCall
from rolls.story.queries import gms_scene, players_characters

SCENE_LIMIT = 2_000
PREPARED, OPEN, CLOSED = Scene.Status


@action
def make_scene(
    *,
    by: Member,
    name: str,
    character_ids: Sequence[UUID] | None = None,
    notes: str = "",
    prepared: bool = False,
    mission_id: UUID | None = None,
) -> Scene:
    """With no `character_ids` it is for the whole table. A prepared mission may have it ready."""
    require_gm(by)
    if by.campaign.scenes.count() >= SCENE_LIMIT:
        raise TooLarge(_("A campaign has at most %(limit)d scenes.") % {"limit": SCENE_LIMIT})
    if mission_id:
        get_object_or_404(by.campaign.missions.filter(closed_at=None), id=mission_id)
    scene = by.campaign.scenes.create(
        name=_clean_name(name),
        notes=_clean_notes(notes),
        mission_id=mission_id or by.campaign.mission_id,
    )
    set_cast(by=by, scene_id=scene.id, character_ids=character_ids)
    return gms_scene(by, scene.id) if prepared else open_scene(by=by, scene_id=scene.id)


@action
def edit_scene(
    *, by: Member, scene_id: UUID, name: str, notes: str, seen_revision: int | None = None
) -> Scene:
    """`seen_revision` is the one that the GM's form had, so that no save undoes another."""
    scene = gms_scene(by, scene_id)
    written = _clean_name(name), _clean_notes(notes)
    if written == (scene.name, scene.notes):
        return scene
    if seen_revision not in (None, scene.revision):
        raise Conflict(_("This scene was changed elsewhere meanwhile. Your text is still here."))
    (scene.name, scene.notes), scene.revision = written, scene.revision + 1
    scene.save()
    return scene


@action
def discard_scene(*, by: Member, scene_id: UUID) -> None:
    """Its NPCs, obstacles and objects stay, as hidden as they were."""
    scene = gms_scene(by, scene_id)
    if scene.status != PREPARED:
        raise Conflict(_("This scene was already played. Close it instead."))
    scene.delete()


@action
def open_scene(*, by: Member, scene_id: UUID) -> Scene:
    """Also opens a closed scene again, while its mission lasts."""
    scene = gms_scene(by, scene_id)
    if scene.status == OPEN:
        return scene
    if scene.mission and not scene.mission.started_at:
        raise Conflict(_("Start “%(name)s” first.") % {"name": scene.mission.name})
    if scene.status == CLOSED and scene.mission and scene.mission.closed_at:
        raise Conflict(_("This scene's mission is over. Make a new scene."))
    with _changing(scene):
        if scene.status == PREPARED:
            scene.mission_id, scene.opened_at = by.campaign.mission_id, distinct_now()
        scene.status, scene.closed_at = OPEN, None
    pieces.reveal_obstacles(by, scene)
    return scene


@action
def close_scene(*, by: Member, scene_id: UUID) -> Scene:
    scene = gms_scene(by, scene_id)
    if scene.status == PREPARED:
        raise Conflict(_("This scene is only prepared. Open it first."))
    if scene.status == OPEN:
        require_no_open_hit(by, scene)
        close(scene)
    return scene


def close(scene: Scene) -> None:
    """The caller holds the campaign's lock."""
    for attack in unrolled_attacks(scene.campaign).filter(scene=scene):
        call_off(attack)
    with _changing(scene):
        scene.status, scene.closed_at = CLOSED, timezone.now()


@action
def set_cast(*, by: Member, scene_id: UUID, character_ids: Sequence[UUID] | None) -> Scene:
    """None gives it to the whole table."""
    scene = gms_scene(by, scene_id)
    if scene.status == CLOSED:
        raise Conflict(_("This scene is closed."))
    if character_ids is not None and not character_ids:
        raise Invalid(_("Choose who is in the scene, or give it to the whole table."), "characters")
    characters = players_characters(by, character_ids or (), "characters")
    with _changing(scene):
        scene.has_cast = bool(characters)
        if scene.status == PREPARED:
            scene.cast.all().delete()
        scene.cast.update(has_left=True)
        for character in characters:
            scene.cast.update_or_create(character=character, defaults={"has_left": False})
    return scene


@contextmanager
def _changing(scene: Scene) -> Iterator[None]:
    """Saves a change of status or cast, with all that follows from it."""
    was_on_the_table = scene.is_on_the_table
    yield
    scene.was_for_all |= scene.is_on_the_table
    scene.save()
    if scene.is_on_the_table != was_on_the_table:
        (pieces.clear_away if was_on_the_table else pieces.bring_in)(scene)
    present = place_of(scene).audience if scene.status == OPEN else frozenset()
    if present is not None:
        _stop_waiting_for_all_but(scene, present)


def _stop_waiting_for_all_but(scene: Scene, seats: frozenset[UUID]) -> None:
    asked = Call.objects.filter(request__obstacle__scene=scene, waiting=True)
    asked.exclude(character__player__in=seats).update(waiting=False)
    contests = asked.filter(request__obstacle__reactor__player__isnull=False)
    active = contests.filter(request__obstacle__passive=False)
    active.exclude(request__obstacle__reactor__player__in=seats).update(waiting=False)
    called = PostCall.objects.filter(post__scene=scene, answer=None)
    called.exclude(character__player__in=seats).delete()


def _clean_name(name: str) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)


def _clean_notes(notes: str) -> str:
    return clean_text(notes, field="notes", label=_("GM's notes"), limit=NOTES_LIMIT)
