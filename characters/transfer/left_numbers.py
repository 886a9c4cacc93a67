"""A number to the left of a skill is its level or its place in a list. Other rows tell which."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from characters.transfer import phrases
from characters.transfer.cells import cell_at, filled_in, is_number
from characters.transfer.markup import Row
from characters.transfer.vocabulary import Vocabulary

_NUMBERED = re.compile(rf"{phrases.LIST_NUMBER}(\w.*)")
_NO_LEVEL = re.compile(r"[^\d:]*(:[ _.–—-]*)?")


class _Item(NamedTuple):
    place: int
    number: int
    is_a_place: bool  # it has a level besides, or a gap left for one
    without_number: Row


def with_numbers_settled(rows: Sequence[Row], words: Vocabulary) -> list[Row]:
    """The same rows, with no list numbers and with each level to the right of its skill."""
    columns = {column for row in rows for column in _skills_after_levels(row, words)}
    if columns:
        return [_swapped(row, columns) for row in rows]
    settled = list(rows)
    for run in _rising_runs(rows, words):
        if any(item.is_a_place for item in run):
            for item in run:
                settled[item.place] = item.without_number
    return settled


def _skills_after_levels(row: Row, words: Vocabulary) -> list[int]:
    """`3;Camuflagem;4;Medicina`"""
    filled = filled_in(row)
    levels, skills = filled[::2], filled[1::2]
    is_paired = len(levels) == len(skills) > 1 and all(
        is_number(row.cells[level]) and words.skill(row.cells[skill]) and skill == level + 1
        for level, skill in zip(levels, skills, strict=True)
    )
    return skills if is_paired else []


def _swapped(row: Row, columns: set[int]) -> Row:
    cells = list(row.cells)
    for column in columns:
        if cell_at(row, column) and is_number(cells[column - 1]):
            cells[column - 1], cells[column] = cells[column], cells[column - 1]
    return replace(row, cells=cells)


def _rising_runs(rows: Sequence[Row], words: Vocabulary) -> Iterator[list[_Item]]:
    run: list[_Item] = []
    for place, row in enumerate(rows):
        if item := (_in_cells if len(filled_in(row)) > 1 else _in_a_line)(place, row, words):
            if run and item.number <= run[-1].number:
                yield run
                run = []
            run.append(item)
    yield run


def _in_cells(place: int, row: Row, words: Vocabulary) -> _Item | None:
    number, skill, *rest = (row.cells[column] for column in filled_in(row))
    if not (re.fullmatch(r"[0-9]{1,2}", number) and words.skill(skill)):
        return None
    cells = list(row.cells)
    cells[filled_in(row)[0]] = ""
    return _Item(
        place, int(number), len(rest) == 1 and is_number(rest[0]), replace(row, cells=cells)
    )


def _in_a_line(place: int, row: Row, words: Vocabulary) -> _Item | None:
    line = phrases.plain((" ".join(row.cells) or row.text)[: phrases.LONGEST_PHRASE])
    if row.box is not None or not (numbered := _NUMBERED.fullmatch(line)):
        return None
    number, rest = int(numbered[1]), numbered[2]
    if (blank := _NO_LEVEL.fullmatch(rest)) and words.skill(rest):
        return _Item(place, number, bool(blank[1]), Row(row.number, rest))
    entries, left_over = phrases.entries_in(rest, words)
    return _Item(place, number, True, row) if len(entries) == 1 and not left_over else None
