from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.backups.saving import save
from config.backups.schema import applied_migrations
from config.console import HostCommand
from config.database import schema_lock
from config.environment import SECRET_KEY_FILE, SQLITE_FILE

_LIVE_FILES = (SQLITE_FILE, SECRET_KEY_FILE)


class Command(HostCommand):
    help = "Saves the whole installation in one file. People can go on playing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="write over an existing file")

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        if file.is_dir() or not file.parent.is_dir():
            raise CommandError(_("%s must name a file in a folder that exists.") % file)
        if file.resolve().parent == settings.DATA_DIR and file.name.startswith(_LIVE_FILES):
            raise CommandError(_("%s is part of the running installation. Choose another.") % file)
        if file.exists() and file.stat().st_size and not replace:
            raise CommandError(_("%s exists. Choose another name, or add --replace.") % file)
        with schema_lock():
            if not applied_migrations():
                raise CommandError(
                    _("This database is empty. Check QUARTEL_DATA_DIR and DATABASE_URL.")
                )
            rows = save(file)
        message = _("Saved %(rows)d records in %(file)s. It holds every secret: keep it private.")
        self.stdout.write(message % {"rows": rows, "file": file})
