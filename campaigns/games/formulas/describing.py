"""What a formula will throw, as facts that a screen can put into words."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaigns.games.formulas import bounds
from campaigns.games.formulas.bounds import Values
from campaigns.games.formulas.tree import Dice, Formula, Labelled, Match, Negative, Node, Operation


@dataclass(frozen=True)
class Pool:
    """One term's dice. `term` has the faces, and what is thrown again, kept or counted."""

    count: int
    term: Dice
    label: str


@dataclass(frozen=True)
class Description:
    repeats: int
    pools: tuple[Pool, ...]
    values: tuple[tuple[str, int], ...]  # of each name used, by key
    target: Match | None  # which totals pass


def describe(formula: Formula, values: Values | None = None) -> Description:
    values = values or {}
    bounds.check(formula, bounds.exactly(values))
    target = formula.target
    return Description(
        formula.repeats,
        tuple(_pools(formula.root, values, "")),
        tuple((key, values[key]) for key in formula.names),
        Match(target.comparison, bounds.constant(target.value, values)) if target else None,
    )


def _pools(node: Node, values: Values, label: str) -> Iterator[Pool]:
    match node:
        case Dice():
            yield Pool(bounds.dice_count(node, values), node, label)
        case Labelled(operand, own_label):
            yield from _pools(operand, values, own_label)
        case Negative(operand):
            yield from _pools(operand, values, label)
        case Operation(_, left, right):
            yield from _pools(left, values, label)
            yield from _pools(right, values, label)
