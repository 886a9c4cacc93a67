"""When the chat and the reactions last changed. A page that sees a new time asks for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef

from campaigns.models import Seat
from campaigns.slices import state_slice
from rolls.models import SharedEntry
from rolls.story.state import MOST_COUNTED, Unread
from rolls.talk.models import ChatMark, ChatMessage, Reaction


class Sent(NamedTuple):
    id: UUID
    by_id: UUID
    at: datetime


@dataclass(frozen=True, eq=False)
class ChatState:
    changed_at: datetime | None = None
    latest: tuple[Sent, ...] = ()  # the newest is first, and none is withdrawn
    read_up_to: Mapping[UUID, datetime] = field(default_factory=dict)

    def unread_by(self, seat_id: UUID) -> Unread:
        mark = self.read_up_to.get(seat_id)
        later = (each for each in self.latest if not mark or each.at > mark)
        ids = [each.id for each in later if each.by_id != seat_id]
        return Unread(len(ids), ids[-1] if ids else None)


@state_slice("talk.ChatMessage talk.ChatMark campaigns.Member")
def chat_slice(campaign_id: UUID) -> ChatState:
    messages = ChatMessage.objects.filter(campaign=campaign_id)
    changed_at = messages.order_by("-changed_at").values_list("changed_at", flat=True).first()
    if not changed_at:
        return ChatState()
    latest = messages.filter(is_withdrawn=False).order_by("-at").values_list("id", "by", "at")
    marks = ChatMark.objects.filter(seat__campaign=campaign_id).values_list("seat", "up_to")
    return ChatState(changed_at, tuple(Sent(*row) for row in latest[:MOST_COUNTED]), dict(marks))


@dataclass(frozen=True, eq=False)
class ReactionTimes:
    """When reactions last changed, by seat, since one to a whisper is as secret as the whisper."""

    latest: datetime | None
    known_to_all: datetime | None
    by_seat: Mapping[UUID, datetime]  # those that know of a later one than the whole table

    def known_to(self, seat: Seat) -> datetime | None:
        return self.latest if seat.is_gm else self.by_seat.get(seat.id, self.known_to_all)


@state_slice("talk.Reaction rolls.SharedEntry")
def reaction_times_slice(campaign_id: UUID) -> ReactionTimes:
    """Reads back only as far as the last reaction that the whole table knows of."""
    rows = Reaction.objects.filter(campaign=campaign_id, post__isnull=False).select_related("post")
    rows = rows.only(
        "changed_at", "post__known", "post__readers", "post__player", "post__other_player"
    )
    shared = Exists(SharedEntry.objects.filter(entry=OuterRef("post")))
    latest, by_seat = None, dict[UUID, datetime]()
    for row in rows.annotate(is_shared=shared).order_by("-changed_at").iterator(50):
        assert row.post
        latest = latest or row.changed_at
        if row.post.known or row.is_shared:
            return ReactionTimes(latest, row.changed_at, by_seat)
        by_seat = dict.fromkeys(row.post.seats, row.changed_at) | by_seat
    return ReactionTimes(latest, None, by_seat)
