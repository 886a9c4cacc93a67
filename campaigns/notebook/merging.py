"""Two edits of one text, as one. It needs no Django.

The library finds what each writer changed. Its own patching is not used: that guesses where a
change goes, and can overwrite what the other wrote.
"""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import NamedTuple

from diff_match_patch import diff_match_patch

# Lines first. Only where both changed the same lines are their words compared.
_UNITS = (re.compile(r".*\n"), re.compile(r"[ \t]*\S+|[ \t]*\s"))
_SAVED, _TYPED = range(2)
_SECONDS = 0.3  # for a whole merge, after which its comparisons get coarser


class Clash(NamedTuple):
    saved: str
    typed: str


@dataclass
class Merge:
    """The result of a merge. Where edits clash, `text` has both passages, the saved one first."""

    text: str = ""
    clashes: list[Clash] = field(default_factory=list)


class _Change(NamedTuple):
    """The units of the base from `start` up to `end` became `units`."""

    start: int
    end: int
    writer: int
    units: list[str]


def merge(base: str, saved: str, typed: str) -> Merge:
    """Merges `saved` and `typed`, two edits that both began as `base`."""
    if saved in (base, typed) or typed == base:
        return Merge(saved if typed == base else typed)
    base, saved, typed = (text and f"{text}\n" for text in (base, saved, typed))
    merged = _merge(base, saved, typed, 0, time.time() + _SECONDS)
    return Merge(merged.text.removesuffix("\n"), merged.clashes)


def _merge(base: str, saved: str, typed: str, depth: int, deadline: float) -> Merge:
    units, *edited = map(_UNITS[depth].findall, (base, saved, typed))
    changes = [*_changes(units, edited[_SAVED], _SAVED, deadline)]
    changes += _changes(units, edited[_TYPED], _TYPED, deadline)
    merged, done = Merge(), 0
    for group in _overlapping(changes):
        start, end = group[0].start, max(change.end for change in group)
        theirs, mine = (_applied(units, start, end, group, writer) for writer in (_SAVED, _TYPED))
        passage = _settled(units[start:end], theirs, mine, depth, deadline)
        merged.text = _joined(_joined(merged.text, "".join(units[done:start])), passage.text)
        merged.clashes += passage.clashes
        done = end
    merged.text = _joined(merged.text, "".join(units[done:]))
    return merged


def _joined(first: str, second: str) -> str:
    """Joins two passages, with a line break if their words would otherwise run together."""
    would_glue = first[-1:].strip() and second[:1].strip()
    return f"{first}\n{second}" if would_glue else first + second


def _changes(base: list[str], edited: list[str], writer: int, deadline: float) -> Iterator[_Change]:
    """Yields one writer's changes. The library compares characters, so each unit is given one."""
    letters = dict(zip({*base, *edited}, map(chr, count(0x10000)), strict=False))
    unit_of = {letter: unit for unit, letter in letters.items()}
    differ = diff_match_patch()
    before, after = ("".join(letters[unit] for unit in units) for units in (base, edited))
    place, differences = 0, differ.diff_main(before, after, False, deadline)
    for is_changed, run in groupby(differences, lambda piece: piece[0] != differ.DIFF_EQUAL):
        pieces, start = list(run), place
        place += sum(len(text) for kind, text in pieces if kind != differ.DIFF_INSERT)
        if is_changed:
            added = "".join(text for kind, text in pieces if kind == differ.DIFF_INSERT)
            yield _Change(start, place, writer, [unit_of[letter] for letter in added])


def _overlapping(changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    end = -1
    for change in sorted(changes):
        if groups and (change.start < end or change[:2] == groups[-1][0][:2]):
            groups[-1].append(change)
        else:
            groups.append([change])
        end = max(end, change.end)
    return groups


def _applied(base: list[str], start: int, end: int, group: list[_Change], writer: int) -> list[str]:
    units: list[str] = []
    for change in group:
        if change.writer == writer:
            units += base[start : change.start] + change.units
            start = change.end
    return units + base[start:end]


def _settled(
    base: list[str], saved: list[str], typed: list[str], depth: int, deadline: float
) -> Merge:
    old, theirs, mine = map("".join, (base, saved, typed))
    if saved in (base, typed) or typed == base:
        return Merge(theirs if typed == base else mine)
    if not base:
        # Both added here. One addition may hold the other, as after saving and going Back.
        if typed[: len(saved)] == saved[: len(typed)]:
            return Merge(max(theirs, mine, key=len))
        if theirs[-1].isspace() or mine[0].isspace():
            return Merge(theirs + mine)
    if depth == 0 and not (by_words := _merge(old, theirs, mine, 1, deadline)).clashes:
        return by_words
    return Merge(theirs + mine, [Clash(theirs.strip(), mine.strip())])
