"""Copies a scene or a mission inside its campaign. The copy shares the pictures."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.text import clean_line
from campaigns.missions import missions_known_to
from campaigns.models import NAME_LIMIT, Member, Mission
from rolls.models import Scene
from rolls.reuse import originals
from rolls.reuse.preparation import Preparation
from rolls.reuse.writing import Pictures, write_mission, write_scenes
from rolls.story.queries import gms_scene


def gms_mission(by: Member, mission_id: UUID) -> Mission:
    """Finds a mission for a GM. A player gets a 403 if they know of it, and otherwise a 404."""
    mission = get_object_or_404(missions_known_to(by), id=mission_id)
    require_gm(by)
    return mission


@action
def copy_scene(*, by: Member, scene_id: UUID, name: str, mission_id: UUID | None = None) -> Scene:
    """Prepares a copy of a scene in a mission or, with none named, in the one under way."""
    prepared = originals.of_scene(gms_scene(by, scene_id))
    name = clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
    prepared = prepared.but(scenes=[prepared.scenes[0].but(name=name)])
    pictures = _same_pictures(by, prepared)
    return write_scenes(by=by, prepared=prepared, pictures=pictures, mission_id=mission_id)[0]


@action
def copy_mission(*, by: Member, mission_id: UUID, name: str) -> Mission:
    prepared = originals.of_mission(gms_mission(by, mission_id)).but(name=name)
    return write_mission(by=by, prepared=prepared, pictures=_same_pictures(by, prepared))


def _same_pictures(by: Member, prepared: Preparation) -> Pictures:
    pictures = by.campaign.pictures.filter(id__in=prepared.every_picture_id)
    return {each: each for each in pictures.values_list("id", flat=True)}
