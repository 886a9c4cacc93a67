"""Who is connected. It is kept in the database, so that it is right across server processes."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from campaigns.access import live_seats
from campaigns.live.notices import announce_to_gms
from campaigns.live.tickets import Ticket
from campaigns.models import Campaign, Presence

# Three missed heartbeats: the process that held the stream is gone.
STALE_AFTER = timedelta(seconds=65)


def connected_seats(campaign: Campaign) -> set[UUID]:
    fresh = Presence.objects.filter(seen_at__gte=timezone.now() - STALE_AFTER)
    return set(fresh.filter(member__campaign=campaign).values_list("member_id", flat=True))


def still_seated(ticket: Ticket) -> bool:
    """A dismissal between the view's check and the hub's taking the stream would be missed."""
    return (
        live_seats()
        .filter(id=ticket.holder_id, role=ticket.holder_role)
        .exclude(user=None)
        .exists()
    )


def arrive(worker: UUID, ticket: Ticket) -> None:
    here = Presence(worker=worker, member_id=ticket.holder_id, seen_at=timezone.now())
    Presence.objects.bulk_create([here], ignore_conflicts=True)
    announce_to_gms(ticket.campaign_id)


def leave(worker: UUID, ticket: Ticket) -> None:
    Presence.objects.filter(worker=worker, member_id=ticket.holder_id).delete()
    announce_to_gms(ticket.campaign_id)


def heartbeat(worker: UUID) -> None:
    now = timezone.now()
    Presence.objects.filter(worker=worker).update(seen_at=now)
    Presence.objects.filter(seen_at__lt=now - STALE_AFTER).delete()


def leave_all(worker: UUID) -> None:
    Presence.objects.filter(worker=worker).delete()
