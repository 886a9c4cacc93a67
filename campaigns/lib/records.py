"""Base classes for stored things: random ids, and tables that only grow."""

import uuid
from typing import Any

from django.apps import AppConfig
from django.db import connections, models


class Record(models.Model):
    """A row with a random id, which tells nobody how much else exists."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)

    class Meta:
        abstract = True


class AppendOnly(Record):
    """A row that the database refuses to change. It goes only when its campaign does."""

    class Meta:
        abstract = True


_POSTGRES_GUARD = """
CREATE OR REPLACE FUNCTION quartel_append_only() RETURNS trigger AS $$
BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'this table is append-only'; END
$$ LANGUAGE plpgsql;
CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON {table}
FOR EACH ROW EXECUTE FUNCTION quartel_append_only()
"""
_SQLITE_GUARD = """
CREATE TRIGGER IF NOT EXISTS {table}_append_only BEFORE UPDATE ON {table}
BEGIN SELECT RAISE(ABORT, 'this table is append-only'); END
"""


def guard_append_only_tables(app_config: AppConfig, using: str, **signal: Any) -> None:
    """Creates the triggers that refuse updates.

    It runs after every migration, because SQLite drops a table's triggers when it rebuilds it.
    """
    connection = connections[using]
    guard = _POSTGRES_GUARD if connection.vendor == "postgresql" else _SQLITE_GUARD
    tables = [m._meta.db_table for m in app_config.get_models() if issubclass(m, AppendOnly)]
    with connection.cursor() as cursor:
        for table in set(tables) & set(connection.introspection.table_names(cursor)):
            cursor.execute(guard.format(table=table))


models.signals.post_migrate.connect(guard_append_only_tables)
