"""How open screens learn that something happened.

A notice names the database tables that were written, and leaves with the commit. It need not say
who should hear: each screen is redrawn for its own seat, and gets only what differs.
"""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Self
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model

from campaigns.models import Campaign, Member
from campaigns.slices import forget_outdated
from campaigns.versions import Writes, recording_writes, writes_to

POSTGRES_CHANNEL = "quartel"
_SEATS_A_NOTICE = 100  # PostgreSQL refuses a notice of 8,000 bytes.


@dataclass(frozen=True)
class Notice:
    kind: Literal["change", "dismiss", "event"]
    campaign: str
    seats: list[str] | None = None  # whom it is for; None is everyone
    tables: list[str] | None = None
    event: str = ""  # as a stream sends it

    def is_for(self, *ids: UUID | None) -> bool:
        return self.seats is None or any(str(each) in self.seats for each in ids)

    def encode(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def decode(cls, payload: str) -> Self:
        return cls(**json.loads(payload))


# These receive this process's notices. On SQLite, no other process serves.
local_listeners: list[Callable[[Notice], None]] = []


@contextmanager
def noticing_writes(campaign_id: UUID) -> Iterator[Writes]:
    """Publishes one notice of all that the block wrote. The campaign's lock does this."""
    if writes := writes_to(campaign_id):
        yield writes
        return
    with recording_writes(campaign_id) as writes:
        yield writes
    if writes.tables and not connection.needs_rollback:
        seats = None
        if writes.tables.keys() <= writes.private.keys():
            seats = sorted({each for ids in writes.private.values() for each in ids})
        _publish(Notice("change", str(campaign_id), seats, sorted(writes.tables)))


def concerns_only(member: Member, *models: type[Model]) -> None:
    """Says that these tables' changes matter to one seat, so other screens need no redrawing."""
    writes = writes_to(member.campaign_id)
    assert writes, "The caller holds the campaign's lock."
    for model in models:
        ids = writes.private.setdefault(model._meta.db_table, [])
        ids += str(member.id), str(member.user_id)


def pass_on(campaign_id: UUID, seats: Collection[UUID] | None, name: str, data: object) -> None:
    """Sends an event to the tables that these seats have open, or to all. Nothing is stored."""
    event = f"event: {name}\ndata: {json.dumps(data, default=str)}\n\n"
    if seats is None:
        _publish(Notice("event", str(campaign_id), event=event))
    ids = sorted(map(str, seats or ()))
    for start in range(0, len(ids), _SEATS_A_NOTICE):
        some = ids[start : start + _SEATS_A_NOTICE]
        _publish(Notice("event", str(campaign_id), some, event=event))


def changed(campaign_id: UUID, *models: type[Model]) -> None:
    """Announces a write that was made without the campaign's lock, which it takes for a moment.

    Call it after the write's transaction. An action takes the lock before it writes, so the
    other order can deadlock.
    """
    with transaction.atomic(), noticing_writes(campaign_id) as writes:
        if Campaign.objects.select_for_update(no_key=True).filter(id=campaign_id).values("id"):
            for model in models:
                writes.note(model._meta.db_table)


def dismiss(campaign_id: UUID, seat_id: UUID | None = None) -> None:
    """Ends a seat's streams, or everyone's. Those who still have access connect again."""
    _publish(Notice("dismiss", str(campaign_id), [str(seat_id)] if seat_id else None))


def dismiss_home(user_id: UUID) -> None:
    """Ends the streams of a person's Home, which connects again to the campaigns they have now."""
    dismiss(user_id)


def _publish(notice: Notice) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [POSTGRES_CHANNEL, notice.encode()])
    else:
        transaction.on_commit(lambda: tell_this_process(notice))


def tell_this_process(notice: Notice) -> None:
    if notice.tables:
        forget_outdated(UUID(notice.campaign), notice.tables)
    for listener in tuple(local_listeners):
        listener(notice)
