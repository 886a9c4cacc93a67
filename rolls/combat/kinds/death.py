"""The dying roll, and a death."""

from typing import Annotated, ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from campaigns.lib.refusals import Conflict
from campaigns.lib.text import signed
from campaigns.models import Member
from characters.points.deaths import undo_death
from rolls.combat import wording
from rolls.combat.kinds.fight import FightEntry
from rolls.combat.models import Harm, Vitals
from rolls.log.facts import PUBLIC, Number
from rolls.log.kind import Seen
from rolls.log.line import Line, Sequel, mid_sentence
from rolls.log.summary import Die, Side, Summary
from rolls.models import Entry
from rolls.rules.dying import Fate


class DyingRoll(FightEntry):
    key: ClassVar[str] = "dying"

    duration: Annotated[Number, PUBLIC]
    duration_by_server: Annotated[bool, PUBLIC] = False  # though the 2d6 were physical

    def summary(self, seen: Seen) -> Summary:
        side, fate = self.sides[0], Fate(self.outcome or "")
        sides = [side.thrown(side.shown_name, _("2d6 + hit points"), side.level)]
        if fate == Fate.DEAD:
            line, tone, icon = _("It stands once the GM confirms it."), "bad", "burst"
        else:
            line, tone, icon = wording.unconscious_for(fate, self.duration), "warn", "clock"
            die = _("1d6, rolled by the server") if self.duration_by_server else "1d6"
            sides.append(Side(_("Duration"), die, (Die(self.duration),), total=self.duration))
        return self.told(
            _("Dying roll"),
            sides=tuple(sides),
            verdict=str(wording.FATE_NAMES[fate]),
            tone=tone,
            icon=icon,
            lines=(line,),
            is_event=fate == Fate.DEAD and not seen.void,
        )

    def line(self, seen: Seen, told: Summary) -> Line:
        side = self.sides[0]
        figures = "" if side.total is None else _("rolls %(total)s") % {"total": signed(side.total)}
        what = _("%(name)s fights for life") % {"name": side.shown_name}
        return Line(what, figures, mid_sentence(told.verdict))

    def undo(self, by: Member, entry: Entry) -> None:
        Vitals.objects.filter(fate_entry=entry).update(fate="", fate_entry=None, wakes_in=0)
        # Undoing a later wound must not bring this fate back either.
        later = Harm.objects.filter(fate_entry_before=entry)
        later.update(fate_before="", fate_entry_before=None, wakes_in_before=0)


class Death(FightEntry):
    key: ClassVar[str] = "death"

    def summary(self, seen: Seen) -> Summary:
        verdict = _("%(name)s has fallen") % {"name": self.sides[0].shown_name}
        return Summary(_("Death"), verdict=verdict, tone="bad", icon="flag")

    def line(self, seen: Seen, told: Summary) -> Line:
        side = self.sides[0]
        sequel = Sequel(
            _("%(name)s dies") % {"name": side.shown_name},
            pgettext("after “goes down”", "and dies"),
        )
        tone = "info" if side.npc else ""
        return Line(told.verdict, tone=tone, deed=self.deed, whom=side.shown_name, sequel=sequel)

    def offers_undo(self, seen: Seen) -> bool:
        return not seen.mission_is_over

    def undo(self, by: Member, entry: Entry) -> None:
        harm = Harm.objects.filter(entry=entry).exclude(character=None).first()
        if not (harm and harm.character_id):
            message = _("That mission is over. Undo the death in the character's service record.")
            raise Conflict(message)
        undo_death(by=by, character_id=harm.character_id)
