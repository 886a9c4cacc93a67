"""Speaking to a Discord webhook: its addresses, its limits and its replies."""

import json
import logging
import re
import ssl
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from math import isfinite
from typing import Any

import truststore
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from rolls.history.forum import Quotation

logger = logging.getLogger(__name__)
CONTENT_LIMIT = 2000
TIMEOUT_SECONDS = 10
REPLY_SECONDS = 60
LONGEST_WAIT_SECONDS = 24 * 3600
_NO_LINK_PREVIEWS = 4
_LONGEST_REPLY = 256 * 1024
_WAIT = "wait=(?:true|false)"
_ADDRESS = re.compile(
    r"https://(?:(?:canary|ptb)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?"
    r"/webhooks/([0-9]{15,22}/[A-Za-z0-9_-]{20,150})/?"
    rf"(?:\?{_WAIT}|\?(?:{_WAIT}&)?(thread_id=[0-9]{{15,22}})(?:&{_WAIT})?)?"
)


class Trouble(StrEnum):
    NONE = ""
    RATE_LIMITED = "rate_limited"
    UNREACHABLE = "unreachable"
    REDIRECTED = "redirected"
    BLOCKED = "blocked"  # by Cloudflare or a firewall, before Discord saw it
    GONE = "gone"
    FORBIDDEN = "forbidden"
    REJECTED = "rejected"
    FORUM = "forum"
    UNANSWERED = "unanswered"  # Discord has the whole message, and may have shown it


# Discord bans an address that keeps calling after one of these, so they wait for the GM.
LASTING = (Trouble.GONE, Trouble.FORBIDDEN, Trouble.FORUM)
_TROUBLE_BY_CODE = {
    10003: Trouble.FORBIDDEN,  # The thread was deleted.
    10008: Trouble.NONE,  # The message was deleted, so nothing is left to change.
    40333: Trouble.BLOCKED,
    160005: Trouble.FORBIDDEN,  # The thread is locked.
    200000: Trouble.REJECTED,  # AutoMod blocked the text.
    220001: Trouble.FORUM,
    240000: Trouble.REJECTED,  # A link was taken for harmful.
}
_TROUBLE_BY_STATUS = {
    400: Trouble.REJECTED,
    401: Trouble.GONE,
    403: Trouble.FORBIDDEN,
    404: Trouble.GONE,
    413: Trouble.REJECTED,
}


@dataclass(frozen=True)
class Reply:
    trouble: Trouble
    wait: float = 0  # the seconds that Discord asks for before the next post
    message_id: str = ""


def path_in(address: str) -> str:
    if not (match := _ADDRESS.fullmatch(address.strip())):
        message = _("Paste the address that Discord gives: it starts with %(start)s.")
        raise Invalid(message % {"start": "https://discord.com/api/webhooks/"}, "address")
    # Without `wait`, Discord says yes before it has saved the message.
    return f"/api/v10/webhooks/{match[1]}?{'&'.join(filter(None, ('wait=true', match[2])))}"


def length_of(text: str) -> int:
    """Returns a text's length in UTF-16 units, which is the strictest way to count."""
    return len(text.encode("utf-16-le")) // 2


def fitted(quotation: Quotation) -> str:
    if length_of(whole := str(quotation)) <= CONTENT_LIMIT:
        return whole
    ending = f"…\n{quotation.source}"
    room = 2 * (CONTENT_LIMIT - length_of(ending))
    return quotation.body.encode("utf-16-le")[:room].decode("utf-16-le", "ignore") + ending


def system_trust() -> ssl.SSLContext:
    """Lets the system check certificates, since python.org's Python for macOS has no roots."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def connect() -> HTTPConnection:
    """Connects to discord.com, the only host ever called. `http.client` follows no redirect."""
    return HTTPSConnection("discord.com", timeout=TIMEOUT_SECONDS, context=system_trust())


def message_path(hook_path: str, message_id: str) -> str:
    """Returns the path that edits or deletes a message, with the token and thread that sent it."""
    webhook, _wait, thread = hook_path.partition("?wait=true")
    return f"{webhook}/messages/{message_id}{thread.replace('&', '?')}"


def send(path: str, content: str, mention: str = "") -> Reply:
    return _call("POST", path, _message(content, mention))


def edit(path: str, content: str) -> Reply:
    return _call("PATCH", path, _message(content))


def delete(path: str) -> Reply:
    return _call("DELETE", path, None)


def _message(content: str, mention: str = "") -> str:
    """Builds a message's JSON, which pings nobody but the user whose id is `mention`."""
    allowed = {"parse": [], "users": [mention]} if mention else {"parse": []}
    return json.dumps({"content": content, "allowed_mentions": allowed, "flags": _NO_LINK_PREVIEWS})


def _call(method: str, path: str, body: str | None) -> Reply:
    headers = {"User-Agent": "DiscordBot (Quartel, 1)"}
    if body:
        headers["Content-Type"] = "application/json"
    connection = connect()
    try:
        connection.request(method, path, body, headers)
        connection.sock.settimeout(REPLY_SECONDS)
        try:
            return _reply_to(connection.getresponse())
        except TimeoutError:
            logger.warning("Discord took a message and never answered.")
            # An edit or a deletion can be repeated with no harm.
            return Reply(Trouble.UNANSWERED if method == "POST" else Trouble.UNREACHABLE)
    except (OSError, HTTPException) as error:
        logger.warning("Discord could not be reached, and will be tried again: %r", error)
        return Reply(Trouble.UNREACHABLE)
    finally:
        connection.close()


def _reply_to(response: HTTPResponse) -> Reply:
    header, fields = response.getheader, _fields(response)
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        asked = max(seconds_in(fields.get("retry_after")), seconds_in(header("Retry-After")))
        return Reply(Trouble.RATE_LIMITED, asked or TIMEOUT_SECONDS)
    is_spent = header("X-RateLimit-Remaining") == "0"
    wait = seconds_in(header("X-RateLimit-Reset-After")) if is_spent else 0
    return Reply(_trouble(response.status, fields.get("code")), wait, str(fields.get("id", "")))


def _trouble(status: int, code: int | None) -> Trouble:
    if code in _TROUBLE_BY_CODE:
        return _TROUBLE_BY_CODE[code]
    if status == HTTPStatus.FORBIDDEN and code is None:  # Discord's own refusals have a code.
        return Trouble.BLOCKED
    by_class = {2: Trouble.NONE, 3: Trouble.REDIRECTED}
    return _TROUBLE_BY_STATUS.get(status) or by_class.get(status // 100, Trouble.UNREACHABLE)


def _fields(response: HTTPResponse) -> dict[str, Any]:
    try:
        fields = json.loads(response.read(_LONGEST_REPLY))
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def seconds_in(value: object) -> float:
    try:
        seconds = float(str(value))
    except ValueError:
        return 0
    return min(max(seconds, 0), LONGEST_WAIT_SECONDS) if isfinite(seconds) else 0
