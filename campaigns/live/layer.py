"""The thin ASGI layer around Django that takes over a response which carries a ticket."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from types import FrameType
from typing import Any

from campaigns.live.hub import Hub, LogReader, Stream
from campaigns.live.listener import listening
from campaigns.live.tickets import HEADER, Ticket

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # nginx would hold events back otherwise
]


class LiveLayer:
    hub: Hub
    _loop: asyncio.AbstractEventLoop

    def __init__(self, django: Application, read_log: LogReader) -> None:
        self._django = django
        self._read_log = read_log

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif ticket := await self._answer(scope, receive, send):
            await self._hold(ticket, receive, send)

    def stop_streams(self) -> None:
        """Safe from any thread, and from a signal handler."""
        self._loop.call_soon_threadsafe(self.hub.refuse_streams)

    async def _answer(self, scope: Message, receive: Receive, send: Send) -> Ticket | None:
        ticket = None

        async def send_unless_ticket(message: Message) -> None:
            nonlocal ticket
            if header := dict(message.get("headers", ())).get(HEADER.encode()):
                ticket = Ticket.decode(header)
            if ticket is None:
                await send(message)

        await self._django(scope, receive, send_unless_ticket)
        return ticket

    async def _hold(self, ticket: Ticket, receive: Receive, send: Send) -> None:
        stream = await self.hub.join(ticket)
        watcher = asyncio.create_task(_close_on_disconnect(stream, receive))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            with suppress(OSError):
                await _write(send, b"retry: 1000\n\n")
                while not stream.closed:
                    await stream.stirred.wait()
                    stream.stirred.clear()
                    frames, stream.unsent = stream.unsent, b""
                    await _write(send, frames)
                    self.hub.resume(stream)
                await _write(send, b"", more=False)
        finally:
            watcher.cancel()
            self.hub.leave(stream)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._loop = asyncio.get_running_loop()
        self.hub = Hub(self._read_log)
        self.hub.spawn(self.hub.beat())
        _before_exit_signals(self.stop_streams)
        with listening(self.hub):
            await send({"type": "lifespan.startup.complete"})
            await receive()
            await self.hub.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _write(send: Send, body: bytes, *, more: bool = True) -> None:
    """It waits while the viewer is not reading. The server hangs up on one that never does."""
    await send({"type": "http.response.body", "body": body, "more_body": more})


async def _close_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.close()


def _before_exit_signals(stop_streams: Callable[[], None]) -> None:
    """uvicorn waits for open responses before it stops, and a stream never ends by itself."""
    if threading.current_thread() is not threading.main_thread():
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def end_streams(number: int, frame: FrameType | None) -> None:
        stop_streams()
        if callable(previous := handlers[signal.Signals(number)]):
            previous(number, frame)

    for number in handlers:
        signal.signal(number, end_streams)
