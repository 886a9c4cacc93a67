"""A weapon's damage, rolled once for all whom an attack hit."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from rolls.checks.kinds.roll import SideFacts
from rolls.combat.kinds.fight import Consequence
from rolls.combat.models import Blast, Harm
from rolls.log.facts import PUBLIC, SEARCHED, Name, Number
from rolls.log.kind import Seen
from rolls.log.line import Line, Sequel
from rolls.log.summary import Summary
from rolls.models import Entry
from rolls.obstacles.models import Attack, Obstacle


class DamageRoll(Consequence):
    key: ClassVar[str] = "damage_roll"

    sides: Annotated[list[SideFacts], PUBLIC, Field(min_length=1, max_length=1)]
    amount: Annotated[Number, PUBLIC]
    weapon: Annotated[Name, PUBLIC, SEARCHED] = ""

    def summary(self, seen: Seen) -> Summary:
        side = self.sides[0]
        return Summary(
            f"{_('Damage')}: {self.weapon}" if self.weapon else _("Damage"),
            sides=(side.evaluated(side.shown_name, side.expression),),
            marks=tuple(self.marks()),
        )

    def line(self, seen: Seen, told: Summary) -> Line:
        names = {"name": self.sides[0].shown_name, "amount": self.amount}
        sequel = Sequel(_("rolls %(amount)d for damage") % names, is_provisional=True)
        what = _("%(name)s rolls %(amount)d for damage") % names
        return Line(what, deed=self.deed, sequel=sequel)

    def undo(self, by: Member, entry: Entry) -> None:
        """Clears the attack's damage so that it can be rolled again, unless it was applied."""
        attacks = Attack.objects.filter(damage_entry=entry)
        if Harm.objects.filter(hit__attack__in=attacks).exists():
            raise Conflict(_("This damage was applied. Undo that first."))
        if Blast.objects.filter(attack__in=attacks).update(settled=False):
            Obstacle.objects.filter(attack__in=attacks).update(closed=False)
        attacks.update(damage_entry=None, rolled=None)
