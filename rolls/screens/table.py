"""The table itself: the GM's dashboard, or a player's table."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject

from campaigns.lib.prepared import prepared
from campaigns.lib.sharing import sharing_within
from campaigns.live.presence import connected_seats
from campaigns.models import Member
from campaigns.web.pages import campaign_page, campaign_post, cleaned, done, id_in, page
from characters.sheets.catalogue import name_of
from characters.sheets.waiting import waiting_for
from rolls.checks.terms import skill_named
from rolls.combat.battle import Battle
from rolls.display.feed import FROM_THE_START
from rolls.log import gate
from rolls.models import Entry
from rolls.notify.discord.hooks import failing_hook
from rolls.screens.panels import Panels
from rolls.screens.storyline import Storyline
from rolls.screens.stream import seat_looked_through
from rolls.story import reading
from rolls.table import obstacles
from rolls.table.board import Board
from rolls.table.forms import RoundForm
from rolls.table.requests import request_known_to


@campaign_page
@sharing_within()
def table(request: HttpRequest, member: Member) -> HttpResponse:
    """Whatever it reads is lazy, so that a region which is not redrawn costs no query."""
    seat = seat_looked_through(request, member)
    context = _shared(request, seat)
    if not seat.is_gm:
        template = "rolls/screens/player.html"
        return page(request, seat, template, pretending=seat != member, **context)
    noticing = member.campaign.rules.noticing_skill
    return page(
        request,
        member,
        "rolls/screens/dashboard.html",
        connected=SimpleLazyObject(lambda: connected_seats(member.campaign)),
        noticing={"key": noticing, "name": name_of(skill_named(member.campaign, noticing))},
        **context,
    )


@campaign_page
@sharing_within()
def request_page(request: HttpRequest, member: Member, request_id: UUID) -> HttpResponse:
    """A request's own link, for a forum post or a chat."""
    asked = request_known_to(member, request_id)
    context = _shared(request, member)
    cards = [card for card in context["board"].calls if card.call.request_id == asked.id]
    return page(request, member, "rolls/table/request.html", cards=cards, **context)


@campaign_page
def story_page(request: HttpRequest, member: Member) -> HttpResponse:
    """The page `before`, `after` or `around` an entry, or else the last."""
    seat = seat_looked_through(request, member)
    story = Storyline(seat, request.GET)
    if after := id_in(request.GET, "after"):
        found = reading.page_after(seat, after, story.scene_id)
    elif around := id_in(request.GET, "around"):
        found = reading.page_around(seat, around, story.scene_id)
    else:
        found = reading.page_before(seat, id_in(request.GET, "before"), story.scene_id)
    template = "rolls/screens/story.html#page"
    return page(request, seat, template, part=found, scene_names=story.names_in(found))


@prepared
def _last_known_to(seat: Member) -> QuerySet[Entry, UUID]:
    known = gate.entries_known_to(seat.viewer, seat.campaign_id).order_by("-position")
    return known.values_list("id", flat=True)[:1]


def _shared(request: HttpRequest, seat: Member) -> dict[str, Any]:
    board, battle = Board(seat), Battle(seat.campaign, seat.viewer)
    story = Storyline(seat, request.GET)
    context: dict[str, Any] = {
        "board": board,
        "battle": battle,
        "story": story,
        "panels": Panels(board, battle, story, request.GET),
        "waiting": SimpleLazyObject(lambda: waiting_for(seat) + failing_hook(seat)),
    }
    # A redrawing leaves the story to the stream, whose cursor is read first to miss nothing.
    if "X-Live" not in request.headers:
        context["cursor"] = next(iter(_last_known_to(seat)), FROM_THE_START)
        opening = story.opening()
        context |= {"part": opening, "scene_names": story.names_in(opening)}
    return context


@campaign_post
def next_round(request: HttpRequest, member: Member) -> HttpResponse:
    obstacles.advance_round(by=member, seen_round=cleaned(RoundForm(request.POST))["round"])
    return done(request)
