"""Runs uvicorn. A worker imports this module before Django is set up, so it uses no model."""

import multiprocessing
import signal
import socket

import uvicorn
from django.conf import settings
from uvicorn.supervisors import Multiprocess


def run_server(listener: socket.socket, workers: int) -> None:
    config = uvicorn.Config(
        "config.asgi:application",
        workers=workers,
        lifespan="on",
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
        Multiprocess(config, [listener]).run()
    else:
        uvicorn.Server(config).run([listener])


async def _stop_if_orphaned() -> None:
    """The workers of a killed server would keep its port, and it could not start again."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
