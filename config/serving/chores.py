"""What a running server does by itself once a day."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection
from django.utils import translation

from campaigns.group.housekeeping import tidy_up
from campaigns.lib.outages import explain_outage
from config.backups.arrival import discard_abandoned
from config.backups.automatic import back_up_if_due
from config.checkpoints import start_checkpoints
from config.secret_key import follow_secret_key
from config.terminal import terminal_language
from rolls.background import Background

logger = logging.getLogger(__name__)
DAY_SECONDS = 24 * 3600
# A laptop sleeps, and a long wait would sleep with it: look at the clock often instead.
LOOK_SECONDS = 600


def start_chores() -> None:
    threading.Thread(target=_do_chores, name="chores", daemon=True).start()
    start_checkpoints()
    Background(before_each=follow_secret_key).start()


def _do_chores() -> None:
    translation.activate(terminal_language())
    tidied_at = 0.0
    while True:
        _attempt(discard_abandoned)
        _attempt(back_up_if_due)
        if time.time() - tidied_at > DAY_SECONDS and _attempt(tidy_up):
            tidied_at = time.time()
        time.sleep(LOOK_SECONDS)


def _attempt(chore: Callable[[], object]) -> bool:
    try:
        chore()
    except Exception as error:
        cause = explain_outage(error) or ""
        message = "%s failed, and will be tried again. %s"
        logger.error(message, chore.__name__, cause, exc_info=not cause)
        return False
    finally:
        connection.close()
    return True
