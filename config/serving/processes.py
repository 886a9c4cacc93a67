"""Runs uvicorn. A worker imports this module before Django is set up, so it uses no model."""

import atexit
import gc
import multiprocessing
import signal
import socket
import threading

import uvicorn
from django.conf import settings
from uvicorn.supervisors import Multiprocess

from config.serving import event_loop
from config.serving.open_files import allow_many_open_files
from config.serving.protocol import BoundedProtocol

APPLICATION = "config.asgi:application"

# Collecting all of Django's objects on the way out is most of the time that Ctrl+C takes.
atexit.register(gc.freeze)


def run_server(listener: socket.socket, workers: int) -> None:
    allow_many_open_files()
    # manage.py's rare collections suit a start. In play, each would hold up a roll for 10 ms.
    gc.set_threshold(2000)
    config = server_config(workers)
    if workers > 1:
        _supervise(Multiprocess(config, [listener]))
    else:
        uvicorn.Server(config).run([listener])


def server_config(workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        APPLICATION,
        workers=workers,
        lifespan="on",
        loop=event_loop.name(),
        http=BoundedProtocol,
        ws="none",
        proxy_headers=not settings.TUNNEL,  # `tunnel_visitors` reads those of a tunnel.
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        server_header=False,
        log_config=None,
        access_log=False,  # A path may be a one-time link.
        # Longer than a proxy's (Caddy's is 2 minutes), so that it is the proxy that hangs up.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=1,
        timeout_worker_healthcheck=30,
        callback_notify=_stop_if_orphaned,
        timeout_notify=0,
    )


def _supervise(supervisor: Multiprocess) -> None:
    """Runs the supervisor and stops it at once on a signal, which it checks only twice a second."""

    def stop(*signalled: object) -> None:
        # From another thread, since this one may have been interrupted holding the event's lock.
        threading.Thread(target=supervisor.should_exit.set).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    supervisor.run()


async def _stop_if_orphaned() -> None:
    """Stops a worker whose server was killed, or it would keep the port from the next start."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
