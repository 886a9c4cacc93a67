"""What one entry adds to the statistics. Physical and voided dice add nothing."""

from collections.abc import Iterator

from campaigns.games.formulas.tree import Dice
from campaigns.games.playing import Rule
from rolls.checks.kinds.game_test import GameTest
from rolls.checks.kinds.roll import Roll, SideFacts
from rolls.history.luck import MILLION, tries_in
from rolls.log.kind import Seen

# The GM's side of a test, and an NPC whose name the viewer does not know.
NOBODY = "-"


def counts_of(seen: Seen) -> Iterator[tuple[str, int]]:
    """Yields what an entry adds to each count, under keys that read `who|what|detail`."""
    roll = seen.content
    if seen.void or not isinstance(roll, Roll) or roll.physical:
        return
    for side in roll.sides:
        if isinstance(roll, GameTest) and side.dice:
            yield from _throws(side, side.dice, _size(roll.rule(seen), side is roll.sides[1]))
        elif side.terms:
            yield from _faces([face for t in side.terms if t.sides == 6 for face in t.faces])
        elif side.die_size == 6:
            yield from _faces(side.dice or [])
    for side, chance, won in tries_in(seen):
        who = _who(side)
        yield f"{who}|luck|tries", 1
        yield f"{who}|luck|won", won
        yield f"{who}|luck|expected", chance
        yield f"{who}|luck|variance", chance * (MILLION - chance) // MILLION


def _who(side: SideFacts) -> str:
    return side.character or NOBODY


def face_key(sides: int) -> str:
    return "face" if sides == 6 else f"face {sides}"


def _faces(faces: list[int], sides: int = 6) -> list[tuple[str, int]]:
    return [(f"{NOBODY}|{face_key(sides)}|{face}", 1) for face in faces]


def _size(rule: Rule, is_other: bool) -> int:
    """Returns the size of a side's dice, or 0 if they differ, explode or are rerolled."""
    dice = [node for node in rule.formulas[is_other].nodes if isinstance(node, Dice)]
    sizes = {0 if d.explodes or d.reroll or d.faces[0] != 1 else len(d.faces) for d in dice}
    return sizes.pop() if len(sizes) == 1 else 0


def _throws(side: SideFacts, dice: list[int], size: int) -> Iterator[tuple[str, int]]:
    who = _who(side)
    # Tied throws count too: without them the sums would lean away from the middle.
    for faces in (*side.tied[side.physical_ties :], dice):
        yield from _faces(faces if size else [], size)
        yield f"{who}|sum {len(faces) if size else 0}d{size}|{sum(faces)}", 1
    for term in [] if size else side.terms:
        yield from _faces([] if term.fudge else term.faces, term.sides)
    if who != NOBODY:
        yield f"{who}|skill|{side.skill}", 1
    if side.critical_mark:
        yield f"{who}|critical|{side.critical_mark}", 1
