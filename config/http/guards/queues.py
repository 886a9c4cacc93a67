"""Requests wait here, on the event loop, so that nobody takes every view thread."""

import asyncio
import re
from collections.abc import Hashable
from contextlib import AsyncExitStack
from weakref import WeakValueDictionary

from django.conf import settings
from django.http import parse_cookie

from campaigns.live.layer import Application, Message, Receive, Send

REFUSED_PAUSE_SECONDS = 0.25
_READS = ("GET", "HEAD")
_CAMPAIGN = re.compile(r"/(?:c|api/v1/campaigns)/([0-9a-f-]{36})")


class RequestQueues:
    """Queues requests. A campaign leaves one thread free, and one person's reads go singly."""

    def __init__(self, application: Application, threads: int) -> None:
        self._application = application
        self._threads = threads
        self._queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        async with AsyncExitStack() as reading:
            if reader := _reader(scope):
                await reading.enter_async_context(self._queue(("reader", reader), 1))
            is_refused = False

            async def send_and_make_way(message: Message) -> None:
                nonlocal is_refused
                is_refused |= message.get("status") == 429
                if not is_refused:  # A long download must not hold up its reader's pages.
                    await reading.aclose()
                await send(message)

            async with AsyncExitStack() as working:
                if campaign := _CAMPAIGN.match(scope["path"]):
                    await working.enter_async_context(self._queue(campaign[1], self._threads - 1))
                await self._application(scope, receive, send_and_make_way)
            # Otherwise a client in a loop would cost as much refused as answered.
            if is_refused and reader:
                await asyncio.sleep(REFUSED_PAUSE_SECONDS)

    def _queue(self, key: Hashable, places: int) -> asyncio.Semaphore:
        return self._queues.setdefault(key, asyncio.Semaphore(places))


def _reader(scope: Message) -> str:
    """Returns the token, session or address behind a read, without checking that it is real."""
    if scope["method"] not in _READS or scope["path"].startswith(settings.STATIC_URL):
        return ""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    if scope["path"].startswith("/api/"):
        known = headers.get(b"authorization")
    else:
        known = parse_cookie(headers.get(b"cookie", "")).get(settings.SESSION_COOKIE_NAME)
    # Every visitor who comes through `serve --share` has the tunnel's address as `client`.
    return str(known or headers.get(b"cf-connecting-ip") or (scope.get("client") or [""])[0])
