import os
import signal
import socket
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.accounts.links import owner_link, sign_in_link
from campaigns.live.listener import notices_arrive
from config.backups.automatic import copy_of_lost_data, migrate_safely
from config.console import HostCommand
from config.database import is_sqlite, sole_server
from config.serving import network
from config.serving.assets import collect_static_files
from config.serving.chores import start_chores
from config.serving.demo import demo_accounts
from config.serving.processes import run_server
from config.serving.tunnel import Tunnel, find_cloudflared

MOST_WORKERS = 64
# Many who play in Portuguese have a terminal in English.
_OTHER_LANGUAGE = {"en": "Em português: --language pt-br", "pt-br": "In English: --language en"}


class Command(HostCommand):
    help = "Brings the database up to date, then serves Quartel until Ctrl+C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--host", help="the address to listen on; default: 127.0.0.1")
        parser.add_argument("--lan", action="store_true", help="let this network's phones in")
        parser.add_argument("--share", action="store_true", help="let distant friends in")
        parser.add_argument("--workers", type=int, default=1, help="processes, on PostgreSQL")
        parser.add_argument("--demo", action="store_true", help="with a campaign ready to play")

    def handle(
        self, port: int, host: str | None, lan: bool, workers: int, demo: bool, **options: Any
    ) -> None:
        _check_numbers(port, workers)
        host = host or ("0.0.0.0" if lan else "127.0.0.1")
        cloudflared = _cloudflared() if options.get("share") else None
        with suppress(KeyboardInterrupt), sole_server(), network.listen(host, port) as listener:
            if copy := migrate_safely():
                self.stdout.write(_("Upgraded the database. It was saved first in %s.") % copy)
            _require_live_updates()
            collect_static_files()
            names = network.names_for(host)
            address = f"http://{names[0]}:{listener.getsockname()[1]}"
            _answer_to(names, address if lan else "")
            with self._sharing(cloudflared, listener) if cloudflared else nullcontext():
                self._welcome(address, lan=lan, demo=demo)
                connection.close()
                start_chores()
                run_server(listener, workers)

    @contextmanager
    def _sharing(self, cloudflared: str, listener: socket.socket) -> Iterator[None]:
        # SIGTERM then unwinds as Ctrl+C does, and the tunnel has ended before the server exits.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        origin, unshared = network.local_url(listener), settings.PUBLIC_URL

        def link_to(shared: str) -> None:
            settings.PUBLIC_URL = shared or unshared

        with Tunnel(cloudflared, origin, self.stdout.write, on_change=link_to) as tunnel:
            os.environ["QUARTEL_SHARED_URL"] = tunnel.address
            settings.SHARED_URL = settings.PUBLIC_URL = tunnel.address
            _answer_to([str(urlsplit(tunnel.address).hostname)], "")
            yield

    def _welcome(self, address: str, *, lan: bool, demo: bool) -> None:
        say = self.stdout.write
        public = settings.PUBLIC_URL or address
        # A browser is signed in at one address, and a tunnel's is gone tomorrow.
        own = address if settings.SHARED_URL else public
        say(_("Quartel is at %s") % address)
        if public != address:
            say(_("Its public address is %s") % public)
        if settings.SHARED_URL:
            say(_("It may take a minute to open, and lasts until Quartel stops. As a code:"))
            segno.make_qr(public).terminal(compact=True)
        elif lan and address.startswith("http://127."):
            say(_("Phones cannot reach it: it is on no network."))
        elif lan:
            say(_("Phones on this network can scan this code:"))
            segno.make_qr(public).terminal(compact=True)
        if copy := copy_of_lost_data():
            self._offer(
                _("The database is empty. To get your games back, stop Quartel and restore this:"),
                str(copy),
            )
        if path := owner_link():
            self._offer(_("Make the owner's account at this one-time link:"), own + path)
        if demo:
            gm, player = map(sign_in_link, demo_accounts())
            self._offer(_("Enter the demo campaign as the GM:"), own + gm)
            self._offer(
                _("Enter it as a player, in a private window or on another device:"),
                public + player,
            )
            say(_OTHER_LANGUAGE[get_language()])
        say(_("Its data is in %s. Ctrl+C stops it.") % settings.DATA_DIR)

    def _offer(self, invitation: str, link: str) -> None:
        self.stdout.write(f"{invitation}\n    {link}")


def _check_numbers(port: int, workers: int) -> None:
    if not 0 <= port <= 65535:
        raise CommandError(_("--port must be from 0 to 65535."))
    if not 1 <= workers <= MOST_WORKERS:
        raise CommandError(_("--workers must be from 1 to %d.") % MOST_WORKERS)
    if workers > 1 and is_sqlite():
        raise CommandError(
            _("SQLite has one serving process. For --workers, set DATABASE_URL to a PostgreSQL.")
        )


def _cloudflared() -> str:
    if settings.PUBLIC_URL:
        raise CommandError(_("--share gives Quartel a new address. Unset QUARTEL_URL to use it."))
    return find_cloudflared()


def _require_live_updates() -> None:
    if not notices_arrive():
        message = _(
            "PostgreSQL did not deliver a test notice, so no screen would follow the game. This "
            "happens behind PgBouncer in transaction mode. Point DATABASE_URL at PostgreSQL "
            "itself, or at a pool in session mode."
        )
        raise CommandError(message)


def _answer_to(hosts: list[str], lan_address: str) -> None:
    """Allows these hosts, in this process's settings and in the environment for its workers."""
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *hosts]
    os.environ["QUARTEL_HOSTS"] = " ".join(settings.ALLOWED_HOSTS)
    if lan_address and not settings.PUBLIC_URL:
        # An invitation made at localhost must still open on a phone.
        settings.PUBLIC_URL = os.environ["QUARTEL_URL"] = lan_address
