"""Which words of a full name say who someone is, and the short name that they give."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import count
from typing import Protocol

from campaigns.lib.text import fold

SHORT_NAME_LIMIT = 10
_NICKNAME = re.compile(r"""["“«(]([^"”»)]+)["”»)]""")
# These ranks, titles and small words are not names. They have no accents or capitals.
_NOT_NAMES = re.compile(
    r"soldado|sd|cabo|cb|sargento|sgto?|(sub)?tenente|ten|aspirante|capita|capitao|cap|major"
    r"|coronel|cel|general|primeir[oa]|segund[oa]|terceir[oa]|enfermeir[oa]|doutora?|dra?|dona?"
    r"|dom|padre|frei|sra?|seu|private|pvt|corporal|cpl|sergeant|lieutenant|lt|captain|capt"
    r"|colonel|first|second|staff|nurse|doctor|father|sir|lady|lord|mrs?|miss"
    r"|d[aeo]s?|e|o|a|the|of|von|van|\d\w*"
)


def nicknames_in(name: str) -> list[str]:
    return _NICKNAME.findall(name)


def is_proper(word: str) -> bool:
    return not _NOT_NAMES.fullmatch(fold(word))


class Person(Protocol):
    name: str
    rank: str
    short_name: str


def give_short_names(*groups: Sequence[Person]) -> None:
    """Leaves each person with a short name that no other has.

    Of two who want the same name, it goes to the earlier group, and there to one who chose it.
    """
    taken: set[str] = set()
    for group in groups:
        for person in sorted(group, key=lambda each: not each.short_name):
            person.short_name = free_short_name(person.name, person.rank, taken, person.short_name)
            taken.add(fold(person.short_name))


def free_short_name(name: str, rank: str, taken: Container[str], chosen: str = "") -> str:
    """Returns the best short name that is not among the folded names in `taken`."""
    return next(each for each in _short_names(name, rank, chosen) if fold(each) not in taken)


def _short_names(name: str, rank: str, chosen: str) -> Iterator[str]:
    of_the_rank = fold(rank).split()
    words = re.findall(r"\w[\w'’]*", name)
    proper = [w for w in words if is_proper(w) and fold(w) not in of_the_rank]
    proper = proper or words or [name or "?"]
    whole = (chosen, *nicknames_in(name), *proper)
    yield from (each for each in whole if 0 < len(each) <= SHORT_NAME_LIMIT)
    yield proper[0][:SHORT_NAME_LIMIT]
    yield from (f"{proper[0][: SHORT_NAME_LIMIT - 3]} {number}" for number in count(2))
