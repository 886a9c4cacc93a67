"""A bare HTTP client. A slower one would add its time to both sides of a ratio, and flatter it."""

import asyncio
import gzip
import re
from collections.abc import Callable
from time import perf_counter
from typing import Self, cast

import httptools

PATIENCE_SECONDS = 120
_GZIP = b"\x1f\x8b"
_NO_NEWS = (b"retry:", b"event: ping", b": ping")
_ENTRY = re.compile(rb"id: (\S+)\nevent: (?:entry|roll)\n")


def unpacked(body: bytearray) -> bytes:
    return gzip.decompress(body) if body.startswith(_GZIP) else bytes(body)


class Refused(RuntimeError):
    def __init__(self, status: int, request: str) -> None:
        super().__init__(f"{status} for {request}")
        self.status = status


class Connection(asyncio.Protocol):
    def __init__(self, port: int) -> None:
        self.is_open = False
        self._port = port
        self._answered: asyncio.Future[float] = asyncio.Future()
        self._write: Callable[[bytes], object] = len

    async def time(
        self,
        request: bytes,
        write: Callable[[bytes], object] = len,
        patience: float = PATIENCE_SECONDS,
    ) -> float:
        """Returns the seconds until the whole answer is here. `write` gets its body."""
        if not self.is_open:  # It is new, or lay idle for so long that the server closed it.
            await asyncio.get_running_loop().create_connection(
                lambda: self, "127.0.0.1", self._port
            )
        self._answered, self._write = asyncio.Future(), write
        self.sent_at = perf_counter()
        self._transport.write(request)
        answered_at = await asyncio.wait_for(self._answered, patience)
        if (status := self._parser.get_status_code()) >= 300:
            raise Refused(status, request.splitlines()[0].decode())
        return answered_at - self.sent_at

    async def fetch(self, request: bytes) -> str:
        body = bytearray()
        await self.time(request, body.extend)
        return unpacked(body).decode()

    def close(self) -> None:
        if self.is_open:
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
        self.frames: list[bytes] = []  # all but pings, for a page to read when no clock runs
        self.size = 0
        self.heard_at = 0.0
        self._unfinished = b""
        self._last_at = 0.0
        self._stirred = asyncio.Event()

    @classmethod
    async def open(cls, port: int, request: bytes) -> Self:
        screen = cls(port)
        try:
            await screen.time(request, screen._read)
        except BaseException:
            screen.close()
            raise
        return screen

    async def shows(self, count: int) -> float:
        """Waits until it has this many entries, and tells when the last one came."""
        await self.until(lambda: len(self.entries) >= count)
        return self._last_at

    async def speaks(self) -> None:
        """Waits for the stream's first frame, which is the page's content."""
        await self.until(lambda: self.frames)

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if not self.is_open:
                raise ConnectionError("The server ended the stream.")
            self._stirred.clear()
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._stirred.wait()

    def on_headers_complete(self) -> None:
        if not self._answered.done():
            self._answered.set_result(perf_counter())

    def on_message_complete(self) -> None:
        self.is_open = False
        self._stirred.set()

    def _read(self, data: bytes) -> None:
        *frames, self._unfinished = (self._unfinished + data).split(b"\n\n")
        for frame in frames:
            if frame.startswith(_NO_NEWS):
                continue
            self.frames.append(frame)
            self.size += len(frame) + 2
            self.heard_at = perf_counter()
            if entry := _ENTRY.match(frame):
                self.entries.append(entry[1].decode())
                self._last_at = self.heard_at
            self._stirred.set()
