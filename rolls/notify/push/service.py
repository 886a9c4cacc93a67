"""Speaking to the browsers' push services, and to no other host."""

import logging
import re
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from importlib.util import find_spec
from types import ModuleType
from urllib.parse import urlsplit

from django.conf import settings

from rolls.notify.channel import release_connection
from rolls.notify.discord.webhook import seconds_in, system_trust
from rolls.notify.models import PushKey, Subscription

logger = logging.getLogger(__name__)
TIMEOUT_SECONDS = 20
KEPT_SECONDS = 24 * 3600  # how long a service keeps a notification for a phone that is off
ENDPOINT = re.compile(
    r"https://(?P<host>fcm\.googleapis\.com|jmt17\.google\.com"
    r"|[a-z0-9-]{1,63}\.(?:push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))"
    r"(?P<path>/[!-~]+)"
)
_PUBLIC_NAME = re.compile(r"([a-z0-9-]+\.)+(?!(local|localhost|lan|internal|arpa|test)$)[a-z-]{2,}")
_NO_CONTACT = "mailto:quartel@example.org"


@dataclass(frozen=True)
class Reply:
    status: int  # 0 if there was none
    wait: float = 0


@cache
def is_installed() -> bool:
    """Whether pywebpush is there. `requirements.txt` omits it where it would need a compiler."""
    return find_spec("pywebpush") is not None


def crypto() -> ModuleType:
    """Imports the `crypto` module late, since pywebpush may be missing and is slow to load."""
    from rolls.notify.push import crypto  # noqa: PLC0415

    return crypto


def server_key() -> PushKey:
    """Returns the server's key, making it the first time. If servers race, all get the same."""
    if key := PushKey.objects.first():
        return key
    new = crypto().new_key()
    pair = {"private": new.private, "public": new.public}
    return PushKey.objects.get_or_create(id=1, defaults=pair)[0]


def connect(host: str) -> HTTPConnection:
    """Connects to a push service through `http.client`, which follows no redirect."""
    return HTTPSConnection(host, timeout=TIMEOUT_SECONDS, context=system_trust())


def _subject(site: str) -> str:
    """Returns the server's contact.

    Services take `https:` or `mailto:`, and Apple no local name.
    """
    name = urlsplit(site).hostname or ""
    return f"https://{name}" if _PUBLIC_NAME.fullmatch(name) else _NO_CONTACT


def send(subscription: Subscription, data: bytes, topic: str) -> Reply:
    """Sends a push, which replaces any of the same `topic` that the service still holds."""
    if not (address := ENDPOINT.fullmatch(subscription.endpoint)):
        return Reply(410)
    host, site = address["host"], settings.PUBLIC_URL or subscription.site
    headers = {
        "Authorization": crypto().authorization(server_key(), host, _subject(site)),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_SECONDS),
        "Topic": topic,
        "Urgency": "high",
    }
    release_connection()
    connection = connect(host)
    try:
        connection.request("POST", address["path"], crypto().encrypted(subscription, data), headers)
        response = connection.getresponse()
        if response.status >= 300 and response.status not in (404, 410):
            logger.warning("%s refused a notification: %d", host, response.status)
        return Reply(response.status, seconds_in(response.getheader("Retry-After")))
    except (OSError, HTTPException) as error:
        logger.warning("%s could not be reached, and will be tried again: %r", host, error)
        return Reply(0)
    finally:
        connection.close()
