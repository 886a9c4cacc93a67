"""A change to pools and conditions: a point spent, a rest, a tag, or all that a power did."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from pydantic import Field

from campaigns.games.names import HIT_POINTS
from campaigns.lib.text import as_bonus, signed
from campaigns.models import Member
from characters.sheets.catalogue import in_viewer_language
from rolls.checks.kinds.roll import SkillNames, Who
from rolls.combat import wording
from rolls.combat.kinds.harm import Harming
from rolls.log.facts import PUBLIC, SEARCHED, Id, Name, Number, Part, Unless
from rolls.log.kind import Seen
from rolls.log.line import BOOKKEEPING, Line, Sequel
from rolls.log.summary import Summary
from rolls.models import Entry

Cause = Literal["", "power", "treatment", "rest", "scene"]
BREAKS = ("rest", "scene")  # No character causes these.


class Shift(Who):
    """What happened to one pool or one condition of one character."""

    names: Annotated[SkillNames, PUBLIC, SEARCHED]
    pool: Annotated[Name, PUBLIC] = ""
    change: Annotated[Number, PUBLIC] = 0  # as it was meant, before any maximum
    before: Annotated[Number | None, Unless.CONCEALED] = None
    now: Annotated[Number | None, Unless.CONCEALED] = None
    max: Annotated[Number | None, Unless.CONCEALED] = None
    is_cost: Annotated[bool, PUBLIC] = False
    down: Annotated[bool | None, PUBLIC] = None  # if it went down or got up
    condition: Annotated[Name, PUBLIC] = ""
    on: Annotated[bool, PUBLIC] = False
    rounds: Annotated[Number | None, PUBLIC] = None

    @property
    def subject(self) -> str:
        return in_viewer_language(*self.names)

    @property
    def is_a_wound(self) -> bool:
        return self.pool == HIT_POINTS and self.change < 0 and not self.is_cost

    @property
    def in_words(self) -> str:
        return f"{self.shown_name}: {self.what}"

    @property
    def what(self) -> str:
        names = {"subject": self.subject, "rounds": self.rounds}
        if self.condition and not self.on:
            return _("“%(subject)s” ends") % names
        if self.condition and self.rounds:
            message = ngettext(
                "%(subject)s for %(rounds)d round", "%(subject)s for %(rounds)d rounds", self.rounds
            )
            return message % names
        if self.condition:
            return self.subject
        if self.now is None or self.before is None:
            return f"{self.subject} {as_bonus(self.change)}"
        return f"{self.subject} {as_bonus(self.now - self.before)} ({signed(self.now)}/{self.max})"

    def as_told(self) -> tuple[str, Sequel]:
        """Tells the change in a sentence of its own, and as what it adds to a power's line."""
        if self.is_a_wound:
            return wording.wound(self.shown_name, -self.change, falls=bool(self.down))
        moved = self.change if self.now is None or self.before is None else self.now - self.before
        if self.condition:
            message = _("%(name)s gains the condition %(subject)s")
            message = message if self.on else _("%(name)s loses the condition %(subject)s")
        elif self.is_cost:
            message = _("%(name)s spends %(amount)d %(subject)s")
        elif self.change < 0:
            message = _("%(name)s loses %(amount)d %(subject)s")
        elif self.pool == HIT_POINTS:
            message = _("%(name)s recovers %(amount)d")
            message = _("%(name)s recovers up to %(amount)d") if self.now is None else message
        else:
            message = _("%(name)s regains %(amount)d %(subject)s")
        told = message % {"name": self.shown_name, "amount": abs(moved), "subject": self.subject}
        if self.down is not None:
            told = f"{told}, {_('goes down') if self.down else _('gets up')}"
        return told, Sequel(told, told)

    @property
    def looks(self) -> tuple[str, str]:
        """The change's tone, as good or bad news for the squad, and its icon."""
        if self.condition:
            return "warn" if self.on and not self.npc else "info", "flag"
        if self.is_a_wound:
            return "info" if self.npc else "bad", "burst"
        return "good" if self.change > 0 and not self.npc else "info", "heart"


Shifts = Annotated[list[Shift], Field(max_length=5000)]


class Effect(Harming):
    """The entry of changes to pools and conditions. It has a side for each rolled amount."""

    key: ClassVar[str] = "effect"

    cause: Annotated[Cause, PUBLIC] = ""
    changes: Annotated[Shifts, PUBLIC] = Field(default_factory=list)
    secret_changes: Shifts = Field(default_factory=list)  # of hidden NPCs, and any NPC's pools
    power: Annotated[SkillNames | None, Unless.CONCEALED, SEARCHED] = None
    # What a ruling on the power's test needs to play it again.
    power_key: Name = ""
    test_entry: Id | None = None
    aimed_at: list[Id] = Field(default_factory=list, max_length=100)

    @classmethod
    def following(cls, test: Entry) -> Entry | None:
        """Returns the latest entry that tells what came of a power's test, if it has one."""
        later = Entry.objects.filter(campaign=test.campaign_id, position__gt=test.position)
        own = later.filter(kind=cls.key, gm_only__test_entry=str(test.id))
        return own.order_by("position").last()

    @property
    def shifts(self) -> list[Shift]:
        return [*self.changes, *self.secret_changes]

    @property
    def fells(self) -> bool:
        return any(each.down for each in self.shifts)

    def undo(self, by: Member, entry: Entry) -> None:
        if self.shifts:
            super().undo(by, entry)

    def offers_undo(self, seen: Seen) -> bool:
        """Withholds Undo while a character that it changed is dead. The death is undone first."""
        dead = {str(id) for id in seen.the_dead()}
        return super().offers_undo(seen) and not any(s.character in dead for s in self.shifts)

    def as_json(self, seen: Seen) -> Part:
        return {"changes": []} | super().as_json(seen)

    def marks(self) -> Iterator[str]:
        yield from super().marks()
        if self.house:
            yield _("House rule")

    def summary(self, seen: Seen) -> Summary:
        """Uses what happened to the first target as the verdict, and gives the rest as lines."""
        shifts = sorted(self.shifts, key=lambda each: each.is_cost)
        lines = [*self._workings(), *(line for each in shifts for line in _fall_of(each))]
        thrown = (side for side in self.sides if side.dice)
        rolled = tuple(
            side.evaluated(side.shown_name, side.translated_expression) for side in thrown
        )
        if not shifts or self.cause in BREAKS:
            return self.told(self._title(), lines=tuple(each.in_words for each in shifts))
        first = shifts[0]
        main = [s for s in shifts if (s.character, s.is_cost) == (first.character, first.is_cost)]
        others, (tone, icon) = [each for each in shifts if each not in main], first.looks
        return self.told(
            self._title(),
            sides=rolled,
            verdict=f"{first.shown_name}: {', '.join(each.what for each in main)}",
            tone=tone,
            icon=icon,
            lines=(*(each.in_words for each in others), *lines),
        )

    def line(self, seen: Seen, told: Summary) -> Line:
        """Tells what the changes did. A power's cost is told only if it did nothing else."""
        shifts = [each for each in self.shifts if not each.is_cost] or self.shifts
        changes = [each.as_told() for each in shifts]
        plainly = "; ".join(alone for alone, _sequel in changes)
        if self.cause in BREAKS:
            run = "rest" if self.cause == "rest" else BOOKKEEPING
            return Line(told.title, plainly, icon="clock", sequel=Sequel(plainly), run=run)
        if not self.cause:
            is_quiet = not self.note and all(each.pool not in ("", HIT_POINTS) for each in shifts)
            return Line(plainly or told.title, run=BOOKKEEPING if is_quiet else "")
        sequel = Sequel(
            "; ".join(each.clause for _alone, each in changes),
            ", ".join(each.brief for _alone, each in changes),
        )
        whom = " & ".join(dict.fromkeys(each.shown_name for each in shifts if each.is_a_wound))
        deed = self.deed or self.test_entry or ""
        return Line(told.title, plainly, deed=deed, whom=whom, sequel=sequel)

    def _workings(self) -> Iterator[str]:
        return (line for side in self.sides for line in side.expression_in_words())

    def _title(self) -> str:
        names = {"name": self.who or _("Someone")}
        match self.cause:
            case "power" if self.power:
                names["power"] = in_viewer_language(*self.power)
                return _("%(name)s uses %(power)s") % names
            case "power":
                return _("%(name)s uses a power") % names
            case "treatment":
                return _("%(name)s treats wounds") % names
            case "rest":
                return _("A rest")
            case "scene":
                return _("The scene ends")
        pools = (each.subject for each in self.shifts if each.pool)
        return next(pools, _("Condition"))


def _fall_of(shift: Shift) -> Iterator[str]:
    if shift.down is not None:
        message = _("%(name)s goes down.") if shift.down else _("%(name)s gets up.")
        yield message % {"name": shift.shown_name}
