"""Putting a character or an object on a map, moving it, and taking it off. None is an entry."""

from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.lib import sql
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.models import Member
from campaigns.slices import State, state_of
from characters.models import Status
from characters.sheets.state import Face, roster_slice
from rolls.checks.terms import somewhere_else
from rolls.combat.borrowing import in_force
from rolls.combat.models import Combatant
from rolls.combat.state import PropState, surroundings_slice
from rolls.log.state import SceneState
from rolls.maps.checking import MOST_ON_A_MAP, clean_point
from rolls.maps.models import Spot
from rolls.maps.seeing import may_move, may_stand_in, require_ground, scene_with
from rolls.maps.state import Ground
from rolls.models import Scene
from rolls.story import pieces

_MOVE = """
    UPDATE maps_spot SET x = %(x)s, y = %(y)s
    WHERE map_id = %(map)s AND %(thing)s IN (character_id, prop_id)"""


@action
def move(*, by: Member, scene_id: UUID, thing_id: UUID, x: float, y: float) -> tuple[float, float]:
    """Stands a character or an object at a place, in metres, and returns that place as stored."""
    scene, ground, thing = _movable(by, scene_id, thing_id)
    point = clean_point(ground.extent, x, y)
    _bring_into(by, scene, ground, thing)
    if not sql.execute(_MOVE, map=ground.id, thing=thing.id, x=point.x, y=point.y):
        is_played = isinstance(thing, Face) and not thing.is_npc
        # A player is never refused, since the count includes those whom they cannot see.
        if not is_played and Spot.objects.filter(map=ground.id).count() >= MOST_ON_A_MAP:
            raise TooLarge(_("A map holds at most %(limit)d.") % {"limit": MOST_ON_A_MAP})
        column = "character_id" if isinstance(thing, Face) else "prop_id"
        Spot.objects.create(map_id=ground.id, x=point.x, y=point.y, **{column: thing.id})
    return ground.extent.in_metres(point)


@action
def take_off(*, by: Member, scene_id: UUID, thing_id: UUID) -> None:
    _scene, ground, thing = _movable(by, scene_id, thing_id)
    Spot.objects.filter(Q(character=thing.id) | Q(prop=thing.id), map=ground.id).delete()


def _movable(
    by: Member, scene_id: UUID, thing_id: UUID
) -> tuple[SceneState, Ground, Face | PropState]:
    state = state_of(by.campaign_id)
    scene = scene_with(state, by.seat, scene_id)
    require_player(by)
    if scene.status == Scene.Status.CLOSED:
        raise Conflict(_("This scene is closed."))
    ground, thing = require_ground(state, scene), _known_thing(state, by, thing_id)
    if not may_move(by.seat, scene, thing):
        raise Forbidden(_("You can move only your own character."), "character")
    return scene, ground, thing


def _known_thing(state: State, by: Member, thing_id: UUID) -> Face | PropState:
    character = state[roster_slice].seen_by(by.seat).characters.get(thing_id)
    if character and character.is_known_to(by.seat):
        is_fallen = character.status == Status.DEAD
        if character.status == Status.APPROVED or (is_fallen and by.is_gm):
            return character.face
    for prop in state[surroundings_slice].props if in_force(by.campaign).scenery else ():
        if prop.id == thing_id and (by.is_gm or not (prop.hidden or prop.apart_in)):
            return prop
    raise Invalid(_("Choose a character or an object that is in play."), "character")


def _bring_into(by: Member, scene: SceneState, ground: Ground, thing: Face | PropState) -> None:
    """Makes an idle NPC or object a piece of a scene with a cast, as hidden as it was."""
    is_played = isinstance(thing, Face) and not thing.is_npc
    is_open, is_here = scene.status == Scene.Status.OPEN, may_stand_in(scene, thing)
    if is_here and (is_open or is_played or scene.cast is None or thing.id in ground.pieces):
        return
    is_busy = is_open and (thing.apart_in or Combatant.objects.filter(character=thing.id).exists())
    if is_played or is_busy:
        raise somewhere_else(thing.name, "character")
    pieces.add_piece(
        by=by,
        scene_id=scene.id,
        npc_id=thing.id if isinstance(thing, Face) else None,
        prop_id=None if isinstance(thing, Face) else thing.id,
        stays_hidden=thing.hidden,
    )
