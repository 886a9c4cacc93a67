"""Tells trouble on the machine, which its host can mend, from a fault in the program."""

import errno
import logging
import sqlite3

from django.db import connection
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)
_POSTGRES_DISK_FULL = "53100"
_SQLITE_DISK = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_SQLITE_AWAY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
_SQLITE_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def explain_outage(error: BaseException | None) -> str | None:
    """Explains an outage, or returns None. It follows causes, as Django wraps drivers' errors."""
    while error:
        # The low byte is SQLite's primary code.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if is_full or code in _SQLITE_DISK or getattr(error, "sqlstate", "") == _POSTGRES_DISK_FULL:
            return _(
                "The server cannot write to its disk, which is probably full. Tell whoever runs "
                "it, and try again when there is room."
            )
        if code in _SQLITE_DAMAGED:
            return _(
                "The database file is damaged. Whoever runs the server should stop it, and run "
                "restore --replace with the newest file in the data folder's backups."
            )
        if code in _SQLITE_AWAY or _is_postgres_away(error):
            return _(
                "The database is not answering. Try again in a moment, and tell whoever runs the "
                "server if it lasts."
            )
        error = error.__cause__ or error.__context__
    return None


def explain_crash(work: str, error: BaseException) -> str:
    """Says what stopped some work in the background. A fault in the program is also logged."""
    if not (outage := explain_outage(error)):
        logger.error("%s failed", work, exc_info=error)
    return outage or _("Something broke on the server. Try again.")


def _is_postgres_away(error: BaseException) -> bool:
    driver = connection.Database  # type: ignore[attr-defined]
    return connection.vendor == "postgresql" and isinstance(error, driver.OperationalError)
