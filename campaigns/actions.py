"""Runs every change to a campaign: one action at a time, each whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar, cast
from uuid import UUID

from django.db import connection, transaction
from django.http import Http404

from campaigns.access import OF_USER, seat_where
from campaigns.accounts.models import User
from campaigns.models import Campaign, Member
from campaigns.notices import noticing_writes

P = ParamSpec("P")
R = TypeVar("R")

_held: ContextVar[Campaign | None] = ContextVar("held_campaign", default=None)
_seated: ContextVar[Member | None] = ContextVar("held_seat", default=None)


@contextmanager
def locked(campaign: Campaign) -> Iterator[None]:
    """Opens a transaction that holds the campaign, and brings `campaign` up to date.

    PostgreSQL locks its row. SQLite has one writer anyway, from the start of the transaction.
    Open screens learn of whatever is written meanwhile.
    """
    with transaction.atomic(), noticing_writes(campaign.id) as writes:
        if _held.get() is not campaign:
            _take(campaign)
            writes.begin_at(campaign.versions)
        token = _held.set(campaign)
        try:
            yield
        finally:
            _held.reset(token)


def _take(campaign: Campaign) -> None:
    if not (rows := Campaign.objects.select_for_update(no_key=True).filter(id=campaign.id)):
        raise Campaign.DoesNotExist
    # This copies Django's `_state` too, so the mission and the session are loaded anew.
    vars(campaign).update(vars(rows[0]))


@contextmanager
def seated(member: Member) -> Iterator[None]:
    """Locks the campaign as `locked` does, and brings the seat up to date in the same query.

    Whoever lost the seat while waiting for the lock is an outsider by now, and gets a 404.
    """
    with transaction.atomic(), noticing_writes(member.campaign_id) as writes:
        if _seated.get() is not member or _held.get() is not member.campaign:
            _take_seat(member)
            writes.begin_at(member.campaign.versions)
        with _holding(member):
            yield


@contextmanager
def locked_seat_or_404(user: User, campaign_id: UUID) -> Iterator[Member]:
    """Does the work of `seat_or_404` and `seated` in one query."""
    with transaction.atomic(), noticing_writes(campaign_id) as writes:
        member = seat_where(OF_USER + _lock(), user=user.id, campaign=campaign_id)
        writes.begin_at(member.campaign.versions)
        with _holding(member):
            yield member


@contextmanager
def _holding(member: Member) -> Iterator[None]:
    held, seat = _held.set(member.campaign), _seated.set(member)
    try:
        yield
    finally:
        _held.reset(held)
        _seated.reset(seat)


def _lock() -> str:
    """Returns the clause by which a query of a seat locks its campaign's row, and then its own.

    After a wait, PostgreSQL reads again only the rows that it locks, and it locks them in the order
    named. The campaign must come first, since its holder may be changing the seat.
    """
    return " FOR NO KEY UPDATE OF campaign, member" if connection.vendor == "postgresql" else ""


def _take_seat(member: Member) -> None:
    fresh = seat_where("member.id = %(seat)s" + _lock(), seat=member.id)
    if fresh.user_id != member.user_id:
        raise Http404
    member.role, member.name = fresh.role, fresh.name
    if _held.get() is not member.campaign:
        vars(member.campaign).update(vars(fresh.campaign))


def action(function: Callable[P, R]) -> Callable[P, R]:
    """Runs a keyword-only function under the lock of the campaign of its `by` member.

    Rows loaded before the call may be stale, so an action takes ids and loads them itself.
    """

    @wraps(function)
    def locked_action(*args: P.args, **kwargs: P.kwargs) -> R:
        by = cast(Member, kwargs["by"])
        with seated(by), by.campaign.in_its_words():
            return function(*args, **kwargs)

    return locked_action
