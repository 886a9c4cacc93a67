"""A Cloudflare quick tunnel, opened by the `cloudflared` that the host has installed."""

import os
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Callable
from typing import Self

from django.conf import settings
from django.core.management import CommandError
from django.utils import translation
from django.utils.translation import gettext as _

from config.serving.reach import CLOUDFLARE, Reach, publish
from config.serving.tether import tethered, untether
from config.serving.troubles import Trouble
from config.terminal import terminal_language

INSTALL_COMMANDS = {
    "Windows": "winget install --id Cloudflare.cloudflared",
    "macOS": "brew install cloudflared",
}
DOWNLOADS = "https://github.com/cloudflare/cloudflared/releases"
ADDRESS_SECONDS = 45
CONNECTION_SECONDS = 10
# It prints the address in a box. Other lines name other addresses, api.trycloudflare.com too.
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9.-]+(?::[0-9]+)?)\s+\|")
_CONNECTED = "Registered tunnel connection"
# When Cloudflare has forgotten the tunnel, cloudflared logs this and retries for ever.
_REFUSED = re.compile(r'Register tunnel error from server side.* error="Unauthorized')
_PATH_OF_A_URL = re.compile(r"(https?://[^/\s]+)/[^\s\"]*")


def find_cloudflared() -> str:
    if program := shutil.which("cloudflared"):
        return program
    missing = _("--share needs Cloudflare's free program cloudflared, which is not on the PATH.")
    raise CommandError(f"{missing}\n{_how_to_install()}")


def _how_to_install() -> str:
    ways = INSTALL_COMMANDS | {"Linux": DOWNLOADS}
    lines = [f"    {system + ':':<9}{way}" for system, way in ways.items()]
    return "\n".join([_("To install or update cloudflared (then open a new terminal):"), *lines])


class QuickTunnel:
    """Open inside a `with`. If it is lost or comes back, the host is told."""

    def __init__(self, origin: str, say: Callable[[str], None]) -> None:
        self.address = ""
        self._program, self._origin, self._say = find_cloudflared(), origin, say
        self._last_lines: deque[str] = deque(maxlen=5)
        self._addressed, self._connected = threading.Event(), threading.Event()
        self._turn = threading.Lock()
        self._has_ended = self._is_in_use = self._is_down = False

    def __enter__(self) -> Self:
        self._say(_("Opening a tunnel with cloudflared…"))
        self._tether = self._start()
        try:
            threading.Thread(target=self._follow, name="tunnel", daemon=True).start()
            self._await_opening()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._is_in_use = False
        untether(self._tether)

    def _start(self) -> subprocess.Popen[str]:
        # The host's own file or variables, meant for a named tunnel, would send visitors elsewhere.
        configuration = settings.DATA_DIR / "cloudflared.yml"
        configuration.write_text("no-autoupdate: true\n")
        variables = {k: v for k, v in os.environ.items() if not k.startswith("TUNNEL_")}
        command = [self._program, "tunnel", "--config", str(configuration), "--no-autoupdate"]
        # Some releases try only UDP unless they are told `auto`.
        command += ["--protocol", "auto", "--url", self._origin]
        return tethered(command, variables)

    def _await_opening(self) -> None:
        if self._addressed.wait(ADDRESS_SECONDS):
            self._connected.wait(CONNECTION_SECONDS)
        with self._turn:
            if self._has_ended or not self.address:
                failed = _("cloudflared could not open a tunnel. Check the internet connection.")
                raise CommandError(self._report(failed))
            self._is_in_use, self._is_down = True, not self._connected.is_set()
            late = Trouble("cloudflare unconnected") if self._is_down else None
            self._publish(late)
            if late:
                self._say(str(late))

    def _publish(self, trouble: Trouble | None) -> None:
        publish(Reach(self.address, CLOUDFLARE, trouble))

    def _follow(self) -> None:
        """Reads cloudflared's output to the end, since it would stop at a full pipe."""
        translation.activate(terminal_language())
        assert self._tether.stdout
        for line in self._tether.stdout:
            # It logs the address of a failed request, which may be a one-time link.
            self._last_lines.append(_PATH_OF_A_URL.sub(r"\1/…", line.strip()))
            if not self.address and (found := _ADDRESS.search(line)):
                self.address = found[1]
                self._addressed.set()
            elif _CONNECTED in line:
                self._note_connection()
            elif _REFUSED.search(line):
                self._note_refusal()
        with self._turn:
            self._has_ended = True
            self._addressed.set()
            self._connected.set()
            if self._is_in_use:
                self._publish(Trouble("cloudflare lost"))
                lost = _(
                    "cloudflared stopped, so %s no longer opens. The game goes on at this computer "
                    "and nothing is lost. For a new address, stop Quartel and start it again."
                )
                self._say(self._report(lost % self.address))

    def _note_connection(self) -> None:
        with self._turn:
            self._connected.set()
            if self._is_down:
                self._is_down = False
                self._publish(None)
                self._say(_("The tunnel is connected."))

    def _note_refusal(self) -> None:
        """Reports a lost tunnel, but only one that has worked: a new one may be refused briefly."""
        with self._turn:
            if self._is_in_use and not self._is_down:
                self._is_down = True
                self._publish(Trouble("cloudflare lost"))
                lost = _(
                    "Cloudflare dropped the tunnel, so %s no longer opens. This happens after the "
                    "computer sleeps or is long offline. The game goes on at this computer and "
                    "nothing is lost. For a new address, stop Quartel and start it again."
                )
                self._say(lost % self.address)

    def _report(self, what_happened: str) -> str:
        quoted = [f"    {line}" for line in self._last_lines.copy()]
        return "\n".join([what_happened, *quoted, _how_to_install()])
