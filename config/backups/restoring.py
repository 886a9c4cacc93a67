"""Rebuilds the tables as the backup's release had them, fills them, then migrates forward.

What was there stays in place until the new tables are whole.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import gettext as _

from campaigns.notices import POSTGRES_CHANNEL
from config.backups import archive
from config.backups.schema import Migration, models_after, own_tables
from config.database import is_sqlite
from config.models import DailyBackup

_MISFITS = (KeyError, ValidationError, TypeError, ValueError, OverflowError)


def restore(path: Path, header: archive.Header, *, set_aside_as: str | None) -> int:
    """Restores a backup and returns its row count. The old data is dropped or `set_aside_as`."""
    replacing = _new_sqlite_file if is_sqlite() else _new_postgres_tables
    with replacing(set_aside_as):
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        # In dependency order, each once: as targets, earlier migrations would mean going back.
        order = dict.fromkeys(
            step for target in sorted(header.migrations) for step in graph.forwards_plan(target)
        )
        executor.migrate([], plan=[(graph.nodes[step], False) for step in order])
        count = fill(path, header.migrations)
    call_command("migrate", interactive=False, verbosity=0)
    settle_in()
    return count


def settle_in() -> None:
    """Fits the restored tables to this machine."""
    DailyBackup.objects.all().delete()  # It tells of a file that the other machine has.
    if not is_sqlite():  # PostgreSQL would otherwise plan for the tables as if they were empty.
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, own_tables()))}")


def name_for_old_data() -> str:
    return f"replaced_{datetime.now(UTC):%Y%m%d_%H%M%S}"


def refuse_while_serving() -> None:
    """Refuses if any server uses this PostgreSQL database, as its listening connection shows."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query = %s",
            [f"LISTEN {POSTGRES_CHANNEL}"],
        )
        if cursor.fetchone():
            raise CommandError(_("Quartel is running on this database. Stop it first."))


def fill(path: Path, migrations: set[Migration], watch: archive.Watch | None = None) -> int:
    """Puts the backup's rows in place of all others, in tables that have had these migrations."""
    try:
        return _fill(archive.batches(path, watch), models_after(migrations))
    except (*_MISFITS, IntegrityError, DataError) as error:
        raise CommandError(f"{archive.damaged(path)} ({error})") from error


def _fill(batches: Iterator[archive.Rows], tables: dict[str, type[models.Model]]) -> int:
    """Inserts the rows. Foreign keys are checked at the end, so circular ones need no order."""
    count = 0
    quote = connection.ops.quote_name
    with transaction.atomic(), connection.cursor() as cursor:
        if not is_sqlite():  # A migration that adds a key leaves it checked at once.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for model in tables.values():  # A migration may have put rows there.
            cursor.execute(f"DELETE FROM {quote(model._meta.db_table)}")
        for batch in batches:
            count += _insert(tables[batch.model], batch)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return count


def _insert(model: type[models.Model], batch: archive.Rows) -> int:
    """Inserts rows by plain SQL, because saving a model would stamp its automatic dates anew."""
    database = connections["default"]
    quote = database.ops.quote_name
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields = [by_name[name] for name in batch.fields]

    def stored(field: models.Field[Any, Any], value: Any) -> Any:
        if value is None and isinstance(field, models.JSONField) and not field.null:
            return database.ops.adapt_json_value(None, None)
        return field.get_db_prep_save(field.to_python(value), database)

    rows = [list(map(stored, fields, values)) for values in batch.values]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        table = quote(model._meta.db_table)
        cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({slots})", rows)
    return len(rows)


@contextmanager
def _new_sqlite_file(set_aside_as: str | None) -> Iterator[None]:
    live = Path(connection.settings_dict["NAME"])
    draft = live.with_name("restoring.sqlite3")
    connection.close()
    _move_sqlite(draft, None)
    connection.settings_dict["NAME"] = draft
    try:
        yield
        connection.close()
        if set_aside_as:
            _move_sqlite(live, settings.DATA_DIR / f"{set_aside_as}.sqlite3")
        _move_sqlite(draft, live)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live
        _move_sqlite(draft, None)


def _move_sqlite(source: Path, target: Path | None) -> None:
    """Moves or deletes a database with its log, which would corrupt any other left beside it."""
    for suffix in ("-wal", "-shm", ""):
        part = Path(f"{source}{suffix}")
        if target and part.exists():
            part.replace(f"{target}{suffix}")
        else:
            Path(f"{target or source}{suffix}").unlink(missing_ok=True)


@contextmanager
def _new_postgres_tables(set_aside_as: str | None) -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        old = list(map(connection.ops.quote_name, sorted(own_tables())))
        if set_aside_as:
            cursor.execute(f"CREATE SCHEMA {set_aside_as}")
            for table in old:
                cursor.execute(f"ALTER TABLE {table} SET SCHEMA {set_aside_as}")
        elif old:
            cursor.execute(f"DROP TABLE {', '.join(old)} CASCADE")
        yield
