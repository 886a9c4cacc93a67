"""What the form posted, as rows of fields."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Self, TypeVar

from django.http import QueryDict
from django.utils.translation import gettext as _
from pydantic import Field, TypeAdapter, ValidationError

from campaigns.games.texts import Text
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import composed

T = TypeVar("T")

_DEEPEST = 5  # as in tests.0.outcomes.1.name
# A large game has more fields than a request may carry, so the page sends its rows as one.
_ROWS = TypeAdapter[dict[str, str]](Annotated[dict[str, str], Field(max_length=20_000)])


class Row:
    """The fields whose names start with one path. Rows keep the order of the page."""

    def __init__(self, path: str, language: str, translating: bool) -> None:
        self.path, self.language, self.translating = path, language, translating
        self.value = ""
        self.parts: dict[str, Self] = {}

    @classmethod
    def of(cls, posted: QueryDict) -> Self:
        """Reads a posted form, in the language that it was drawn in."""
        form = cls("", str(posted.get("language", "")), "translating" in posted)
        try:
            rows = _ROWS.validate_json(posted.get("rows") or "{}")
        except ValidationError as error:
            raise Invalid(_("The form could not be read. Open it again.")) from error
        for name, value in (*posted.items(), *rows.items()):
            row = form
            for step in name.split(".", _DEEPEST):
                row = row.parts.setdefault(step, row[step])
            row.value = str(value).replace("\r\n", "\n").strip()
        return form

    def __getitem__(self, step: str) -> Self:
        path = f"{self.path}.{step}".lstrip(".")
        return self.parts.get(step) or type(self)(path, self.language, self.translating)

    def beside(self, before: Sequence[T]) -> Iterator[tuple[Self, T | None]]:
        """Pairs each row with the part that it was drawn from, or with None if it is new."""
        by_place = {str(place): each for place, each in enumerate(before)}
        return ((row, by_place.get(step)) for step, row in self.parts.items())

    def is_as_it_was(self, before: Text | None) -> bool:
        return before is not None and self.value == before.in_language(self.language)

    def text(self, before: Text | None) -> Any:
        """Returns the text, or None.

        A change serves both languages, unless the GM is translating.
        """
        if self.is_as_it_was(before):
            return before
        typed = composed(self.value)
        if typed and before and self.translating:
            return {"pt": before.pt, "en": before.en, self.language[:2]: typed}
        return typed or None

    def listed(self) -> list[str]:
        """Returns the items that were typed between commas."""
        return [each.strip() for each in composed(self.value).split(",") if each.strip()]

    def numbers(self) -> list[int]:
        words = re.sub("[,;]", " ", self.value.replace("−", "-")).split()
        if wrong := [word for word in words if not re.fullmatch(r"[-+]?[0-9]{1,9}", word)]:
            raise Invalid(_("“%s” is not a whole number.") % wrong[0][:20], self.path)
        return [int(word) for word in words]

    def number(self) -> int | None:
        numbers = self.numbers()
        if len(numbers) > 1:
            raise Invalid(_("“%s” is not a whole number.") % self.value[:20], self.path)
        return next(iter(numbers), None)

    def required_number(self, label: str) -> int:
        if (number := self.number()) is None:
            raise Invalid(_("%(label)s: fill this in.") % {"label": label}, self.path)
        return number
