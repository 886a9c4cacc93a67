"""A systemd user unit, for Linux."""

import getpass
import os
import shlex
from pathlib import Path

from django.utils.translation import gettext as _

from config.serving.service.job import Job
from config.serving.service.manager import File, Manager, attempt, require

UNIT = "quartel.service"
# It starts through sh, since systemd refuses a program with a quote in its path.
_TEXT = """\
[Unit]
Description=Quartel
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh -c 'exec "$$0" "$$@"' {command}
{variables}
Restart=always
RestartSec=5
KillMode=mixed
StandardOutput=append:{log}
StandardError=inherit

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    def paths(self) -> list[Path]:
        configuration = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return [configuration / "systemd" / "user" / UNIT]

    def files(self, job: Job) -> list[File]:
        words = [_quoted(word.replace("$", "$$")) for word in (job.python, *job.arguments)]
        pairs = [_quoted(f"{name}={value}") for name, value in job.variables.items()]
        text = _TEXT.format(
            command=" ".join(words),
            variables="\n".join(f"Environment={pair}" for pair in pairs),
            log=job.log,
        )
        return [File(self.paths()[0], text.replace("%", "%%"))]

    def start(self) -> str:
        # Without lingering, a user's services run only while that user is logged in.
        linger = ["loginctl", "enable-linger", getpass.getuser()]
        lingers = attempt(*linger) is None
        require("systemctl", "--user", "daemon-reload")
        require("systemctl", "--user", "enable", "--now", UNIT)
        if lingers:
            return _("Quartel now starts with this computer, and again after a crash.")
        advice = _("Quartel now starts when you log in. For it to start with the computer, run:")
        return f"{advice}\n    sudo {shlex.join(linger)}"

    def stop(self) -> None:
        attempt("systemctl", "--user", "disable", "--now", UNIT)


def _quoted(word: str) -> str:
    return '"{}"'.format(word.replace("\\", "\\\\").replace('"', '\\"'))
