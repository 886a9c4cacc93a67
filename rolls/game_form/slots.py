"""The sorts of field that a part of a game has. Each shows a value and reads it back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from campaigns.games.formulas import fold_name
from campaigns.lib.refusals import Invalid
from rolls.game_form.fields import Row
from rolls.game_form.naming import Naming
from rolls.game_form.spelling import Spelling

_AMOUNT = re.compile(
    r"(?P<name>.+?)[ :=]+(?P<amount>[-+]?[0-9]{1,9})|(?P<first>[-+]?[0-9]{1,9}) (?P<last>.+)"
)


@dataclass(frozen=True)
class Slot:
    key: str  # as in a game's file
    label: StrOrPromise
    example: StrOrPromise = ""
    kinds: tuple[str, ...] = ()  # of the names that it takes

    control: ClassVar[str] = "text"

    def shown(self, value: Any, spelling: Spelling) -> str:
        return "" if value is None else str(value)

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        """Returns what a changed field holds. None leaves the key out of the file."""
        return row.value or None

    def kept(self, before: Any, naming: Naming) -> Any:
        """Returns what an untouched field holds, now that other parts may be renamed or gone."""
        return before

    def read(self, row: Row, part: Any, spelling: Spelling, naming: Naming) -> Any:
        before = getattr(part, self.key, None)
        if part and row.value == self.shown(before, spelling):
            return self.kept(before, naming)
        return self.typed(row, before, naming)


class Prose(Slot):
    control = "textarea"

    def shown(self, value: Any, spelling: Spelling) -> str:
        return value.in_language(spelling.language) if value else ""

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        return row.text(before)


class Number(Slot):
    control = "number"

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        return row.number()


class Tick(Slot):
    control = "checkbox"

    def shown(self, value: Any, spelling: Spelling) -> str:
        return "on" if value else ""

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        return bool(row.value)


@dataclass(frozen=True)
class OneOf(Slot):
    options: Mapping[str, StrOrPromise] = field(default_factory=dict)

    control = "select"


@dataclass(frozen=True)
class SheetFormula(Slot):
    kinds: tuple[str, ...] = ("skills", "values", "pools", "settings")

    def shown(self, value: Any, spelling: Spelling) -> str:
        return spelling.of_the_sheet(value)

    def kept(self, before: Any, naming: Naming) -> Any:
        return before and naming.formulas.of_the_sheet(before)


class Prices(Slot):
    """Numbers with spaces between them, or formulas with semicolons."""

    def shown(self, value: Any, spelling: Spelling) -> str:
        return spelling.of_prices(value or ())

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        if re.fullmatch(r"[0-9\s,;]*", row.value):
            return row.numbers()
        prices = filter(None, map(str.strip, row.value.split(";")))
        return [int(price) if re.fullmatch("[0-9]{1,9}", price) else price for price in prices]


class Reference(Slot):
    """The name of another part."""

    def shown(self, value: Any, spelling: Spelling) -> str:
        return spelling.name(self.kinds, value) if value else ""

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        return naming.key_of(self.kinds, row.value) or None

    def kept(self, before: Any, naming: Naming) -> Any:
        return next(iter(naming.surviving(self.kinds, [before])), None)


@dataclass(frozen=True)
class References(Slot):
    none_means_all: bool = False  # so losing the last one is refused

    def shown(self, value: Any, spelling: Spelling) -> str:
        return ", ".join(spelling.name(self.kinds, key) for key in value or ())

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        return [*dict.fromkeys(naming.key_of(self.kinds, name) for name in row.listed())]

    def kept(self, before: Any, naming: Naming) -> Any:
        left = naming.surviving(self.kinds, before)
        return before if self.none_means_all and not left else left


class Numbers(Slot):
    """Names of the GM's choosing, each with a number: `vital 14, aura 2`."""

    def shown(self, value: Any, spelling: Spelling) -> str:
        pairs = (value or {}).items()
        return ", ".join(f"{spelling.name(self.kinds, key)} {number}" for key, number in pairs)

    def typed(self, row: Row, before: Any, naming: Naming) -> Any:
        numbers: dict[str, int] = {}
        for each in row.listed():
            if not (found := _AMOUNT.fullmatch(each[:100].replace("−", "-"))):
                message = _("“%s” needs a name and a whole number, with a space between them.")
                raise Invalid(message % each[:40], row.path)
            key = naming.key_of(self.kinds, found["name"] or found["last"])
            if fold_name(key) in map(fold_name, numbers):
                raise Invalid(_("“%s” is there twice.") % each[:40], row.path)
            numbers[key] = int(found["amount"] or found["first"])
        return numbers


class Amounts(Numbers):
    """Names of other parts, each with a number: `Mana 2`."""

    def kept(self, before: Any, naming: Naming) -> Any:
        return {new: n for key, n in before.items() for new in naming.surviving(self.kinds, [key])}
