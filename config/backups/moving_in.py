"""Restores a backup into an empty installation while it serves.

No table is dropped and no file is swapped, so every open connection stays good. An older backup is
first brought up to this release by other processes, in a database of their own.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.accounts.links import owner_links_held
from campaigns.lib.disk import require_disk_room
from campaigns.lib.refusals import Forbidden
from campaigns.models import Campaign
from campaigns.notices import dismiss
from config.backups import archive
from config.backups.restoring import fill, settle_in
from config.backups.schema import has_accounts_or_campaigns, known_migrations
from config.database import schema_lock
from config.secret_key import adopt_secret_key

# The rows, their indexes and the database's log take about this many times the unzipped file.
ROOM_FACTOR = 3
Report = Callable[[str, float | None], None]  # takes a stage, and how much of it is done


def require_empty() -> None:
    if has_accounts_or_campaigns():
        raise Forbidden(
            _("This server already has accounts or campaigns, so no backup can be restored here.")
        )


def move_in(path: Path, report: Report) -> bool:
    """Restores the whole backup or none of it. Returns whether people stay signed in."""

    def check_room(share: float, unzipped: int) -> None:
        require_disk_room(stored=ROOM_FACTOR * unzipped)
        report("checking", share)

    header = archive.examine(path, check_room)
    if header.migrations != known_migrations():
        report("upgrading", None)
        _upgrade(path)
    report("restoring", 0)
    with schema_lock():
        own_key = settings.SECRET_KEY
        try:
            with transaction.atomic(), owner_links_held():
                require_empty()
                # Before the rows show: under the wrong key, sessions and their push are dropped.
                keeps_sessions = adopt_secret_key(header.secret_key)
                fill(path, known_migrations(), lambda share, _size: report("restoring", share))
                settle_in()
                for campaign_id in Campaign.objects.values_list("id", flat=True):
                    dismiss(campaign_id)  # The background work then looks at what waits there.
        except Exception:
            adopt_secret_key(own_key)
            raise
    return keeps_sessions


def _upgrade(path: Path) -> None:
    """Writes the backup again, as this release would have made it."""
    with TemporaryDirectory(dir=path.parent) as folder:
        variables = {**os.environ, "QUARTEL_DATA_DIR": folder, "DATABASE_URL": ""}
        for command in (["restore"], ["backup", "--replace"]):
            program = [sys.executable, str(settings.BASE_DIR / "manage.py"), *command, str(path)]
            ended = subprocess.run(
                [*program, "--language", get_language()],
                env=variables | {"PYTHONIOENCODING": "utf-8"},
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            if ended.returncode:
                cause = ended.stderr.rpartition("Error: ")[2].strip()
                raise CommandError(_("This older backup could not be upgraded. %s") % cause)
