"""Lets the set-up page know that a backup is being restored, in whichever process."""

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout


def restore_lock() -> BaseFileLock:
    """Returns the lock that the restore's thread holds, and that a dead process lets go of."""
    return FileLock(settings.DATA_DIR / "restoring-work.lock", thread_local=False)


def is_restoring() -> bool:
    try:
        with restore_lock().acquire(blocking=False):
            return False
    except Timeout:
        return True
