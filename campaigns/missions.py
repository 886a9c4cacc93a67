"""Prepares, starts and closes missions. The `characters` app handles their squads and awards."""

from uuid import UUID

from django.db.models import Max, QuerySet
from django.dispatch import Signal
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Conflict, TooLarge
from campaigns.lib.text import clean_line, clean_text
from campaigns.models import NAME_LIMIT, Campaign, Member, Mission

# The running `mission` is closing. A receiver stops it by raising a refusal.
mission_closing = Signal()
# `campaign` has just begun a mission, or ended one.
mission_changed = Signal()

BRIEFING_LIMIT = 10_000
PREPARED_LIMIT = 100
MISSION_LIMIT = 2_000


def missions_known_to(member: Member) -> QuerySet[Mission]:
    missions = member.campaign.missions.all()
    return missions if member.is_gm else missions.exclude(started_at=None)


def started_missions(campaign: Campaign) -> QuerySet[Mission]:
    """Returns the missions that have started, in the order of play."""
    return campaign.missions.exclude(started_at=None).order_by("number", "started_at")


def latest_mission(campaign: Campaign) -> Mission | None:
    """Returns the running mission or, between missions, the last one."""
    return started_missions(campaign).last()


@action
def prepare(*, by: Member, name: str, briefing: str = "") -> Mission:
    require_gm(by)
    if by.campaign.missions.filter(started_at=None).count() >= PREPARED_LIMIT:
        raise TooLarge(
            _("A campaign keeps at most %(limit)d prepared missions.") % {"limit": PREPARED_LIMIT}
        )
    if by.campaign.missions.count() >= MISSION_LIMIT:
        raise TooLarge(_("A campaign has at most %(limit)d missions.") % {"limit": MISSION_LIMIT})
    return _write(Mission(campaign=by.campaign), name, briefing)


@action
def rewrite(*, by: Member, mission_id: UUID, name: str, briefing: str) -> Mission:
    require_gm(by)
    return _write(get_object_or_404(by.campaign.missions, id=mission_id), name, briefing)


def _write(mission: Mission, name: str, briefing: str) -> Mission:
    mission.name = clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
    mission.briefing = clean_text(
        briefing, field="briefing", label=_("Briefing"), limit=BRIEFING_LIMIT
    )
    mission.save()
    return mission


@action
def discard(*, by: Member, mission_id: UUID) -> None:
    require_gm(by)
    mission = get_object_or_404(by.campaign.missions, id=mission_id)
    if mission.started_at:
        raise Conflict(_("This mission has already started."))
    mission.delete()


@action
def begin(*, by: Member, mission_id: UUID) -> Mission:
    require_gm(by)
    campaign = by.campaign
    mission = get_object_or_404(campaign.missions, id=mission_id)
    if mission.started_at:
        raise Conflict(_("This mission has already started."))
    if campaign.mission:
        raise Conflict(_("Close “%(name)s” first.") % {"name": campaign.mission.name})
    mission.number = campaign.missions.aggregate(last=Max("number"))["last"] + 1
    mission.started_at = distinct_now()
    mission.save()
    campaign.mission = mission
    campaign.save()
    mission_changed.send(None, campaign=campaign)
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
    mission_closing.send(None, mission=mission)
    mission.closed_at = timezone.now()
    mission.save()
    mission.sessions.filter(closed_at=None).update(closed_at=mission.closed_at)
    campaign.mission = campaign.session = None
    campaign.save()
    mission_changed.send(None, campaign=campaign)
    return mission


@action
def write_epilogue(*, by: Member, mission_id: UUID, epilogue: str, base: str = "") -> None:
    """Saves a closed mission's epilogue. `base` is the text that the writer started from."""
    require_gm(by)
    mission = get_object_or_404(by.campaign.missions, id=mission_id)
    if not mission.closed_at:
        raise Conflict(_("Close the mission first."))
    epilogue, base = (
        clean_text(text, field="epilogue", label=_("Epilogue"), limit=BRIEFING_LIMIT)
        for text in (epilogue, base)
    )
    if mission.epilogue not in (base, epilogue):
        message = _("Someone else saved the epilogue meanwhile. Copy your text and open it again.")
        raise Conflict(message)
    mission.epilogue = epilogue
    mission.save()
