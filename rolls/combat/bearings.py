"""Where an attacker and the others stand, in a scene whose map has them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.dispatch import Signal
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from characters.models import Character
from rolls.rules.ground import Extent, Point

# Maps are a layer above fights, so they are asked. The seat `by` attacks with `attacker`, and a
# receiver returns `Bearings`, or None.
bearings_wanted = Signal()
ARMS_REACH = 2  # In metres. An attack from further away needs sight, whatever its weapon.


class Circle(NamedTuple):
    """A centre and a radius, in metres."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Bearings:
    """It holds every position, so no template gets it."""

    extent: Extent
    origin: Point
    spots: Mapping[UUID, Point]
    seen: Collection[UUID]  # those whose position the seat may see
    is_groping: bool  # the seat is a player's, and the attacker sees nothing at all

    def metres_to(self, point: Point) -> int:
        return math.ceil(self.extent.between(self.origin, point))

    @property
    def distances(self) -> dict[UUID, int]:
        return {who: self.metres_to(self.spots[who]) for who in self.seen if who in self.spots}

    def is_unseen(self, ids: Collection[UUID]) -> bool:
        return any(who in self.spots and who not in self.seen for who in ids)

    def distance_to(self, ids: Collection[UUID]) -> int | None:
        """Returns the distance to the furthest of these that is on the map, if any is.

        What happens about an unseen target never depends on where it stands.
        """
        if not self.is_unseen(ids):
            distances = self.distances
            return max((distances[who] for who in ids if who in distances), default=None)
        if not self.is_groping:
            raise Invalid(_("That target is out of sight."), "targets")
        return None

    def centre_of(self, circle: Circle) -> Point:
        is_on_the_map = 0 <= circle.x <= self.extent.width and 0 <= circle.y <= self.extent.height
        if not (is_on_the_map and 0 < circle.radius < math.inf):
            raise Invalid(_("Draw a circle whose centre is on the map."), "circle")
        return self.extent.point_at(circle.x, circle.y)

    def inside(self, circle: Circle) -> list[UUID]:
        """Returns all who are in a circle, seen or not, from its centre outwards."""
        centre = self.centre_of(circle)
        metres = {who: self.extent.between(centre, point) for who, point in self.spots.items()}
        inside = (who for who in metres if metres[who] <= circle.radius)
        return sorted(inside, key=lambda who: (metres[who], who))


def bearings_of(by: Member, attacker: Character) -> Bearings | None:
    answers: list[tuple[Any, Any]] = bearings_wanted.send(None, by=by, attacker=attacker)
    return next((answer for _receiver, answer in answers if isinstance(answer, Bearings)), None)


def require_bearings(bearings: Bearings | None, attacker: Character) -> Bearings:
    if not bearings:
        raise Invalid(_("Put %(name)s on the map first.") % {"name": attacker.name}, "circle")
    return bearings


def needs_sight(distance: int | None) -> bool:
    return distance is not None and distance > ARMS_REACH
