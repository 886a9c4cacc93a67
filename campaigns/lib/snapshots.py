"""Reading many tables as they stood at one instant, while people go on playing."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

_BEGIN = {"sqlite": "DEFERRED", "postgresql": "ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def snapshot() -> Iterator[None]:
    """Opens a transaction for reading. On SQLite, `atomic` would take the write lock instead."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {_BEGIN[connection.vendor]}")
        try:
            yield
        finally:
            connection.rollback()
