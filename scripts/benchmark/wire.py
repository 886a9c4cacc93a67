"""A bare HTTP client. A slower one would add its time to both sides of a ratio, and flatter it."""

import asyncio
import re
from collections.abc import Callable
from time import perf_counter
from typing import Self, cast

import httptools

PATIENCE_SECONDS = 300
_ENTRY = re.compile(rb"id: (\S+)\nevent: (?:entry|roll)\n")


class Connection(asyncio.Protocol):
    def __init__(self, port: int) -> None:
        self.is_open = False
        self._port = port
        self._answered: asyncio.Future[float] = asyncio.Future()
        self._write: Callable[[bytes], object] = len

    async def time(self, request: bytes, write: Callable[[bytes], object] = len) -> float:
        """Seconds until the whole answer is here. `write` gets its body."""
        if not self.is_open:  # It is new, or lay idle for so long that the server closed it.
            await asyncio.get_running_loop().create_connection(
                lambda: self, "127.0.0.1", self._port
            )
        self._answered, self._write = asyncio.Future(), write
        self.sent_at = perf_counter()
        self._transport.write(request)
        answered_at = await asyncio.wait_for(self._answered, PATIENCE_SECONDS)
        if (status := self._parser.get_status_code()) >= 300:
            raise RuntimeError(f"{status} for {request.splitlines()[0].decode()}")
        return answered_at - self.sent_at

    def close(self) -> None:
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._parser = httptools.HttpResponseParser(self)
        self.is_open = True

    def connection_lost(self, error: Exception | None) -> None:
        self.is_open = False
        if not self._answered.done():
            self._answered.set_exception(ConnectionError("The server hung up without an answer."))

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._write(body)

    def on_message_complete(self) -> None:
        if not self._answered.done():
            self._answered.set_result(perf_counter())


class Screen(Connection):
    """An open stream, and the ids of the entries that have come down it."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.entries: list[str] = []
        self._unfinished = b""
        self._last_at = 0.0
        self._stirred = asyncio.Event()

    @classmethod
    async def open(cls, port: int, request: bytes) -> Self:
        screen = cls(port)
        await screen.time(request, screen._read)
        return screen

    async def shows(self, count: int) -> float:
        """Waits until it has this many entries, and tells when the last one came."""
        while len(self.entries) < count:
            self._stirred.clear()
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._stirred.wait()
        return self._last_at

    def on_headers_complete(self) -> None:
        self._answered.set_result(perf_counter())

    def on_message_complete(self) -> None:
        self.is_open = False

    def _read(self, data: bytes) -> None:
        *frames, self._unfinished = (self._unfinished + data).split(b"\n\n")
        for entry in filter(None, map(_ENTRY.match, frames)):
            self.entries.append(entry[1].decode())
            self._last_at = perf_counter()
            self._stirred.set()
