"""What a JSON value from an untrusted file may be, as pydantic types with short names."""

import re
from collections.abc import Callable, Container
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, NotRequired

from annotated_types import Predicate
from django.utils import timezone
from pydantic import Field, TypeAdapter, with_config
from typing_extensions import TypedDict

Shape = Callable[[Any], bool]
LARGEST = 10**9
_EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)


class Typed:
    """A pydantic type as a shape: calling it tells whether a value fits, with no conversion."""

    def __init__(self, annotation: Any) -> None:
        self.annotation, self._adapter = annotation, TypeAdapter(annotation)

    def __call__(self, value: Any) -> bool:
        return bool(self._adapter.validator.isinstance_python(value, strict=True))


def type_of(shape: Shape) -> Any:
    return shape.annotation if isinstance(shape, Typed) else Annotated[Any, Predicate(shape)]


def record(columns: dict[str, Any]) -> Any:
    """Returns the type of an object that has these keys and no others."""
    return with_config(extra="forbid")(TypedDict("Record", columns))  # type: ignore[operator]


def text(limit: int, least: int = 0) -> Shape:
    return Typed(
        Annotated[str, Field(min_length=least, max_length=limit, pattern=r"^[^\x00\x1b]*$")]
    )


def written(pattern: str) -> Shape:
    return Typed(Annotated[str, Field(pattern=re.compile(rf"\A(?:{pattern})\Z"))])


def number(allowed: Container[int] = range(-LARGEST, LARGEST)) -> Shape:
    return Typed(Annotated[int, Predicate(allowed.__contains__)])


def measure(least: float, most: float) -> Shape:
    return Typed(Annotated[float, Field(ge=least, le=most)])


def one_of(*allowed: str) -> Shape:
    return Typed(Literal[tuple(map(str, allowed))])


def optional(shape: Shape) -> Shape:
    return Typed(type_of(shape) | None)


def list_of(shape: Shape, limit: int, least: int = 0) -> Shape:
    item: Any = type_of(shape)
    return Typed(Annotated[list[item], Field(min_length=least, max_length=limit)])


def dict_of(keys: Shape, values: Shape) -> Shape:
    return Typed(dict[type_of(keys), type_of(values)])  # type: ignore[misc]


def with_keys(may_lack: str = "", **shapes: Shape) -> Shape:
    types = {key: type_of(shape) for key, shape in shapes.items()}
    return Typed(record({k: NotRequired[t] if k == may_lack else t for k, t in types.items()}))


def is_deadline(value: Any) -> bool:
    """Whether a value is a time at most a little over a year ahead."""
    return is_moment(value, days_ahead=370)


def is_moment(value: Any, days_ahead: int = 2) -> bool:
    try:
        return (
            _EARLIEST < datetime.fromisoformat(value) < timezone.now() + timedelta(days=days_ahead)
        )
    except (TypeError, ValueError, OverflowError):
        return False


is_id = written(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
is_flag = Typed(bool)
