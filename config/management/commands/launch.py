import sys
import webbrowser
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.utils.translation import gettext as _

from campaigns.accounts.links import owner_link
from config.console import HostCommand
from config.serving.flags import Flags, add_flags
from config.serving.reach import TAILSCALE
from config.serving.running import is_data_in_use, running_address, wait_for
from config.serving.service.systems import this_systems_manager

SAME_ROOM, WHILE_OPEN, ALWAYS = "1", "2", "3"
START_SECONDS = 120


class Command(HostCommand):
    help = "Asks how you will play, serves, and opens the browser. The launchers in start/ run it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_flags(parser)

    def handle(self, **options: Any) -> None:
        flags, manager = Flags.given(options), this_systems_manager()
        was_running = self._open_if_running()
        if was_running and not manager.is_installed:
            return
        answer = "" if flags.lan or flags.share else self._ask(has_service=was_running)
        # Another double click may have started it while the question waited.
        if (was_running and not answer) or (not manager.is_installed and self._open_if_running()):
            return
        if answer:
            flags = (
                replace(flags, lan=True) if answer == SAME_ROOM else replace(flags, share=TAILSCALE)
            )
            flags.check()
            _last_answer_file().write_text(answer)
        if answer == ALWAYS:
            call_command("service", "install", *flags.as_typed())
            _open_browser()
            return
        if answer and manager.is_installed:
            call_command("service", "remove")
        call_command("serve", "--open", *flags.as_typed())

    def _open_if_running(self) -> bool:
        wait_for(lambda: running_address() or not is_data_in_use(), START_SECONDS)
        if address := running_address():
            self.stdout.write(_("Quartel is already running, at %s") % address)
            _open_browser()
        return bool(address)

    def _ask(self, *, has_service: bool) -> str:
        """Returns the answer, or "" to change nothing."""
        last = _last_answer_file().read_text() if _last_answer_file().exists() else ""
        usual = "" if has_service else last
        if not sys.stdin.isatty():
            return usual
        ways = {
            SAME_ROOM: _("In one room, with phones on this Wi-Fi"),
            WHILE_OPEN: _("Over the internet, while this window is open"),
            ALWAYS: _("Over the internet, always: Quartel starts with this computer"),
        }
        self.stdout.write(_("How will you play?"))
        for number, way in ways.items():
            self.stdout.write(f"    {number}  {way}")
        self.stdout.write(_("2 and 3 give an address that lasts, with the free program Tailscale."))
        if has_service:
            prompt = _("Enter leaves it as it is. After downloading a new Quartel, type 3:")
        else:
            usual = usual or SAME_ROOM
            prompt = _("Type a number and Enter, or only Enter for %s:") % usual
        try:
            while (answer := input(f"{prompt} ").strip()) not in ("", *ways):
                pass
        except EOFError:
            raise KeyboardInterrupt from None
        return answer or usual


def _open_browser() -> None:
    if address := running_address():
        webbrowser.open(address + (owner_link() or "/"))


def _last_answer_file() -> Path:
    return Path(settings.DATA_DIR, "launcher-answer")
