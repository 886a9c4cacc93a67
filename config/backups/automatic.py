"""The backups that nobody has to remember, and how many of each kind are kept."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from campaigns.lib.disk import require_disk_room
from campaigns.lib.refusals import TooLarge
from config.backups.saving import save, understood_migrations
from config.backups.schema import drop_tables_if_unused, has_accounts_or_campaigns, known_migrations
from config.database import is_sqlite, schema_lock

KEPT = {"daily": 14, "before-upgrade": 5, "before-restore": 5}
# Under a day, so that a laptop opened a little earlier than yesterday still makes one.
DAILY_INTERVAL = timedelta(hours=20)


def back_up(kind: str) -> Path:
    """Makes a backup of that kind and returns its path. Call it under the schema lock."""
    folder: Path = settings.DATA_DIR / "backups"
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


def back_up_if_due() -> None:
    due = (datetime.now(UTC) - DAILY_INTERVAL).timestamp()
    if not is_sqlite() or any(copy.stat().st_mtime > due for copy in _copies("daily")[-1:]):
        return
    with schema_lock():
        # Copies of an empty database must not push out those of one that was lost.
        if has_accounts_or_campaigns():
            back_up("daily")
            discard_surplus("daily")


def copy_of_lost_data() -> Path | None:
    """Returns the newest daily backup, if the database that it was made from is now empty."""
    return None if has_accounts_or_campaigns() else max(_copies("daily"), default=None)


def migrate_safely() -> Path | None:
    """Brings the database up to this release. Returns the backup made first, if one was."""
    with schema_lock():
        is_behind = known_migrations() - understood_migrations()
        needs_copy = is_behind and is_sqlite() and has_accounts_or_campaigns()
        copy = back_up("before-upgrade") if needs_copy else None
        discard_surplus("before-upgrade")
        if is_behind:
            drop_tables_if_unused()
        call_command("migrate", interactive=False, verbosity=0)
        if copy:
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
    return sorted((settings.DATA_DIR / "backups").glob(f"{kind}-[0-9]*.quartel"))
