"""Pointing at a place on a map. Nothing is stored, and nothing takes the campaign's lock."""

from uuid import UUID

from campaigns.accounts.throttles import MINUTE, Counted, Throttle
from campaigns.models import Member
from campaigns.notices import pass_on
from campaigns.slices import state_of
from campaigns.state import group_slice
from rolls.log.places import require_open_scene
from rolls.maps.checking import clean_point
from rolls.maps.seeing import require_ground, scene_with

POINTING = Throttle("pointing", 30, MINUTE, Counted.IN_MEMORY)


def point(*, by: Member, scene_id: UUID, x: float, y: float) -> None:
    state = state_of(by.campaign_id)
    scene = scene_with(state, by.seat, scene_id)
    require_open_scene(scene.status)
    extent = require_ground(state, scene).extent
    x, y = extent.in_metres(clean_point(extent, x, y))
    POINTING.spend(by.id)
    present = [seat.id for seat in state[group_slice].occupied if scene.includes(seat)]
    pointed = {"scene": scene.id, "seat": by.id, "name": by.name, "x": x, "y": y}
    pass_on(by.campaign_id, present, "point", pointed)
