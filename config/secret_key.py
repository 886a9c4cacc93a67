"""Lets running processes take up the secret key that a restored backup brings."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from config.environment import SECRET_KEY_FILE, store_secret_key

_FILE = Path(settings.DATA_DIR, SECRET_KEY_FILE)
_IS_FIXED = bool(os.environ.get("QUARTEL_SECRET_KEY"))


def adopt_secret_key(key: str) -> bool:
    """Makes it this installation's key and returns True, unless a variable fixes another."""
    if not _IS_FIXED:
        store_secret_key(settings.DATA_DIR, key)
        settings.SECRET_KEY = key
    return key == settings.SECRET_KEY


def follow_secret_key(**signal: object) -> None:
    """Reads the key again if another process has replaced its file."""
    if not _IS_FIXED:
        with suppress(OSError):
            status = _FILE.stat()
            _read_once(status.st_ino, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _read_once(*version: int) -> None:
    settings.SECRET_KEY = _FILE.read_text().strip() or settings.SECRET_KEY
