"""The odds that the form shows under each test."""

from dataclasses import dataclass
from fractions import Fraction

from campaigns.games import deciding
from campaigns.games.deciding import Stakes
from campaigns.games.figures import Figure
from campaigns.games.game import Test

COLUMNS = 5


@dataclass(frozen=True)
class OddsTable:
    against: int  # a difficulty, or the other character's level
    levels: list[int]
    outcomes: list[tuple[str, list[Fraction]]]  # each name, with its chance at each level


def odds_table(sample: Figure, test: Test, against: int | None, language: str) -> OddsTable:
    """Works out a test's odds from the lowest level to the highest. Raises `GameError`."""
    rules, game = sample.rules, sample.rules.game
    skill = next(iter(rules.bases or game.skills))
    numbers = sample.footing(rules.tests[test.key], skill).numbers
    low, high = game.sheet.levels
    levels = sorted({low + (high - low) * n // (COLUMNS - 1) for n in range(COLUMNS)})
    if against is None:
        against = (low + high) // 2 if test.is_opposed else test.middling
    least, most = test.difficulties or game.any_levels
    against = min(max(against, least), most)
    other = (against, 0) if test.is_opposed else (0, against)
    columns = [
        deciding.odds(test, Stakes(level, *other, False, numbers, numbers)) for level in levels
    ]
    outcomes = [
        (test.outcome_names[key].in_language(language), [column[key] for column in columns])
        for key in deciding.outcomes(test)
    ]
    return OddsTable(against, levels, outcomes)
