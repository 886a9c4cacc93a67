"""A free roll, in dice notation."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _

from campaigns.lib.text import signed
from rolls.checks.kinds.table_roll import TableRoll
from rolls.log.facts import PUBLIC, SEARCHED
from rolls.log.kind import Seen
from rolls.log.line import Line
from rolls.log.summary import Summary

# The tone and the shape, by the answers of a roll that tests its total.
_LOOKS = {
    frozenset({True}): ("good", "check"),
    frozenset({False}): ("bad", "cross"),
    frozenset({True, False}): ("warn", "equal"),
}


class FreeRoll(TableRoll):
    key: ClassVar[str] = "free"

    expression: Annotated[str, PUBLIC, SEARCHED] = ""
    label: Annotated[str, PUBLIC, SEARCHED] = ""

    @property
    def names_something(self) -> bool:
        return bool(self.label) or super().names_something

    def line(self, seen: Seen, told: Summary) -> Line:
        if not self.expression:
            return self.blind_line(told)
        names = {"name": self.sides[0].shown_name, "what": self.label or self.expression}
        totals = " · ".join(signed(side.total) for side in told.sides if side.total is not None)
        return Line(_("%(name)s rolls %(what)s") % names, totals, told.verdict.lower())

    def summary(self, seen: Seen) -> Summary:
        if not self.expression:
            return self.blind_summary()
        answers = [side.passed for side in self.sides if side.target]
        tone, icon = _LOOKS.get(frozenset(answers), ("info", ""))
        return Summary(
            title=self.label or _("Free roll"),
            sides=tuple(side.evaluated(side.shown_name, self.expression) for side in self.sides),
            verdict=" · ".join(_("Yes") if passed else _("No") for passed in answers),
            tone=tone,
            icon=icon,
            lines=self.sides[0].expression_in_words(),
            quote=self.note,
            marks=tuple(self.marks()),
        )
