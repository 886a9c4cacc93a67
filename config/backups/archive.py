"""The backup file: gzipped lines of JSON, which neither side holds in memory.

    {"format": "quartel-backup", "version": 1, "migrations": …, "secret_key": …}
    {"model": "campaigns.campaign", "fields": ["id", "name", …]}
    ["8c0f…", "Monte Castello", …]
    …
    {"rows": 1234}

gzip's checksum shows damage, and the last line shows that nothing was cut off.
"""

import base64
import json
import os
import re
import tempfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

from django.core.management import CommandError
from django.utils.translation import gettext as _

from config.backups.schema import Migration, known_migrations
from config.backups.wrappers import MustUnzipError, unwrapped

FORMAT = "quartel-backup"
VERSION = 1
_LONGEST_LINE = 64 * 1024 * 1024
_BATCH_ROWS = 1000
_BATCH_CHARACTERS = 4 * 1024 * 1024
_WATCHED_BYTES = 256 * 1024
_GZIP = 16 + zlib.MAX_WBITS
_EXPORT = re.compile(rb'\W*format\W+quartel-campaign"')
Watch = Callable[[float, int], None]  # takes the share of the file read, and its bytes unzipped


class CutShortError(CommandError):
    def __init__(self, path: Path) -> None:
        message = _("%s is damaged: its end is missing. Download or copy it again.")
        super().__init__(message % path)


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


@dataclass
class Contents:
    """The bytes of a backup, made as they are read."""

    header: Header
    tables: Iterable[Rows]
    rows: int = 0

    def __iter__(self) -> Iterator[bytes]:
        packer = zlib.compressobj(level=3, wbits=_GZIP)
        for record in self._records():
            if packed := packer.compress(f"{_encode(record)}\n".encode()):
                yield packed
        yield packer.flush()

    def _records(self) -> Iterator[object]:
        about = {"migrations": sorted(self.header.migrations), "secret_key": self.header.secret_key}
        yield {"format": FORMAT, "version": VERSION, **about}
        for table in self.tables:
            yield {"model": table.model, "fields": table.fields}
            for row in table.values:
                self.rows += 1
                yield row
        yield {"rows": self.rows}


def write(path: Path, contents: Contents) -> int:
    """Writes a backup, whole or not at all, that only its owner can read. Returns the row count."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(contents)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return contents.rows


def examine(path: Path, watch: Watch | None = None) -> Header:
    """Reads the file to its end, and refuses one that this release cannot restore."""
    header = _header(path)
    # The checksum comes first, since damage can garble the name of a migration.
    for _batch in batches(path, watch):
        pass
    _require_known(path, header)
    return header


def examine_start(path: Path) -> None:
    """Refuses a file by its first part, so that the rest need not be sent."""
    with suppress(CutShortError):
        _require_known(path, _header(path))


def _header(path: Path) -> Header:
    with closing(_records(path)) as records:
        first = next(records, None)
    match first:
        case {"format": "quartel-backup", "version": int(version)} if version > VERSION:
            raise _too_new(path)
        case {"format": "quartel-backup", "migrations": [_, *_] as names, "secret_key": str(key)}:
            if key.strip() and all(isinstance(name, list) and len(name) == 2 for name in names):
                return Header({(str(app), str(name)) for app, name in names}, key)
    raise damaged(path)


def _require_known(path: Path, header: Header) -> None:
    if header.migrations - known_migrations():
        raise _too_new(path)


def batches(path: Path, watch: Watch | None = None) -> Iterator[Rows]:
    records = _records(path, watch)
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
                raise damaged(path)
    raise CutShortError(path)


def _records(path: Path, watch: Watch | None = None) -> Generator[Any, None, None]:
    unzipped = watched = 0
    with path.open("rb") as file:
        size = path.stat().st_size
        for line in _lines(path, file):
            if not unzipped and _EXPORT.match(line):
                raise _is_an_export(path)
            if line.strip():
                yield _parsed(path, line, is_first=not unzipped)
            unzipped += len(line)
            if watch and unzipped - watched > _WATCHED_BYTES:
                watch(file.tell() / size, watched := unzipped)


def _lines(path: Path, file: IO[bytes]) -> Iterator[bytes]:
    try:
        with unwrapped(file) as lines:
            yield from iter(partial(lines.readline, _LONGEST_LINE), b"")
    except EOFError as error:
        raise CutShortError(path) from error
    except MustUnzipError as error:
        message = _("Unzip %s first, and choose the backup that is inside it.")
        raise CommandError(message % path) from error
    except (OSError, BadZipFile, zlib.error, ValueError) as error:
        raise damaged(path) from error


def _parsed(path: Path, line: bytes, *, is_first: bool) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        is_cut = not (is_first or line.endswith(b"\n"))
        raise (CutShortError if is_cut else damaged)(path) from error


def damaged(path: Path) -> CommandError:
    return CommandError(_("%s is damaged, or is not a Quartel backup. Nothing was changed.") % path)


def _is_an_export(path: Path) -> CommandError:
    message = _("%s is one campaign's export, not a backup. Sign in, and use Import on Home.")
    return CommandError(message % path)


def _too_new(path: Path) -> CommandError:
    message = _("%s comes from a newer release of Quartel. Upgrade, then restore it.")
    return CommandError(message % path)
