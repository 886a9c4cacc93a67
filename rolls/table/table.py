"""The table itself: the GM's dashboard, or a player's table."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from campaigns.lib.routes import path_to
from campaigns.live.panels import Panel, panel
from campaigns.models import Member
from campaigns.slices import State
from campaigns.state import group_slice, state_for
from campaigns.templatetags.components import guard_fields
from campaigns.web.pages import campaign_page, campaign_post, cleaned, done, id_in, page
from rolls.display import jinja
from rolls.display.feed import FROM_THE_START
from rolls.log import gate
from rolls.obstacles import obstacles
from rolls.obstacles.forms import RoundForm
from rolls.obstacles.requests import request_known_to
from rolls.obstacles.views.landing import lands_in_scene
from rolls.story import reading
from rolls.story.briefings import Briefings, briefings_slice
from rolls.table.panels import seen_from
from rolls.table.panels.outlook import Outlook, Place
from rolls.table.panels.talk import talk
from rolls.table.stream import seat_looked_through
from rolls.talk.reactions import tallies_of
from rolls.talk.state import reaction_times_slice


class TablePanels:
    """Lets the live layer keep the table up to date. See `campaigns.live.panels.PanelPage`."""

    def seen_by(self, state: State, seat_id: UUID, query: QueryDict) -> Mapping[str, Panel]:
        seat, place = state[group_slice].seats.get(seat_id), Place.of(query)
        if not seat or place.seat_id not in (None, seat_id):
            raise Http404
        return seen_from(Outlook(state, seat, place))

    def drawer(self, campaign_id: UUID, csrf_token: str = "") -> Callable[[Panel], SafeString]:
        return partial(_draw, partial(_link, campaign_id), partial(guard_fields, csrf_token))


def _link(campaign_id: UUID, route: str, *ids: UUID, **query: object) -> str:
    path = path_to(route, campaign_id, *ids)
    return f"{path}?{urlencode({name: str(v) for name, v in query.items()})}" if query else path


def _draw(link: Callable[..., str], guard: Callable[[], str], shown: Panel) -> SafeString:
    template = f"rolls/table/panels/{shown.template}.jinja"
    return jinja.render(template, link=link, guard=guard, **shown.context)


@campaign_page
def table(request: HttpRequest, member: Member) -> HttpResponse:
    seat = seat_looked_through(request, member)
    # The stream's cursor is read first, so that it misses nothing.
    cursor = _last_known_to(seat)
    look = Outlook(state_for(seat), seat.seat, Place.of(request.GET))
    draw = TablePanels().drawer(member.campaign_id, get_token(request))
    return page(
        request,
        seat,
        "rolls/table/frame.html",
        panels={name: draw(shown) for name, shown in seen_from(look).items()},
        pretending=seat != member,
        **_opening(seat, look, cursor),
    )


vars(table)["panels"] = TablePanels()


@campaign_page
def request_page(request: HttpRequest, member: Member, request_id: UUID) -> HttpResponse:
    """Shows one request on a page of its own, whose link can go in a forum post or a chat."""
    asked, is_drawing = request_known_to(member, request_id), "drawing" in vars(request)
    cursor = FROM_THE_START if is_drawing else _last_known_to(member)
    look = Outlook(state_for(member), member.seat, Place.of(request.GET))
    board, mission = look.board, look.campaign.mission
    shown = panel(
        "request",
        mission=mission.name if mission else "",
        calls=[(card, board.odds_of(card)) for card in board.calls if card.request_id == asked.id],
        has_one_character=len(board.own) == 1,
        is_gm=member.is_gm,
        enters_dice=look.campaign.players_enter_dice,
        awaits_other_side=board.is_waiting_for_the_other_side,
    )
    draw = TablePanels().drawer(member.campaign_id, "" if is_drawing else get_token(request))
    story = {} if is_drawing else _opening(member, look, cursor)
    panels: dict[str, Any] = {"panel": draw(shown), "talk": draw(talk(look))}
    return page(request, member, "rolls/table/request.html", **panels, **story)


@campaign_page
def story_page(request: HttpRequest, member: Member) -> HttpResponse:
    """Gives the page `before`, `after` or `around` an entry, or else the last."""
    seat = seat_looked_through(request, member)
    scene_id = id_in(request.GET, "scene")
    if after := id_in(request.GET, "after"):
        found = reading.page_after(seat, after, scene_id)
    elif around := id_in(request.GET, "around"):
        found = reading.page_around(seat, around, scene_id)
    else:
        found = reading.page_before(seat, id_in(request.GET, "before"), scene_id)
    look = Outlook(state_for(seat), seat.seat, Place(scene_id))
    return page(request, seat, "rolls/table/story.html#page", **_part(seat, look, found))


def _last_known_to(seat: Member) -> UUID | str:
    known = gate.entries_known_to(seat.viewer, seat.campaign_id).order_by("-position")
    return next(iter(known.values_list("id", flat=True)[:1]), FROM_THE_START)


def _opening(seat: Member, look: Outlook, cursor: UUID | str) -> dict[str, Any]:
    scene_id = look.place.scene_id
    opening = reading.open_story(seat, scene_id, look.unread)
    return {"cursor": cursor, "scene_id": scene_id, **_part(seat, look, opening)}


def _part(seat: Member, look: Outlook, part: reading.StoryPage) -> dict[str, Any]:
    met = dict.fromkeys(UUID(entry.content.scene) for entry in part.entries if entry.content.scene)
    cards = filter(None, map(look.story.cards.get, met))
    has_reactions = look.state[reaction_times_slice].known_to(look.seat)
    tallies = tallies_of(seat, [entry.id for entry in part.entries]) if has_reactions else {}
    briefings = Briefings() if look.place.scene_id else look.state[briefings_slice]
    return {
        "part": part,
        "entries": [
            (before, entry, entry and tallies.get(entry.id))
            for before, entry in briefings.among(part)
        ],
        "scene_names": {card.id: card.name for card in cards},
    }


@campaign_post
@lands_in_scene
def next_round(request: HttpRequest, member: Member) -> HttpResponse:
    obstacles.advance_round(by=member, seen_round=cleaned(RoundForm(request.POST))["round"])
    return done(request)
