"""Keeps a Tailscale Funnel open for as long as the server runs.

Tailscale may start after Quartel, or stop under it, so each trouble is told and then tried again.
"""

import queue
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandError
from django.utils import translation
from django.utils.translation import gettext as _

from config.serving import tailscale
from config.serving.reach import TAILSCALE, Reach, publish
from config.serving.renames import note_rename
from config.serving.tailscale import Shut
from config.serving.tether import untether
from config.serving.troubles import Trouble
from config.terminal import terminal_language

FIRST_NEWS_SECONDS = 10
RETRY_SECONDS = 5
CHECK_SECONDS = 30


def require_tailscale() -> None:
    """Refuses a first use with no Tailscale. A game that has had an address is served anyway."""
    if not (tailscale.find_tailscale() or _last_address()):
        raise CommandError(str(tailscale.MISSING))


class Funnel:
    """Kept open inside a `with`."""

    def __init__(self, origin: str, say: Callable[[str], None]) -> None:
        self._origin, self._say = origin, say
        self._state = Reach(_last_address(), TAILSCALE, tailscale.OFFLINE)
        self._has_news, self._is_closing = threading.Event(), threading.Event()
        self._tether: subprocess.Popen[str] | None = None
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        publish(self._state)
        threading.Thread(target=self._keep, name="funnel", daemon=True).start()
        if not self._has_news.wait(FIRST_NEWS_SECONDS):
            self._tell(tailscale.OFFLINE)
        return self

    def __exit__(self, *error: object) -> None:
        self._is_closing.set()
        self._stop_funnel()

    def _keep(self) -> None:
        translation.activate(terminal_language())
        while not self._is_closing.is_set():
            try:
                self._hold()
            except Shut as shut:
                self._tell(shut.trouble)
            except Exception as error:  # A full disk, say. The next try may work.
                self._tell(Trouble("tailscale failed", quote=repr(error)))
            self._stop_funnel()
            self._is_closing.wait(RETRY_SECONDS)

    def _hold(self) -> None:
        """Opens the funnel, and returns or raises when it has to be opened anew."""
        name, port = tailscale.machine_name(), _free_port()
        self._tether = tailscale.start_funnel(port, self._origin)
        lines, printed, is_open = _lines_of(self._tether), "", False
        while not self._is_closing.is_set():
            try:
                line = lines.get(timeout=CHECK_SECONDS)
            except queue.Empty:
                # The command goes on, and says nothing, when Tailscale is switched off.
                if tailscale.machine_name() != name:
                    return
                continue
            if not line:
                tailscale.machine_name()  # It raises the better cause, if Tailscale is down.
                raise Shut(tailscale.OFFLINE if is_open else tailscale.trouble_in(printed))
            if tailscale.is_opening(line):
                self._note_opening(f"https://{name}" if port == 443 else f"https://{name}:{port}")
                is_open = True
            elif consent := tailscale.consent_in(line):
                self._tell(consent)
            printed += line

    def _stop_funnel(self) -> None:
        if tether := self._tether:
            untether(tether)

    def _note_opening(self, address: str) -> None:
        if (before := _last_address()) and before != address:
            renamed = _(
                "Tailscale gave this computer another name, so %(before)s no longer opens. Give it "
                "its old name back, or send everyone %(address)s."
            )
            self._say(renamed % {"before": before, "address": address})
            note_rename(before)
        if before != address:
            _address_file().write_text(address)
        self._tell(None, address)

    def _tell(self, trouble: Trouble | None, address: str = "") -> None:
        state = Reach(address or self._state.address, TAILSCALE, trouble)
        with self._turn:
            is_first = not self._has_news.is_set()
            if self._is_closing.is_set() or (state == self._state and not is_first):
                return
            self._state = state
            with suppress(OSError):
                publish(state)
            if trouble:
                self._say(str(trouble))
                self._say(_("Quartel keeps trying, and opens to the internet by itself."))
            elif not is_first:
                self._say(_("Quartel is open to the internet at %s") % state.address)
            self._has_news.set()


def _free_port() -> int:
    """Picks a port that nothing else uses. Once people have the address, only its port will do."""
    last = _last_address()
    wanted = [urlsplit(last).port or 443] if last else tailscale.FUNNEL_PORTS
    taken = tailscale.taken_ports()
    if not (free := [port for port in wanted if port not in taken]):
        raise Shut(tailscale.PORT_TAKEN)
    return free[0]


def _lines_of(program: subprocess.Popen[str]) -> queue.SimpleQueue[str]:
    """Returns a queue that gets each line that the program prints, and "" at its end."""
    lines = queue.SimpleQueue[str]()

    def read() -> None:
        assert program.stdout
        with program.stdout:
            for line in program.stdout:
                lines.put(line)
        lines.put("")

    threading.Thread(target=read, daemon=True).start()
    return lines


def _address_file() -> Path:
    return Path(settings.DATA_DIR, "tailscale-address")


def _last_address() -> str:
    return _address_file().read_text().strip() if _address_file().exists() else ""
