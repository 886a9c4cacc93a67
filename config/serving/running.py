"""Lets another command find the server that runs on this data folder."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from config.database import sole_server


@contextmanager
def running_at(address: str) -> Iterator[None]:
    """Notes the server's address, under a lock that the system frees however the server ends."""
    lock = _lock()
    _note().write_text(address)
    # On PostgreSQL, a second server may share the folder.
    with suppress(Timeout):
        lock.acquire(timeout=1)
    try:
        yield
    finally:
        lock.release()


def running_address() -> str:
    """Returns the local address of the server that is running, or ""."""
    try:
        with _lock().acquire(blocking=False):
            return ""
    except Timeout:
        return _note().read_text()


def is_data_in_use() -> bool:
    """Whether a server holds the data, as it does before it has an address and after it."""
    try:
        with sole_server():
            return False
    except CommandError:
        return True


def wait_for(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (is_met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.2)
    return is_met


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "local-address.lock")


def _note() -> Path:
    return Path(settings.DATA_DIR, "local-address")
