"""A backup that a browser sends to a new installation, from its first piece until it is restored.

The pieces and the progress are in files, since any worker may get the next request, and the
database is busy with the restore. No request waits for the restore, which has its own thread.
"""

import json
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock, Timeout

from campaigns.accounts.restores import restore_lock
from campaigns.lib.disk import require_disk_room
from campaigns.lib.outages import explain_crash
from campaigns.lib.refusals import Conflict, Invalid, Refusal, TooLarge
from config.backups import archive
from config.backups.moving_in import ROOM_FACTOR, move_in, require_empty
from config.backups.schema import has_accounts_or_campaigns

PIECE_BYTES = 1024 * 1024
MOST_GIGABYTES = 16
KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Arrival:
    name: str
    size: int
    modified: str  # with the name and the size, this tells one file from another
    link: str  # the digest of the set-up link, which the restore itself uses up
    stage: str = "sending"  # then checking, upgrading, restoring, and done or failed
    share: float | None = None
    problem: str = ""
    keeps_sessions: bool = True

    @property
    def is_at_work(self) -> bool:
        return self.stage in ("checking", "upgrading", "restoring")

    def is_same_file(self, other: "Arrival") -> bool:
        return (self.name, self.size, self.modified) == (other.name, other.size, other.modified)


def current() -> Arrival | None:
    if not _folder().exists():
        return None
    with _turn():
        return _current()


def receive(sent: Arrival, offset: int, piece: bytes) -> int:
    """Stores a piece if it is the next one, and returns how many bytes need not be sent again."""
    with _turn():
        known = _current()
        if known and known.is_at_work:
            return sent.size
        require_empty()
        if not (known and known.stage == "sending" and known.is_same_file(sent)):
            if offset:
                raise Conflict(_("The sending was interrupted, or another began. Try again."))
            _begin(sent)
        received = _file().stat().st_size
        if offset != received:
            return received
        received += len(piece)
        if received > sent.size:
            raise Invalid(_("The file changed while it was being sent. Choose it again."))
        with _file().open("ab") as file:
            file.write(piece)
        if received == sent.size:
            _start_work(sent)
        elif not offset:
            _examine_start(sent)
        return received


def discard_abandoned() -> None:
    """Deletes what nobody has touched for an hour, since even half a backup holds secrets."""
    if not _folder().exists():
        return
    with _turn():
        known = _current()
        touched = max((each.stat().st_mtime for each in _folder().iterdir()), default=0)
        if not (known and known.is_at_work) and time.time() - touched > KEPT_SECONDS:
            _clear()


def _begin(sent: Arrival) -> None:
    _clear()
    if sent.size > MOST_GIGABYTES * 1024**3:
        message = _("This file is over %d GB. Restore it with the command “restore”.")
        raise TooLarge(message % MOST_GIGABYTES)
    require_disk_room(stored=(1 + ROOM_FACTOR) * sent.size)
    _store(sent)
    _file().touch()


def _examine_start(sent: Arrival) -> None:
    try:
        archive.examine_start(_file())
    except CommandError as error:
        _clear()
        raise Invalid(_explain(error, sent)) from error


def _start_work(sent: Arrival) -> None:
    at_work = restore_lock()
    at_work.acquire()
    _store(replace(sent, stage="checking", share=0))
    arguments = sent, at_work, translation.get_language()
    threading.Thread(target=_work, args=arguments, name="restore", daemon=True).start()


def _work(sent: Arrival, at_work: BaseFileLock, language: str) -> None:
    def report(stage: str, share: float | None) -> None:
        with _turn():
            _store(replace(sent, stage=stage, share=share))

    translation.activate(language)
    try:
        ended = replace(sent, stage="done", keeps_sessions=move_in(_file(), report))
    except Exception as error:
        ended = replace(sent, stage="failed", problem=_explain(error, sent))
    with _turn():
        at_work.release()
        _end(ended)
    connection.close()


def _explain(error: Exception, sent: Arrival) -> str:
    if isinstance(error, CommandError | Refusal):
        return str(error).replace(str(_file()), sent.name)
    return explain_crash("A restore", error)


def _current() -> Arrival | None:
    """Reads the progress, and ends a restore whose process has died."""
    try:
        known = Arrival(**json.loads((_folder() / "progress.json").read_text()))
    except (FileNotFoundError, ValueError):
        return None
    with suppress(Timeout), restore_lock().acquire(blocking=False):
        if known.stage == "restoring" and has_accounts_or_campaigns():
            return _end(replace(known, stage="done"))
        if known.is_at_work:
            problem = _("Quartel stopped before it had restored the backup. Send it again.")
            return _end(replace(known, stage="failed", problem=problem))
    return known


def _end(ended: Arrival) -> Arrival:
    _clear()
    _store(ended)
    return ended


def _store(arrival: Arrival) -> None:
    _folder().mkdir(mode=0o700, exist_ok=True)
    (_folder() / "progress.json").write_text(json.dumps(vars(arrival)))


def _clear() -> None:
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return Path(settings.DATA_DIR, "restoring")


def _file() -> Path:
    return _folder() / "sent.quartel"


def _turn() -> BaseFileLock:
    """Returns the lock that is held for a moment by whoever reads or writes the folder."""
    return FileLock(settings.DATA_DIR / "restoring.lock")
