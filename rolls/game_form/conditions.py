"""The common conditions of an outcome, which a GM picks from a list instead of writing."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from campaigns.games.sums import Ends

FORMULA = "formula"
ENDS = ("least", "most")  # the choices whose number is that end of what the dice can show


@dataclass(frozen=True)
class Choice:
    label: StrOrPromise
    when: str  # `N` stands for the number that the GM types
    follows_the_dice: bool = False  # they give the number instead

    @property
    def takes_a_number(self) -> bool:
        return "N" in self.when and not self.follows_the_dice

    def written(self, number: int | None) -> str:
        return self.when.replace("N", str(number))


CHOICES = {
    "reaches": Choice(_("The total reaches the target"), "own.total >= other.total"),
    "beats": Choice(_("The total beats the target"), "own.total > other.total"),
    "beats_by": Choice(_("It beats the target by at least…"), "own.total >= other.total + N"),
    "ties": Choice(_("The total equals the target"), "own.total == other.total"),
    "misses": Choice(_("The total is below the target"), "own.total < other.total"),
    "misses_by": Choice(_("It misses the target by at least…"), "own.total <= other.total - N"),
    "at_least": Choice(_("The total is at least…"), "own.total >= N"),
    "at_most": Choice(_("The total is at most…"), "own.total <= N"),
    "within": Choice(_("The total is no higher than the target"), "own.total <= other.total"),
    "within_part": Choice(
        _("It is no higher than the target divided by…"), "own.total <= other.total / N"
    ),
    "under": Choice(
        _("It is within the level less the difficulty"), "own.total <= level - difficulty"
    ),
    "natural": Choice(_("The dice add up to exactly…"), "own.natural == N"),
    "most": Choice(_("The dice show the most that they can"), "own.natural == N", True),
    "least": Choice(_("The dice show the least that they can"), "own.natural == N", True),
    "natural_from": Choice(_("The dice add up to at least…"), "own.natural >= N"),
    "natural_to": Choice(_("The dice add up to at most…"), "own.natural <= N"),
    "highest": Choice(_("The highest die shows…"), "own.highest == N"),
    "highest_from": Choice(_("The highest die shows at least…"), "own.highest >= N"),
    "lowest": Choice(_("The lowest die shows…"), "own.lowest == N"),
    "alike": Choice(_("All the dice are alike"), "own.highest == own.lowest"),
    "otherwise": Choice(_("In any other case"), ""),
}


def choice_for(when: str, ends: Ends | None) -> tuple[str, int | None]:
    """Returns a condition's key in `CHOICES` and its number, or else `FORMULA`."""
    for key, choice in CHOICES.items():
        pattern = re.escape(choice.when.replace(" ", "")).replace("N", "(-?[0-9]{1,6})")
        if found := re.fullmatch(pattern, when.replace(" ", "")):
            number = int(found[1]) if choice.takes_a_number else None
            if key == "natural" and ends and number in ends:
                return ENDS[number == ends[1]], number
            return key, number
    return FORMULA, None
