"""Moves SQLite's write-ahead log into the database, and cuts the log's file short.

SQLite's own checkpoints are off. Before 3.51.3, one that starts while another connection commits
can lose that commit and corrupt the file: https://sqlite.org/wal.html#walresetbug
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection

from config.database import is_sqlite
from config.environment import SQLITE_SETUP, SQLITE_WAIT_SECONDS

logger = logging.getLogger(__name__)
EVERY_SECONDS = 5
# A shorter log holds one page at most: the one that `empty_log` itself writes.
_TWO_PAGES = 2 * 4096


def empty_log(database: Path) -> None:
    """Checkpoints SQLite's log. Pages that a reader still needs stay until a later call.

    It does not use the TRUNCATE mode, which keeps writers waiting for as long as a download
    reads, and goes on without the write lock if it cannot get it.
    """
    log = Path(f"{database}-wal")
    if not log.exists() or log.stat().st_size < _TWO_PAGES:
        return
    with _connected(database) as writer, _connected(database) as copier:
        writer.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        writer.execute("ROLLBACK")
        # The first commit after a whole checkpoint starts the log again, and drops its old pages.
        writer.execute("PRAGMA user_version = 0")


@contextmanager
def _connected(database: Path) -> Iterator[sqlite3.Connection]:
    address = f"{database.as_uri()}?mode=rw"
    opened = sqlite3.connect(address, timeout=SQLITE_WAIT_SECONDS, isolation_level=None, uri=True)
    with closing(opened):
        opened.executescript(SQLITE_SETUP)
        yield opened


def start_checkpoints() -> None:
    """Starts the thread of checkpoints. Without it, a writing process's log grows until it ends."""
    if is_sqlite():
        database = Path(connection.settings_dict["NAME"])
        threading.Thread(target=_repeat, args=[database], name="checkpoints", daemon=True).start()


def _repeat(database: Path) -> None:
    has_warned = False
    while True:
        time.sleep(EVERY_SECONDS)
        try:
            empty_log(database)
            has_warned = False
        except (sqlite3.Error, OSError) as error:
            # A long write holds the lock, or the last connection has just removed the log.
            is_passing = isinstance(error, FileNotFoundError) or _is_busy(error)
            if not (is_passing or has_warned):
                logger.error("SQLite's log could not be emptied, and is tried again: %s", error)
                has_warned = True


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
