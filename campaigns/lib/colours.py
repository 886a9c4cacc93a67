"""Shares out the colours of static/pictures/pictures.css, which go by their numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol

# The first eight are the furthest apart.
COLOURS = range(12)


class Coloured(Protocol):
    colour: int | None


def free_colour(living: Iterable[int | None], dead: Iterable[int | None] = ()) -> int:
    """Returns the first colour that nobody has. When none is left, those of the dead come back."""
    worn, once_worn = Counter(living), Counter(dead)
    return min(COLOURS, key=lambda colour: (worn[colour], once_worn[colour]))


def give_colours(people: Sequence[Coloured]) -> None:
    """Gives a colour to each who has none. Put the living first, so that theirs differ most."""
    worn = Counter(each.colour for each in people)
    for each in people:
        if each.colour is None:
            each.colour = free_colour(worn.elements())
            worn[each.colour] += 1
