"""The parts of a side that rolled dice notation, and what they say in words."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.games.formulas.tree import Match
from campaigns.lib.text import signed
from characters.sheets.catalogue import in_viewer_language
from rolls.log.facts import PUBLIC, Facts, Name, Number
from rolls.log.summary import Die

# A Fudge die shows −1, 0 or 1.
AnyFaces = Annotated[list[Annotated[Number, Field(ge=-1, lt=100_000)]], Field(max_length=10_000)]


class MatchFacts(Facts):
    """A comparison, such as `>= 5`, that picks out faces or totals."""

    comparison: Annotated[Literal["<", "<=", "=", ">=", ">"], PUBLIC]
    number: Annotated[Number, PUBLIC]

    @classmethod
    def of(cls, match: Match) -> Self:
        return cls.model_validate({"comparison": match.comparison, "number": match.number})

    def fits(self, value: int) -> bool:
        return value in Match(self.comparison, self.number)

    @property
    def in_words(self) -> str:
        return {
            "<": _("less than %(number)s"),
            "<=": _("%(number)s or less"),
            "=": "%(number)s",
            ">=": _("%(number)s or more"),
            ">": _("more than %(number)s"),
        }[self.comparison] % {"number": signed(self.number)}


class SkillLevel(Facts):
    """A skill that the notation names."""

    names: Annotated[list[Name], PUBLIC, Field(min_length=2, max_length=2)]  # Portuguese, English
    level: Annotated[Number, PUBLIC]

    @property
    def in_words(self) -> str:
        return f"{in_viewer_language(*self.names)}: {signed(self.level)}"


class TermFacts(Facts):
    """One term of a dice expression. Its lists of dice are indexes into `faces`."""

    sides: Annotated[Number, PUBLIC]
    faces: Annotated[AnyFaces, PUBLIC]
    dropped: Annotated[list[Number], PUBLIC]  # with those thrown again
    value: Annotated[Number, PUBLIC]

    fudge: Annotated[bool, PUBLIC] = False
    rerolls: Annotated[MatchFacts | None, PUBLIC] = None
    rerolls_once: Annotated[bool, PUBLIC] = False
    rerolled: Annotated[list[Number], PUBLIC] = Field(default_factory=list)
    counts: Annotated[MatchFacts | None, PUBLIC] = None
    counted: Annotated[list[Number], PUBLIC] = Field(default_factory=list)

    def dice(self) -> Iterator[Die]:
        dropped, rerolled, counted = set(self.dropped), set(self.rerolled), set(self.counted)
        for n, face in enumerate(self.faces):
            yield Die(face, self.sides, n in dropped, n in rerolled, n in counted, self.fudge)

    def rules_in_words(self) -> Iterator[str]:
        if self.rerolls and self.rerolls_once:
            yield _("Dice showing %s are thrown again, once.") % self.rerolls.in_words
        elif self.rerolls:
            yield _("Dice showing %s are thrown again.") % self.rerolls.in_words
        if self.counts:
            yield _("Counts the dice showing %s.") % self.counts.in_words
