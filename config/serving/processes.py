"""Runs uvicorn. A worker imports this module before Django is set up, so it uses no model."""

import atexit
import gc
import multiprocessing
import signal
import socket
import threading

import uvicorn
from django.conf import settings
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

HEADERS_LIMIT = 64 * 1024

# Collecting all of Django's objects on the way out is most of the time that Ctrl+C takes.
atexit.register(gc.freeze)


class BoundedHeaders(HttpToolsProtocol):
    """httptools would keep a request's headers in memory however long they went on."""

    _header_bytes: int | None = 0  # None during a body

    def data_received(self, data: bytes) -> None:
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > HEADERS_LIMIT and not self.transport.is_closing():
            self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()


def run_server(listener: socket.socket, workers: int) -> None:
    config = uvicorn.Config(
        "config.asgi:application",
        workers=workers,
        lifespan="on",
        http=BoundedHeaders,
        ws="none",
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        server_header=False,
        log_config=None,
        access_log=False,  # A path may be a one-time link.
        timeout_keep_alive=75,  # Longer than a proxy's, so that it is the proxy that hangs up.
        timeout_graceful_shutdown=1,
        timeout_worker_healthcheck=30,
        callback_notify=_stop_if_orphaned,
        timeout_notify=0,
    )
    if workers > 1:
        _supervise(Multiprocess(config, [listener]))
    else:
        uvicorn.Server(config).run([listener])


def _supervise(supervisor: Multiprocess) -> None:
    """By itself it looks at its signals only twice a second."""

    def stop(*signalled: object) -> None:
        # From another thread, since this one may have been interrupted holding the event's lock.
        threading.Thread(target=supervisor.should_exit.set).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    supervisor.run()


async def _stop_if_orphaned() -> None:
    """The workers of a killed server would keep its port, and it could not start again."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
