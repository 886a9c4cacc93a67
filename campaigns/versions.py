"""A campaign's row keeps a version of each table that its state is read from.

A version is a random word that every write replaces. So two reads at the same versions saw the
same rows, in any process, and even after a rollback or a restored backup.
"""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import connection
from pydantic import Json

from campaigns.lib import sql

Versions = Mapping[str, str]  # by the name of a table

# As "app.Model". Each slice of the state adds its own, as the apps are loaded.
versioned_models: set[str] = set()

_WRITE = re.compile(r'\s*(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)')


def tables_of(models: Iterable[str]) -> tuple[str, ...]:
    return tuple(apps.get_model(label)._meta.db_table for label in models)


@cache
def versioned_tables() -> frozenset[str]:
    return frozenset(tables_of(versioned_models))


class Writes:
    """What the holder of a campaign's lock has written so far."""

    def __init__(self, campaign_id: UUID) -> None:
        self.campaign_id = campaign_id
        self.tables: dict[str, str] = {}  # each table written, with its new version
        # The tables whose new rows matter to only one person, with the ids of their seat and user.
        self.private: dict[str, list[str]] = {}
        self._before: Versions | None = None

    def begin_at(self, versions: Versions) -> None:
        """Takes the versions from the row that was just locked, which spares a query."""
        self._before = versions

    def note(self, table: str) -> None:
        self.tables[table] = secrets.token_hex(6)

    @property
    def versions(self) -> Versions:
        if self._before is None:
            self._before = _stored_versions(self.campaign_id)
        return {**self._before, **self.tables}

    def watch(self, execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        """Runs a query and notes the table that it wrote. Django calls it as an execute wrapper."""
        result = execute(statement, *rest)
        if write := _WRITE.match(statement):
            # SQLite counts the rows of an INSERT … RETURNING only once they are fetched.
            if "INSERT" in write[1] or rest[-1]["cursor"].rowcount:
                self.note(write[2])
        elif statement.startswith("ROLLBACK"):
            for table in self.tables:
                self.note(table)
        return result


_writes: ContextVar[Writes | None] = ContextVar("writes", default=None)


@contextmanager
def recording_writes(campaign_id: UUID) -> Iterator[Writes]:
    """Gives new versions to the tables that the block writes. The block holds the lock."""
    writes = Writes(campaign_id)
    token = _writes.set(writes)
    try:
        with connection.execute_wrapper(writes.watch):
            yield writes
    finally:
        _writes.reset(token)
    versioned = versioned_tables()
    if versioned.intersection(writes.tables) and not connection.needs_rollback:
        kept = {table: word for table, word in writes.versions.items() if table in versioned}
        update = "UPDATE campaigns_campaign SET versions = %(versions)s WHERE id = %(id)s"
        sql.execute(update, versions=json.dumps(kept), id=campaign_id)


def writes_to(campaign_id: UUID) -> Writes | None:
    """Returns what was written under this campaign's lock, or None if the lock is not held."""
    writes = _writes.get()
    return writes if writes and writes.campaign_id == campaign_id else None


def versions_of(campaign_id: UUID) -> Versions:
    writes = writes_to(campaign_id)
    return writes.versions if writes else _stored_versions(campaign_id)


def _stored_versions(campaign_id: UUID) -> Versions:
    query = "SELECT versions FROM campaigns_campaign WHERE id = %(id)s"
    rows = sql.select(tuple[Json[dict[str, str]]], query, id=campaign_id)
    return rows[0][0] if rows else {}
