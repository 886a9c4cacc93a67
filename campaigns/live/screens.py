"""An open page: what it shows now, and the bytes that bring it up to date.

It holds exactly what a reload would give its reader. A change that they may not see draws the
same text, and so sends nothing.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import groupby
from urllib.parse import unquote, unquote_to_bytes

from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.core.handlers.wsgi import WSGIRequest
from django.http import Http404, QueryDict
from django.urls import ResolverMatch, resolve
from django.utils import timezone, translation
from pydantic_core import to_json

from campaigns.accounts.models import User
from campaigns.lib.refusals import Refusal
from campaigns.lib.rewording import reworded
from campaigns.live.deltas import Block, delta, digest_of, whole
from campaigns.live.panels import Panel, PanelPage, Panels, shortcut_for
from campaigns.live.tickets import OpenPage, StreamTicket
from campaigns.notices import Notice
from campaigns.slices import State, state_of
from campaigns.state import campaign_slice
from campaigns.versions import Versions, versioned_tables

GONE = (Block.of(""),)
USUAL_SCREENS = 8
Display = tuple[str, str]  # a language and a time zone


class Screen:
    def __init__(self, ticket: StreamTicket, page: OpenPage) -> None:
        self.page = page
        self.ticket = ticket
        self._path, _, self._query = page.address.partition("?")
        self._panel_page: PanelPage | None = getattr(self._route().func, "panels", None)
        self._panels: Panels = {}  # in the order of the blocks that are shown
        self._versions: Versions = {}  # of the state that those were drawn from
        self._shown: Sequence[Block] | None = None

    @property
    def has_panels(self) -> bool:
        return self._panel_page is not None

    @property
    def display(self) -> Display:
        return self.ticket.recipient.language, self.ticket.recipient.zone

    def is_outdated_by(self, notice: Notice) -> bool:
        """Whether a notice calls for a redraw.

        Panels need one only if the state's tables changed.
        """
        if not notice.is_for(self.ticket.holder_id, self.ticket.recipient.viewer.seat_id):
            return False
        return not (self.has_panels and versioned_tables().isdisjoint(notice.tables or ()))

    def event_in(self, notice: Notice) -> bytes:
        """Returns the notice's event if this screen is the table of a seat that it names."""
        is_for_it = self.has_panels and notice.is_for(self.ticket.recipient.viewer.seat_id)
        return notice.event.encode() if is_for_it else b""

    def run_view(self) -> bytes:
        """Brings a plain page up to date, by running its view again as its reader."""
        request = self._request()
        request.resolver_match = route = self._route()
        try:
            with _displaying(*self.display):
                response = route.func(request, *route.args, **route.kwargs)
        except (Http404, PermissionDenied, Refusal):
            return self._update(GONE)
        if response.streaming:
            response.close()
            return self._update(GONE)
        html = response.content.decode().strip()
        return self._update([Block.of(html)] if html.startswith("<main") else GONE)

    def draw_panels(self, state: State, drawn: dict[Panel, Block]) -> bytes:
        """Draws the panels that changed. `drawn` gathers them for other screens of this display."""
        assert self._panel_page
        try:
            panels = self._panels_in(state)
        except Http404:
            panels = {}
        shown = dict(zip(self._panels, self._shown or (), strict=False))
        blocks = []
        block: Block | None
        for name, panel in panels.items():
            if self._panels.get(name) == panel:
                block = shown[name]
            elif not (block := drawn.get(panel)):
                block = drawn[panel] = Block.of(self._panel_page.drawer(state.campaign_id)(panel))
            blocks.append(block)
        self._panels, self._versions = panels, state.versions
        return self._update(blocks or GONE)

    def _panels_in(self, state: State) -> Panels:
        seat_id = self.ticket.recipient.viewer.seat_id
        assert self._panel_page and seat_id
        if self._panels and (quick := shortcut_for(state.tables_written_since(self._versions))):
            return {**self._panels, **quick(state, seat_id, self._panels)}
        return self._panel_page.seen_by(state, seat_id, self._query_values)

    def _update(self, blocks: Sequence[Block]) -> bytes:
        """Returns the event to send, which is empty if the page looks as it did."""
        before, self._shown = self._shown, blocks
        if before == blocks:
            return b""
        digest = digest_of(blocks)
        if before:
            pieces = delta(before, blocks)
        elif digest != self.page.digest:
            pieces = [whole(blocks)]
        elif self.page.delivery == "wait":
            return b""
        else:
            pieces = [[0, sum(block.lines for block in blocks)]]
        return b"event: regions\ndata: %s\n\n" % to_json([digest, pieces])

    @cached_property
    def _query_values(self) -> QueryDict:
        return QueryDict(self._query)

    def _route(self) -> ResolverMatch:
        return resolve(unquote(self._path))

    def _request(self) -> WSGIRequest:
        environ = {
            "REQUEST_METHOD": "GET",
            "PATH_INFO": unquote_to_bytes(self._path).decode("latin-1"),
            "QUERY_STRING": self._query,
            "HTTP_X_LIVE": "1",
            "wsgi.input": BytesIO(),
        }
        request = WSGIRequest(dict(self.page.environ) | environ)
        request.user, request.session = self._user, SessionStore(self.ticket.credential.session)
        vars(request)["drawing"] = True
        return request

    @cached_property
    def _user(self) -> User:
        return User.objects.get(id=self.ticket.credential.user)


class Table:
    """The screens with panels of one campaign, which one reading of its state serves."""

    def __init__(self) -> None:
        self._states: dict[Display, State] = {}

    def redraw(self, screens: Sequence[Screen]) -> Mapping[Screen, bytes]:
        seats = {seat for each in screens if (seat := each.ticket.recipient.viewer.seat_id)}
        read = state_of(screens[0].ticket.campaign_id, seats)
        before, self._states = self._states, {}
        frames: dict[Screen, bytes] = {}
        for display, alike in groupby(sorted(screens, key=_display), _display):
            previous = before.get(display)
            state = self._states[display] = read.after(previous)
            drawn: dict[Panel, Block] = {}
            with reworded(state[campaign_slice].rules.rewording), _displaying(*display):
                for screen in alike:
                    frames[screen] = screen.draw_panels(state, drawn)
                    if len(frames) > USUAL_SCREENS:
                        time.sleep(0)  # Other campaigns' requests get the interpreter now.
            if previous and shortcut_for(state.tables_written_since(previous.versions)):
                state.keep_previous()
            else:
                state.forget_previous()
        return frames


def _display(screen: Screen) -> Display:
    return screen.display


@contextmanager
def _displaying(language: str, zone: str) -> Iterator[None]:
    with translation.override(language), timezone.override(zone):
        yield
