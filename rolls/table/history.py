"""The history's pages: the log, the statistics and the recaps."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns.models import Member
from campaigns.slices import slice_of
from campaigns.web.pages import campaign_page, id_in, page
from rolls.display.markup import BBCODE, MARKDOWN
from rolls.history.filters import Filters, sought_words
from rolls.history.forms import FilterForm, in_zone
from rolls.history.outline import Outline
from rolls.history.paging import page_of
from rolls.history.recap import Recap
from rolls.history.statistics import Statistics
from rolls.history.text_search import finds_for
from rolls.history.views.copying import format_choice, site_of
from rolls.notify.state import reach_slice
from rolls.notify.waiting import failing_discord


@campaign_page
def log(request: HttpRequest, member: Member) -> HttpResponse:
    form, outline = (
        FilterForm(request.GET, label_suffix="").for_campaign(member.campaign),
        Outline(member.campaign),
    )
    form.offer(member, outline)
    # The address names the zone of its days, so that they are the same days for whoever opens it.
    own_zone = timezone.get_current_timezone_name()
    zone = request.GET.get("zone") or own_zone
    waiting = failing_discord(slice_of(member.campaign_id, reach_slice), member.seat)
    context = {"form": form, "waiting": waiting, **format_choice(request)}
    context |= {"zone": zone, "is_another_zone": zone != own_zone}
    if not form.is_valid():
        return page(request, member, "rolls/history/log.html", 422, **context)
    filters = Filters(**form.cleaned_data)
    with in_zone(zone):
        found = page_of(member, filters, request.GET.get("cursor", ""))
    is_narrowed = filters != Filters(q=filters.q)
    if not (is_narrowed or request.GET.get("cursor")):
        context["finds"] = finds_for(member, sought_words(filters.q))
    return page(
        request,
        member,
        "rolls/history/log.html",
        filters=filters,
        is_narrowed=is_narrowed,
        found=found,
        stretches=list(outline.stretches(found.entries)),
        **context,
    )


@campaign_page
def statistics(request: HttpRequest, member: Member) -> HttpResponse:
    scope = id_in(request.GET, "of")
    return page(
        request,
        member,
        "rolls/history/statistics.html",
        figures=Statistics(member, scope),
        outline=Outline(member.campaign),
        scope=scope,
    )


@campaign_page
def recaps(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "rolls/history/recaps.html", outline=Outline(member.campaign))


@campaign_page
def recap(
    request: HttpRequest, member: Member, mission_id: UUID, session_id: UUID | None = None
) -> HttpResponse:
    mission = get_object_or_404(member.campaign.missions.exclude(started_at=None), id=mission_id)
    session = get_object_or_404(mission.sessions, id=session_id) if session_id else None
    own, site = Recap(member, mission, session), site_of(request)
    posts = [
        (markup.name, own.public.as_post(markup, site, site + request.path))
        for markup in (BBCODE, MARKDOWN)
    ]
    return page(
        request,
        member,
        "rolls/history/recap.html",
        recap=own,
        sessions=mission.sessions.defer("gm_notes"),
        posts=posts,
    )
