"""What the commands that a host types have in common: their language, and plain errors."""

import io
import locale
import os
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from django.utils import translation
from django.utils.translation import gettext as _

from config.outages import explain_outage


class HostCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Under a service manager the output is a pipe, and on Windows not always UTF-8.
            sys.stdout.reconfigure(line_buffering=True, errors="replace")
        with translation.override(terminal_language()):
            try:
                return super().execute(*args, **options)
            except DatabaseError as error:
                lines = (_("The database failed: %s") % error, explain_outage(error))
                raise CommandError("\n".join(filter(None, lines))) from error
            except OSError as error:
                raise CommandError(_("The system refused: %s") % error) from error


def terminal_language() -> str:
    named = filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")))
    name = next(named, None) or locale.setlocale(locale.LC_CTYPE)
    return "pt-br" if name.lower().startswith(("pt", "portuguese")) else "en"
