"""The missions page, and the dialogs that prepare, start and close one."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import seated
from campaigns.missions import discard, missions_known_to, prepare, rewrite, write_epilogue
from campaigns.models import Member
from campaigns.pictures.attaching import chosen_pictures
from campaigns.pictures.places import illustrate_briefing
from campaigns.web.pages import campaign_form, campaign_page, campaign_post, done, link, page
from characters.models import Status
from characters.points.missions import close_mission, join_mission, start_mission
from characters.sheets.partings import hide_unknown_deaths
from characters.sheets.roster import is_privy, living_characters, played_characters, squad
from characters.views.dialogs import parse_id


@campaign_page
def missions(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    known = missions_known_to(member).prefetch_related("participations__character")
    known = known.prefetch_related("pictures__picture")
    if member.is_gm:
        known = known.prefetch_related("sessions", "scenes")
    in_order = list(known.order_by("-number", "-started_at", "created_at"))
    hide_unknown_deaths(member, (p for each in in_order for p in each.participations.all()))
    left_out = played_characters(campaign).exclude(id__in=squad(campaign))
    return page(
        request,
        member,
        "characters/missions.html",
        rules=campaign.rules.sheet,
        running=next((each for each in in_order if each.id == campaign.mission_id), None),
        prepared=[each for each in in_order if not each.started_at],
        closed=[each for each in in_order if each.closed_at],
        latecomers=[each for each in left_out if member.plays and is_privy(member, each)],
    )


@campaign_form
def write(request: HttpRequest, member: Member, mission_id: UUID | None = None) -> HttpResponse:
    mission = get_object_or_404(missions_known_to(member), id=mission_id) if mission_id else None
    require_gm(member)
    if request.method != "POST":
        title = _("Edit the mission") if mission else _("Prepare a mission")
        return page(request, member, "characters/mission_form.html", title=title, mission=mission)
    name, briefing = request.POST.get("name", ""), request.POST.get("briefing", "")
    home = link("characters:missions", member)
    if mission and "discard" in request.POST:
        discard(by=member, mission_id=mission.id)
        return done(request, home=home, notice=_("Mission discarded."))
    if mission:
        rewrite(by=member, mission_id=mission.id, name=name, briefing=briefing)
    else:
        mission = prepare(by=member, name=name, briefing=briefing)
    pictures = chosen_pictures(request, member)
    illustrate_briefing(by=member, mission_id=mission.id, picture_ids=pictures)
    return done(request, home=home, notice=_("Mission saved."))


@campaign_form
def start(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    if request.method == "POST":
        chosen = request.POST.get("mission")
        mission_id = parse_id(chosen, "mission") if chosen else None
        name, briefing = request.POST.get("name"), request.POST.get("briefing", "")
        mission = start_mission(by=member, name=name, briefing=briefing, mission_id=mission_id)
        notice = _("“%(name)s” has started.") % {"name": mission.name}
        return done(request, home=link("characters:missions", member), notice=notice)
    return page(
        request,
        member,
        "characters/start_mission.html",
        title=_("Start a mission"),
        prepared=member.campaign.missions.filter(started_at=None),
        squad=squad(member.campaign),
        without_player=living_characters(member.campaign).exclude(player__left_at=None),
        unreviewed=member.campaign.characters.filter(status=Status.SUBMITTED),
    )


@campaign_post
def join(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    part = join_mission(by=member, character_id=character_id)
    return done(request, notice=_("%(name)s joined the mission.") % {"name": part.character})


@campaign_form
def close(
    request: HttpRequest,
    member: Member,
    mission_id: UUID,
    template: str = "characters/close_mission.html",
) -> HttpResponse:
    mission = get_object_or_404(missions_known_to(member), id=mission_id)
    require_gm(member)
    if request.method == "POST":
        dead = [parse_id(each, "dead") for each in request.POST.getlist("dead")]
        with seated(member):
            close_mission(by=member, mission_id=mission.id, dead=dead)
            epilogue = request.POST.get("epilogue", "")
            write_epilogue(by=member, mission_id=mission.id, epilogue=epilogue)
        debrief = link("debrief:mission", member, mission.id)
        return done(request, to=debrief, notice=_("Mission closed."))
    return page(
        request,
        member,
        template,
        title=_("Close “%(name)s”") % {"name": mission.name},
        parts=mission.participations.select_related("character").order_by("character__created_at"),
        rules=member.campaign.rules.sheet,
    )
