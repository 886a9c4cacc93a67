"""A mission's own life, and its rounds. Who takes part and the award belong to `characters`."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.live.notices import announce_change, announce_to_gms
from campaigns.models import NAME_LIMIT, Member, Mission
from campaigns.refusals import Conflict
from campaigns.text import clean_line, clean_text

BRIEFING_LIMIT = 10_000


def missions_known_to(member: Member) -> QuerySet[Mission]:
    missions = member.campaign.missions.all()
    return missions if member.is_gm else missions.exclude(started_at=None)


@action
def prepare(*, by: Member, name: str, briefing: str = "") -> Mission:
    require_gm(by)
    mission = by.campaign.missions.create(
        name=clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True),
        briefing=clean_text(briefing, field="briefing", label=_("Briefing"), limit=BRIEFING_LIMIT),
    )
    announce_to_gms(by.campaign_id)
    return mission


@action
def begin(*, by: Member, mission_id: UUID) -> Mission:
    require_gm(by)
    campaign = by.campaign
    mission = get_object_or_404(campaign.missions, id=mission_id)
    if mission.started_at:
        raise Conflict(_("This mission has already started."))
    if campaign.mission:
        raise Conflict(_("Close “%(name)s” first.") % {"name": campaign.mission.name})
    mission.started_at = timezone.now()
    mission.save()
    campaign.mission = mission
    campaign.rounds_before_mission = campaign.round
    campaign.round += 1
    campaign.save()
    announce_change(campaign.id)
    return mission


@action
def end(*, by: Member, mission_id: UUID) -> Mission:
    require_gm(by)
    campaign = by.campaign
    mission = get_object_or_404(campaign.missions, id=mission_id)
    if not mission.started_at:
        raise Conflict(_("This mission has not started."))
    if mission.closed_at:
        raise Conflict(_("This mission is already closed."))
    mission.closed_at = timezone.now()
    mission.save()
    mission.sessions.filter(closed_at=None).update(closed_at=mission.closed_at)
    campaign.mission = campaign.session = None
    campaign.save()
    announce_change(campaign.id)
    return mission
