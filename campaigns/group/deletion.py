"""A deleted campaign is hidden from everyone at once, and erased only after a month."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet, RestrictedError
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns.access import require_gm
from campaigns.accounts.models import User
from campaigns.accounts.sessions import holding
from campaigns.actions import action
from campaigns.group.seats import require_room_for_a_campaign
from campaigns.models import Campaign, Member, Role
from campaigns.notices import dismiss

KEPT_FOR = timedelta(days=30)
ERASED_AT_A_TIME = 500
# A writer that waits for SQLite looks for the lock this often, in seconds.
_LONGEST_PAUSE = 0.1


class Superseded(Exception):
    """The deleted campaign was erased, restored or taken over by other work meanwhile."""


@action
def delete_campaign(*, by: Member) -> None:
    require_gm(by)
    by.campaign.deleted_at = timezone.now()
    by.campaign.save(update_fields=["deleted_at"])
    dismiss(by.campaign_id)


def restorable_seats(user: User) -> QuerySet[Member]:
    recent = user.seats.filter(campaign__deleted_at__gt=timezone.now() - KEPT_FOR)
    return recent.filter(role=Role.GM).select_related("campaign")


def purge_date(campaign: Campaign) -> datetime | None:
    return campaign.deleted_at and campaign.deleted_at + KEPT_FOR


def restore_campaign(*, user: User, campaign_id: UUID) -> Member:
    with holding(user):
        seat = get_object_or_404(restorable_seats(user), campaign_id=campaign_id)
        require_room_for_a_campaign(user)
        seat.campaign.deleted_at = None
        seat.campaign.save(update_fields=["deleted_at"])
        return seat


def purge_deleted_campaigns() -> None:
    for campaign in Campaign.objects.filter(deleted_at__lte=timezone.now() - KEPT_FOR):
        with suppress(Superseded):
            erase_campaign(campaign)


def erase_campaign(campaign: Campaign) -> None:
    """Erases the log in steps, and then the campaign, with any entries that a row still needs."""
    newest = campaign.entries.order_by("-position").values_list("id", flat=True)
    with suppress(RestrictedError):
        while ids := list(newest[:ERASED_AT_A_TIME]):
            with step_in_deleted(campaign):
                campaign.entries.model.objects.filter(id__in=ids).delete()
    with step_in_deleted(campaign):
        Campaign.objects.filter(id=campaign.id).delete()


@contextmanager
def step_in_deleted(campaign: Campaign) -> Iterator[None]:
    """Opens one short transaction on a deleted campaign, if its `deleted_at` is unchanged.

    SQLite keeps no queue of writers, so a pause follows in which others can take the lock.
    """
    same = Campaign.objects.filter(id=campaign.id, deleted_at=campaign.deleted_at)
    started = time.monotonic()
    with transaction.atomic():
        if not same.select_for_update(no_key=True):
            raise Superseded
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(min(time.monotonic() - started, _LONGEST_PAUSE))
