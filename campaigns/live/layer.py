"""The thin ASGI layer around Django that takes over a response which carries a ticket."""

import asyncio
import json
import signal
import threading
from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from types import FrameType
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from campaigns.live.hub import PING, STREAMS_PER_SEAT, Hub, LogReader, Stream
from campaigns.live.listener import listening
from campaigns.live.tickets import HEADER, StreamTicket

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]

# A poll stays open this long after its first news, for the rest of what that action changed.
POLL_LINGER_SECONDS = 0.2
END_OF_POLL = b"event: end\ndata:\n\n"
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),  # nginx would hold events back otherwise
]


class LiveLayer:
    hub: Hub
    _loop: asyncio.AbstractEventLoop

    def __init__(self, django: Application, read_log: LogReader, log_table: str) -> None:
        self._django = django
        self._read_log = read_log
        self._log_table = log_table

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif ticket := await self._answer(scope, receive, send):
            if self.hub.is_full_for(ticket):
                await _refuse(ticket, send)
            else:
                await self._hold(ticket, receive, send)

    def stop_streams(self) -> None:
        """Ends all streams. It is safe to call from any thread, or from a signal handler."""
        self._loop.call_soon_threadsafe(self.hub.refuse_streams)

    async def _answer(self, scope: Message, receive: Receive, send: Send) -> StreamTicket | None:
        ticket = None

        async def send_unless_ticket(message: Message) -> None:
            nonlocal ticket
            if header := dict(message.get("headers", ())).get(HEADER.encode()):
                ticket = StreamTicket.decode(header)
            if ticket is None:
                await send(message)

        await self._django(scope, receive, send_unless_ticket)
        return ticket

    async def _hold(self, ticket: StreamTicket, receive: Receive, send: Send) -> None:
        stream = await self.hub.join(ticket)
        watcher = asyncio.create_task(_close_on_disconnect(stream, receive))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            with suppress(OSError):
                await _write(send, b"retry: 1000\n\n")
                await (_answer_poll if ticket.is_poll else self._relay)(stream, send)
                await _write(send, b"", more=False)
        finally:
            watcher.cancel()
            self.hub.leave(stream)

    async def _relay(self, stream: Stream, send: Send) -> None:
        if stream.ticket.page:  # A browser that does not hear this is behind a buffering proxy.
            await _write(send, PING["html"])
        while not stream.closed:
            await stream.stirred.wait()
            stream.stirred.clear()
            await _write(send, stream.take_unsent())  # A variable would hold it while idle.
            self.hub.resume(stream)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._loop = asyncio.get_running_loop()
        self.hub = Hub(self._read_log, self._log_table)
        self.hub.spawn(self.hub.beat())
        _before_exit_signals(self.stop_streams)
        with listening(self.hub):
            await send({"type": "lifespan.startup.complete"})
            await receive()
            await self.hub.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _answer_poll(stream: Stream, send: Send) -> None:
    await stream.stirred.wait()
    if not stream.closed:
        await asyncio.sleep(POLL_LINGER_SECONDS)
    await _write(send, stream.unsent + (b"" if stream.closed else END_OF_POLL))


async def _refuse(ticket: StreamTicket, send: Send) -> None:
    with translation.override(ticket.recipient.language):
        message = _("At most %(limit)d screens of one person can be open at once. Close one.")
    problem = {"field": None, "message": message % {"limit": STREAMS_PER_SEAT}}
    headers = [(b"content-type", b"application/json"), (b"retry-after", b"5")]
    await send({"type": "http.response.start", "status": 429, "headers": headers})
    await _write(send, json.dumps({"errors": [problem]}).encode(), more=False)


async def _write(send: Send, body: bytes, *, more: bool = True) -> None:
    """Sends bytes, waiting while the viewer is not reading. One that never reads is cut off."""
    await send({"type": "http.response.body", "body": body, "more_body": more})


async def _close_on_disconnect(stream: Stream, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    stream.close()


def _before_exit_signals(stop_streams: Callable[[], None]) -> None:
    """Ends the streams on an exit signal, since uvicorn would wait for them for ever."""
    if threading.current_thread() is not threading.main_thread():
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def end_streams(number: int, frame: FrameType | None) -> None:
        stop_streams()
        if callable(previous := handlers[signal.Signals(number)]):
            previous(number, frame)

    for number in handlers:
        signal.signal(number, end_streams)
