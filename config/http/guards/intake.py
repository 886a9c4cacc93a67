"""Takes a request's body off the network before a view thread is given to it.

There are few view threads, and a phone on a bad connection must not hold one. This layer refuses
nothing itself: it tells Django the true length, and `config.http.guards.requests` answers.
"""

import asyncio
from contextlib import suppress
from string import punctuation
from urllib.parse import quote_from_bytes

from django.conf import settings

from campaigns.live.layer import Application, Message, Receive, Send

STALLED_SECONDS = 30
LINGER_SECONDS = 2
_FRAMING = (b"content-length", b"transfer-encoding")


class Intake:
    def __init__(self, application: Application) -> None:
        self._application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        # WSGI takes only ASCII here, and some clients send an accent as it is.
        scope["query_string"] = quote_from_bytes(scope["query_string"], punctuation).encode()
        scope["headers"] = [
            (name, _without_charset(value) if name == b"content-type" else value)
            for name, value in scope["headers"]
        ]
        headers = dict(scope["headers"])
        if not any(name in headers for name in _FRAMING):
            await self._application(scope, receive, send)
        elif int(headers.get(b"content-length", 0)) > settings.BODY_LIMIT:
            # Django refuses it unread, unless its view takes large files and streams them to disk.
            await self._application(scope, _unless_stalled(receive), _lingering(receive, send))
        elif (body := await _gather(_unless_stalled(receive))) is None:
            await _time_out(send)
        else:
            await self._hand_over(body, scope, send)

    async def _hand_over(self, body: bytes, scope: Message, send: Send) -> None:
        # A chunked body that was cut short keeps its header, so that no view is allowed it.
        if len(body) <= settings.BODY_LIMIT:
            scope["headers"] = [pair for pair in scope["headers"] if pair[0] not in _FRAMING]
        scope["headers"].append((b"content-length", b"%d" % len(body)))

        async def gathered() -> Message:
            return {"type": "http.request", "body": body}

        await self._application(scope, gathered, send)


def _without_charset(content_type: bytes) -> bytes:
    """Drops the charset, since Django would use any codec that is named, and fail on some."""
    kind, *parameters = content_type.split(b";")
    boundary = [each for each in parameters if each.strip().lower().startswith(b"boundary=")]
    return b";".join([kind, *boundary])


def _unless_stalled(receive: Receive) -> Receive:
    async def receive_in_time() -> Message:
        try:
            async with asyncio.timeout(STALLED_SECONDS):
                return await receive()
        except TimeoutError:
            return {"type": "http.disconnect"}

    return receive_in_time


def _lingering(receive: Receive, send: Send) -> Send:
    """Keeps reading after a refusal, since closing on a sender would lose the answer."""
    is_refused = False

    async def send_and_linger(message: Message) -> None:
        nonlocal is_refused
        is_refused |= message.get("status", 0) >= 400
        if is_refused and message["type"] == "http.response.body" and not message.get("more_body"):
            await send({**message, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while (await receive()).get("more_body"):
                        pass
            message = {"type": "http.response.body"}
        await send(message)

    return send_and_linger


async def _gather(receive: Receive) -> bytes | None:
    """Reads the body, or enough of it to be too much. Returns None if it broke off."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if not message.get("more_body") or len(body) > settings.BODY_LIMIT:
            return bytes(body)
    return None


async def _time_out(send: Send) -> None:
    headers = [(b"connection", b"close"), (b"content-length", b"0")]
    await send({"type": "http.response.start", "status": 408, "headers": headers})
    await send({"type": "http.response.body"})
