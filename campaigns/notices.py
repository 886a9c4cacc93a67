"""How open screens learn that something happened.

A notice names the database tables that were written, and leaves with the commit. It never says who
should hear: each screen is redrawn for its own seat, and gets only what differs.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, Self
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Model

from campaigns.models import Campaign
from campaigns.slices import forget_outdated
from campaigns.versions import Writes, recording_writes, writes_to

POSTGRES_CHANNEL = "quartel"


@dataclass(frozen=True)
class Notice:
    kind: Literal["change", "dismiss"]
    campaign: str
    seats: list[str] | None = None  # whom a dismissal is for
    tables: list[str] | None = None

    def encode(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def decode(cls, payload: str) -> Self:
        return cls(**json.loads(payload))


# Those in this process who hear notices. On SQLite it is the only serving process.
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
        _publish(Notice("change", str(campaign_id), tables=sorted(writes.tables)))


def changed(campaign_id: UUID, *models: type[Model]) -> None:
    """Announces a write that was made without the campaign's lock, which it takes for a moment."""
    with transaction.atomic(), noticing_writes(campaign_id) as writes:
        if Campaign.objects.select_for_update(no_key=True).filter(id=campaign_id).values("id"):
            for model in models:
                writes.note(model._meta.db_table)


def dismiss(campaign_id: UUID, seat_id: UUID | None = None) -> None:
    """Ends a seat's streams, or everyone's. Those who still may, connect again."""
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
