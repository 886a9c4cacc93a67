"""Links with which a GM lets someone choose a new password.

Whoever holds a link may be the GM who made it. So links open an account only when their makers,
between them, run every campaign that it is in: they then open no seat that those GMs could not
hand over anyway. A campaign that nobody else ever joined needs no link, since nobody could give
one. This is judged at the moment of use.
"""

import re
import secrets
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.access import require_gm
from campaigns.accounts.links import DeadLink
from campaigns.accounts.models import PasswordLink, User, digest_of
from campaigns.accounts.passwords import store_recovered_password
from campaigns.accounts.registration import choose_password
from campaigns.accounts.sessions import holding
from campaigns.actions import action
from campaigns.group.invitations import LINKS_MADE
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member, Role

LIFETIME = timedelta(days=3)
_SECRET = re.compile(r"[0-9a-f]{40}")


@action
def make_link(*, by: Member, seat_id: UUID) -> str:
    """Makes a password link and returns its path. This GM's earlier link for the account ends."""
    require_gm(by)
    user = get_object_or_404(by.campaign.members, id=seat_id).user
    if not (user and by.user) or user == by.user:
        raise Conflict(_("A password link is for someone else who is in the group now."))
    if user.is_owner:
        raise Conflict(_("No GM can reset the password of the server's owner."))
    LINKS_MADE.spend(by.campaign_id)
    secret = secrets.token_hex(20)
    user.password_links.filter(made_by=by.user).delete()
    user.password_links.create(
        digest=digest_of(secret), made_by=by.user, expires_at=timezone.now() + LIFETIME
    )
    return reverse("accounts:new_password", args=[secret])


def account_behind(secret: str) -> User:
    link = _live([secret]).select_related("user").first()
    if link and not link.user.is_owner:
        shared = link.user.seats.filter(campaign__in=_campaigns_run_by_makers([secret], link.user))
        if shared.exists():
            return link.user
    raise DeadLink


def campaigns_lacking(user: User, shown: list[str]) -> int:
    """Counts the account's campaigns, deleted ones too, that have no link among these.

    Refuses an account that has a campaign for which nobody can give a link.
    """
    others = Member.objects.filter(campaign=OuterRef("campaign")).exclude(id=OuterRef("id"))
    has_another_gm = Exists(others.filter(role=Role.GM, user__isnull=False))
    if user.seats.filter(Exists(others), ~has_another_gm, role=Role.GM).exists():
        message = _(
            "This account is the only GM of a campaign that other people joined, so no GM's link "
            "can open it. Use your recovery code, or ask whoever runs this server for a new "
            "password."
        )
        raise Conflict(message)
    vouched_for = _campaigns_run_by_makers(shown, user)
    return user.seats.filter(has_another_gm).exclude(campaign__in=vouched_for).count()


def use_links(*, secret: str, password: str, other_links: str = "") -> User:
    """Sets a new password. `other_links` is any text with the other GMs' links in it."""
    user, shown = account_behind(secret), [secret, *_SECRET.findall(other_links)]
    _require_every_campaign(user, shown)
    choose_password(user, password)
    with holding(user):
        # While the password was hashed, the link may have been used or another campaign joined.
        account_behind(secret)
        _require_every_campaign(user, shown)
        # Otherwise a later invitation would lead to a seat for which no GM gave a link.
        vouched_for = _campaigns_run_by_makers(shown, user)
        user.former_seats.exclude(campaign__in=vouched_for).update(former_user=None)
        makers = _live(shown).filter(user=user).values_list("made_by__username", flat=True)
        store_recovered_password(user, helped_by=", ".join(sorted(makers)))
    return user


def _require_every_campaign(user: User, shown: list[str]) -> None:
    if count := campaigns_lacking(user, shown):
        message = ngettext(
            "A valid link is still missing, from the GM of %(count)d campaign.",
            "Valid links are still missing, from the GMs of %(count)d campaigns.",
            count,
        )
        raise Invalid(message % {"count": count}, "other_links")


def _live(shown: list[str]) -> QuerySet[PasswordLink]:
    return PasswordLink.objects.filter(
        digest__in=[digest_of(secret) for secret in shown], expires_at__gt=timezone.now()
    )


def _campaigns_run_by_makers(shown: list[str], user: User) -> list[UUID]:
    makers = _live(shown).filter(user=user).values("made_by")
    seats = Member.objects.filter(user__in=makers, role=Role.GM)
    return list(seats.values_list("campaign_id", flat=True))
