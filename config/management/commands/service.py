from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from campaigns.accounts.links import owner_link
from config.backups.automatic import migrate_safely
from config.console import HostCommand
from config.database import sole_server
from config.serving import network
from config.serving.assets import collect_static_files
from config.serving.flags import Flags, add_flags
from config.serving.reach import CLOUDFLARE, last_published
from config.serving.running import running_address, wait_for
from config.serving.service.job import job_for
from config.serving.service.manager import Manager
from config.serving.service.systems import this_systems_manager

START_SECONDS = 30


class Command(HostCommand):
    help = "Has this computer start Quartel by itself, with the flags of serve that follow."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "action",
            choices=["install", "remove", "show"],
            help="show prints what install would write",
        )
        add_flags(parser)

    def handle(self, action: str, **options: Any) -> None:
        manager, flags = this_systems_manager(), Flags.given(options)
        if action == "install":
            self._install(manager, flags)
        elif action == "show":
            for file in manager.files(job_for(flags)):
                self.stderr.write(f"{file.path}:", str)  # so that the output is the file alone
                self.stdout.write(file.text)
        elif manager.is_installed:
            manager.remove()
            self.stdout.write(_("Quartel no longer starts by itself. Its data is kept."))
        else:
            self.stdout.write(_("Quartel was not set to start by itself."))

    def _install(self, manager: Manager, flags: Flags) -> None:
        flags.check()
        job = job_for(flags)
        self.stdout.write(manager.install(job, lambda: _rehearse(flags)))
        if wait_for(running_address, START_SECONDS):
            self._say_where(running_address(), flags)
        else:
            self.stdout.write(_("It has not started yet."))
        self.stdout.write(_("Its messages go to %s.") % job.log)
        self.stdout.write(_("Nobody can play while this computer sleeps, so set it never to."))

    def _say_where(self, address: str, flags: Flags) -> None:
        say = self.stdout.write
        say(_("Quartel is at %s") % address)
        if flags.share:
            tunnel = last_published()
            say(str(tunnel.trouble or _("Its public address is %s") % tunnel.address))
            if tunnel.trouble:
                say(_("Quartel keeps trying, and opens to the internet by itself."))
        if flags.share == CLOUDFLARE:
            say(_("That address changes at every start. For one that lasts: --share tailscale"))
        if path := owner_link():
            say(_("Make the owner's account at this one-time link:") + f"\n    {address}{path}")


def _rehearse(flags: Flags) -> None:
    """Does what `serve` does first, so that a failure shows here and not only in the log."""
    with sole_server(), network.listen(flags.listening_host, flags.port):
        migrate_safely()
        collect_static_files()
