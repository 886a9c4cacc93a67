"""An item that someone got, gave, dropped, used up or reloaded."""

from typing import Annotated, ClassVar, Self
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.models import Member
from characters.gear.items import Change, GearEvent, Shift, take_back
from rolls.checks.kinds.roll import Who
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Name, Number
from rolls.log.kind import Kind, Seen
from rolls.log.line import BOOKKEEPING, Line
from rolls.log.summary import Summary
from rolls.models import Entry, Visibility

# Finds the entries for which `Gear.is_preparation` holds.
PREPARATION = Q(kind="gear", facts__event="got") & (
    Q(mission=None, scene=None) | Q(visibility=Visibility.SECRET)
)


class ShiftFacts(Facts):
    item: Id
    quantity: Number
    ammunition: Number


class Gear(Kind):
    key: ClassVar[str] = "gear"

    event: Annotated[GearEvent, PUBLIC]
    between: Annotated[list[Who], PUBLIC, Field(min_length=1, max_length=2)]
    item: Annotated[Name, PUBLIC, SEARCHED]
    quantity: Annotated[Number, PUBLIC]
    shifts: list[ShiftFacts] = Field(default=[], max_length=2)

    @classmethod
    def of(cls, change: Change) -> Self:
        return cls(
            event=change.event,
            between=[Who.of(character) for character in change.characters],
            item=change.name,
            quantity=change.quantity,
            shifts=[
                ShiftFacts(item=str(each.item), quantity=each.quantity, ammunition=each.ammunition)
                for each in change.shifts
            ],
        )

    @property
    def who(self) -> str | None:
        return self.between[0].name

    def summary(self, seen: Seen) -> Summary:
        message = {
            "got": _("%(name)s gets %(item)s"),
            "gave": _("%(name)s gives %(item)s to %(other)s"),
            "dropped": _("%(name)s drops %(item)s"),
            "used": _("%(name)s uses %(item)s"),
            "reloaded": _("%(name)s reloads %(item)s"),
        }[self.event]
        names = {
            "name": self.between[0].shown_name,
            "other": self.between[-1].shown_name,
            "item": f"{self.quantity} × {self.item}" if self.quantity > 1 else self.item,
        }
        return Summary(_("Equipment"), verdict=message % names, icon="file")

    def line(self, seen: Seen, told: Summary) -> Line:
        return Line(told.verdict, run=BOOKKEEPING)

    def is_preparation(self, seen: Seen) -> bool:
        """Whether an NPC was armed, or the squad was kitted out before play. See `PREPARATION`."""
        is_before_play = not (seen.mission_id or self.scene)
        return self.event == "got" and (is_before_play or seen.visibility == Visibility.SECRET)

    def undo(self, by: Member, entry: Entry) -> None:
        shifts = [Shift(UUID(each.item), each.quantity, each.ammunition) for each in self.shifts]
        take_back(by.campaign, shifts)
