"""A weapon's damage, rolled once for all whom an attack hit."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.lib.refusals import Conflict
from campaigns.models import Member
from rolls.checks.kinds.roll import Roll, SideFacts
from rolls.combat.models import Harm
from rolls.log.facts import PUBLIC, SEARCHED, Name, Number
from rolls.log.kind import Seen
from rolls.log.summary import Summary
from rolls.models import Entry
from rolls.obstacles.models import Attack


class DamageRoll(Roll):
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

    def undo(self, by: Member, entry: Entry) -> None:
        """Clears the attack's damage so that it can be rolled again, unless it was applied."""
        attacks = Attack.objects.filter(damage_entry=entry)
        if Harm.objects.filter(hit__attack__in=attacks).exists():
            raise Conflict(_("This damage was applied. Undo that first."))
        attacks.update(damage_entry=None, rolled=None)
