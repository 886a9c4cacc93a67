"""Takes back a copy or an import: a prepared mission goes, with what was made for it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from campaigns import missions
from campaigns.actions import action
from campaigns.models import Member
from characters.models import Status
from characters.sheets.npcs import retire_npc
from rolls.reuse.copying import gms_mission
from rolls.story.models import Placement
from rolls.story.scenes import discard_scene


@action
def discard_with_scenes(*, by: Member, mission_id: UUID) -> None:
    """Spares what is older than the mission, in the players' view, or in another scene."""
    campaign, mission = by.campaign, gms_mission(by, mission_id)
    scene_ids = list(mission.scenes.values_list("id", flat=True))
    missions.discard(by=by, mission_id=mission_id)
    placements = Placement.objects.filter(scene__campaign=campaign)
    here, elsewhere = (
        placements.filter(scene__in=scene_ids),
        placements.exclude(scene__in=scene_ids),
    )

    def only_here(things: QuerySet[Any], column: str) -> QuerySet[Any]:
        made_for_it = things.filter(id__in=here.values(column), created_at__gt=mission.created_at)
        return made_for_it.exclude(id__in=elsewhere.exclude(**{column: None}).values(column))

    only_here(campaign.obstacles.filter(revealed=False, requests=None), "obstacle").delete()
    only_here(campaign.props.filter(hidden=True, harms=None), "prop").delete()
    for npc in only_here(
        campaign.characters.filter(hidden=True, status=Status.APPROVED), "character"
    ):
        retire_npc(by=by, npc_id=npc.id)
    for scene_id in scene_ids:
        discard_scene(by=by, scene_id=scene_id)
