"""Lets an import outlast its request, where a tunnel would give up waiting for the answer."""

import logging
import shutil
import threading
from concurrent.futures import Future, wait
from tempfile import TemporaryFile
from typing import IO

from django.db import connection
from django.utils import translation

from campaigns.accounts.models import User
from campaigns.models import Member
from rolls.archive.importing import import_campaign

logger = logging.getLogger(__name__)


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
        try:
            with copy, translation.override(language):
                outcome.set_result(import_campaign(user=user, file=copy))
        except Exception as error:
            outcome.set_exception(error)
        finally:
            connection.close()

    threading.Thread(target=work, name="import", daemon=True).start()
    if wait([outcome], seconds).done:
        return outcome.result()
    outcome.add_done_callback(_log_failure)
    return None


def _log_failure(outcome: Future[Member]) -> None:
    if error := outcome.exception():
        logger.error("A long import failed: %r", error)
