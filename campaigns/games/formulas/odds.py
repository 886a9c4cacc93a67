"""Exact odds, by counting the ways in which dice can fall.

Every loop is paid for from a `Budget` before it runs, so no formula takes more than `MAX_WORK`
steps, and the same formulas are refused on every machine. A die thrown again is taken never to
reach `MAX_REROLLS`, which happens less than once in a billion throws.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from fractions import Fraction
from math import comb
from operator import add

from campaigns.games.formulas import bounds
from campaigns.games.formulas.bounds import Values
from campaigns.games.formulas.describing import describe
from campaigns.games.formulas.faults import MAX_EXPLOSIONS, MAX_SIDES, MAX_WORK, Fault, FormulaError
from campaigns.games.formulas.tree import (
    ARITHMETIC,
    Dice,
    Formula,
    Labelled,
    Negative,
    Node,
    Operation,
    Selection,
)

MEASURES = ("total", "natural", "highest", "lowest")
Measures = tuple[int, int, int, int]
Ways = dict[Measures, int]

# Any face is higher than the first and lower than the second.
_NO_HIGHEST, _NO_LOWEST = -MAX_SIDES - 1, MAX_SIDES + 1
_NOTHING = (0, 0, _NO_HIGHEST, _NO_LOWEST)


class Budget:
    """The steps that are left, and the dice already counted, which cost nothing a second time."""

    def __init__(self, steps: int = MAX_WORK) -> None:
        self.left = steps
        self.counted: dict[tuple[Dice, int, frozenset[str]], Ways] = {}

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise FormulaError(Fault.TOO_MUCH_WORK)


def distribution(
    formula: Formula, values: Values | None = None, *, work: int = MAX_WORK
) -> dict[int, Fraction]:
    """Returns the chance of each total of one repeat, lowest first, in at most `work` steps."""
    ways = count_ways(formula, values or {}, (), Budget(work))
    every = sum(ways.values())
    return {total: Fraction(count, every) for (total, *_), count in sorted(ways.items())}


def chance_to_pass(formula: Formula, values: Values | None = None) -> Fraction | None:
    """Returns the chance that the total meets its target, or None if the formula has none."""
    if not (target := describe(formula, values).target):
        return None
    return sum(
        (p for total, p in distribution(formula, values).items() if total in target), Fraction()
    )


def count_ways(formula: Formula, values: Values, wanted: Collection[str], budget: Budget) -> Ways:
    """Counts the ways to each set of `MEASURES`. Those not `wanted` are 0, except the total."""
    bounds.check(formula, bounds.exactly(values))
    ways = _Counter(values, wanted, budget).ways(formula.root)
    return {
        (total, natural, 0 if high == _NO_HIGHEST else high, 0 if low == _NO_LOWEST else low): count
        for (total, natural, high, low), count in ways.items()
    }


class _Counter:
    def __init__(self, values: Values, wanted: Collection[str], budget: Budget) -> None:
        self.values, self.wanted, self.budget = values, wanted, budget

    def ways(self, node: Node) -> Ways:
        match node:
            case Dice():
                return self.pool(node)
            case Labelled(operand):
                return self.ways(operand)
            case Negative(operand):
                return self.joined({_NOTHING: 1}, self.ways(operand), ARITHMETIC["-"])
            case Operation(symbol, left, right):
                return self.joined(self.ways(left), self.ways(right), ARITHMETIC[symbol])
        return {(bounds.constant(node, self.values), 0, _NO_HIGHEST, _NO_LOWEST): 1}

    def joined(
        self,
        first: Ways,
        second: Ways,
        operation: Callable[[int, int], int] = add,
        into: Ways | None = None,
    ) -> Ways:
        self.budget.spend(len(first) * len(second) + 1)
        ways: Ways = {} if into is None else into
        for (total, natural, high, low), count in first.items():
            for (total_2, natural_2, high_2, low_2), count_2 in second.items():
                key = (
                    operation(total, total_2),
                    natural + natural_2,
                    high if high > high_2 else high_2,
                    low if low < low_2 else low_2,
                )
                ways[key] = ways.get(key, 0) + count * count_2
        return ways

    def showing(self, term: Dice, face: int, dice: int = 1) -> Measures:
        """Returns the measures of so many kept dice that all show one face."""
        if not dice:
            return _NOTHING
        return (
            term.worth(face) * dice,
            face * dice if "natural" in self.wanted else 0,
            face if "highest" in self.wanted else _NO_HIGHEST,
            face if "lowest" in self.wanted else _NO_LOWEST,
        )

    def powers(self, term: Dice, weights: dict[int, int], count: int) -> list[Ways]:
        """Counts the ways for no die, for one, and so on up to `count`."""
        die: Ways = defaultdict(int)
        for face, weight in weights.items():
            die[self.showing(term, face)] += weight
        powers: list[Ways] = [{_NOTHING: 1}]
        for _ in range(count):
            powers.append(self.joined(powers[-1], die))
        return powers

    def pool(self, term: Dice) -> Ways:
        count = bounds.dice_count(term, self.values)
        key = term, count, frozenset(self.wanted)
        if key not in self.budget.counted:
            self.budget.counted[key] = self.new_pool(term, count)
        return self.budget.counted[key]

    def new_pool(self, term: Dice, count: int) -> Ways:
        self.budget.spend(len(term.faces))
        weights = _face_weights(term)
        if count and term.explodes and term.faces[-1] in weights:
            if term.selection:
                raise FormulaError(Fault.TOO_MUCH_WORK, term.index)
            return self.exploding(term, weights, count)
        if term.selection:
            return self.selected(term, term.selection, weights, count)
        return self.powers(term, weights, count)[-1]

    def selected(
        self, term: Dice, selection: Selection, weights: dict[int, int], count: int
    ) -> Ways:
        """Deals the dice out to the faces, best face first: the first dealt are those kept."""
        keep = selection.kept(count)
        dealt: dict[int, Ways] = {0: {_NOTHING: 1}}
        for face in sorted(weights, reverse=not selection.keeps_lowest):
            after: dict[int, Ways] = defaultdict(dict)
            for placed, ways in dealt.items():
                for more in range(count - placed + 1):
                    self.budget.spend(5)  # what it costs to set up each small join
                    kept = self.showing(term, face, min(more, max(keep - placed, 0)))
                    orders = comb(count - placed, more) * weights[face] ** more
                    self.joined(ways, {kept: orders}, into=after[placed + more])
            dealt = after
        return dealt[count]

    def exploding(self, term: Dice, weights: dict[int, int], count: int) -> Ways:
        """Counts the ways of exploding dice, up to the limit on explosions."""
        top, every = term.faces[-1], sum(weights.values())
        calm = self.powers(term, {f: w for f, w in weights.items() if f != top}, count)
        free = self.powers(term, weights, count)
        ways: Ways = {}
        for tops in range(MAX_EXPLOSIONS):
            orders = comb(count + tops - 1, tops) * weights[top] ** tops
            unthrown = every ** (MAX_EXPLOSIONS - tops)
            self.joined(calm[count], {self.showing(term, top, tops): orders * unthrown}, into=ways)
        for settled in range(count):
            orders = comb(MAX_EXPLOSIONS - 1 + settled, settled) * weights[top] ** MAX_EXPLOSIONS
            rest = self.joined(calm[settled], free[count - settled])
            self.joined(rest, {self.showing(term, top, MAX_EXPLOSIONS): orders}, into=ways)
        return ways


def _face_weights(term: Dice) -> dict[int, int]:
    """Returns how likely each face is to stand, once dice have been thrown again."""
    if not (again := term.reroll):
        return dict.fromkeys(term.faces, 1)
    if not again.once:
        return {face: 1 for face in term.faces if face not in again.match}
    matching = sum(face in again.match for face in term.faces)
    return {face: matching + (face not in again.match) * len(term.faces) for face in term.faces}
