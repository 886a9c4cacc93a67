"""Whether dice look fair: Pearson's chi-squared test on how often each face came up."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import erfc, exp, lgamma, log, sqrt

# With fewer, even a plainly loaded die would often pass.
ENOUGH_A_FACE = 50
ENOUGH_DICE = 6 * ENOUGH_A_FACE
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
    """Tests a die for fairness. `faces` counts the ones, the twos, and so on."""
    dice, enough = sum(faces), ENOUGH_A_FACE * len(faces)
    if dice < enough:
        return Fairness(Finding.TOO_FEW, dice, 1, enough)
    expected = dice / len(faces)
    chance = _tail(sum((count - expected) ** 2 for count in faces) / expected, len(faces) - 1)
    return Fairness(Finding.SUSPECT if chance < ALARM else Finding.FAIR, dice, chance, enough)


def _tail(x: float, freedom: int) -> float:
    """Returns the tail of the chi-squared distribution, by its closed form."""
    if not x:
        return 1
    powers = (twice / 2 for twice in range(freedom % 2, freedom, 2))
    terms = sum(exp(power * log(x / 2) - x / 2 - lgamma(power + 1)) for power in powers)
    return terms + (erfc(sqrt(x / 2)) if freedom % 2 else 0)
