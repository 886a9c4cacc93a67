"""Reads which characters and which scene a fight's forms and dialogs are about."""

from contextlib import AbstractContextManager, nullcontext
from uuid import UUID

from django.http import HttpRequest

from campaigns.models import Member
from campaigns.slices import slice_of
from campaigns.web.pages import id_in
from characters.models import Character
from rolls.combat.battle import Battle, battle_of
from rolls.log.places import at_scene, scenes_known_to
from rolls.log.state import scenes_slice
from rolls.models import Scene


def ids_in(request: HttpRequest, name: str) -> list[UUID]:
    """Reads the ids in a POST's field. One value may hold several, with spaces between."""
    words = (word for value in request.POST.getlist(name) for word in value.split())
    return list(filter(None, (id_in({name: word}, name) for word in words)))


def battle_on_screen(request: HttpRequest, member: Member) -> Battle:
    """Returns the fight of the scene that a GM's dialog was opened from."""
    scenes = scenes_known_to(member).filter(id__in=[id_in(request.GET, "scene")])
    return battle_of(member, scenes.values_list("id", flat=True).first())


def battle_around(request: HttpRequest, member: Member, attacker: Character) -> Battle:
    """Returns the attacker's fight. A hidden NPC at the table joins the one on the GM's screen."""
    if attacker.hidden and not (attacker.apart_in or hasattr(attacker, "combatant")):
        return battle_on_screen(request, member)
    return battle_of(member, attacker.apart_in)


def as_if_on_screen(request: HttpRequest, member: Member) -> AbstractContextManager[None]:
    """Gives a dialog the light and the map that its form will meet, with several scenes open."""
    scene_id = id_in(request.GET, "scene")
    scene = scene_id and slice_of(member.campaign_id, scenes_slice).by_id.get(scene_id)
    is_for_all = scene and scene.cast is None and scene.status == Scene.Status.OPEN
    return at_scene(member.campaign_id, scene_id) if is_for_all else nullcontext()
