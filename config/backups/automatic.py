"""The backups that nobody has to remember, and how many of each kind are kept."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from campaigns.lib.disk import require_disk_room
from campaigns.lib.refusals import TooLarge
from config.backups.saving import save, understood_migrations
from config.backups.schema import drop_tables_if_unused, has_accounts_or_campaigns, known_migrations
from config.database import is_sqlite, schema_lock
from config.models import DailyBackup

KEPT = {"daily": 14, "before-upgrade": 5, "before-restore": 5}
# Under a day, so that a laptop opened a little earlier than yesterday still makes one.
DAILY_INTERVAL = timedelta(hours=20)


def backups_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def back_up(kind: str) -> Path:
    """Makes a backup of that kind and returns its path. Call it under the schema lock."""
    folder = backups_folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    for interrupted in folder.glob("*.partial"):
        interrupted.unlink()
    path = folder / f"{kind}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.quartel"
    while path.exists():
        path = path.with_stem(f"{path.stem}_")
    save(path)
    return path


def discard_surplus(kind: str) -> None:
    for surplus in _copies(kind)[: -KEPT[kind]]:
        surplus.unlink()


def last_daily() -> DailyBackup:
    return DailyBackup.objects.first() or DailyBackup()


def back_up_if_due() -> None:
    if not _is_due():
        return
    with schema_lock():
        # Another server may have made it meanwhile. And copies of an empty database must not push
        # out those of one that was lost.
        if not (_is_due() and has_accounts_or_campaigns()):
            return
        try:
            copy = back_up("daily")
        except Exception as error:
            with suppress(DatabaseError):  # The database may be what failed.
                _note(failure=str(error) or repr(error))
            raise
        _note(made_at=datetime.now(UTC), size=copy.stat().st_size, failure="")
        discard_surplus("daily")


def _is_due() -> bool:
    """Whether the last one is old, or lies in the future, as after a clock was set back."""
    made_at = last_daily().made_at
    return not made_at or abs(datetime.now(UTC) - made_at) > DAILY_INTERVAL


def _note(**outcome: object) -> None:
    DailyBackup.objects.update_or_create(id=1, defaults=outcome)


def copy_of_lost_data() -> Path | None:
    """Returns the newest daily backup, if the database that it was made from is now empty."""
    return None if has_accounts_or_campaigns() else max(_copies("daily"), default=None)


def migrate_safely() -> Path | None:
    """Brings the database up to this release. Returns the backup made first, if one was."""
    with schema_lock():
        is_behind = known_migrations() - understood_migrations()
        needs_copy = is_behind and has_accounts_or_campaigns()
        copy = back_up("before-upgrade") if needs_copy else None
        discard_surplus("before-upgrade")
        if is_behind:
            drop_tables_if_unused()
        call_command("migrate", interactive=False, verbosity=0)
        if copy and is_sqlite():
            _drop_free_pages()
    return copy


def _drop_free_pages() -> None:
    """Vacuums SQLite if the disk has room, as earlier releases left erased text in free pages."""
    size = Path(connection.settings_dict["NAME"]).stat().st_size
    with suppress(TooLarge), connection.cursor() as cursor:
        require_disk_room(stored=size, temporary=size)
        cursor.execute("VACUUM")


def _copies(kind: str) -> list[Path]:
    """Returns the backups of one kind, oldest first."""
    return sorted(backups_folder().glob(f"{kind}-[0-9]*.quartel"))
