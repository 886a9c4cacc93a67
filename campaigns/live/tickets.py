"""A view authorises a stream and returns a ticket. The hub then holds it, with no thread."""

import json
from dataclasses import dataclass
from typing import Literal, Self
from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone, translation

from campaigns.models import Member, Viewer

HEADER = "x-quartel-stream"
Format = Literal["html", "json"]


@dataclass(frozen=True)
class Lens:
    """Streams with equal lenses receive equal bytes."""

    viewer: Viewer
    format: Format
    language: str
    zone: str


@dataclass(frozen=True)
class Ticket:
    campaign_id: UUID
    holder_id: UUID  # differs from the lens's viewer when a GM looks as a player
    holder_role: str
    position: int
    lens: Lens

    @classmethod
    def decode(cls, header: str | bytes) -> Self:
        campaign, holder, role, position, seat, is_gm, *display = json.loads(header)
        lens = Lens(Viewer(UUID(seat), is_gm), *display)
        return cls(UUID(campaign), UUID(holder), role, position, lens)


def stream_response(holder: Member, viewer: Viewer, position: int, format: Format) -> HttpResponse:
    """The ticket travels in a header that never leaves the server."""
    who = [holder.campaign_id, holder.id, holder.role, position, viewer.seat_id, viewer.is_gm]
    display = [format, translation.get_language(), timezone.get_current_timezone_name()]
    ticket = json.dumps([*who, *display], default=str)
    return HttpResponse(content_type="text/event-stream", headers={HEADER: ticket})
