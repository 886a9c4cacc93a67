"""What becomes of someone at 0 hit points or fewer, and how hit points move."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from fractions import Fraction

from campaigns.games.dice import Throw
from rolls.rules.odds import sums

DYING_DICE = 2
HOURS_A_DAY = 24
HIT_POINTS_ON_WAKING = 1


class Fate(StrEnum):
    """Death, or the unit in which a survivor's 1d6 of unconsciousness is counted."""

    DEAD = "dead"
    DAYS = "days"
    HOURS = "hours"
    TURNS = "turns"


def fate_of(throw: Throw) -> Fate:
    """Returns the result of a dying roll, whose modifier is the current hit points."""
    if throw.total < 0:
        return Fate.DEAD
    if throw.total <= 5:
        return Fate.DAYS
    return Fate.HOURS if throw.total <= 9 else Fate.TURNS


def dying_odds(hit_points: int) -> Mapping[Fate, Fraction]:
    chances = dict.fromkeys(Fate, Fraction())
    for dice, chance in sums(DYING_DICE).items():
        chances[fate_of(Throw((dice,), hit_points))] += chance
    return chances


def countdown(fate: Fate, duration: int) -> int:
    """Returns how long someone is out: in rounds for turns, and in hours for hours and days."""
    return duration * HOURS_A_DAY if fate == Fate.DAYS else duration


class Change(StrEnum):
    DAMAGE = "damage"
    HEALING = "healing"
    WAKING = "waking"
    REFILL = "refill"  # returns a pool other than hit points to its start
    CONDITION = "condition"


def lost_after(lost: int, change: Change, amount: int, maximum: int) -> int:
    """Returns the hit points lost after a change. Healing stops at the maximum."""
    if change == Change.WAKING:
        return min(lost, maximum - HIT_POINTS_ON_WAKING)
    return lost + amount if change == Change.DAMAGE else max(lost - amount, 0)


def lost_in_all(changes: Iterable[tuple[Change, int]], maximum: int) -> int:
    lost = 0
    for change, amount in changes:
        lost = lost_after(lost, change, amount, maximum)
    return lost
