from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from config.backups import archive
from config.backups.automatic import back_up, discard_surplus
from config.backups.restoring import name_for_old_data, refuse_while_serving, restore
from config.backups.schema import has_accounts_or_campaigns
from config.console import HostCommand
from config.database import is_sqlite, schema_lock, sole_server
from config.secret_key import adopt_secret_key


class Command(HostCommand):
    help = "Restores a backup, made on either database engine by this release or an earlier one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="replace what is there, after backing it up"
        )

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(_("There is no file %s.") % file)
        header = archive.examine(file)
        with sole_server(), schema_lock():
            if not is_sqlite():
                refuse_while_serving()
            is_in_use = _is_in_use()
            if is_in_use and not replace:
                raise CommandError(
                    _("This installation already has data. Add --replace to put the backup in "
                      "its place; a copy of what is there now is kept.")
                )  # fmt: skip
            aside = self._keep_what_is_there() if is_in_use else None
            rows = restore(file, header, set_aside_as=aside)
        self._keep_people_signed_in(header.secret_key)
        name = connection.settings_dict["NAME"]
        names = {"rows": rows, "place": name if is_sqlite() else f"PostgreSQL ({name})"}
        self.stdout.write(_("Restored %(rows)d records into %(place)s.") % names)
        discard_surplus("before-restore")

    def _keep_what_is_there(self) -> str | None:
        """Backs the present data up or, if it cannot be read, returns a name to move it to."""
        try:
            copy = back_up("before-restore")
        except (DatabaseError, CommandError):
            name = name_for_old_data()
            self.stdout.write(_("The present data cannot be read, and is set aside as %s.") % name)
            return name
        self.stdout.write(_("The present data is saved in %s.") % copy)
        return None

    def _keep_people_signed_in(self, key: str) -> None:
        if not adopt_secret_key(key):
            self.stdout.write(
                _("QUARTEL_SECRET_KEY is not the backup's: people must sign in again.")
            )


def _is_in_use() -> bool:
    try:
        return has_accounts_or_campaigns()
    except DatabaseError:
        return True
