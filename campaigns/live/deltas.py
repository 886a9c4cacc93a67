"""A page as its difference from an earlier one. static/site/live.js puts it together again."""

from collections.abc import Sequence

Piece = str | list[int]


def delta(old: Sequence[str], new: Sequence[str]) -> list[Piece]:
    """Returns pieces to join with newlines: new text, or `[start, end]` for a run of known lines.

    Both pages come as blocks of lines, and each block is compared with the one in its place. The
    known lines are the old ones, followed by those of the pieces so far, so the second of two like
    cards costs little. It takes one pass, since difflib is quadratic on lines that repeat.
    """
    if len(old) != len(new):
        old, new = ["\n".join(old)], ["\n".join(new)]
    lengths = [block.count("\n") + 1 for block in old]
    pieces: list[Piece] = []
    start, written = 0, sum(lengths)
    for before, after, length in zip(old, new, lengths, strict=True):
        if before != after:
            pieces += _changes(before, after, start, written)
        elif pieces and isinstance(run := pieces[-1], list) and run[1] == start:
            run[1] += length
        else:
            pieces.append([start, start + length])
        start += length
        written += length if before == after else after.count("\n") + 1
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
