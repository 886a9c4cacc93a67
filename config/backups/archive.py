"""The backup file: gzipped lines of JSON, which neither side holds in memory.

    {"format": "quartel-backup", "version": 1, "migrations": …, "secret_key": …}
    {"model": "campaigns.campaign", "fields": ["id", "name", …]}
    ["8c0f…", "Monte Castello", …]
    …
    {"rows": 1234}

gzip's checksum shows damage, and the last line shows that nothing was cut off.
"""

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.backups.schema import Migration, known_migrations

FORMAT = "quartel-backup"
VERSION = 1
_LONGEST_LINE = 64 * 1024 * 1024
_BATCH_ROWS = 1000
_BATCH_CHARACTERS = 4 * 1024 * 1024


@dataclass(frozen=True)
class Header:
    migrations: set[Migration]
    secret_key: str


@dataclass(frozen=True)
class Rows:
    model: str
    fields: list[str]
    values: Iterable[Sequence[Any]]


def _as_text(value: object) -> str:
    """Writes a value for its field's `to_python`. Django's encoder would drop microseconds."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)


_encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode


def write(path: Path, header: Header, tables: Iterable[Rows]) -> int:
    """Writes a backup, whole or not at all, that only its owner can read. Returns the row count."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".partial")
    count = 0
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.open(file, "wt", compresslevel=3, encoding="ascii", newline="\n") as lines:
                about = {"migrations": sorted(header.migrations), "secret_key": header.secret_key}
                print(_encode({"format": FORMAT, "version": VERSION, **about}), file=lines)
                for table in tables:
                    print(_encode({"model": table.model, "fields": table.fields}), file=lines)
                    for row in table.values:
                        print(_encode(row), file=lines)
                        count += 1
                print(_encode({"rows": count}), file=lines)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return count


def examine(path: Path) -> Header:
    """Reads the file to its end, and refuses one that this release cannot restore."""
    match next(_records(path), None):
        case {"format": "quartel-backup", "version": int(version)} if version > VERSION:
            raise _too_new(path)
        case {"format": "quartel-backup", "migrations": [_, *_] as names, "secret_key": str(key)}:
            if not all(isinstance(name, list) and len(name) == 2 for name in names):
                raise damaged(path)
            header = Header({(str(app), str(name)) for app, name in names}, key)
        case _:
            raise damaged(path)
    # The checksum comes first, since damage can garble the name of a migration.
    for _batch in batches(path):
        pass
    if header.migrations - known_migrations():
        raise _too_new(path)
    return header


def batches(path: Path) -> Iterator[Rows]:
    records = _records(path)
    next(records)
    model, fields, count, size = "", list[str](), 0, 0
    batch: list[list[Any]] = []
    for record in records:
        is_full = len(batch) == _BATCH_ROWS or size > _BATCH_CHARACTERS
        if batch and (is_full or not isinstance(record, list)):
            yield Rows(model, fields, batch)
            batch, size = [], 0
        match record:
            case list() if model and len(record) == len(fields):
                batch.append(record)
                size += sum(len(value) for value in record if isinstance(value, str))
                count += 1
            case {"model": str(), "fields": list()}:
                model, fields = record["model"], record["fields"]
            case {"rows": total} if total == count and next(records, None) is None:
                return
            case _:
                break
    raise damaged(path)


def _records(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) as lines:
            yield from map(json.loads, iter(partial(lines.readline, _LONGEST_LINE), b""))
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise damaged(path) from error


def damaged(path: Path) -> CommandError:
    return CommandError(_("%s is damaged, or is not a Quartel backup. Nothing was changed.") % path)


def _too_new(path: Path) -> CommandError:
    message = _("%s comes from a newer release of Quartel. Upgrade, then restore it.")
    return CommandError(message % path)
