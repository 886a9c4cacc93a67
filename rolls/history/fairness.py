"""Whether six-sided dice look fair: Pearson's chi-squared test on how often each face came up."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import erfc, exp, pi, sqrt

# With fewer, even a plainly loaded die would often pass.
ENOUGH_DICE = 300
# A group looks at this page again and again, so an alarm must be rare.
ALARM = 0.001


class Finding(StrEnum):
    TOO_FEW = "too_few"
    FAIR = "fair"
    SUSPECT = "suspect"


@dataclass(frozen=True)
class Fairness:
    finding: Finding
    dice: int
    chance: float  # that fair dice would be at least this uneven
    enough: int = ENOUGH_DICE


def fairness(faces: Sequence[int]) -> Fairness:
    """`faces` counts the ones, the twos, and so on to the sixes."""
    dice = sum(faces)
    if dice < ENOUGH_DICE:
        return Fairness(Finding.TOO_FEW, dice, 1)
    expected = dice / 6
    chance = _tail(sum((count - expected) ** 2 for count in faces) / expected)
    return Fairness(Finding.SUSPECT if chance < ALARM else Finding.FAIR, dice, chance)


def _tail(x: float) -> float:
    """Of the chi-squared distribution with five degrees of freedom, which has a closed form."""
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)
