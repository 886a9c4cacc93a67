"""Damage and healing of a character, and damage to scenery."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.lib.text import signed
from campaigns.models import Member
from rolls.combat import wording
from rolls.combat.kinds.fight import FightEntry
from rolls.combat.models import Harm
from rolls.combat.undoing import undo_harms
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Name, Number, Unless
from rolls.log.kind import Seen
from rolls.log.line import Line, Sequel, mid_sentence
from rolls.log.summary import Side, Summary
from rolls.models import Entry
from rolls.rules.scenery import Blow


class Harming(FightEntry):
    def undo(self, by: Member, entry: Entry) -> None:
        undo_harms(by, entry)

    def offers_undo(self, seen: Seen) -> bool:
        """Offers Undo until the mission ends, which heals everyone."""
        return not seen.mission_is_over

    @property
    def fells(self) -> bool:
        """Whether someone goes down by it."""
        return False

    def rolled_amount(self) -> tuple[Side, ...]:
        """Returns the dice of the amount, or nothing if it was a plain number."""
        side = self.sides[0]
        return (side.evaluated(side.label, side.expression),) if side.dice else ()


class HitPoints(Facts):
    before: Annotated[Number, PUBLIC]
    after: Annotated[Number, PUBLIC]
    of: Annotated[Number, PUBLIC]


class Wound(Harming):
    amount: Annotated[Number, PUBLIC]
    hit_points: Annotated[HitPoints | None, Unless.HIDDEN] = None
    armour: Annotated[Number, Unless.HIDDEN] = 0  # which comes off the amount
    down: Annotated[bool, PUBLIC]
    was_down: Annotated[bool, PUBLIC]

    def offers_undo(self, seen: Seen) -> bool:
        """Withholds Undo while the character is dead. The death is undone first."""
        is_offered = super().offers_undo(seen)
        return is_offered and self.sides[0].character not in {str(id) for id in seen.the_dead()}

    def told_as(self, title: str, verdict: str, amount: int, tone: str, icon: str) -> Summary:
        """Builds the summary. `tone` applies only to a player's character."""
        side = self.sides[0]
        return self.told(
            f"{title}: {side.label}" if side.label and not side.dice else title,
            sides=self.rolled_amount(),
            verdict=verdict % {"name": side.shown_name, "amount": amount},
            tone="info" if side.npc else tone,
            icon=icon,
            lines=tuple(self._afterwards()),
        )

    def _afterwards(self) -> Iterator[str]:
        if self.armour:
            figures = {"armour": min(self.armour, self.amount), "amount": self.amount}
            yield _("Armour stops %(armour)d of %(amount)d.") % figures
        if self.hit_points:
            points = {key: signed(value) for key, value in self.hit_points.model_dump().items()}
            yield _("Had %(before)s hit points, and now has %(after)s.") % points
        if self.down != self.was_down:
            message = _("%(name)s goes down.") if self.down else _("%(name)s gets up.")
            yield message % {"name": self.sides[0].shown_name}


class Damage(Wound):
    key: ClassVar[str] = "damage"

    @property
    def fells(self) -> bool:
        return self.down and not self.was_down

    @property
    def taken(self) -> int:
        return max(self.amount - self.armour, 0)

    def line(self, seen: Seen, told: Summary) -> Line:
        name = self.sides[0].shown_name
        what, sequel = wording.wound(name, self.taken, falls=self.fells)
        return Line(what, self.sides[0].label, deed=self.deed, whom=name, sequel=sequel)

    def summary(self, seen: Seen) -> Summary:
        taken = self.taken
        return self.told_as(_("Damage"), _("%(name)s takes %(amount)d"), taken, "bad", "burst")


class Healing(Wound):
    key: ClassVar[str] = "healing"

    def line(self, seen: Seen, told: Summary) -> Line:
        return Line(told.verdict, _("gets up") if self.was_down and not self.down else "")

    def summary(self, seen: Seen) -> Summary:
        verdict, amount = _("%(name)s recovers up to %(amount)d"), self.amount
        if points := self.hit_points:
            verdict, amount = _("%(name)s recovers %(amount)d"), points.after - points.before
        return self.told_as(_("Healing"), verdict, amount, "good", "heart")


class Hit(Facts):
    """One strike on one prop."""

    prop: Annotated[Id, PUBLIC]
    name: Annotated[Name, PUBLIC, SEARCHED]
    amount: Annotated[Number, PUBLIC]
    vulnerable: Annotated[bool, PUBLIC]
    ip: Annotated[Number, PUBLIC]
    reckoned: Annotated[Number, PUBLIC]
    damage: Annotated[Number, PUBLIC]
    before: Annotated[Number, PUBLIC]
    after: Annotated[Number, PUBLIC]

    @property
    def arithmetic(self) -> str:
        """The working, as in `Door: 7 × 2 − IP 3 = 11. DNO 20 → 9.`"""
        working = f"{self.amount}{' × 2' * self.vulnerable} − IP {self.ip} = {self.reckoned}"
        if self.damage != self.reckoned:
            figures = {"working": working, "damage": self.damage}
            working = _("%(working)s, and the GM makes it %(damage)d") % figures
        return f"{self.name}: {working}. DNO {self.before} → {self.after}."


class Breakage(Harming):
    key: ClassVar[str] = "breakage"
    template: ClassVar[str] = "rolls/entries/breakage.jinja"

    blow: Annotated[str, PUBLIC]
    hits: Annotated[list[Hit], PUBLIC, Field(min_length=1, max_length=2)]

    def offers_undo(self, seen: Seen) -> bool:
        """Offers Undo until something that the strike hit is removed or mended."""
        harms = Harm.objects.filter(entry=seen.id)
        return super().offers_undo(seen) and harms.count() == len(self.hits)

    def line(self, seen: Seen, told: Summary) -> Line:
        first, outcome = self.hits[0], mid_sentence(told.verdict)
        what, sequel = wording.wound(first.name, first.damage)
        sequel = Sequel(f"{sequel.clause} ({outcome})", f"{sequel.brief} ({outcome})")
        return Line(what, "", outcome, deed=self.deed, whom=first.name, sequel=sequel)

    def summary(self, seen: Seen) -> Summary:
        broken = ", ".join(hit.name for hit in self.hits if not hit.after)
        return self.told(
            str(wording.BLOW_NAMES[Blow(self.blow)]),
            sides=self.rolled_amount(),
            verdict=_("Destroyed: %(names)s") % {"names": broken} if broken else _("It holds"),
            tone="warn" if broken else "info",
            icon="burst" if broken else "lock",
            lines=tuple(hit.arithmetic for hit in self.hits),
        )
