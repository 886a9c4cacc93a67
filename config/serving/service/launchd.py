"""A launchd agent, for macOS."""

import os
import plistlib
from pathlib import Path

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.serving.running import wait_for
from config.serving.service.job import Job
from config.serving.service.manager import STOP_SECONDS, File, Manager, attempt, require

LABEL = "local.quartel"
_GUARDED_FOLDERS = ("Desktop", "Documents", "Downloads")


class Launchd(Manager):
    def paths(self) -> list[Path]:
        return [Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"]

    def files(self, job: Job) -> list[File]:
        for needed in (job.arguments[0], job.python, job.log):
            _require_unguarded(Path(needed))
        agent = {
            "Label": LABEL,
            "ProgramArguments": [job.python, *job.arguments],
            "EnvironmentVariables": job.variables,
            "RunAtLoad": True,
            "KeepAlive": True,
            "ProcessType": "Interactive",  # Any other kind is slowed down.
            "StandardOutPath": str(job.log),
            "StandardErrorPath": str(job.log),
        }
        return [File(self.paths()[0], plistlib.dumps(agent).decode())]

    def start(self) -> str:
        attempt("launchctl", "enable", f"{_domain()}/{LABEL}")
        require("launchctl", "bootstrap", _domain(), self.paths()[0])
        return _("Quartel now starts when you log in to this computer, and again after a crash.")

    def stop(self) -> None:
        agent = f"{_domain()}/{LABEL}"
        attempt("launchctl", "bootout", agent)
        # It returns before the agent is gone, and until then launchd refuses to load it again.
        wait_for(lambda: attempt("launchctl", "print", agent) is not None, STOP_SECONDS)


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _require_unguarded(path: Path) -> None:
    for folder in (Path.home() / name for name in _GUARDED_FOLDERS):
        if path.is_relative_to(folder):
            message = _(
                "macOS lets nothing that starts by itself read %(folder)s. Move the folder "
                "“%(name)s” from there to %(home)s, and do this again."
            )
            name = path.relative_to(folder).parts[0]
            raise CommandError(message % {"folder": folder, "name": name, "home": Path.home()})
