"""Signing in and out, and what must stop when an account's keys change."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.accounts.signals import session_key_changed
from campaigns.notices import dismiss, dismiss_home

BROWSER_KEY = "browser"


def enter(request: HttpRequest, user: User) -> None:
    if request.user != user:
        leave(request)
    auth.login(request, user)
    request.session[BROWSER_KEY] = browser_of(request)


def stay_signed_in(request: HttpRequest, user: User) -> None:
    """Keeps this device signed in after a change of password, which signs all others out."""
    old_key = request.session.session_key
    auth.update_session_auth_hash(request, user)
    session_key_changed.send(User, old_key=old_key, new_key=request.session.session_key)


def browser_of(request: HttpRequest) -> str:
    return request.headers.get("User-Agent", "")[:300]


def leave(request: HttpRequest) -> None:
    user = request.user
    auth.logout(request)
    if isinstance(user, User):
        end_streams(user)


def end_streams(user: User) -> None:
    """Ends a user's streams. A device that still has access connects again, and misses nothing."""
    for campaign_id, seat_id in seats_of(user).values_list("campaign_id", "id"):
        dismiss(campaign_id, seat_id)
    dismiss_home(user.id)


@contextmanager
def holding(user: User) -> Iterator[None]:
    """Locks an account in a transaction. Take this lock before a campaign's."""
    with transaction.atomic():
        get_object_or_404(User.objects.select_for_update(no_key=True), id=user.id)
        yield
