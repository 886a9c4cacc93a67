"""uvicorn's HTTP protocol, with limits on what one client can make the server hold."""

import asyncio
import socket
import struct
from contextlib import suppress

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from config.serving import event_loop

HEADERS_LIMIT = 64 * 1024
STALLED_SECONDS = 30
_RESET_ON_CLOSE = struct.pack("ii", 1, 0)


class BoundedProtocol(HttpToolsProtocol):
    _header_bytes: int | None = 0  # None during a body
    _stall: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if not event_loop.can_watch(len(self.connections)):
            transport.abort()

    def data_received(self, data: bytes) -> None:
        """Limits the size of headers, which httptools would keep in memory however long."""
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > HEADERS_LIMIT and not self.transport.is_closing():
            self.send_400_response("The request's headers are too large.")

    def on_header(self, name: bytes, value: bytes) -> None:
        """Drops X_Forwarded_For and the like, which WSGI would join to what a proxy wrote."""
        if b"_" not in name:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()

    def pause_writing(self) -> None:
        """Starts a timer to hang up on a client that stops reading, or it would stay for good."""
        super().pause_writing()
        self._stall = self.loop.call_later(STALLED_SECONDS, self._hang_up)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._end_stall()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._end_stall()

    def _end_stall(self) -> None:
        if self._stall:
            self._stall.cancel()

    def _hang_up(self) -> None:
        """Resets the connection, since a plain close would wait to send what is unsent."""
        with suppress(OSError):
            raw = self.transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        self.transport.abort()
