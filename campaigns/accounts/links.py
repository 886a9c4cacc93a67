"""One-time links. Opening one only shows a button, so a chat's preview cannot use it up."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.accounts.models import OneTimeLink, PasswordLink, User, digest_of
from campaigns.accounts.registration import draft_account, enrol, has_owner
from campaigns.accounts.throttles import HOUR, QUARTER_HOUR, Throttle
from campaigns.lib.refusals import Refusal

PRINTED_LINK_LIFETIME = timedelta(days=1)
DEVICE_LINK_LIFETIME = timedelta(minutes=15)
DEVICE_LINKS = Throttle("device links of an account", 10, HOUR)
DEAD_LINKS = Throttle("dead links from an address", 30, QUARTER_HOUR)


class DeadLink(Refusal):
    status = 404

    def __init__(self) -> None:
        super().__init__(_("This link has expired, was revoked or has already been used."))


def owner_link() -> str | None:
    """Returns a path that makes the owner's account, or None once there is an owner."""
    if has_owner():
        return None
    return reverse("accounts:set_up", args=[_issue(None, PRINTED_LINK_LIFETIME)])


def sign_in_link(user: User, lifetime: timedelta = PRINTED_LINK_LIFETIME) -> str:
    return reverse("accounts:enter", args=[_issue(user, lifetime)])


def device_link(user: User) -> str:
    DEVICE_LINKS.spend(user.id)
    return sign_in_link(user, DEVICE_LINK_LIFETIME)


def user_behind(secret: str) -> User:
    link = _live(secret).select_related("user").first()
    if not (link and link.user):
        raise DeadLink
    return link.user


def use_sign_in_link(secret: str) -> User:
    user = user_behind(secret)
    _use_up(_live(secret))
    return user


def require_owner_link(secret: str) -> None:
    if has_owner() or not _live(secret).filter(user=None).exists():
        raise DeadLink


def create_owner(*, secret: str, username: str, password: str) -> User:
    require_owner_link(secret)
    draft = draft_account(username=username, password=password)
    draft.is_owner = True
    with transaction.atomic():
        # Each start of the server printed one, and they all end here.
        _use_up(OneTimeLink.objects.filter(user=None))
        return enrol(draft)


@contextmanager
def owner_links_held() -> Iterator[None]:
    """Keeps anyone from becoming the owner while a transaction replaces the accounts.

    If it brings no owner, this server's links work again, and those that it brought do not.
    """
    links = OneTimeLink.objects.filter(user=None)
    held = list(links.all())
    _use_up(links)
    yield
    links.delete()
    if not has_owner():
        OneTimeLink.objects.bulk_create(held)


def end_links(user: User) -> None:
    """Deletes the links into this account, and those that a thief may have made from it."""
    user.links.all().delete()
    user.password_links.all().delete()
    user.password_links_made.all().delete()


def forget_expired_links() -> None:
    PasswordLink.objects.filter(expires_at__lte=timezone.now()).delete()
    OneTimeLink.objects.filter(expires_at__lte=timezone.now()).delete()


def _issue(user: User | None, lifetime: timedelta) -> str:
    # Hexadecimal, since a chat may read a link's dashes and underscores as formatting.
    secret = secrets.token_hex(20)
    expires_at = timezone.now() + lifetime
    OneTimeLink.objects.create(digest=digest_of(secret), user=user, expires_at=expires_at)
    return secret


def _live(secret: str) -> QuerySet[OneTimeLink]:
    return OneTimeLink.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now())


def _use_up(links: QuerySet[OneTimeLink]) -> None:
    """Deletes the links, or refuses if another request has just used them."""
    if not links.delete()[0]:
        raise DeadLink
