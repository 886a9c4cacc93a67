"""A roll that someone chose to make, which may be blind and which the GM may rule on."""

from typing import ClassVar

from django.utils.translation import gettext as _

from campaigns.models import Member
from rolls.checks.kinds.roll import Roll
from rolls.log.kind import Seen
from rolls.log.line import Line, mid_sentence
from rolls.log.summary import Summary
from rolls.models import Entry, Visibility


class TableRoll(Roll):
    template: ClassVar[str] = "rolls/entries/table_roll.jinja"

    def blind_summary(self) -> Summary:
        name = self.sides[0].shown_name
        return Summary(name, verdict=_("Only the GM sees the result"), icon="hidden")

    def blind_line(self, told: Summary) -> Line:
        what = _("%(name)s rolls") % {"name": self.sides[0].shown_name}
        return Line(what, mid_sentence(told.verdict))

    def undo(self, by: Member, entry: Entry) -> None:
        """Takes nothing back, since the roll itself changed nothing."""

    def awaits_marginal(self, seen: Seen) -> bool:
        return False

    @property
    def names_something(self) -> bool:
        return any(side.character and side.npc for side in self.sides)

    def reveals_only_numbers(self, seen: Seen) -> bool:
        if self.scene and not seen.number:
            return False  # It may tell the table of a scene with a cast.
        has_note = self.note and seen.visibility != Visibility.SECRET
        return super().reveals_only_numbers(seen) or not (has_note or self.names_something)

    def check(self, seen: Seen) -> None:
        if not self.sides or (seen.for_gm and not self.who):
            raise ValueError("Nobody rolled.")
