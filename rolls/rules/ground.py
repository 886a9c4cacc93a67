"""Places, rectangles and distances on a map."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# A place is counted in these parts of the map's width and of its height.
PARTS = 1_000_000


class Point(NamedTuple):
    x: int
    y: int


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def is_empty(self) -> bool:
        return self.left >= self.right or self.top >= self.bottom

    def holds(self, point: Point) -> bool:
        return self.left <= point.x <= self.right and self.top <= point.y <= self.bottom

    def overlap(self, other: "Area") -> "Area":
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def without(self, other: "Area") -> Iterator["Area"]:
        """Gives the rectangles, four at most, that are left when another is cut out of this."""
        if (hole := self.overlap(other)).is_empty:
            yield self
            return
        around = (
            self._replace(bottom=hole.top),
            self._replace(top=hole.bottom),
            hole._replace(left=self.left, right=hole.left),
            hole._replace(left=hole.right, right=self.right),
        )
        yield from (each for each in around if not each.is_empty)


EVERYWHERE = Area(0, 0, PARTS, PARTS)


def uncover(covers: Iterable[Area], area: Area) -> list[Area]:
    return [part for each in covers for part in each.without(area)]


def cover(covers: Iterable[Area], area: Area) -> list[Area]:
    """Adds a cover. None overlaps another, so half-transparent ones are drawn evenly."""
    return [*uncover(covers, area), area]


class Extent(NamedTuple):
    """A map's size in metres. Lengths are good to the centimetre."""

    width: float
    height: float

    def point_at(self, x: float, y: float) -> Point:
        across, down = round(x / self.width * PARTS), round(y / self.height * PARTS)
        return Point(min(across, PARTS), min(down, PARTS))

    def in_metres(self, point: Point) -> tuple[float, float]:
        return round(point.x * self.width / PARTS, 2), round(point.y * self.height / PARTS, 2)

    def between(self, one: Point, other: Point) -> float:
        across, down = (one.x - other.x) * self.width, (one.y - other.y) * self.height
        return round(math.hypot(across, down) / PARTS, 2)
