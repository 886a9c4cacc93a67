"""Reads typed text as paragraphs, headings, lists, tables and breaks.

People type stories, and Markdown would drop or renumber much of them. Here all that is typed is
shown, unless it is plainly a mark of style. docs/story.md lists those.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import Literal, NamedTuple

from campaigns.lib.prose import styles
from campaigns.lib.prose.styles import Piece, Run

Shape = Literal["paragraph", "heading", "list", "table", "break", "blank"]

_QUOTE_TAG = re.compile(r'(?<!\\)\[(?:quote(?:="?([^"\[\]\n]{1,80})"?)?|(/)quote)\]', re.IGNORECASE)
_QUOTED = re.compile(r" *> +(?=\S)")
_BREAK = re.compile(r"([-*~])(?: ?\1){2,}")
_HEADING = re.compile(r"#{1,6} +(?=\S)")
_BULLET = re.compile(r"\* +(?=\S)")
_BAR = re.compile(r"(?<![|\\])\|(?!\|)")
_UNDER_A_HEADER = re.compile(r":?-+:?")


class Line(NamedTuple):
    """One line of a block. Only a table's row has more than one cell."""

    cells: list[list[Run]]
    is_indented: bool


class Block(NamedTuple):
    shape: Shape
    is_quoted: bool
    lines: list[Line]


class _Typed(NamedTuple):
    shape: Shape
    is_quoted: bool
    cells: list[list[Piece]]
    is_indented: bool


def blocks_of(text: str) -> list[Block]:
    typed = [
        line
        for is_quoted, lines in groupby(_lines(text), lambda line: line[0])
        for line in _shaped([line for _, line in lines], is_quoted)
    ]
    groups = [list(lines) for _, lines in groupby(typed, lambda line: line[:2])]
    _pair_marks(groups)
    depths: Counter[str] = Counter()
    blocks = []
    for group in groups:
        lines = [
            Line([styles.runs_of(cell, depths) for cell in line.cells], line.is_indented)
            for line in group
        ]
        # A line that held only tags has nothing to show.
        lines = [line for line in lines if any(line.cells)]
        if lines or group[0].shape == "break":
            blocks.append(Block(group[0].shape, group[0].is_quoted, lines))
    return blocks


def _pair_marks(groups: list[list[_Typed]]) -> None:
    everything: list[Piece] = []
    for group in groups:
        cells = [cell for line in group for cell in line.cells]
        everything += chain(*cells)
        for cell in cells:
            styles.pair(cell, styles.IN_A_LINE)
        for passage in [list(chain(*cells))] if group[0].shape == "paragraph" else cells:
            styles.pair(passage, styles.IN_A_PARAGRAPH)
    styles.pair(everything, styles.ANYWHERE)


def _lines(text: str) -> Iterator[tuple[bool, str]]:
    """Yields whether each line is quoted, and the line without its mark of quotation."""
    for is_in_tags, passage in _passages(text):
        follows_a_quote = False
        for line in passage.splitlines():
            if mark := _QUOTED.match(line):
                follows_a_quote = True
                yield True, line[mark.end() :]
            elif follows_a_quote and line.strip() == ">":
                yield True, ""
            else:
                follows_a_quote = False
                yield is_in_tags, line
        yield False, ""


def _passages(text: str) -> Iterator[tuple[bool, str]]:
    """Cuts the text at a forum's [quote] and [/quote], and says whether each part is inside."""
    opened, tags = [], []
    for tag in _QUOTE_TAG.finditer(text):
        if not tag[2]:
            opened.append(tag)
        elif opened:
            tags += [opened.pop(), tag]
    depth, done, speaker = 0, 0, ""
    for tag in sorted(tags, key=re.Match.start):
        yield depth > 0, speaker + text[done : tag.start()].strip()
        depth, done = depth + (-1 if tag[2] else 1), tag.end()
        speaker = f"{tag[1]}:\n" if tag[1] else ""
    yield False, text[done:]


def _shaped(lines: list[str], is_quoted: bool) -> Iterator[_Typed]:
    rows = 0  # the table's rows so far, counting the line under its header
    for typed, following in pairwise([*lines, ""]):
        line = typed.strip()
        is_row = _BAR.search(line) and (rows or _is_under_a_header(following))
        rows = rows + 1 if is_row else 0
        if rows == 2:
            continue
        shape: Shape
        shape, cells = ("table", _cells(line)) if rows else _shape_of(line)
        pieces = [styles.pieces_of(cell) for cell in cells]
        yield _Typed(shape, is_quoted, pieces, typed.startswith(("  ", "\t")))


def _shape_of(line: str) -> tuple[Shape, list[str]]:
    if not line:
        return "blank", []
    if _BREAK.fullmatch(line):
        return "break", []
    if mark := _HEADING.match(line):
        return "heading", [line[mark.end() :]]
    if (mark := _BULLET.match(line)) and not line.endswith(" *"):  # "* sighs *" is no list
        return "list", [line[mark.end() :]]
    return "paragraph", [line]


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line)
    return [cell.strip() for cell in cells[not cells[0] : len(cells) - (not cells[-1])]]


def _is_under_a_header(line: str) -> bool:
    cells = _cells(line.strip()) if _BAR.search(line) else []
    return bool(cells) and all(map(_UNDER_A_HEADER.fullmatch, cells))
