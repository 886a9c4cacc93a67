"""The flags of `serve`, which `service` and the launchers take too."""

from argparse import ArgumentParser
from dataclasses import dataclass, fields
from typing import Any, Self

from django.conf import settings
from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.database import is_sqlite
from config.serving.cloudflare import find_cloudflared
from config.serving.funnel import require_tailscale
from config.serving.reach import CLOUDFLARE, TAILSCALE

MOST_WORKERS = 64


@dataclass(frozen=True)
class Flags:
    port: int = 8000
    host: str | None = None
    lan: bool = False
    share: str | None = None
    workers: int = 1
    demo: bool = False

    @classmethod
    def given(cls, options: dict[str, Any]) -> Self:
        return cls(**{field.name: options[field.name] for field in fields(cls)})

    @property
    def listening_host(self) -> str:
        return self.host or ("0.0.0.0" if self.lan else "127.0.0.1")

    def check(self) -> None:
        """Refuses flags that cannot work on this machine."""
        if not 0 <= self.port <= 65535:
            raise CommandError(_("--port must be from 0 to 65535."))
        if not 1 <= self.workers <= MOST_WORKERS:
            raise CommandError(_("--workers must be from 1 to %d.") % MOST_WORKERS)
        if self.workers > 1 and is_sqlite():
            message = _(
                "SQLite has one serving process. For --workers, set DATABASE_URL to a PostgreSQL."
            )
            raise CommandError(message)
        if self.share and settings.PUBLIC_URL:
            message = _("--share gives Quartel a new address. Unset QUARTEL_URL to use it.")
            raise CommandError(message)
        if self.share == CLOUDFLARE:
            find_cloudflared()
        elif self.share:
            require_tailscale()

    def as_typed(self) -> list[str]:
        words = []
        for field in fields(self):
            if (value := getattr(self, field.name)) != field.default:
                words += [f"--{field.name}"] if value is True else [f"--{field.name}", str(value)]
        return words


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=Flags.port, help="default: 8000")
    parser.add_argument("--host", help="the address to listen on; default: 127.0.0.1")
    parser.add_argument("--lan", action="store_true", help="let this network's phones in")
    parser.add_argument(
        "--share",
        nargs="?",
        const=CLOUDFLARE,
        type=str.lower,
        choices=[CLOUDFLARE, TAILSCALE],
        help="let distant friends in: for an evening, or with tailscale at a lasting address",
    )
    parser.add_argument("--workers", type=int, default=1, help="processes, on PostgreSQL")
    parser.add_argument("--demo", action="store_true", help="with a campaign ready to play")
