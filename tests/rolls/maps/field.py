"""Short ways to lay out a map and to look at it."""

from rolls.combat import sight
from rolls.log.places import in_scene
from rolls.maps import editing, moving
from tests.cast import Api
from tests.rolls.combat.skirmish import borrow
from tests.rolls.story.telling import scene_for


def mapped(cast, *characters, picture=None, **options):
    """A scene with a map that is 40 m wide. Everyone moves 9 m."""
    borrow(cast)
    scene = scene_for(cast, *characters, **options)
    editing.set_map(by=cast.gm, scene_id=scene.id, picture_id=picture and picture.id, width=40)
    return scene


def stand(by, scene, thing, x, y=10):
    moving.move(by=by, scene_id=scene.id, thing_id=thing.id, x=x, y=y)


def cover(cast, scene, *edges, covered=True):
    editing.cover(by=cast.gm, scene_id=scene.id, area=edges or None, covered=covered)


def light(cast, scene, condition):
    with in_scene(cast.gm, scene.id):
        sight.set_condition(by=cast.gm, condition=condition)


def map_of(member, scene):
    return Api(member).get(f"scenes/{scene.id}/map")


def seen_by(member, scene):
    """The places that a seat is given, by name."""
    names = {str(each.id): each.name for each in member.campaign.characters.all()}
    positions = map_of(member, scene).json()["positions"]
    return {names[each["character"]]: (each["x"], each["y"]) for each in positions}
