"""Finds the lists in typed text: bullets, numbered lines, and tables of pipes or tabs."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from campaigns.lib.prose.blocks import Block
from campaigns.lib.prose.list_dice import DICE, dice_in, is_numbered, numbers_of

_BULLET = re.compile(r"[-+–]\s+|[•◦▪‣·●]\s*")
_LONGEST_TITLE = 80
# This many lines at most may stand between two rows, as part of the first.
_LONGEST_ROW = 12


class TypedList(NamedTuple):
    title: str
    header: str  # the first cell of a table's header
    rows: tuple[str, ...]  # as typed, with their numbers, and with a tab between cells
    has_bullets: bool
    last_block: int


class _Line(NamedTuple):
    form: Literal["bullet", "number", "cells", "words", "heading", "break"]
    text: str
    is_indented: bool
    block: int
    is_header: bool = False


def lists_in(blocks: Sequence[Block]) -> Iterator[TypedList]:
    lines, at, done = list(_lines(blocks)), 0, 0
    while at < len(lines):
        title = _title(lines[max(done, at - 2) : at])
        rows, end = _rows_from(lines, at, title)
        if len(rows) < 2:
            at += 1
            continue
        header = rows.pop(0) if _has_a_header(rows) else None
        texts = _in_one_column(header.text if header else "", [row.text for row in rows])
        first_cell = header.text.split("\t")[0] if header else ""
        if len(texts) > 1:
            has_bullets = lines[at].form == "bullet"
            yield TypedList(title, first_cell, texts, has_bullets, lines[end - 1].block)
        at = done = end


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    for at, block in enumerate(blocks):
        if block.shape == "break":
            yield _Line("break", "", False, at)
        for row, line in enumerate(block.lines):
            text = "\t".join("".join(run.text for run in cell) for cell in line.cells)
            if block.shape == "table":
                yield _Line("cells", text, False, at, is_header=not row)
            elif block.shape == "heading":
                yield _Line("heading", text, False, at)
            elif block.shape == "list":
                yield _Line("bullet", text, line.is_indented, at)
            else:
                yield _in_a_paragraph(text, line.is_indented, at)


def _in_a_paragraph(text: str, is_indented: bool, block: int) -> _Line:
    if bullet := _BULLET.match(text):
        return _Line("bullet", text[bullet.end() :], is_indented, block)
    if len(cells := re.split(r"[\t|]", text.strip("|"))) > 1:
        return _Line("cells", "\t".join(map(str.strip, cells)), is_indented, block)
    return _Line("number" if is_numbered(text) else "words", text, is_indented, block)


def _title(above: list[_Line]) -> str:
    """Picks, of the lines just above a list, one that names dice, or else the nearest title."""
    lines = []
    for line in reversed(above):
        if line.form in ("heading", "words") and len(line.text) <= _LONGEST_TITLE:
            lines.append(line.text)
        if line.form != "words":
            break
    nearest = lines[0] if lines and not lines[0].endswith(".") else ""
    return next(filter(DICE.search, lines), nearest).rstrip(": ")


def _rows_from(lines: list[_Line], start: int, title: str) -> tuple[list[_Line], int]:
    """Returns the rows of the list that begins at a line, and where that list ends."""
    first, at = lines[start], start + 1
    if first.form == "words":
        return _bare_rows(lines, start, title)
    rows = [first]
    while at < len(lines) and first.form not in ("heading", "break"):
        line = lines[at]
        is_inner = line.is_indented and not first.is_indented
        if _is_the_next_row(lines, at, rows) and not (is_inner and line.form == "bullet"):
            rows.append(line)
        elif line.form not in ("heading", "break") and (is_inner or _goes_on(lines, at, rows[-1])):
            rows[-1] = rows[-1]._replace(text=f"{rows[-1].text}\n{line.text}")
        else:
            break
        at += 1
    return rows, at


def _bare_rows(lines: list[_Line], start: int, title: str) -> tuple[list[_Line], int]:
    """Takes lines with no mark as a list if there is one for each result of the title's dice."""
    dice = dice_in(title) if start and DICE.search(lines[start - 1].text) else None
    end = start + len(dice.results) if dice else start
    rows = [line for line in lines[start : end + 1] if line.block == lines[start].block]
    fits = len(rows) == end - start and all(row.form == "words" for row in rows)
    return (rows, end) if fits else ([], start)


def _is_the_next_row(lines: list[_Line], at: int, rows: list[_Line]) -> bool:
    line, last = lines[at], rows[-1]
    if line.form != last.form or line.is_header:
        return False
    if line.block == lines[at - 1].block:
        return line.form != "number" or not _starts_again(line, rows)
    if line.form == "bullet":  # An empty line ends a list, unless each row has one after it.
        return len(rows) == 1 or rows[-2].block != last.block
    return _counts_on(line, last)


def _starts_again(line: _Line, rows: list[_Line]) -> bool:
    """Whether an indented line begins a count of its own, inside a row."""
    return line.is_indented and not rows[0].is_indented and not _counts_on(line, rows[-1])


def _counts_on(line: _Line, last: _Line) -> bool:
    later, earlier = numbers_of(line.text), numbers_of(last.text)
    return bool(later and earlier and (int(later.low) > int(earlier.low) or later.low == "00"))


def _goes_on(lines: list[_Line], at: int, row: _Line) -> bool:
    """Whether a line is the rest of a row, as text that is pasted from a book often is."""
    line = lines[at]
    if line.is_header or (line.form == "words" and DICE.match(line.text)):
        return False
    if line.form == "words" and line.block == lines[at - 1].block and line.text[:1].islower():
        return True
    for later in lines[at : at + _LONGEST_ROW]:
        if later.form not in ("words", "bullet"):
            return later.form == row.form and not later.is_header and _counts_on(later, row)
    return False


def _has_a_header(rows: list[_Line]) -> bool:
    first = rows[0]
    if first.form != "cells" or is_numbered(first.text):
        return False
    names_dice = DICE.fullmatch(first.text.split("\t")[0])
    return bool(first.is_header or names_dice or is_numbered(rows[1].text))


def _in_one_column(header: str, rows: list[str]) -> tuple[str, ...]:
    """Unfolds a table that is printed in halves, side by side, each under the name of its dice."""
    names = header.split("\t")
    if not DICE.fullmatch(names[0]) or names[0] not in names[1:]:
        return tuple(rows)
    width, cells = names.index(names[0], 1), [row.split("\t") for row in rows]
    parts = (row[at : at + width] for at in range(0, len(names), width) for row in cells)
    return tuple("\t".join(part) for part in parts if any(part))
