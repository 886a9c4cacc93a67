"""Switching push on and off for one device."""

import re
from typing import Any
from uuid import UUID

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q
from django.utils.translation import gettext as _

from campaigns.accounts.sessions import BROWSER_KEY, holding
from campaigns.lib.refusals import Invalid
from rolls.notify.models import Subscription
from rolls.notify.push import service

DEVICES = 10


def subscribe(new: Subscription) -> None:
    """Stores a browser's subscription in place of its earlier one, whoever was signed in then."""
    if not service.is_installed():
        raise Invalid(_("This server cannot send notifications: its host must install pywebpush."))
    if not service.ENDPOINT.fullmatch(new.endpoint):
        message = _("This browser's push service is not one that Quartel knows.")
        raise Invalid(message, "endpoint")
    if not service.crypto().has_valid_keys(new):
        raise Invalid(_("This browser sent keys that cannot be used."), "p256dh")
    same = Q(endpoint=new.endpoint) | Q(session_key=new.session_key)
    with holding(new.user):
        Subscription.objects.filter(same).delete()
        new.save()
        prune(new.user_id)
        oldest = new.user.subscriptions.order_by("-id").values_list("id", flat=True)[DEVICES:]
        Subscription.objects.filter(id__in=list(oldest)).delete()


def prune(user_id: UUID | None) -> list[Subscription]:
    """Deletes a person's subscriptions that are signed out or replaced, and returns the rest.

    A browser subscribes anew at each address that `--share` gives, and shares no cookie between
    them. So a newer subscription from the same make of browser replaces one from another address,
    and one that has ended.
    """
    kept: list[Subscription] = []
    newest_site: dict[str, str] = {}
    stored = Subscription.objects.filter(user=user_id)
    for device in stored.select_related("user").order_by("-id"):
        make = re.sub(r"\d", "", SessionStore(device.session_key).get(BROWSER_KEY, ""))
        is_replaced = make in newest_site and (device.has_ended or device.site != newest_site[make])
        if is_replaced or not is_signed_in(device):
            stored.filter(id=device.id).delete()
        else:
            kept.append(device)
            newest_site.setdefault(make, device.site)
    return kept


def is_signed_in(subscription: Subscription) -> bool:
    """Whether the device's session still holds. Signing out or a new password ends it."""
    session = SessionStore(subscription.session_key)
    return bool(session.get(HASH_SESSION_KEY) == subscription.user.get_session_auth_hash())


def follow_session(old_key: str, new_key: str, **signal: Any) -> None:
    Subscription.objects.filter(session_key=old_key).update(session_key=new_key)
