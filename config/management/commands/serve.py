import os
import signal
import socket
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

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
from config.database import sole_server
from config.serving import network
from config.serving.assets import collect_static_files
from config.serving.chores import start_chores
from config.serving.cloudflare import QuickTunnel
from config.serving.demo import demo_accounts
from config.serving.flags import Flags, add_flags
from config.serving.funnel import Funnel
from config.serving.processes import run_server
from config.serving.reach import CLOUDFLARE, TAILSCALE, reach
from config.serving.running import running_at

# Many who play in Portuguese have a terminal in English.
_OTHER_LANGUAGE = {"en": "Em português: --language pt-br", "pt-br": "In English: --language en"}


class Command(HostCommand):
    help = "Brings the database up to date, then serves Quartel until Ctrl+C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_flags(parser)
        parser.add_argument("--open", action="store_true", help="open it in the browser")

    def handle(self, **options: Any) -> None:
        flags = Flags.given(options)
        flags.check()
        host = flags.listening_host
        with (
            suppress(KeyboardInterrupt),
            sole_server(),
            network.listen(host, flags.port) as listener,
        ):
            if copy := migrate_safely():
                self.stdout.write(_("Upgraded the database. It was saved first in %s.") % copy)
            _require_live_updates()
            collect_static_files()
            names = network.names_for(host)
            address = f"http://{names[0]}:{listener.getsockname()[1]}"
            _answer_to(names, address if flags.lan else "")
            with self._tunnel(flags.share, listener), running_at(network.local_url(listener)):
                first_page = network.local_url(listener) + self._welcome(address, flags)
                if options["open"]:
                    # On a thread, since some browsers return only when they are closed.
                    threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
                connection.close()
                start_chores()
                run_server(listener, flags.workers)

    def _tunnel(self, kind: str | None, listener: socket.socket) -> AbstractContextManager[object]:
        if not kind:
            return nullcontext()
        # SIGTERM then unwinds as Ctrl+C does, and the tunnel has ended before the server exits.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        opener = Funnel if kind == TAILSCALE else QuickTunnel
        return opener(network.local_url(listener), self.stdout.write)

    def _welcome(self, address: str, flags: Flags) -> str:
        """Says where Quartel is. Returns the path at which the host starts."""
        say = self.stdout.write
        public = settings.PUBLIC_URL or address
        # A tunnel's address may not open yet.
        own = address if flags.share else public
        say(_("Quartel is at %s") % address)
        if public != address:
            say(_("Its public address is %s") % public)
        if flags.share == CLOUDFLARE:
            say(_("It may take a minute to open, and lasts until Quartel stops. As a code:"))
            segno.make_qr(public).terminal(compact=True)
        elif flags.share and not reach().trouble:
            say(_("That address lasts. At first it may take ten minutes to open. As a code:"))
            segno.make_qr(public).terminal(compact=True)
        elif flags.lan and address.startswith("http://127."):
            say(_("Phones cannot reach it: it is on no network."))
        elif flags.lan:
            say(_("Phones on this network can scan this code:"))
            segno.make_qr(own).terminal(compact=True)
        if copy := copy_of_lost_data():
            self._offer(
                _("The database is empty. To get your games back, stop Quartel and restore this:"),
                str(copy),
            )
        if path := owner_link():
            self._offer(_("Make the owner's account at this one-time link:"), own + path)
        if flags.demo:
            gm, player = map(sign_in_link, demo_accounts())
            self._offer(_("Enter the demo campaign as the GM:"), own + gm)
            self._offer(
                _("Enter it as a player, in a private window or on another device:"),
                public + player,
            )
            say(_OTHER_LANGUAGE[get_language()])
        say(_("Its data is in %s. Ctrl+C stops it.") % settings.DATA_DIR)
        return path or "/"

    def _offer(self, invitation: str, link: str) -> None:
        self.stdout.write(f"{invitation}\n    {link}")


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
