"""Text for a forum. The page's script fetches it; without the script it is shown to be copied."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.lib.addresses import absolute
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.web.pages import campaign_page, id_in, page
from rolls.display.markup import MARKUPS, Markup
from rolls.history import forum
from rolls.history.outline import Outline
from rolls.log import gate
from rolls.log.clocks import clock_at
from rolls.obstacles.requests import request_known_to

COOKIE = "forum_format"


def site_of(request: HttpRequest) -> str:
    """Returns what goes before a path, in a link that leaves the page."""
    return absolute(request, "/").removesuffix("/")


def _chosen(request: HttpRequest) -> str:
    given = (request.GET.get("format"), request.COOKIES.get(COOKIE))
    return next((key for key in given if key in MARKUPS and key), "bbcode")


def format_choice(request: HttpRequest) -> dict[str, Any]:
    """Returns the context that `format.html` needs."""
    return {"markups": MARKUPS, "chosen_markup": _chosen(request)}


def _post(
    request: HttpRequest, member: Member, write: Callable[[Markup, str], object]
) -> HttpResponse:
    markup = MARKUPS[_chosen(request)]
    text = str(write(markup, site_of(request)))
    if request.headers.get("Accept") == "application/json":
        notice = _("Copied as %(format)s. You can choose another format in History.")
        return JsonResponse({"text": text, "notice": notice % {"format": markup.name}})
    title = _("Copy for the forum")
    choice = format_choice(request)
    return page(request, member, "rolls/history/copy.html", title=title, text=text, **choice)


@campaign_page
def copy_entry(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    seen = forum.as_others_see(member, entry_id)
    return _post(request, member, lambda markup, site: forum.quote_entry(seen, markup, site))


@campaign_page
def copy_round(request: HttpRequest, member: Member) -> HttpResponse:
    """Gives a round as forum text: that of the entry in `?of=`, or else the current one."""
    campaign = member.campaign
    mission_id, number, during = (
        campaign.mission_id,
        clock_at(campaign.id).mission_round,
        timezone.now(),
    )
    if entry_id := id_in(request.GET, "of"):
        seen = gate.seen_or_404(member.viewer, campaign.id, entry_id)
        mission_id, number, during = seen.mission_id, seen.round, seen.at
    entries = forum.round_entries(campaign, mission_id, number, during)
    parts = Outline(campaign).name_of(mission_id), _("Round %(number)s") % {"number": number}
    title = " · ".join(parts)
    return _post(request, member, lambda *how: forum.quote_round(title, entries, *how))


@campaign_page
def copy_request(request: HttpRequest, member: Member, request_id: UUID) -> HttpResponse:
    asked = request_known_to(member, request_id)
    if not asked.is_public:
        raise Invalid(_("The whole table may not know of this request. Send its link privately."))
    return _post(request, member, lambda markup, site: forum.quote_request(asked, markup, site))
