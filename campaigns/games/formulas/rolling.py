"""Throws a formula, with faces that the caller supplies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from campaigns.games.formulas import bounds
from campaigns.games.formulas.bounds import Values
from campaigns.games.formulas.faults import MAX_EXPLOSIONS, MAX_REROLLS
from campaigns.games.formulas.tree import (
    ARITHMETIC,
    COMPARISONS,
    Dice,
    Formula,
    Labelled,
    Negative,
    Node,
    Operation,
)

FaceSource = Callable[[range], int]  # gives one of the faces, as `secrets.choice` does


class WrongFaces(ValueError):
    """Physical dice that are too few, too many, or not faces of their dice."""


@dataclass(frozen=True)
class Die:
    face: int
    rerolled: bool = False  # the next die replaces it
    exploded: bool = False
    dropped: bool = False
    counted: bool = False

    @property
    def kept(self) -> bool:
        return not (self.rerolled or self.dropped)


@dataclass(frozen=True)
class Thrown:
    """One term's dice, in the order thrown."""

    term: Dice
    dice: tuple[Die, ...]
    label: str = ""

    @property
    def value(self) -> int:
        return sum(self.term.worth(die.face) for die in self.dice if die.kept)


@dataclass(frozen=True)
class Result:
    total: int
    thrown: tuple[Thrown, ...]
    passed: bool | None = None  # None unless the total is tested

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face in the order thrown. `roll_entered` makes the same result of them."""
        return tuple(die.face for term in self.thrown for die in term.dice)

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(die.face for term in self.thrown for die in term.dice if die.kept)


def roll(formula: Formula, source: FaceSource, values: Values | None = None) -> tuple[Result, ...]:
    """Rolls a formula once for each repeat. `values` are those of its names, by key."""
    needed = {key: values[key] for key in formula.names if key in values} if values else {}
    bounds.check(formula, bounds.exactly(needed))
    return tuple(_roll_once(formula, source, needed) for _ in range(formula.repeats))


def roll_entered(
    formula: Formula, faces: Iterable[int], values: Values | None = None
) -> tuple[Result, ...]:
    """Rolls with physical dice, in the order thrown: a reroll follows the die that it replaces."""
    left = iter(faces)

    def next_face(possible: range) -> int:
        face = next(left, None)
        if face is None or face not in possible:
            raise WrongFaces
        return face

    results = roll(formula, next_face, values)
    if next(left, None) is not None:
        raise WrongFaces
    return results


def _roll_once(formula: Formula, source: FaceSource, values: Values) -> Result:
    thrown: list[Thrown] = []

    def value(node: Node, label: str) -> int:
        match node:
            case Dice():
                thrown.append(Thrown(node, _throw(node, source, values), label))
                return thrown[-1].value
            case Labelled(operand, own_label):
                return value(operand, own_label)
            case Negative(operand):
                return -value(operand, label)
            case Operation(symbol, left, right):
                return ARITHMETIC[symbol](value(left, label), value(right, label))
        return bounds.constant(node, values)

    total = value(formula.root, "")
    target = formula.target
    passed = COMPARISONS[target.comparison](total, value(target.value, "")) if target else None
    return Result(total, tuple(thrown), passed)


def _throw(term: Dice, source: FaceSource, values: Values) -> tuple[Die, ...]:
    """Throws one term. Dice are rerolled first, then explode, and then are kept or counted."""
    dice: list[Die] = []
    left, explosions = bounds.dice_count(term, values), 0
    while left:
        face = source(term.faces)
        if again := term.reroll:
            for _ in range(1 if again.once else MAX_REROLLS):
                if face not in again.match:
                    break
                dice.append(Die(face, rerolled=True))
                face = source(term.faces)
        exploded = term.explodes and face == term.faces[-1] and explosions < MAX_EXPLOSIONS
        dice.append(Die(face, exploded=exploded, counted=bool(term.counts and term.worth(face))))
        explosions += exploded
        left -= not exploded
    if selection := term.selection:
        standing = [index for index, die in enumerate(dice) if die.kept]
        standing.sort(key=lambda index: dice[index].face, reverse=not selection.keeps_lowest)
        for index in standing[selection.kept(len(standing)) :]:
            dice[index] = replace(dice[index], dropped=True)
    return tuple(dice)
