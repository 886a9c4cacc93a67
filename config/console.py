"""What the commands that a host types have in common: their language, and plain errors."""

import io
import os
import sys
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils import translation
from django.utils.translation import gettext as _

from campaigns.lib.outages import explain_outage
from config.terminal import terminal_language


class HostCommand(BaseCommand):
    _is_typed = False  # as opposed to called by another command

    def run_from_argv(self, argv: list[str]) -> None:
        self._is_typed = True
        super().run_from_argv(argv)

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **options)
        parser.add_argument(
            "--language",
            type=str.lower,
            choices=list(dict(settings.LANGUAGES)),
            help="of its messages and of the demo; default: the terminal's",
        )
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return self._execute_for_host(*args, **options)
        except CommandError as error:
            if options.get("traceback") or not self._is_typed:
                raise
            self.stderr.write(str(error))  # Django would begin with the name of the class.
            sys.exit(error.returncode)

    def _execute_for_host(self, *args: Any, **options: Any) -> Any:
        if language := options.get("language"):
            os.environ["LANGUAGE"] = language  # for the server's threads and workers too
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
            except KeyboardInterrupt:
                raise CommandError(_("Stopped before it finished."), returncode=130) from None
