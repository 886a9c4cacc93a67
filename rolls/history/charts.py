"""The geometry of the charts. Every figure is whole, so no language can put a comma in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

WIDTH, TOP, FLOOR = 320, 8, 108


@dataclass(frozen=True)
class Column:
    label: int
    count: int
    expected: float
    x: int
    y: int
    width: int
    mark: int  # the height at which the true odds would put it

    @property
    def height(self) -> int:
        return FLOOR - self.y

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


def histogram(counts: Mapping[int, int], chances: Mapping[int, Fraction]) -> list[Column]:
    """Returns the columns of a chart of what came up, against the true odds."""
    throws = sum(counts.get(label, 0) for label in chances)
    expected = {label: throws * float(chance) for label, chance in chances.items()}
    scale = (FLOOR - TOP) / max(1, *expected.values(), *(counts.get(label, 0) for label in chances))
    step = WIDTH // len(chances)
    gap = max(2, step // 10)
    return [
        Column(
            label,
            counts.get(label, 0),
            expected[label],
            x=place * step + gap,
            y=FLOOR - round(counts.get(label, 0) * scale),
            width=step - 2 * gap,
            mark=FLOOR - round(expected[label] * scale),
        )
        for place, label in enumerate(chances)
    ]


def share(value: float, whole: float) -> int:
    """Returns a bar's length, out of 100. Any value above 0 gets at least 1."""
    return max(round(100 * value / whole), 1) if value > 0 else 0
