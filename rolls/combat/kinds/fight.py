"""What a fight's entries share, its initiative, and its small events."""

from typing import Annotated, Any, ClassVar, Literal
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.lib.text import signed
from campaigns.models import Member
from characters.models import Character
from characters.sheets.catalogue import in_viewer_language
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks.kinds.roll import Roll, SideFacts, SkillNames
from rolls.combat import wording
from rolls.combat.borrowing import in_force
from rolls.combat.undoing import undo_harms
from rolls.log import NewEntry
from rolls.log.facts import PUBLIC, SEARCHED, Id, Name, Number
from rolls.log.kind import Seen
from rolls.log.line import BOOKKEEPING, Line, Sequel, mid_sentence
from rolls.log.places import current_stage, on_stage
from rolls.log.summary import Summary
from rolls.models import Entry, Visibility
from rolls.rules.visibility import Condition

Event = Literal["ended", "time", "woke", "spared", "shot_allowed", "condition", "blinded", "sees"]


def fighter(character: Character, **facts: Any) -> SideFacts:
    return SideFacts.of(character, scene_id=character.apart_in, skill=None, critical=None, **facts)


class Consequence(Roll):
    """An entry that may follow from an attack or from a power's test. `Line.deed` names which."""

    follows: Annotated[Id | None, PUBLIC] = None
    follows_unseen: Id | None = None  # in its place, if some who read this may not know of the test

    @property
    def links(self) -> dict[str, Any]:
        """The facts for another entry that follows from the same deed."""
        return self.model_dump(include={"follows", "follows_unseen"}, exclude_unset=True)

    @property
    def deed(self) -> str:
        return self.follows or self.follows_unseen or ""


class FightEntry(Consequence):
    house: Annotated[bool, PUBLIC] = False  # whether it follows a house rule; `write` fills it in

    def write(self, by: Member, *, secret: bool = False) -> Entry:
        """Logs the entry where its character is. Whatever concerns a hidden NPC is secret."""
        house = self.house or in_force(by.campaign).are_house_rules
        secret = secret or any(side.is_hidden for side in self.sides)
        visibility = Visibility.SECRET if secret else Visibility.PUBLIC
        stage_id = current_stage(by.campaign_id)
        if who := next((side.character for side in self.sides if side.character), None):
            stage_id = roster_of(by.campaign_id)[UUID(who)].face.apart_in
        with on_stage(by.campaign_id, stage_id):
            return log.append(by, NewEntry.of(self.model_copy(update={"house": house}), visibility))

    def told(self, title: str, **words: Any) -> Summary:
        return Summary(title, quote=self.note, marks=tuple(self.marks()), **words)


class Initiative(FightEntry):
    key: ClassVar[str] = "initiative"

    skill_names: Annotated[SkillNames | None, PUBLIC, SEARCHED]

    def summary(self, seen: Seen) -> Summary:
        title = _("Initiative")
        if self.skill_names:
            title = f"{title} ({in_viewer_language(*self.skill_names)})"
        sides = tuple(
            side.evaluated(side.shown_name, "")
            if side.terms
            else side.thrown(side.shown_name, "", side.level)
            for side in self.sides
        )
        return self.told(title, sides=sides)

    def line(self, seen: Seen, told: Summary) -> Line:
        figures = " · ".join(
            side.name if side.total is None else f"{side.name} ({signed(side.total)})"
            for side in told.sides
        )
        return Line(_("Initiative"), figures, sequel=Sequel(figures), run=self.key)


class FightEvent(FightEntry):
    key: ClassVar[str] = "fight_event"

    event: Annotated[Event, PUBLIC]
    name: Annotated[Name, PUBLIC, SEARCHED] = ""  # of an event with no side
    hours: Annotated[Number, PUBLIC] = 0
    fate: Annotated[str, PUBLIC] = ""
    duration: Annotated[Number, PUBLIC] = 0
    distance: Annotated[Number, PUBLIC] = 0
    condition: Annotated[str, PUBLIC] = ""

    def undo(self, by: Member, entry: Entry) -> None:
        """Undoes a waking, as Back does with its round. No other event can be undone."""
        if self.event != "woke":
            super().undo(by, entry)
        undo_harms(by, entry)

    @property
    def has_undo(self) -> bool:
        return False

    def line(self, seen: Seen, told: Summary) -> Line:
        if self.event in ("time", "condition"):
            return Line(told.title, mid_sentence(told.verdict))
        return Line(told.verdict, run=BOOKKEEPING if self.event == "shot_allowed" else "")

    def summary(self, seen: Seen) -> Summary:
        names = {"name": self.who or self.name or _("Someone"), "distance": self.distance}
        match self.event:
            case "ended":
                return Summary(_("Fight"), verdict=_("The fight is over"), icon="flag")
            case "time":
                verdict = wording.game_time(self.hours)
                return self.told(_("Time passes"), verdict=verdict, icon="clock")
            case "woke":
                verdict = _("%(name)s wakes with 1 hit point") % names
                return self.told(_("Waking"), verdict=verdict, tone="good", icon="heart")
            case "spared":
                return self.told(
                    _("The GM's ruling"),
                    verdict=_("%(name)s survives") % names,
                    tone="warn",
                    icon="clock",
                    lines=(wording.unconscious_for(self.fate, self.duration),),
                )
            case "shot_allowed":
                verdict = _("%(name)s may shoot anyway") % names
                if self.distance:
                    verdict = _("%(name)s may shoot from %(distance)d m") % names
                return self.told(_("The GM's ruling"), verdict=verdict, icon="target")
            case "condition":
                verdict = str(wording.CONDITION_NAMES[Condition(self.condition)])
                return self.told(_("Visibility"), verdict=verdict, icon="eye")
            case "blinded":
                verdict = _("%(name)s cannot see") % names
                return self.told(_("Visibility"), verdict=verdict, tone="warn", icon="hidden")
            case "sees":
                verdict = _("%(name)s sees again") % names
                return self.told(_("Visibility"), verdict=verdict, tone="good", icon="eye")
