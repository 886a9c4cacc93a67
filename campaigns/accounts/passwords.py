"""Checking and changing passwords.

A table shares one address, so an address is never shut out: once it has failed too often, each
name only gets fewer tries from it.
"""

import secrets
from contextlib import suppress
from dataclasses import replace

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.translation import gettext as _

from campaigns.accounts.links import end_links
from campaigns.accounts.models import User, handle_of
from campaigns.accounts.registration import account_named, choose_password, clean_password
from campaigns.accounts.sessions import end_streams
from campaigns.accounts.throttles import HOUR, QUARTER_HOUR, Throttle
from campaigns.lib.refusals import Invalid, Throttled

TRIES = Throttle("tries at a name from an address", 10, QUARTER_HOUR)
TRIES_FROM_ANYWHERE = Throttle("tries at a name", 100, HOUR)
FAILURES = Throttle("failures from an address", 50, QUARTER_HOUR)
CONFIRMATIONS = Throttle("tries at one's own password", 10, QUARTER_HOUR)
TRIES_FROM_A_NOISY_ADDRESS = replace(TRIES, limit=3)
# Nothing that is easily misread: no l, 1, o or 0.
_LEGIBLE = "abcdefghijkmnpqrstuvwxyz23456789"


def identify(*, username: str, password: str, address: str) -> User | None:
    user, password = account_named(username), clean_password(password)
    # A new password starts the counts again, so a reset also ends a lock-out.
    name = f"{handle_of(username)} {user.password if user else ''}"
    is_noisy = FAILURES.is_spent(address)
    if is_noisy and not user:
        FAILURES.spend(address)
    (TRIES_FROM_A_NOISY_ADDRESS if is_noisy else TRIES).spend((name, address))
    TRIES_FROM_ANYWHERE.spend(name)
    if user and user.check_password(password):
        TRIES.forgive((name, address))
        TRIES_FROM_ANYWHERE.forgive(name)
        return user
    if not user:
        make_password(password)  # An unknown name takes as long as a known one.
    with suppress(Throttled):
        FAILURES.spend(address)
    return None


def confirm_password(user: User, password: str) -> None:
    password = clean_password(password, "current")
    CONFIRMATIONS.spend(user.id)
    if not user.check_password(password):
        raise Invalid(_("This is not your current password."), "current")
    CONFIRMATIONS.forgive(user.id)


def change_password(*, user: User, current: str, password: str) -> None:
    confirm_password(user, current)
    _replace_password(user, password)


def reset_password(user: User) -> str:
    password = legible_secret(groups=3)
    _replace_password(user, password)
    CONFIRMATIONS.forgive(user.id)
    return password


def legible_secret(*, groups: int) -> str:
    return "-".join("".join(secrets.choice(_LEGIBLE) for _ in range(4)) for _ in range(groups))


def store_recovered_password(user: User, *, helped_by: str = "") -> None:
    """Saves the password just chosen, and leaves nothing to whoever had the account before."""
    _store_password(user, helped_by)
    user.tokens.all().delete()
    CONFIRMATIONS.forgive(user.id)


def _replace_password(user: User, password: str) -> None:
    choose_password(user, password)
    _store_password(user)


def _store_password(user: User, helped_by: str = "") -> None:
    """Saves the password, which makes Django sign out every session opened under the old one.

    The recovery code ends too, since anyone who knew the old password could have made it.
    """
    user.recovery_digest, user.recovered_with = "", helped_by
    with transaction.atomic():
        user.save(update_fields=["password", "recovery_digest", "recovered_with"])
        end_links(user)
        end_streams(user)
