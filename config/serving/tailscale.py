"""Asks the `tailscale` that the host has installed how it stands, and reads its answers."""

import getpass
import json
import os
import re
import shlex
import shutil
import subprocess
from typing import Any

from config.serving.tether import NO_WINDOW, tethered
from config.serving.troubles import Trouble

DOWNLOADS = "https://tailscale.com/download"
FUNNEL_PORTS = (443, 8443, 10000)
ANSWER_SECONDS = 15
MISSING = Trouble("tailscale missing", link=DOWNLOADS)
PORT_TAKEN = Trouble("tailscale port taken", command="tailscale funnel status")
OFFLINE = Trouble("tailscale offline")
# The apps for macOS and Windows may leave it off the PATH, and a service has a short PATH.
USUAL_PLACES = [
    "/Applications/Tailscale.app/Contents/MacOS/Tailscale",
    "/opt/homebrew/bin/tailscale",
    "/usr/local/bin/tailscale",
    os.environ.get("PROGRAMFILES", r"C:\Program Files") + r"\Tailscale\tailscale.exe",
]
_STOPPED = Trouble("tailscale stopped", command="sudo systemctl enable --now tailscaled")
_NO_HTTPS = Trouble("tailscale no https", link="https://login.tailscale.com/admin/dns")
_BY_STATE = {
    "NeedsLogin": Trouble("tailscale signed out", command="sudo tailscale up"),
    "Stopped": Trouble("tailscale off", command="sudo tailscale up"),
    "NeedsMachineAuth": Trouble(
        "tailscale unapproved", link="https://login.tailscale.com/admin/machines"
    ),
}
_CONSENT_PAGE = re.compile(r"https://login\.tailscale\.com/f/\S+")


class Shut(Exception):
    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


def find_tailscale() -> str | None:
    return next(filter(None, map(shutil.which, ["tailscale", *USUAL_PLACES])), None)


def machine_name() -> str:
    """Returns this machine's name on the internet, if Tailscale is connected."""
    status = _ask("status", "--json", "--peers=false")
    if status.get("BackendState") != "Running":
        raise Shut(_BY_STATE.get(status.get("BackendState", ""), OFFLINE))
    if not status["Self"].get("Online", True):
        raise Shut(OFFLINE)
    if not (name := str(status["Self"]["DNSName"]).removesuffix(".").lower()):
        raise Shut(_NO_HTTPS)
    return name


def taken_ports() -> set[int]:
    """Returns the ports that Serve or Funnel uses, for good or for a command that is running."""
    saved = _ask("serve", "status", "--json")
    configs = [saved, *(saved.get("Foreground") or {}).values()]
    return {int(port) for config in configs for port in config.get("TCP") or {}}


def start_funnel(port: int, origin: str) -> subprocess.Popen[str]:
    """Starts a funnel with no `--bg`, so that Tailscale forgets it when the command ends."""
    return tethered([_program(), "funnel", f"--https={port}", origin], _variables())


def is_opening(printed: str) -> bool:
    return "Available on the internet" in printed


def consent_in(printed: str) -> Trouble | None:
    """Finds the page where Funnel is allowed. The command may wait for that, and then go on."""
    page = _CONSENT_PAGE.search(printed)
    return Trouble("tailscale no funnel", link=page[0]) if page else None


def trouble_in(printed: str) -> Trouble:
    """Explains the last words of a command that failed."""
    operator = f"sudo tailscale set --operator={shlex.quote(getpass.getuser())}"
    known = {
        "failed to connect to local": _STOPPED,
        "tailscale cli failed to start": _STOPPED,
        "access denied": Trouble("tailscale not operator", command=operator),
        "https must be enabled": _NO_HTTPS,
        "funnel not available": Trouble(
            "tailscale no funnel", link="https://tailscale.com/s/no-funnel"
        ),
        "shields-up": Trouble("tailscale shielded", command="tailscale set --shields-up=false"),
        "already exists": PORT_TAKEN,
    }
    found = (trouble for words, trouble in known.items() if words in printed.lower())
    unknown = Trouble("tailscale failed", quote=printed.strip()[-500:])
    return consent_in(printed) or next(found, unknown)


def _ask(*arguments: str) -> dict[str, Any]:
    try:
        answer = subprocess.run(
            [_program(), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=_variables(),
            timeout=ANSWER_SECONDS,
            creationflags=NO_WINDOW,
        )
    except subprocess.TimeoutExpired:
        raise Shut(_STOPPED) from None
    try:
        return dict(json.loads(answer.stdout) or {})
    except ValueError:
        raise Shut(trouble_in(answer.stdout + answer.stderr)) from None


def _program() -> str:
    if not (program := find_tailscale()):
        raise Shut(MISSING)
    return program


def _variables() -> dict[str, str]:
    # Outside a terminal, the macOS app would open its window instead of answering.
    return os.environ | {"TAILSCALE_BE_CLI": "1"}
