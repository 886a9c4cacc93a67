"""The database as a whole: reaching it, and who may hold it."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

if TYPE_CHECKING:  # It cannot be imported where SQLite runs with no libpq.
    import psycopg

_SCHEMA_LOCK = int.from_bytes(b"quartel")
_LOCK_HOLDERS = """
    SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND granted
    AND (classid::bigint << 32 | objid::bigint) = %s
"""


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def direct_connection() -> "psycopg.Connection[Any]":
    """Connects to PostgreSQL without the pool, which would hide a failure behind a timeout."""
    driver, parameters = connection.Database, connection.get_connection_params()  # type: ignore[attr-defined]
    try:
        direct: psycopg.Connection[Any] = driver.connect(**parameters, autocommit=True)
    except driver.Error as error:
        message = _("Could not connect to the PostgreSQL that DATABASE_URL names: %s")
        raise CommandError(message % error) from error
    if direct.info.parameter_status("server_encoding") != "UTF8":
        direct.close()
        raise CommandError(_("The PostgreSQL database must be created with the encoding UTF8."))
    return direct


@contextmanager
def schema_lock() -> Iterator[None]:
    """Waits until no other process, on any host, is migrating, backing up or restoring."""
    with _sqlite_schema_lock() if is_sqlite() else _postgres_schema_lock():
        yield


def _sqlite_schema_lock() -> AbstractContextManager[object]:
    lock = FileLock(settings.DATA_DIR / "schema.lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        _say_waiting_for(lock.lock_file)
        return lock.acquire()


@contextmanager
def _postgres_schema_lock() -> Iterator[None]:
    """Takes a transaction's lock, since a session's would linger on a pooler's connection."""
    with direct_connection() as holder, holder.transaction():
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        attempt = holder.execute("SELECT pg_try_advisory_xact_lock(%s)", [_SCHEMA_LOCK])
        if attempt.fetchone() != (True,):
            for (process,) in holder.execute(_LOCK_HOLDERS, [_SCHEMA_LOCK]):
                _say_waiting_for(_("PostgreSQL process %d") % process)
            holder.execute("SELECT pg_advisory_xact_lock(%s)", [_SCHEMA_LOCK])
        yield


def _say_waiting_for(holder: str) -> None:
    message = _("Waiting for another Quartel to finish upgrading, backing up or restoring (%s).")
    print(message % holder, file=sys.stderr, flush=True)


@contextmanager
def sole_server() -> Iterator[None]:
    """Refuses a second server on SQLite, where live updates pass only within one process."""
    if not is_sqlite():
        yield
        return
    try:
        held = FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        message = _("Quartel is already running on the data in %s. Stop it first.")
        raise CommandError(message % settings.DATA_DIR) from None
    with held:
        yield
