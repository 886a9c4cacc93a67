"""A model's rows, read and written by plain SQL, for the queries that every played action makes.

The columns come from the model's fields, so only a new type of field needs a change here.
No signal is sent, and no `save` is called.
"""

import json
from collections.abc import Iterator
from datetime import time
from functools import cache
from itertools import islice
from types import GenericAlias
from typing import Annotated, Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from pydantic import AfterValidator

from campaigns.lib import sql

M = TypeVar("M", bound=Model)

_TYPES: dict[str, Any] = {
    "BooleanField": bool,
    "CharField": str,
    "DateTimeField": sql.Time,
    "IntegerField": int,
    "JSONField": Annotated[str, AfterValidator(json.loads)],
    "PositiveIntegerField": int,
    "PositiveSmallIntegerField": int,
    "SmallIntegerField": int,
    "TextField": str,
    "TimeField": time,
    "UUIDField": UUID,
}


def select(model: type[M], condition: str, *related: str, **values: object) -> list[M]:
    """Reads the rows that meet a condition, each with the rows that its `related` keys point to.

    The condition is all that follows WHERE, with values as in `sql.select`. There the model's table
    goes by the model's name in lower case, and a related table by its key's name.
    """
    start, row_type, models = _selection(model, related)
    found, read = [], sql.select_planned if related else sql.select
    for columns in read(row_type, f"{start} WHERE {condition}", **values):
        row, *others = _instances(models, iter(columns))
        for name, other in zip(related, others, strict=True):
            if other.pk:
                setattr(row, name, other)
        found.append(row)
    return found


def get(model: type[M], id: UUID, *related: str) -> M:
    """Reads a row that is known to exist, such as one whose id the state gave."""
    (row,) = select(model, f'"{model._meta.model_name}".id = %(id)s', *related, id=id)
    return row


def insert(row: M) -> M:
    """Stores a new row whose primary key is set already."""
    fields = _fields(type(row))
    columns = ", ".join(f'"{field.column}"' for field in fields)
    blanks = ", ".join(["%s"] * len(fields))
    _write(f"INSERT INTO {row._meta.db_table} ({columns}) VALUES ({blanks})", row, fields)
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: Model, *names: str) -> None:
    """Stores the named fields of a row."""
    fields: list[Any] = [row._meta.get_field(name) for name in (*names, "id")]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields[:-1])
    _write(f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", row, fields)


def _write(statement: str, row: Model, fields: list[Any]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [each.get_db_prep_save(getattr(row, each.attname), connection) for each in fields]
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


@cache
def _selection(model: Any, related: tuple[str, ...]) -> tuple[str, Any, list[Any]]:
    """Returns a query up to its WHERE, the type of its rows, and the models that they hold."""
    own = model._meta.model_name
    models, tables = {own: model}, f'{model._meta.db_table} "{own}"'
    for key in map(model._meta.get_field, related):
        models[key.name], join = key.related_model, "LEFT JOIN" if key.null else "JOIN"
        tables += f' {join} {key.related_model._meta.db_table} "{key.name}"'
        tables += f' ON "{key.name}"."{key.target_field.column}" = "{own}"."{key.column}"'
    fields = [(name, field) for name, each in models.items() for field in _fields(each)]
    columns = ", ".join(f'"{name}"."{field.column}"' for name, field in fields)
    types = tuple(_type_of(field) | None for _name, field in fields)
    return f"SELECT {columns} FROM {tables}", GenericAlias(tuple, types), list(models.values())


def _instances(models: list[Any], columns: Iterator[Any]) -> Iterator[Any]:
    for model in models:
        names = [field.attname for field in _fields(model)]
        yield model.from_db(DEFAULT_DB_ALIAS, names, list(islice(columns, len(names))))


@cache
def _fields(model: Any) -> list[Any]:
    return [field for field in model._meta.get_fields() if field.concrete]


def _type_of(field: Any) -> Any:
    return _TYPES[(field.target_field if field.is_relation else field).get_internal_type()]
