"""What the odds were of a roll that has been made, for a viewer who can see both sides' numbers."""

from functools import lru_cache
from typing import NamedTuple

from campaigns.games.playing import Rule
from rolls.checks.kinds.game_test import GameTest
from rolls.checks.kinds.roll import SideFacts
from rolls.log.kind import Seen
from rolls.rules.odds import chance_to_win, has_odds, odds

# Chances are counted in whole millionths, so that taking a voided roll out again is exact.
MILLION = 1_000_000


class Try(NamedTuple):
    side: SideFacts
    chance: int
    won: bool


def tries_in(seen: Seen) -> list[Try]:
    """Returns each side's odds and result as the dice fell, or nothing if a side is concealed."""
    test = seen.content
    if not isinstance(test, GameTest) or [s.total is None for s in test.sides] != [False, False]:
        return []
    agent, other = test.sides
    rule = test.rule(seen)
    if not (chances := _chances(rule, agent.modifier, other.modifier)):
        return []
    tries = [Try(agent, chances[0], test.told_as.passes)]
    if rule.is_opposed:
        tries.append(Try(other, chances[1], test.outcome in rule.losses))
    return tries


@lru_cache(maxsize=2048)
def _chances(rule: Rule, own: int, other: int) -> tuple[int, int] | None:
    if not has_odds(rule, own, other):
        return None
    others = sum(odds(rule, own, other)[outcome] for outcome in rule.losses)
    return round(chance_to_win(rule, own, other) * MILLION), round(others * MILLION)
