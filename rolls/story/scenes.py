"""A scene's life: prepared, open and closed, for the whole table or for a cast.

A change of cast counts from then on. Each entry keeps the readers that it was written for.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from django.db.models import QuerySet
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
from rolls.combat import sight, turns
from rolls.combat.calling_off import call_off, unrolled_attacks
from rolls.combat.damage import require_no_open_hit
from rolls.combat.models import Combatant
from rolls.combat.pools import refill_after_a_scene
from rolls.log.places import at_scene, place_of
from rolls.models import Scene
from rolls.obstacles.models import Call
from rolls.obstacles.obstacles import withdraw_calls
from rolls.story import leftovers, pieces, signals, whereabouts
from rolls.story.models import Placement, PostCall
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
    """Makes a scene for these characters or, with no `character_ids`, for the whole table."""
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
    """Saves a scene's name and notes, unless they have changed since `seen_revision`."""
    scene = gms_scene(by, scene_id)
    written = _clean_name(name), _clean_notes(notes)
    if written == (scene.name, scene.notes):
        return scene
    if seen_revision not in (None, scene.revision):
        raise Conflict(_("This scene was changed elsewhere meanwhile. Your text is still here."))
    if written[0] != scene.name:
        _keep_the_name_for_those_who_left(scene)
    (scene.name, scene.notes), scene.revision = written, scene.revision + 1
    scene.save()
    return scene


def _keep_the_name_for_those_who_left(scene: Scene) -> None:
    if scene.has_cast:
        present = _cast_of(scene).filter(has_left=False).values("character__player")
        gone = _cast_of(scene).filter(known_name="").exclude(character__player__in=present)
        gone.update(known_name=scene.name)
        scene.name_for_all = scene.name_for_all or (scene.name if scene.was_for_all else "")


def make_known_to_all(scene: Scene) -> None:
    """Lets everyone know of the scene, by its present name. The caller saves it."""
    scene.was_for_all, scene.name_for_all = True, ""
    _cast_of(scene).update(known_name="")


def _cast_of(scene: Scene) -> QuerySet[Placement]:
    """Returns the placements of the players' characters who are in a scene, or have been."""
    return scene.placements.filter(character__player__isnull=False)


@action
def discard_scene(*, by: Member, scene_id: UUID) -> None:
    """Deletes a prepared scene. It takes along the NPCs, obstacles and objects made for it."""
    scene = gms_scene(by, scene_id)
    if scene.status != PREPARED:
        raise Conflict(_("This scene was already played. Close it instead."))
    placed = list(scene.placements.all())
    scene.delete()
    leftovers.discard(by, placed, since=scene.created_at)


@action
def open_scene(*, by: Member, scene_id: UUID) -> Scene:
    """Opens a prepared scene, or reopens a closed one while its mission lasts."""
    scene = gms_scene(by, scene_id)
    if scene.status == OPEN:
        return scene
    if scene.mission and not scene.mission.started_at:
        raise Conflict(_("Start “%(name)s” first.") % {"name": scene.mission.name})
    if scene.status == CLOSED and scene.mission and scene.mission.closed_at:
        raise Conflict(_("This scene's mission is over. Make a new scene."))
    if scene.status == PREPARED:
        signals.scene_opening.send(None, scene=scene, mission_id=by.campaign.mission_id)
    with _changing(scene):
        if scene.status == PREPARED:
            scene.mission_id, scene.opened_at = by.campaign.mission_id, distinct_now()
        scene.status, scene.closed_at = OPEN, None
    pieces.reveal_obstacles(by, scene)
    return scene


@action
def close_scene(*, by: Member, scene_id: UUID, end_fight: bool = False) -> Scene:
    """Closes a scene. If it has a cast and a fight, the GM must agree to `end_fight`."""
    scene = gms_scene(by, scene_id)
    if scene.status == PREPARED:
        raise Conflict(_("This scene is only prepared. Open it first."))
    if scene.status == OPEN:
        require_no_open_hit(by, scene)
        if turns.has_fight(by.campaign, scene.id if scene.has_cast else None):
            if end_fight:
                with at_scene(by.campaign_id, scene.id):
                    turns.end_fight(by=by)
            elif scene.has_cast:
                message = _("A fight is under way in “%(name)s”. End it first.")
                raise Conflict(message % {"name": scene.name}, "end_fight")
        with at_scene(by.campaign_id, scene.id):
            refill_after_a_scene(by, scene.id if scene.has_cast else None)
        close(scene)
    return scene


def close(scene: Scene) -> None:
    """Closes a scene, with its fight and unrolled attacks. The caller holds the campaign's lock."""
    for attack in unrolled_attacks(scene.campaign).filter(scene=scene):
        call_off(attack)
    if scene.has_cast:
        turns.forget_fight(scene.campaign, scene.id)
    with _changing(scene):
        scene.status, scene.closed_at = CLOSED, timezone.now()


@action
def set_cast(*, by: Member, scene_id: UUID, character_ids: Sequence[UUID] | None) -> Scene:
    """Sets who is in a scene. None gives it to the whole table."""
    scene = gms_scene(by, scene_id)
    if scene.status == CLOSED:
        raise Conflict(_("This scene is closed."))
    if character_ids is not None and not character_ids:
        raise Invalid(_("Choose who is in the scene, or give it to the whole table."), "characters")
    characters = players_characters(by, character_ids or (), "characters")
    if scene.is_apart and characters:
        leaving = by.campaign.characters.filter(apart_in=scene.id).exclude(player=None)
        turns.leave_any_fight(by, [each.id for each in leaving if each not in characters])
    elif scene.is_apart:
        turns.bring_to_the_table(by.campaign, scene.id)
    with _changing(scene):
        scene.has_cast = bool(characters)
        if scene.status == PREPARED:
            _cast_of(scene).delete()
        _cast_of(scene).exclude(character__in=characters).update(has_left=True)
        for character in characters:
            if not _cast_of(scene).filter(character=character, has_left=False).exists():
                arrival = {"has_left": False, "created_at": distinct_now()}
                scene.placements.update_or_create(character=character, defaults=arrival)
        players = [each.player_id for each in characters]
        _cast_of(scene).filter(character__player__in=players).update(known_name="")
    return scene


@action
def split(*, by: Member, name: str, character_ids: Sequence[UUID]) -> Scene:
    """Sends these characters to a new scene, and leaves the others where they are."""
    scene = make_scene(by=by, name=name, character_ids=character_ids)
    return gather(by=by, scene_id=scene.id, character_ids=character_ids)


@action
def gather(*, by: Member, scene_id: UUID, character_ids: Sequence[UUID] | None) -> Scene:
    """Sets a scene's cast, and takes them out of their other scenes and fights. None is everyone.

    A scene that nobody is left in closes.
    """
    scene = gms_scene(by, scene_id)
    if scene.status != OPEN or not (character_ids or scene.has_cast):
        return set_cast(by=by, scene_id=scene_id, character_ids=character_ids)
    coming = players_characters(by, character_ids or (), "characters")
    turns.leave_any_fight(by, [each.id for each in coming if each.apart_in != scene.id])
    others = list(by.campaign.scenes.filter(status=OPEN, has_cast=True).exclude(id=scene.id))
    casts = {each: list(_cast_of(each).filter(has_left=False)) for each in others}
    scene = set_cast(by=by, scene_id=scene_id, character_ids=character_ids)
    for other, cast in casts.items():
        ids = [each.character_id for each in cast if each.character_id]
        staying = [who for who in ids if character_ids and who not in character_ids]
        if not staying:
            close_scene(by=by, scene_id=other.id, end_fight=not _anyone_fights_in(other))
        elif staying != ids:
            set_cast(by=by, scene_id=other.id, character_ids=staying)
    return scene


def _anyone_fights_in(scene: Scene) -> bool:
    """Whether a player's character is in its fight."""
    fighters = Combatant.objects.filter(character__apart_in=scene.id)
    return fighters.exclude(character__player=None).exists()


@contextmanager
def _changing(scene: Scene) -> Iterator[None]:
    """Saves a change of status or cast, with all that follows from it."""
    was_on_the_table, was_apart = scene.is_on_the_table, scene.is_apart
    yield
    if scene.is_on_the_table:
        make_known_to_all(scene)
    scene.save()
    if scene.is_apart and not was_apart:
        sight.keep_own_light(scene)
    if was_on_the_table and not scene.is_on_the_table:
        pieces.clear_away(scene)
    whereabouts.settle(scene.campaign)
    if scene.is_on_the_table and not (was_on_the_table or was_apart):
        pieces.bring_in(scene)
    present = place_of(scene).audience if scene.status == OPEN else frozenset()
    if present is not None:
        _stop_waiting_for_all_but(scene, present)


def _stop_waiting_for_all_but(scene: Scene, seats: frozenset[UUID]) -> None:
    asked = Call.objects.filter(request__obstacle__scene=scene, waiting=True)
    withdraw_calls(asked.exclude(character__player__in=seats))
    contests = asked.filter(request__obstacle__reactor__player__isnull=False)
    active = contests.filter(request__obstacle__passive=False)
    withdraw_calls(active.exclude(request__obstacle__reactor__player__in=seats))
    called = PostCall.objects.filter(post__scene=scene, answer=None)
    called.exclude(character__player__in=seats).delete()


def _clean_name(name: str) -> str:
    return clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)


def _clean_notes(notes: str) -> str:
    return clean_text(notes, field="notes", label=_("GM's notes"), limit=NOTES_LIMIT)
