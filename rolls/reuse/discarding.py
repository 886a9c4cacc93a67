"""Takes back a copy or an import: a prepared mission goes, with what was made for it."""

from uuid import UUID

from campaigns import missions
from campaigns.actions import action
from campaigns.models import Member
from rolls.reuse.copying import gms_mission
from rolls.story import leftovers
from rolls.story.models import Placement


@action
def discard_with_scenes(*, by: Member, mission_id: UUID) -> None:
    mission = gms_mission(by, mission_id)
    scenes = list(mission.scenes.all())
    placed = list(Placement.objects.filter(scene__in=scenes))
    missions.discard(by=by, mission_id=mission_id)
    for scene in scenes:
        scene.delete()
    leftovers.discard(by, placed, since=mission.created_at)
