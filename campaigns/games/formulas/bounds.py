"""What a formula can come to, worked out without throwing it."""

from collections.abc import Mapping
from itertools import product

from campaigns.games.formulas.faults import (
    MAX_DICE,
    MAX_EXPLOSIONS,
    MAX_RESULT,
    Fault,
    FormulaError,
)
from campaigns.games.formulas.tree import (
    ARITHMETIC,
    Dice,
    Formula,
    Labelled,
    Name,
    Negative,
    Node,
    Number,
    Operation,
)

Span = tuple[int, int]  # the lowest and the highest
Values = Mapping[str, int]


def exactly(values: Values) -> dict[str, Span]:
    return {key: (value, value) for key, value in values.items()}


def constant(node: Node, values: Values) -> int:
    """Returns the value of a node that has no dice."""
    return span(node, exactly(values))[0]


def dice_count(dice: Dice, values: Values) -> int:
    return max(constant(dice.count, values), 0)


def check(formula: Formula, names: Mapping[str, Span]) -> Span:
    """Refuses a formula that any throw, or any value of its names, would take past a limit."""
    thrown = 0
    for node in formula.nodes:
        if isinstance(node, Dice):
            thrown += max(span(node.count, names)[1], 0) * formula.repeats
            if thrown > MAX_DICE:
                raise FormulaError(Fault.DICE_COUNT, node.index)
    if formula.target:
        span(formula.target.value, names)
    return span(formula.root, names)


def span(node: Node, names: Mapping[str, Span]) -> Span:
    match node:
        case Number(value):
            return value, value
        case Name(key, typed, index):
            if key not in names:
                raise FormulaError(Fault.UNKNOWN_NAME, index, typed)
            return names[key]
        case Labelled(operand):
            return span(operand, names)
        case Negative(operand):
            low, high = span(operand, names)
            return -high, -low
        case Dice():
            return _dice_span(node, names)
        case Operation(symbol, left, right, index):
            first, second = span(left, names), span(right, names)
            if symbol == "/" and second[0] <= 0 <= second[1]:
                raise FormulaError(Fault.DIVISION_BY_ZERO, index)
            corners = [ARITHMETIC[symbol](a, b) for a, b in product(first, second)]
            if max(map(abs, corners)) > MAX_RESULT:
                raise FormulaError(Fault.RESULT, index)
            return min(corners), max(corners)


def _dice_span(dice: Dice, names: Mapping[str, Span]) -> Span:
    fewest, most = (max(count, 0) for count in span(dice.count, names))
    if dice.explodes and most:
        most += MAX_EXPLOSIONS
    if dice.selection:
        fewest, most = dice.selection.kept(fewest), dice.selection.kept(most)
    worths = (0, 1) if dice.counts else (dice.faces[0], dice.faces[-1])
    corners = [count * worth for count, worth in product((fewest, most), worths)]
    return min(corners), max(corners)
