"""The browsers in which an account is signed in.

Django's sessions are the only record, so the list cannot disagree with who can get in. They have
no column for the account: finding an account's takes one pass over them all.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import ua_parser
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.accounts.links import end_links
from campaigns.accounts.models import User
from campaigns.accounts.sessions import BROWSER_KEY, browser_of, end_streams, holding

DEVICES_SHOWN = 20


@dataclass(frozen=True)
class Device:
    browser: str
    signed_in_at: datetime
    is_current: bool

    @property
    def name(self) -> str:
        parts = ua_parser.parse_user_agent(self.browser), ua_parser.parse_os(self.browser)
        return " · ".join(part.family for part in parts if part) or _("Unknown device")


def devices_of(request: HttpRequest, user: User) -> list[Device]:
    """Returns the account's devices: this one first, and then the newest."""
    # A session is saved when it signs in, and lasts a fixed time from then.
    lifetime = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    devices = []
    for session, contents in _sessions_of(user):
        is_current = session.session_key == request.session.session_key
        browser = browser_of(request) if is_current else contents.get(BROWSER_KEY, "")
        devices.append(Device(browser, session.expire_date - lifetime, is_current))
    return sorted(devices, key=lambda each: (each.is_current, each.signed_in_at), reverse=True)


def sign_others_out(request: HttpRequest, user: User) -> None:
    keys = [session.session_key for session, _contents in _sessions_of(user)]
    others = Session.objects.filter(pk__in=keys).exclude(pk=request.session.session_key)
    with holding(user):
        others.delete()
        end_links(user)
        end_streams(user)


def _sessions_of(user: User) -> Iterator[tuple[Session, dict[str, Any]]]:
    """Yields the account's sessions, less those from an earlier password, which let nobody in."""
    signed_in = (str(user.id), user.get_session_auth_hash())
    for session in Session.objects.filter(expire_date__gt=timezone.now()).iterator():
        contents = session.get_decoded()
        if (contents.get(SESSION_KEY), contents.get(HASH_SESSION_KEY)) == signed_in:
            yield session, contents
