"""Typed facts, and the marks that say who may see each of them.

A field with no mark reaches only the GM. Only the fields that were given a value are stored, and
a field that a reader may not see comes back as its default.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt

# One of an entry's three stored parts, or several of them merged.
Part = dict[str, Any]
_OPEN, _SEALED, _GM_ONLY = range(3)

Number = StrictInt
Id = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
Key = Annotated[str, Field(max_length=40)]
Name = Annotated[str, Field(max_length=200)]


class Unless(Enum):
    """Marks a field that all who know of the entry may see, unless a condition holds."""

    NEVER = auto()
    HIDDEN = auto()  # If its object `is_hidden`, only GMs ever see it.
    SECRET = auto()  # If the entry is secret, only GMs see it, even after a reveal.
    CONCEALED = auto()  # If its object `is_concealed`, it is sealed until a reveal.


PUBLIC = Unless.NEVER
# A second mark, for text that the history's search finds.
SEARCHED = object()


class Facts(BaseModel):
    """Facts may hold other facts, alone or in a list. The stricter of the two marks then holds."""

    model_config = ConfigDict(frozen=True, extra="allow", defer_build=True)

    # The writer sets these. They choose where fields are stored, and are not stored themselves.
    is_hidden: bool = Field(default=False, exclude=True)
    is_concealed: bool = Field(default=False, exclude=True)

    def split(self, *, secret: bool, at_least: int = _OPEN) -> list[Part]:
        """Divides the fields into the open part, the sealed part and the GM's part."""
        homes = {
            Unless.NEVER: _OPEN,
            Unless.HIDDEN: _GM_ONLY if self.is_hidden else _OPEN,
            Unless.SECRET: _GM_ONLY if secret else _OPEN,
            Unless.CONCEALED: _SEALED if self.is_concealed else _OPEN,
        }
        parts: list[Part] = [{}, {}, {}]
        marks, given = _marks(type(self)), self.model_fields_set
        for name, value in (vars(self) | (self.model_extra or {})).items():
            if name not in given or marks.get(name) == ():
                continue
            home = max(at_least, *(homes.get(mark, _GM_ONLY) for mark in marks.get(name, (None,))))
            if inner := _facts_in(value):
                rows = [each.split(secret=secret, at_least=home) for each in inner]
                for place, pieces in enumerate(zip(*rows, strict=True)):
                    if place == home or any(pieces):
                        parts[place][name] = pieces[0] if inner[0] is value else list(pieces)
            else:
                parts[home][name] = value
        return parts

    def walk(self) -> Iterator["Facts"]:
        """Yields these facts, and all those inside them."""
        yield self
        for value in vars(self).values():
            for each in _facts_in(value):
                yield from each.walk()

    def searched_texts(self) -> Iterator[str]:
        for name in _searched(type(self)):
            if value := getattr(self, name):
                yield from value if isinstance(value, list) else [value]


def _facts_in(value: Any) -> list[Facts]:
    # `isinstance` is slow for a pydantic class, and most values are plain.
    items = value if type(value) is list else [value]
    return items if items and Facts in type(items[0]).__mro__ else []


@cache
def _marks(model: type[Facts]) -> dict[str, tuple[Any, ...]]:
    """Returns each field's marks: `(None,)` if it has none, and `()` if it is not stored."""
    return {
        name: ()
        if field.exclude
        else tuple(mark for mark in field.metadata if isinstance(mark, Unless)) or (None,)
        for name, field in model.model_fields.items()
    }


@cache
def _searched(model: type[Facts]) -> list[str]:
    return [name for name, field in model.model_fields.items() if SEARCHED in field.metadata]


def merged(shown: Any, more: Any) -> Any:
    """Merges two parts of an entry: dicts by key, and lists of dicts by index."""
    if isinstance(shown, dict) and isinstance(more, dict):
        return shown | {key: merged(shown.get(key), value) for key, value in more.items()}
    if isinstance(shown, list) and isinstance(more, list):
        return [merged(*pair) for pair in zip_longest(shown, more)]
    return shown if more is None else more
