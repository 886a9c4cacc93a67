"""Who takes part in a mission, and the award that closes it."""

from collections.abc import Iterable
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns import missions
from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member, Mission
from characters.models import Participation, Status
from characters.points.deaths import pay_award, record_death
from characters.sheets.roster import own_sheet, squad


@action
def start_mission(
    *, by: Member, name: str | None = None, briefing: str = "", mission_id: UUID | None = None
) -> Mission:
    """Starts a prepared mission, or a new one by name, with every character that is played."""
    require_gm(by)
    living = list(squad(by.campaign))
    mission_id = mission_id or missions.prepare(by=by, name=name or "", briefing=briefing).id
    mission = missions.begin(by=by, mission_id=mission_id)
    Participation.objects.bulk_create(
        Participation(mission=mission, character=character) for character in living
    )
    return mission


@action
def join_mission(*, by: Member, character_id: UUID) -> Participation:
    """Adds a latecomer or a replacement to the running mission, for their player or the GM."""
    character = own_sheet(by, character_id)
    if not by.campaign.mission:
        raise Conflict(_("No mission is under way."))
    if character.status != Status.APPROVED:
        raise Invalid(_("Only a living, approved character can join a mission."))
    if character.player_left:
        message = _("The player of %(name)s has left. Hand the sheet to someone first.")
        raise Conflict(message % {"name": character})
    part, joined = character.participations.get_or_create(mission=by.campaign.mission)
    if not joined:
        raise Conflict(_("%(name)s is already in this mission.") % {"name": character})
    return part


@action
def close_mission(*, by: Member, mission_id: UUID, dead: Iterable[UUID] = ()) -> Mission:
    """Records the deaths, then pays each survivor. Earlier deaths need not be named again."""
    require_gm(by)
    if mission_id == by.campaign.mission_id:
        _record_deaths(by, mission_id, set(dead))
    mission = missions.end(by=by, mission_id=mission_id)
    if by.campaign.rules.sheet.uses_points:
        mission.participations.update(award=by.campaign.award)
    for part in mission.participations.filter(character__status=Status.APPROVED):
        pay_award(by, part)
    return mission


def _record_deaths(by: Member, mission_id: UUID, dead: set[UUID]) -> None:
    parts = Participation.objects.filter(mission=mission_id)
    statuses = dict(parts.values_list("character", "character__status"))
    if not dead <= statuses.keys():
        raise Invalid(_("Only someone who took part in the mission can fall in it."), "dead")
    for character_id in dead:
        if statuses[character_id] != Status.DEAD:
            record_death(by=by, character_id=character_id)
