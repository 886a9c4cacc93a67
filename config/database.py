"""The database as a whole: reaching it, and who may hold it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

_SCHEMA_LOCK = int.from_bytes(b"quartel")


def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def direct_connection() -> psycopg.Connection[Any]:
    """To PostgreSQL, past the pool, which would hide the cause of a failure behind a timeout."""
    try:
        direct = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.Error as error:
        message = _("Could not connect to the PostgreSQL that DATABASE_URL names: %s")
        raise CommandError(message % error) from error
    if direct.info.parameter_status("server_encoding") != "UTF8":
        direct.close()
        raise CommandError(_("The PostgreSQL database must be created with the encoding UTF8."))
    return direct


@contextmanager
def schema_lock() -> Iterator[None]:
    """Waits until no other process, on any host, is migrating, backing up or restoring."""
    if is_sqlite():
        with FileLock(settings.DATA_DIR / "schema.lock"):
            yield
    else:
        with direct_connection() as holder:
            holder.execute("SELECT pg_advisory_lock(%s)", [_SCHEMA_LOCK])
            yield


@contextmanager
def sole_server() -> Iterator[None]:
    """On SQLite, live updates pass within one process: a second would never hear of a roll."""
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
