"""An entry in words. Screens, forum posts, Discord and spreadsheets tell the same `Summary`."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.lib.text import as_bonus, signed


@dataclass(frozen=True)
class Die:
    face: int
    sides: int = 6
    dropped: bool = False
    rerolled: bool = False  # A die that was thrown again is dropped too.
    counted: bool = False
    fudge: bool = False

    @property
    def name(self) -> str:
        return "dF" if self.fudge else f"d{self.sides}"

    @property
    def shown(self) -> str:
        return as_bonus(self.face) if self.fudge and self.face else str(self.face)

    @property
    def looks(self) -> str:
        """The die's CSS classes, from static/rolls/entry.css."""
        shape = f"pips-{self.face}" if self.sides == 6 else f"sides-{self.sides}"
        marks = {"dropped": self.dropped, "rerolled": self.rerolled, "counted": self.counted}
        return " ".join(["fudge" if self.fudge else shape, *filter(marks.get, marks)])

    @property
    def fate(self) -> str:
        """A word for what became of the die, for screen readers."""
        if self.rerolled:
            return pgettext("die", "thrown again")
        if self.dropped:
            return pgettext("die", "dropped")
        return pgettext("die", "counted") if self.counted else ""


@dataclass(frozen=True)
class Side:
    name: str
    skill: str = ""
    dice: tuple[Die, ...] = ()
    natural: int | None = None  # the dice alone
    added: str = ""  # "+ 4 + 2" or, with no `natural`, the whole working
    total: int | None = None  # None if it is concealed
    critical: int | None = None
    won: bool = False

    @property
    def arithmetic(self) -> str:
        if self.total is None:
            return _("concealed")
        working = (
            f"{self.natural} {self.added}" if self.dice and self.natural is not None else self.added
        )
        return f"{working} = {signed(self.total)}" if self.added else signed(self.total)


@dataclass(frozen=True)
class Summary:
    title: str
    sides: tuple[Side, ...] = ()
    verdict: str = ""
    tone: str = "info"  # good, bad, warn or info
    icon: str = ""  # the verdict's shape
    lines: tuple[str, ...] = ()
    quote: str = ""  # what someone typed
    marks: tuple[str, ...] = ()
    is_event: bool = False  # a critical throw, such as an 18 or a 3
    has_idle_target: bool = False  # the second side is a number that no outcome looks at

    @property
    def deciding_sides(self) -> tuple[Side, ...]:
        return self.sides[:1] if self.has_idle_target else self.sides


def addend(number: int) -> str:
    return f"{'−' if number < 0 else '+'} {abs(number)}"
