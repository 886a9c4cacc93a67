"""Lets an import outlast its request, where a tunnel would give up waiting for the answer.

Such an import keeps a note of why it failed, which is locked while it works. So a note that is
not locked tells of a failure, even if the server was stopped midway.
"""

import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock, Timeout

from campaigns.accounts.models import User
from campaigns.lib.outages import explain_crash
from campaigns.lib.refusals import Problem, Refusal
from campaigns.models import Member
from rolls.archive.importing import import_campaign


def import_within(seconds: float | None, *, user: User, file: IO[bytes]) -> Member | None:
    """Imports a campaign. If that takes longer than `seconds`, returns None and goes on."""
    if seconds is None:
        return import_campaign(user=user, file=file)
    # Django deletes the upload when the request ends.
    copy = TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    outcome, language = Future[Member](), translation.get_language()

    def work() -> None:
        with copy, translation.override(language):
            try:
                outcome.set_result(import_campaign(user=user, file=copy))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                connection.close()

    threading.Thread(target=work, name="import", daemon=True).start()
    if wait([outcome], seconds).done:
        return outcome.result()
    _keep_a_note(user, outcome)
    return None


def has_failed_import(user: User) -> bool:
    return any(_notes_of_failures(user))


def take_import_problems(user: User) -> list[Problem]:
    """Returns why this user's long imports failed, and forgets it."""
    messages = []
    for note in _notes_of_failures(user):
        with suppress(FileNotFoundError):  # Another tab has just taken it.
            messages += note.read_text("utf-8").splitlines()
        _discard(note)
    return [Problem(None, message) for message in dict.fromkeys(messages)]


def _keep_a_note(user: User, outcome: Future[Member]) -> None:
    _folder().mkdir(mode=0o700, exist_ok=True)
    note = _folder() / f"{user.id}-{uuid4().hex}.txt"
    at_work = _lock_of(note)
    at_work.acquire()
    stopped = _("Quartel stopped before it had imported the campaign. Send it again.")
    note.write_text(stopped, "utf-8")

    def end(outcome: Future[Member]) -> None:
        try:
            if error := outcome.exception():
                note.write_text(_explain(error), "utf-8")
            else:
                _discard(note)
        finally:
            at_work.release()

    outcome.add_done_callback(end)


def _explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return "\n".join(str(problem.message) for problem in error.problems)
    return explain_crash("A long import", error)


def _notes_of_failures(user: User) -> Iterator[Path]:
    for note in sorted(_folder().glob(f"{user.id}-*.txt")):
        try:
            with _lock_of(note).acquire(blocking=False):
                is_failure = note.exists()
        except Timeout:
            continue
        if is_failure:
            yield note


def _discard(note: Path) -> None:
    for file in (note, note.with_suffix(".lock")):
        with suppress(OSError):
            file.unlink()


def _lock_of(note: Path) -> BaseFileLock:
    return FileLock(note.with_suffix(".lock"), thread_local=False)


def _folder() -> Path:
    return Path(settings.DATA_DIR, "long-imports")
