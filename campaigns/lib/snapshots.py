"""Reading many tables as they stood at one instant, while people go on playing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

_BEGIN = {"sqlite": "DEFERRED", "postgresql": "ISOLATION LEVEL REPEATABLE READ READ ONLY"}
_is_open = ContextVar("snapshot_is_open", default=False)


@contextmanager
def snapshot() -> Iterator[None]:
    """Opens a transaction for reading. On SQLite, `atomic` would take the write lock instead."""
    if connection.in_atomic_block or _is_open.get():
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {_BEGIN[connection.vendor]}")
        token = _is_open.set(True)
        try:
            yield
        finally:
            _is_open.reset(token)
            connection.rollback()
