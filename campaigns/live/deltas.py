"""A page as its difference from an earlier one. static/site/live.js puts it together again."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple, Self

Piece = str | list[int]


class Block(NamedTuple):
    """Some lines of a page, measured once for all the screens that show them."""

    text: str
    lines: int
    digest: bytes

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(text, text.count("\n") + 1, blake2b(text.encode(), digest_size=8).digest())


def whole(page: Sequence[Block]) -> str:
    return "\n".join(block.text for block in page)


def digest_of(page: Sequence[Block]) -> str:
    return blake2b(b"".join([block.digest for block in page]), digest_size=8).hexdigest()


def delta(old: Sequence[Block], new: Sequence[Block]) -> list[Piece]:
    """Returns pieces to join with newlines: new text, or `[start, end]` for a run of known lines.

    Both pages come as blocks of lines, and each block is compared with the one in its place. The
    known lines are the old ones, followed by those of the pieces so far, so the second of two like
    cards costs little. It takes one pass, since difflib is quadratic on lines that repeat.
    """
    if len(old) != len(new):
        old, new = [Block.of(whole(old))], [Block.of(whole(new))]
    pieces: list[Piece] = []
    start, written = 0, sum([block.lines for block in old])
    for before, after in zip(old, new, strict=True):
        if before != after:
            pieces += _changes(before.text, after.text, start, written)
        elif pieces and isinstance(run := pieces[-1], list) and run[1] == start:
            run[1] += before.lines
        else:
            pieces.append([start, start + before.lines])
        start += before.lines
        written += after.lines
    return pieces


def _changes(old: str, new: str, old_start: int, new_start: int) -> list[Piece]:
    """Compares one block, whose lines are numbered from `old_start` and from `new_start`."""
    lines = dict(enumerate(old.split("\n"), old_start))
    places = {line: place for place, line in lines.items()}
    pieces: list[Piece] = []
    run, known = None, 0
    for place, line in enumerate(new.split("\n"), new_start):
        if run and run[1] < known and lines.get(run[1]) == line:
            run[1] += 1
        elif line in places:
            known = place
            pieces.append(run := [places[line], places[line] + 1])
        else:
            run, places[line] = None, place
            pieces.append(line)
        lines[place] = line
    return pieces
