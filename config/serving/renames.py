"""The lasting addresses that Tailscale took away, when the machine or its account was renamed."""

from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils import timezone


def note_rename(old_address: str) -> None:
    with _file().open("a") as file:
        print(timezone.now().isoformat(), old_address, file=file)


def renames() -> list[tuple[datetime, str]]:
    """Returns when each address was lost, oldest first."""
    lines = _file().read_text().splitlines() if _file().exists() else []
    return [(datetime.fromisoformat(when), address) for when, address in map(str.split, lines)]


def _file() -> Path:
    return Path(settings.DATA_DIR, "tailscale-renames")
