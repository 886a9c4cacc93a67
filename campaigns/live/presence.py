"""Who is connected. It is kept in the database, so that it is right across server processes."""

from collections.abc import Set
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.live.tickets import StreamTicket
from campaigns.models import Presence
from campaigns.notices import changed
from campaigns.slices import state_slice

# Three missed heartbeats: the process that held the stream is gone.
STALE_AFTER = timedelta(seconds=65)


@state_slice("campaigns.Presence campaigns.Member")
def presence_slice(campaign_id: UUID) -> frozenset[UUID]:
    """Reads the seats that are connected. A heartbeat clears away those of a dead process."""
    rows = Presence.objects.filter(member__campaign=campaign_id)
    fresh = rows.filter(seen_at__gte=timezone.now() - STALE_AFTER)
    return frozenset(fresh.values_list("member_id", flat=True))


def arrive(worker: UUID, ticket: StreamTicket) -> None:
    _enter(worker, {ticket.holder_id})
    changed(ticket.campaign_id, Presence)


def leave(worker: UUID, ticket: StreamTicket) -> None:
    Presence.objects.filter(worker=worker, member_id=ticket.holder_id).delete()
    changed(ticket.campaign_id, Presence)


def stay(worker: UUID, seats: Set[UUID]) -> None:
    """Renews the presence of these seats, and adds any whose arrival the database missed."""
    here = Presence.objects.filter(worker=worker, member_id__in=seats)
    if here.update(seen_at=timezone.now()) < len(seats):
        _enter(worker, seats)
        for campaign_id in set(here.values_list("member__campaign_id", flat=True)):
            changed(campaign_id, Presence)


def forget_the_silent() -> None:
    _remove(Presence.objects.filter(seen_at__lt=timezone.now() - STALE_AFTER))


def leave_all(worker: UUID) -> None:
    _remove(Presence.objects.filter(worker=worker))


def _remove(rows: QuerySet[Presence]) -> None:
    if campaigns := set(rows.values_list("member__campaign_id", flat=True)):
        rows.delete()
    for campaign_id in campaigns:
        changed(campaign_id, Presence)


def _enter(worker: UUID, seats: Set[UUID]) -> None:
    rows = (Presence(worker=worker, member_id=seat, seen_at=timezone.now()) for seat in seats)
    Presence.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["worker", "member"], update_fields=["seen_at"]
    )
