"""The order of a fight. Those in the open come in the same order whoever hides among them."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Initiative:
    total: int
    bonus: int
    is_npc: bool
    hidden: bool = False

    def beats(self, other: "Initiative") -> bool:
        """Whether this one goes first. A tie goes to the higher bonus, then to the GM's side."""
        return (self.total, self.bonus, self.is_npc) > (other.total, other.bonus, other.is_npc)


def place_of(newcomer: Initiative, order: Sequence[Initiative]) -> int:
    """Returns a newcomer's index in an order that the GM may have rearranged."""
    beaten = (n for n, other in enumerate(order) if not other.hidden and newcomer.beats(other))
    place = next(beaten, len(order))
    while place and order[place - 1].hidden and newcomer.beats(order[place - 1]):
        place -= 1
    return place
