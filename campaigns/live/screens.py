"""An open page: what it shows now, and the bytes that bring it up to date.

A page is redrawn by its own view, as the person who has it open. So it holds exactly what a
reload would give them, and a change that they may not see draws the same text and sends nothing.
"""

import hashlib
import json
from collections.abc import Collection, Set
from functools import cached_property, lru_cache, partial
from io import BytesIO
from urllib.parse import unquote_to_bytes

from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.core.handlers.wsgi import WSGIRequest
from django.http import Http404
from django.urls import resolve
from django.utils import timezone, translation

from campaigns.accounts.models import User
from campaigns.lib.refusals import Refusal
from campaigns.lib.sharing import Kept, shared
from campaigns.live.deltas import delta
from campaigns.live.tickets import OpenPage, StreamTicket
from campaigns.notices import EVERYTHING
from campaigns.web.regions import ALWAYS, Drawing, Drawn

GONE = ""
_resolved = lru_cache(maxsize=1024)(resolve)


class Screen:
    def __init__(self, ticket: StreamTicket, page: OpenPage, kept: Kept | None = None) -> None:
        self.page = page
        self.kept = kept or Kept()
        self.changed = {EVERYTHING}
        self._ticket = ticket
        self._drawn: Drawn | None = None

    @property
    def is_stale(self) -> bool:
        return not self.changed.isdisjoint(self._drawn.topics if self._drawn else ALWAYS)

    def note(self, topics: Collection[str]) -> None:
        self.changed.update(topics)
        self.kept.note(topics)

    def take_changes(self) -> Set[str]:
        """A page that has just opened trusts no kept read, since a notice may be on its way."""
        changed, self.changed = self.changed, set()
        self.kept.note(changed & {EVERYTHING})
        self.kept.sweep(ALWAYS)
        return changed

    def redraw(self, changed: Set[str]) -> bytes:
        """Returns the event to send, which is empty if the page looks as it did."""
        page, recipient, before = self.page, self._ticket.recipient, self._drawn
        drawing = Drawing(changed)
        draw = partial(drawing.draw, partial(self._render, drawing), before, ALWAYS)
        with translation.override(recipient.language), timezone.override(recipient.zone):
            same_tabs = recipient, self._ticket.credential, page.address, page.environ
            self._drawn = shared(same_tabs, draw)
        html = self._drawn.html
        if before and before.html == html:
            return b""
        digest = hashlib.blake2b(html.encode(), digest_size=8).hexdigest()
        if before:
            pieces = delta(before.html, html)
        elif digest != page.digest:
            pieces = [html]
        elif page.delivery == "wait":
            return b""
        else:
            pieces = [[0, html.count("\n") + 1]]
        data = json.dumps([digest, pieces], ensure_ascii=False, separators=(",", ":"))
        return f"event: regions\ndata: {data}\n\n".encode()

    def _render(self, drawing: Drawing) -> str:
        request = self._request(drawing)
        try:
            match = request.resolver_match = _resolved(request.path_info)
            response = match.func(request, *match.args, **match.kwargs)
        except (Http404, PermissionDenied, Refusal):
            return GONE
        if response.streaming:
            response.close()
        return str(response.content.decode()) if drawing.has_content else GONE

    def _request(self, drawing: Drawing) -> WSGIRequest:
        path, _, query = self.page.address.partition("?")
        environ = {
            "REQUEST_METHOD": "GET",
            "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
            "QUERY_STRING": query,
            "HTTP_X_LIVE": "1",
            "wsgi.input": BytesIO(),
        }
        request = WSGIRequest(dict(self.page.environ) | environ)
        request.user, request.session = self._user, SessionStore(self._ticket.credential.session)
        vars(request)["drawing"] = drawing
        return request

    @cached_property
    def _user(self) -> User:
        return User.objects.get(id=self._ticket.credential.user)
