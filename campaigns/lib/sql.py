"""Plain SQL, for the few queries that every played action makes.

Django takes several times longer to build a small query than the database takes to answer it.
The SQL given here must suit both SQLite and PostgreSQL.
"""

from collections.abc import Callable, Hashable
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2s
from typing import Annotated, Any, TypeVar, cast
from uuid import UUID
from weakref import WeakKeyDictionary

from django.db import connection
from django.db.models import DateTimeField
from pydantic import AfterValidator, TypeAdapter

Row = TypeVar("Row")
_TIME: "DateTimeField[datetime, datetime]" = DateTimeField()
# The type of a column that holds a time. SQLite stores it in UTC, and gives it with no zone.
Time = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]
_planned: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()  # by psycopg's connection


def select(row: type[Row], sql: str, **values: object) -> tuple[Row, ...]:
    """Runs a query, and converts each row to `row`, a tuple whose fields have types.

    Write a value as `%(name)s`. A list, set or tuple becomes a list in brackets, for `IN`.
    """
    with connection.cursor() as cursor:
        cursor.execute(*_statement(sql, values))
        found = cursor.fetchall()
    return _converter(cast(Hashable, row))(found) if found else ()


def select_planned(row: type[Row], sql: str, **values: object) -> tuple[Row, ...]:
    """Runs a query as `select` does, but PostgreSQL plans it only once for each connection.

    It is for a query with so many parts that planning it takes longer than running it.
    """
    if connection.vendor != "postgresql":
        return select(row, sql, **values)
    statement, stored = _statement(sql, values)
    name = f"planned_{blake2s(statement.encode(), digest_size=8).hexdigest()}"
    with connection.cursor() as cursor:
        if name not in (planned := _planned.setdefault(cursor.connection, set())):
            numbered = {key: f"${number}" for number, key in enumerate(stored, 1)}
            cursor.execute(f"PREPARE {name} AS {statement % numbered}")
            planned.add(name)
    return select(row, f"EXECUTE {name}({', '.join(f'%({key})s' for key in stored)})", **stored)


def execute(sql: str, **values: object) -> int:
    """Runs a statement as `select` does, and returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(*_statement(sql, values))
        return int(cursor.rowcount)


def _statement(sql: str, values: dict[str, object]) -> tuple[str, dict[str, Any]]:
    stored = {}
    for name, value in values.items():
        if isinstance(value, list | set | frozenset | tuple):
            items = {f"{name}_{n}": _stored(each) for n, each in enumerate(value or [None])}
            sql = sql.replace(f"%({name})s", f"({', '.join(f'%({key})s' for key in items)})")
            stored.update(items)
        else:
            stored[name] = _stored(value)
    return sql, stored


def _stored(value: object) -> object:
    if isinstance(value, UUID):
        return value.hex
    return _TIME.get_db_prep_value(value, connection) if isinstance(value, datetime) else value


@cache
def _converter(row: Any) -> Callable[[list[Any]], Any]:
    return TypeAdapter(tuple[row, ...]).validate_python
