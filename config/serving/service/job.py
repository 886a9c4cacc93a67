"""What the system is asked to run, whichever system it is."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.serving.flags import Flags
from config.terminal import terminal_language

_CARRIED = re.compile(r"QUARTEL_.*|DATABASE_URL|PATH")
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class Job:
    python: str
    arguments: list[str]
    variables: dict[str, str]
    log: Path


def job_for(flags: Flags) -> Job:
    """Describes `serve` as it would run from this terminal: same data, settings and language."""
    variables = {name: value for name, value in os.environ.items() if _CARRIED.fullmatch(name)}
    variables |= {"QUARTEL_DATA_DIR": str(settings.DATA_DIR), "LANGUAGE": terminal_language()}
    variables["PYTHONUTF8"] = "1"  # A service has no terminal to take an encoding from.
    arguments = [str(settings.BASE_DIR / "manage.py"), "serve", *flags.as_typed()]
    for value in [sys.executable, *arguments, *variables.values()]:
        if _NOT_TEXT.search(value):
            message = _("A service cannot be given %s, which has characters that are not text.")
            raise CommandError(message % ascii(value))
    log = settings.DATA_DIR / "quartel.log"
    return Job(sys.executable, arguments, dict(sorted(variables.items())), log)
