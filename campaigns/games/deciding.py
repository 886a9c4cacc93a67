"""Throwing and deciding a game's test, and the exact odds of its outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from campaigns.games import formulas
from campaigns.games.faults import Cause, GameError
from campaigns.games.formulas import Fault, Formula, FormulaError, Result
from campaigns.games.formulas.odds import MEASURES, Budget, count_ways
from campaigns.games.game import Line, Test, Then
from campaigns.games.names import OF_A_SIDE
from campaigns.games.when import SIDES, SheetNames, read_when

_BEST_FIRST = ("past", "trying", "closed", "locked")

Numbers = tuple[tuple[str, int], ...]  # of `base` and of names on a sheet, by key


@dataclass(frozen=True)
class Stakes:
    """What a test is thrown with. Each level includes whatever the roll adds to it."""

    level: int
    other_level: int = 0
    difficulty: int = 0
    passive: bool = False
    numbers: Numbers = ()
    other_numbers: Numbers = ()

    def at(self, test: Test) -> "Stakes":
        """Fills in what a test's formulas may ask for. A number that was not given is 0.

        Against a difficulty, both formulas are of the one character who rolls.
        """
        zeros = dict.fromkeys(("base", *(key for _written, key in test.sheet_names)), 0)
        own = tuple((zeros | dict(self.numbers)).items())
        if not test.is_opposed:
            return replace(self, other_level=self.level, numbers=own, other_numbers=own)
        other = tuple((zeros | dict(self.other_numbers)).items())
        return replace(self, numbers=own, other_numbers=other)

    def of_side(self, side: str) -> dict[str, int]:
        """Returns the values of the names in the formula of `own` or `other`."""
        is_own = side == "own"
        values = dict(self.numbers if is_own else self.other_numbers)
        values["level"] = self.level if is_own else self.other_level
        values["difficulty"] = self.difficulty
        return values

    def of_outcomes(self) -> dict[str, int]:
        levels = {"own.level": self.level, "other.level": self.other_level}
        return self.of_side("own") | levels | {"passive": self.passive}


@dataclass(frozen=True)
class Decision:
    outcome: str
    then: Then
    meanings: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def side_formula(source: str, sheet_names: SheetNames = ()) -> Formula:
    """Parses `test.own` or `test.other`, to roll with the values of `Stakes.of_side`."""
    return formulas.parse(source, dict(sheet_names) | OF_A_SIDE)


def decide(test: Test, own: Result, other: Result, stakes: Stakes) -> Decision:
    """Picks a throw's outcome. If it is `again`, the caller throws both sides again."""
    values = stakes.of_outcomes()
    for side, result in zip(SIDES, (own, other), strict=True):
        kept = result.kept
        measures = (result.total, sum(kept), max(kept, default=0), min(kept, default=0))
        values |= _named(side, measures)
    names = test.sheet_names
    line = next(line for line in test.outcomes if read_when(line.when, names).holds(values))
    return _decision(line, stakes.passive)


def ruled(test: Test, outcome: str, *, passive: bool = False) -> Decision:
    """Returns what an outcome means when the GM imposes it."""
    return _decision({line.key: line for line in test.outcomes}[outcome], passive)


def outcomes(test: Test) -> tuple[str, ...]:
    """Returns the keys of the outcomes that can end a test, best first."""
    last = {line.key: (index, line.then) for index, line in enumerate(test.outcomes)}
    ending = {line.key for line in test.outcomes if line.then != "again"}
    order = (*_BEST_FIRST, "again")
    return tuple(sorted(ending, key=lambda key: (order.index(last[key][1]), last[key][0])))


def chances(test: Test, stakes: Stakes, budget: Budget | None = None) -> dict[Decision, Fraction]:
    """Returns the chance of each way that the test can end, with `again` thrown until it does.

    Raises `GameError` if it never ends, or takes too much work. Several calls may share a `budget`.
    """
    whens = tuple(line.when for line in test.outcomes)
    asked = (test.own, test.other), whens, test.sheet_names, stakes.at(test)
    try:
        ways = _count_by_line(*asked, budget) if budget else _ways_by_line(*asked)
    except FormulaError as error:
        cause = Cause.TOO_MUCH_WORK if error.fault == Fault.TOO_MUCH_WORK else Cause.FORMULA
        raise GameError(cause, f"tests.{test.key}", formula=error) from error
    ends: dict[Decision, int] = {}
    for line, count in zip(test.outcomes, ways, strict=True):
        decision = _decision(line, stakes.passive)
        if count and decision.then != "again":
            ends[decision] = ends.get(decision, 0) + count
    if not ends:
        raise GameError(Cause.NEVER_DECIDED, f"tests.{test.key}.outcomes")
    every = sum(ends.values())
    return {decision: Fraction(count, every) for decision, count in ends.items()}


def odds(test: Test, stakes: Stakes) -> dict[str, Fraction]:
    """Returns the chance of each of `outcomes`, in that order."""
    by_outcome = dict.fromkeys(outcomes(test), Fraction())
    for decision, chance in chances(test, stakes).items():
        by_outcome[decision.outcome] = by_outcome.get(decision.outcome, Fraction()) + chance
    return by_outcome


def _decision(line: Line, passive: bool) -> Decision:
    ending = line.if_passive if passive and line.if_passive else line
    return Decision(line.key, ending.then, ending.meanings)


def _named(side: str, measures: Sequence[int]) -> dict[str, int]:
    return {f"{side}.{name}": value for name, value in zip(MEASURES, measures, strict=True)}


@lru_cache(maxsize=4096)
def _ways_by_line(
    sources: tuple[str, str], whens: tuple[str, ...], names: SheetNames, stakes: Stakes
) -> tuple[int, ...]:
    return _count_by_line(sources, whens, names, stakes, Budget())


def _count_by_line(
    sources: tuple[str, str],
    whens: tuple[str, ...],
    names: SheetNames,
    stakes: Stakes,
    budget: Budget,
) -> tuple[int, ...]:
    budget.spend(0)  # so that a spent budget refuses before any work
    conditions = [read_when(when, names) for when in whens]
    used = {name for each in conditions for name in each.names}
    sides = []
    for side, source in zip(SIDES, sources, strict=True):
        wanted = [name for name in MEASURES if f"{side}.{name}" in used]
        ways = count_ways(side_formula(source, names), stakes.of_side(side), wanted, budget)
        sides.append([(_named(side, measures), count) for measures, count in ways.items()])
    budget.spend(len(sides[0]) * len(sides[1]) * sum(each.steps for each in conditions))
    by_line, values = [0] * len(whens), stakes.of_outcomes()
    for own_values, own_count in sides[0]:
        values.update(own_values)
        for other_values, other_count in sides[1]:
            values.update(other_values)
            for index, each in enumerate(conditions):
                if each.holds(values):
                    by_line[index] += own_count * other_count
                    break
    return tuple(by_line)
