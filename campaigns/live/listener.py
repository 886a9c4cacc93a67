"""Brings notices to this process: by one LISTEN connection on PostgreSQL, directly on SQLite."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from django.db import Error, connection

from campaigns.live.hub import Hub
from campaigns.notices import POSTGRES_CHANNEL, Notice, local_listeners, tell_this_process

logger = logging.getLogger(__name__)
RETRY_SECONDS = 0.5
PROBE_SECONDS = 5

_joining = threading.Lock()
_catch_ups: list[Callable[[], object]] = []
_while_heard = ExitStack()


def notices_arrive() -> bool:
    """Tests that a notice arrives. A pooler in transaction mode accepts LISTEN but drops them."""
    if connection.vendor != "postgresql":
        return True
    channel = f"probe_{uuid4().hex}"
    with connection.wrap_database_errors, _connect() as hearer, _connect() as speaker:
        hearer.execute(f"LISTEN {channel}")
        speaker.execute(f"NOTIFY {channel}")
        heard = list(hearer.notifies(timeout=PROBE_SECONDS, stop_after=1))
        hearer.execute(f"UNLISTEN {channel}")
    return bool(heard)


@contextmanager
def listening(hub: Hub) -> Iterator[None]:
    on_loop = asyncio.get_running_loop().call_soon_threadsafe

    def deliver(notice: Notice) -> None:
        on_loop(hub.receive, notice)

    with hearing(deliver, partial(on_loop, hub.close_streams)):
        yield


@contextmanager
def hearing(deliver: Callable[[Notice], None], catch_up: Callable[[], object]) -> Iterator[None]:
    """Listens for notices. Both callbacks run on other threads, `catch_up` after any gap."""
    with _joining:
        local_listeners.append(deliver)
        _catch_ups.append(catch_up)
        if len(_catch_ups) == 1 and connection.vendor == "postgresql":
            _start_listener()
    try:
        yield
    finally:
        with _joining:
            local_listeners.remove(deliver)
            _catch_ups.remove(catch_up)
            if not _catch_ups:
                _while_heard.close()


def _start_listener() -> None:
    """Listens in a thread, since psycopg's async connection fails on Windows' default loop."""
    stopping, ready = threading.Event(), threading.Event()
    thread = threading.Thread(target=_listen, args=(ready, stopping), name="listener", daemon=True)
    thread.start()
    ready.wait(timeout=5)
    # Not a generator: Python would close it on the way out, when no thread can be joined.
    _while_heard.callback(thread.join, timeout=1)
    _while_heard.callback(stopping.set)


def _listen(ready: threading.Event, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            with connection.wrap_database_errors, _connect() as database:
                database.execute(f"LISTEN {POSTGRES_CHANNEL}")
                # Notices sent while nobody listened are gone. Streams that connect again catch up.
                for catch_up in tuple(_catch_ups):
                    catch_up()
                ready.set()
                while not stopping.is_set():
                    for message in database.notifies(timeout=0.25):
                        tell_this_process(Notice.decode(message.payload))
        except Error as error:
            logger.warning("Live updates lost PostgreSQL, and will try again: %s", error)
            stopping.wait(RETRY_SECONDS)


def _connect() -> Any:
    """Connects through Django's psycopg, since importing it here would fail with no libpq."""
    parameters = connection.get_connection_params() | {"keepalives_idle": 20, "connect_timeout": 5}
    return connection.Database.connect(**parameters, autocommit=True)  # type: ignore[attr-defined]
