"""Exact odds of a test, and of trying it round after round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Protocol

from campaigns.games.dice import Standing, Verdict
from campaigns.games.faults import GameError
from campaigns.games.formulas.odds import Budget

TABLE_WORK = 1_000_000  # the most steps for all the cells of one table of chances


class Test(Protocol):
    """The part of a `Rule` that working out odds needs."""

    @property
    def outcomes(self) -> Sequence[str]: ...

    @property
    def marginal_outcome(self) -> str | None: ...

    def __hash__(self) -> int: ...

    def chances(
        self, own: int, other: int, passive: bool, budget: Budget | None = None
    ) -> Mapping[Verdict, Fraction]: ...


@lru_cache(maxsize=256)
def sums(dice: int, sides: int = 6) -> dict[int, Fraction]:
    """Returns the chance of each sum of that many dice."""
    ways = Counter({0: 1})
    for _die in range(dice):
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), range(1, sides + 1)):
            ways[total + face] += count
    return {total: Fraction(count, sides**dice) for total, count in sorted(ways.items())}


@lru_cache(maxsize=4096)
def _verdicts(test: Test, own: int, other: int, passive: bool) -> Mapping[Verdict, Fraction]:
    """Returns each verdict's chance, or nothing if that is too much work or the test cannot end."""
    try:
        return test.chances(own, other, passive)
    except GameError:
        return {}


def has_odds(test: Test, own: int, other: int) -> bool:
    """Whether odds can be worked out. If not, the functions below give zeros: do not show them."""
    return bool(_verdicts(test, own, other, False))


@lru_cache(maxsize=256)
def chance_table(
    test: Test, levels: tuple[int, ...], against: tuple[int, ...]
) -> Mapping[int, Sequence[Fraction | None]]:
    """Returns each level's chance to win against each of the other numbers.

    The cells share one budget of work, so a page can show the table of any game. Those that the
    budget does not reach are None.
    """
    budget = Budget(TABLE_WORK)

    def cell(own: int, other: int) -> Fraction | None:
        try:
            return _wins(test.chances(own, other, False, budget))
        except GameError:
            return None

    return {level: [cell(level, other) for other in against] for level in dict.fromkeys(levels)}


def _wins(verdicts: Mapping[Verdict, Fraction], passes: str | None = None) -> Fraction:
    chances = verdicts.items()
    wins = (p for each, p in chances if each.standing == Standing.PAST or each.outcome == passes)
    return sum(wins, Fraction())


@lru_cache(maxsize=4096)
def odds(test: Test, own: int, other: int) -> Mapping[str, Fraction]:
    """Returns each outcome's chance. `own` and `other` are what each side adds to its dice."""
    chances = dict.fromkeys(test.outcomes, Fraction())
    for verdict, chance in _verdicts(test, own, other, False).items():
        chances[verdict.outcome] = chances.get(verdict.outcome, Fraction()) + chance
    return chances


@lru_cache(maxsize=4096)
def chance_to_win(test: Test, own: int, other: int, *, marginal: bool = False) -> Fraction:
    passes = test.marginal_outcome if marginal else None
    return _wins(_verdicts(test, own, other, False), passes)


@dataclass(frozen=True)
class Forecast:
    """What to expect from trying once a round until an outcome allows no retry."""

    rounds: Fraction | None  # expected; None when no outcome can end it
    catastrophe_first: Fraction


@lru_cache(maxsize=4096)
def forecast(
    test: Test, own: int, other: int, *, passive: bool = False, marginal: bool = False
) -> Forecast:
    ends = locks = Fraction()
    for verdict, chance in _verdicts(test, own, other, passive).items():
        if not verdict.retry or (marginal and verdict.outcome == test.marginal_outcome):
            ends += chance
        if verdict.standing == Standing.LOCKED:
            locks += chance
    return Forecast(1 / ends, locks / ends) if ends else Forecast(None, Fraction())
