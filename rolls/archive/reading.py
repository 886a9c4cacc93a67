"""Reads an export piece by piece, in flat memory, whatever its indents and key order."""

import codecs
import json
from collections.abc import Iterator
from typing import IO, Any

import ijson
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.uploads import MEGABYTE
from rolls.archive import shapes

FORMAT = "quartel-campaign"
# Raise it when a table or a column is added. Every earlier version still opens.
VERSION = 3
HEADER = ("format", "version", "view", "seat", "campaign", "chains")
DEEPEST = 12
MOST_VALUES = 50_000
BINARY_LIMIT = 8 * MEGABYTE
# One row or entry as written, with room for the largest binary value in base64.
PIECE_LIMIT = 12 * MEGABYTE
_LONGEST_KEY = 100
_is_header = shapes.with_keys(
    format=shapes.one_of(FORMAT),
    version=shapes.number(range(1, shapes.LARGEST)),
    view=shapes.one_of("gm", "player"),
    seat=shapes.Typed(str),
    campaign=lambda row: isinstance(row, dict) and isinstance(row.get("id"), str),
    chains=shapes.Typed(dict),
)

Event = tuple[str, Any]
Json = dict[str, Any]


def damaged() -> Invalid:
    return Invalid(_("This file is cut short or damaged, or is not a Quartel export."), "file")


def header_of(file: IO[bytes]) -> Json:
    header: Json = {}
    for key, value in pieces(file):
        if key in HEADER:
            header[key] = value
        # The version is checked first, since a newer format may differ in anything else.
        version = header.get("version")
        if header.get("format") == FORMAT and isinstance(version, int) and version > VERSION:
            message = _("This export comes from a newer release of Quartel. Upgrade, then use it.")
            raise Invalid(message, "file")
        if len(header) == len(HEADER):
            break
    if not _is_header(header):
        raise damaged()
    return header


class _Source:
    """The file as UTF-8 for the parser, which is never given more than `PIECE_LIMIT` for a piece.

    The parser scans an unfinished string again after each read, so reads grow with the piece.
    """

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._decode = codecs.getincrementaldecoder(json.detect_encoding(file.read(4)))().decode
        file.seek(0)
        self._file, self.read_for_piece = file, 0

    def read(self, size: int) -> bytes:
        if self.read_for_piece > PIECE_LIMIT:
            message = _("One row of this file is too large. The limit is %(limit)d MB.")
            raise TooLarge(message % {"limit": PIECE_LIMIT // MEGABYTE}, "file")
        data = self._file.read(size and max(size, min(self.read_for_piece, MEGABYTE)))
        self.read_for_piece += len(data)
        return self._decode(data).encode()


def pieces(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """Yields each top-level key with its value or, if that is a list, with each item in turn."""
    source = _Source(file)
    try:
        for piece in _top_level(ijson.basic_parse(source, use_float=True)):
            source.read_for_piece = 0
            yield piece
    except (ijson.JSONError, ValueError, OverflowError):
        raise damaged() from None


def _top_level(events: Iterator[Event]) -> Iterator[tuple[str, Any]]:
    if next(events, ("", None))[0] != "start_map":
        raise damaged()
    keys: set[str] = set()
    for event, key in events:
        if event == "end_map":
            continue  # to the end of the file, where the parser refuses whatever follows
        if key in keys or len(keys) > MOST_VALUES or len(key) > _LONGEST_KEY:
            raise damaged()
        keys.add(key)
        if (first := next(events))[0] != "start_array":
            yield key, _value(first, events)
            continue
        while (first := next(events))[0] != "end_array":
            yield key, _value(first, events)


def _value(first: Event, events: Iterator[Event]) -> Any:
    """Builds one value. A repeated key is refused, since another program might read the other."""
    if first[0] not in ("start_map", "start_array"):
        return first[1]
    current: Any = {} if first[0] == "start_map" else []
    outer: list[Any] = []
    key = ""
    for _count, (event, value) in zip(range(MOST_VALUES), events, strict=False):
        if event == "map_key":
            if (key := value) in current:
                break
        elif event in ("end_map", "end_array"):
            if not outer:
                return current
            current = outer.pop()
        else:
            if opens := event in ("start_map", "start_array"):
                value = {} if event == "start_map" else []
            if isinstance(current, dict):
                current[key] = value
            else:
                current.append(value)
            if opens:
                outer.append(current)
                current = value
                if len(outer) > DEEPEST:
                    break
    raise damaged()
