"""A view authorises a stream and returns a ticket. The hub then holds it, with no thread."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self
from urllib.parse import unquote, urlsplit
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils import timezone, translation
from django.utils.encoding import iri_to_uri

from campaigns.access import signed_in_user
from campaigns.accounts.models import digest_of
from campaigns.models import Member, Viewer

HEADER = "x-quartel-stream"
Format = Literal["html", "json"]
# "now" and "wait" are polls, whose replies end: at once, or when there is news.
Delivery = Literal["stream", "now", "wait"]
POLLS: dict[str, Delivery] = {"now": "now", "wait": "wait"}
# What a view may need of the browser's request, to draw the same links and choices.
_KEPT = ("HTTP_HOST", "HTTP_COOKIE", "HTTP_X_FORWARDED_", "REMOTE_ADDR", "SERVER_", "wsgi.url")


@dataclass(frozen=True)
class Recipient:
    """Whom a stream is drawn for. Streams with equal recipients are sent the same bytes."""

    viewer: Viewer
    format: Format
    language: str
    zone: str


class Credential(NamedTuple):
    """How a stream's holder signed in: with a token, or with a session under some password."""

    user: str
    token: str = ""  # a digest, as is the password
    session: str = ""
    password: str = ""


class OpenPage(NamedTuple):
    address: str
    environ: tuple[tuple[str, str], ...]
    campaigns: tuple[str, ...]  # those whose changes it follows
    digest: str  # of the text that the browser already has
    delivery: Delivery


@dataclass(frozen=True)
class StreamTicket:
    """A view's permission to open a stream. For Home, both ids are the user's, with no role."""

    campaign_id: UUID
    holder_id: UUID  # differs from the recipient's viewer when a GM looks as a player
    holder_role: str
    credential: Credential
    position: int
    recipient: Recipient
    page: OpenPage | None = None

    @property
    def has_seat(self) -> bool:
        return bool(self.holder_role)

    @property
    def is_poll(self) -> bool:
        return self.page is not None and self.page.delivery in POLLS

    @classmethod
    def decode(cls, header: str | bytes) -> Self:
        campaign, holder, role, credential, position, seat, is_gm, *display, page = json.loads(
            header
        )
        recipient = Recipient(Viewer(UUID(seat) if seat else None, is_gm), *display)
        if page:
            address, environ, campaigns, *rest = page
            page = OpenPage(address, tuple(map(tuple, environ)), tuple(campaigns), *rest)
        who = UUID(campaign), UUID(holder), role, Credential(*credential)
        return cls(*who, position, recipient, page)


def stream_response(
    request: HttpRequest, holder: Member, viewer: Viewer, position: int, format: Format
) -> HttpResponse:
    """Answers with a ticket for a stream, which also updates the page that `?page=` names."""
    who = [holder.campaign_id, holder.id, holder.role, _credential(request, holder.user_id)]
    page = _page_of(request, holder.campaign_id) if format == "html" else None
    return _response([*who, position, viewer.seat_id, viewer.is_gm], format, page)


def home_stream_response(
    request: HttpRequest, address: str, campaigns: Iterable[UUID]
) -> HttpResponse:
    user_id = signed_in_user(request).id
    who = [user_id, user_id, "", _credential(request, user_id)]
    return _response([*who, 0, None, False], "html", _open_page(request, address, campaigns))


def _response(fields: list[object], format: Format, page: OpenPage | None) -> HttpResponse:
    """Puts the ticket in a response's header, which never leaves the server."""
    display = [format, translation.get_language(), timezone.get_current_timezone_name()]
    ticket = json.dumps([*fields, *display, page], default=str)
    return HttpResponse(content_type="text/event-stream", headers={HEADER: ticket})


def _page_of(request: HttpRequest, campaign_id: UUID) -> OpenPage | None:
    try:
        named = urlsplit(request.GET.get("page", ""))
        match = resolve(unquote(named.path))
    except (ValueError, Resolver404):
        return None
    if match.kwargs.get("campaign_id") != campaign_id or named.path.startswith("/api/"):
        return None
    return _open_page(request, iri_to_uri(f"{named.path}?{named.query}"), [campaign_id])


def _open_page(request: HttpRequest, address: str, campaigns: Iterable[UUID]) -> OpenPage:
    environ = tuple(sorted(item for item in request.META.items() if item[0].startswith(_KEPT)))
    delivery = POLLS.get(request.GET.get("poll", ""), "stream")
    digest = request.GET.get("have", "")
    return OpenPage(address, environ, tuple(map(str, campaigns)), digest, delivery)


def _credential(request: HttpRequest, user_id: UUID | None) -> Credential:
    if token := vars(request).get("token_digest"):
        return Credential(str(user_id), token=token)
    session, password = request.session.session_key or "", signed_in_user(request).password
    return Credential(str(user_id), session=session, password=digest_of(password))
