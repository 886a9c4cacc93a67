"""Where people reach this server, and whether its tunnel works.

The process that keeps the tunnel writes its state in a file, from which every worker reads it.
"""

import json
import os
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from filelock import FileLock

from config.serving.troubles import Trouble

CLOUDFLARE, TAILSCALE = "cloudflare", "tailscale"


@dataclass(frozen=True)
class Reach:
    address: str  # "" if only this machine has one, or the tunnel has given none yet
    tunnel: str = ""
    trouble: Trouble | None = None

    @property
    def lasts(self) -> bool:
        """Whether the address opens from the internet, and is the same after a restart."""
        return self.address.startswith("https://") and self.tunnel != CLOUDFLARE


def reach() -> Reach:
    return last_published() if settings.TUNNEL else Reach(settings.PUBLIC_URL)


def reach_for_templates(request: HttpRequest) -> dict[str, object]:
    """Gives templates `reach`, which is read only by a page that asks for it."""
    return {"reach": reach}


def last_published() -> Reach:
    stored = _state_file().stat()
    return _read(stored.st_mtime_ns, stored.st_size)


def publish(state: Reach) -> None:
    """Tells this process and its workers how the tunnel stands."""
    with _lock():
        _state_file().write_text(json.dumps(asdict(state)))
    _read.cache_clear()
    settings.TUNNEL = os.environ["QUARTEL_TUNNEL"] = state.tunnel
    follow_tunnel()


def follow_tunnel() -> Reach:
    """Makes this process answer at the tunnel's address, and use it in links while it may open."""
    state = reach()
    host = urlsplit(state.address).hostname
    if host and host not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    is_gone = state.trouble == Trouble("cloudflare lost")
    # Under `--lan`, QUARTEL_URL is the address on this network.
    settings.PUBLIC_URL = ("" if is_gone else state.address) or os.environ.get("QUARTEL_URL", "")
    return state


def _state_file() -> Path:
    return Path(settings.DATA_DIR, "tunnel.json")


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "tunnel.lock")


@lru_cache(maxsize=1)
def _read(*version: int) -> Reach:
    with _lock():
        state = json.loads(_state_file().read_text())
    return Reach(**state | {"trouble": state["trouble"] and Trouble(**state["trouble"])})
