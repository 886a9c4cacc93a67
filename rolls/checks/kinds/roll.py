"""What all entries with dice or characters in them share: their sides."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self
from uuid import UUID

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.games import formulas
from campaigns.games.names import rewritten
from campaigns.lib.text import as_bonus, signed
from characters.models import Character
from characters.sheets.catalogue import in_viewer_language
from characters.sheets.state import Face
from rolls.checks.kinds.expression import AnyFaces, MatchFacts, SkillLevel, TermFacts
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Key, Name, Number, Part, Unless
from rolls.log.kind import Kind, Seen
from rolls.log.places import current_place
from rolls.log.summary import Die, Side, addend
from rolls.models import Visibility

Faces = Annotated[list[Annotated[Number, Field(ge=1, lt=100_000)]], Field(max_length=2000)]
SkillNames = Annotated[list[Name], Field(min_length=2, max_length=2)]  # Portuguese, English
_KNOWN_WHEN_BLIND = ("character", "name", "short_name")


class Who(Facts):
    character: Annotated[Id | None, Unless.HIDDEN] = None
    name: Annotated[Name | None, Unless.HIDDEN, SEARCHED] = None
    short_name: Annotated[Name, Unless.HIDDEN] = ""  # if it has one
    npc: Annotated[bool, PUBLIC] = True  # the GM's own dice count as an NPC's

    @classmethod
    def of(
        cls,
        character: Character | Face,
        *,
        conceal: bool = False,
        scene_id: UUID | None = None,
        **facts: Any,
    ) -> Self:
        """Names a character in an entry of the scene `scene_id`. `conceal` seals NPCs' numbers."""
        if character.short_name not in ("", character.name):
            facts.update(short_name=character.short_name)
        return cls(
            character=str(character.id),
            name=character.name,
            npc=character.is_npc,
            is_hidden=character.is_hidden_in(scene_id or current_place().scene_id),
            is_concealed=conceal and character.is_npc,
            **facts,
        )

    @property
    def shown_name(self) -> str:
        return self.name or _("Someone")


class SideFacts(Who):
    skill: Annotated[Key | None, PUBLIC] = None
    skill_names: Annotated[SkillNames | None, PUBLIC, SEARCHED] = None
    specialty: Annotated[str, PUBLIC, SEARCHED] = ""
    level: Annotated[Number, Unless.CONCEALED] = 0
    bonus: Annotated[Number, Unless.CONCEALED] = 0
    adjustment: Annotated[Number, Unless.CONCEALED] = 0  # the modifier that was chosen at the roll
    conditions: Annotated[list[SkillLevel], Unless.CONCEALED] = Field(default_factory=list)
    # What the test's formulas read from its sheet, by key.
    numbers: Annotated[dict[str, Number], Unless.CONCEALED] = Field(default_factory=dict)
    difficulty: Annotated[Number | None, Unless.CONCEALED] = None

    dice: Annotated[AnyFaces | None, Unless.CONCEALED] = None
    die_size: Annotated[Number, PUBLIC] = 6
    total: Annotated[Number | None, Unless.CONCEALED] = None
    critical: Annotated[Number | None, Unless.CONCEALED] = None
    # whether a critical is the best throw or the worst
    is_best: Annotated[bool | None, Unless.CONCEALED] = None
    tied: Annotated[list[AnyFaces], Unless.CONCEALED] = Field(default_factory=list, max_length=1000)
    physical: Annotated[bool, PUBLIC] = False
    physical_ties: Annotated[Number, PUBLIC] = 0  # how many ties were thrown with physical dice
    by_gm: Annotated[bool, PUBLIC] = False

    # These are set only for a side that rolls an expression.
    terms: Annotated[list[TermFacts], Unless.CONCEALED] = Field(default_factory=list)
    working: Annotated[str, Unless.CONCEALED] = ""  # where the terms are not simply added
    levels: Annotated[list[SkillLevel], Unless.CONCEALED] = Field(default_factory=list)
    target: Annotated[MatchFacts | None, Unless.CONCEALED] = None  # the totals that pass
    expression: Annotated[str, Unless.CONCEALED, SEARCHED] = ""
    label: Annotated[str, PUBLIC, SEARCHED] = ""

    @property
    def skill_name(self) -> str:
        name = in_viewer_language(*self.skill_names) if self.skill_names else ""
        return f"{name} ({self.specialty})" if self.specialty else name

    @property
    def added(self) -> int:
        return (self.total or 0) - sum(self.dice or ())

    @property
    def modifier(self) -> int:
        """What a test was thrown with: the level and all that adds to it, or the difficulty."""
        if self.difficulty is not None:
            return self.difficulty
        return self.level + self.bonus + self.adjustment + sum(c.level for c in self.conditions)

    def sources_in_words(self) -> str:
        """Says where a test's numbers came from, if it had more than a level and a bonus."""
        if not (self.adjustment or self.conditions or self.levels):
            return ""
        added = [(_("Bonus"), self.bonus), (_("Modifier"), self.adjustment)]
        added += [(in_viewer_language(*each.names), each.level) for each in self.conditions]
        parts = [f"{self.skill_name} {signed(self.level)}"]
        parts += [f"{name} {as_bonus(amount)}" for name, amount in added if amount]
        parts += [f"{in_viewer_language(*e.names)} {signed(e.level)}" for e in self.levels]
        return " · ".join(parts)

    @property
    def critical_mark(self) -> int | None:
        """18 for a game's best throw and 3 for its worst, whatever its dice."""
        if self.is_best is None:
            return self.critical
        return 18 if self.is_best else 3

    def thrown(self, name: str, skill: str, *numbers: int, won: bool = False) -> Side:
        """Describes this side for a summary, with the `numbers` that it adds to its dice."""
        if self.dice is None:
            return Side(name, skill, won=won)
        dice = tuple(Die(face, self.die_size) for face in self.dice)
        added = " ".join(map(addend, numbers))
        return Side(name, skill, dice, sum(self.dice), added, self.total, self.critical, won)

    def evaluated(self, name: str, expression: str) -> Side:
        """Describes a side that rolled an expression, for a summary."""
        if not self.terms:
            return Side(name, expression)
        dice = tuple(die for term in self.terms for die in term.dice())
        side = Side(name, expression, dice, total=self.total, won=self.passed)
        if self.working:
            return replace(side, added=self.working)
        added = " ".join(addend(term.value) for term in self.terms[1:]) if dice else ""
        return replace(side, natural=self.terms[0].value, added=added)

    @property
    def translated_expression(self) -> str:
        """The expression with its names in the viewer's language, where it has them in either."""
        spellings = {name: in_viewer_language(*it.names) for it in self.levels for name in it.names}
        try:
            nodes = formulas.parse(self.expression, spellings).nodes
        except formulas.FormulaError:
            return self.expression
        return rewritten(self.expression, nodes, {name: name for name in spellings.values()})

    @property
    def passed(self) -> bool:
        return bool(self.target and self.target.fits(self.total or 0))

    def expression_in_words(self) -> tuple[str, ...]:
        """Returns lines that explain the expression's special rules, skills and target."""
        lines = [line for term in self.terms for line in term.rules_in_words()]
        if self.levels:
            lines.append(" · ".join(skill.in_words for skill in self.levels))
        if self.target:
            lines.append(_("The total must be %s.") % self.target.in_words)
        return tuple(dict.fromkeys(lines))


class Roll(Kind):
    template: ClassVar[str] = "rolls/entries/roll.jinja"

    sides: Annotated[list[SideFacts], PUBLIC] = Field(default_factory=list, max_length=1000)
    outcome: Annotated[Key | None, PUBLIC] = None
    note: Annotated[str, Unless.SECRET, SEARCHED] = ""
    physical: Annotated[bool, PUBLIC] = False
    self_set: Annotated[bool, PUBLIC] = False

    @property
    def who(self) -> str | None:
        return self.sides[0].name if self.sides else None

    def marks(self) -> Iterator[str]:
        if self.physical:
            yield _("Physical dice")
        if self.self_set:
            yield _("Set by the player")
        for side in self.sides:
            if side.by_gm:
                yield _("%(by)s rolled for %(name)s") % {"by": self.by, "name": side.shown_name}

    def reveals_only_numbers(self, seen: Seen) -> bool:
        """Whether a reveal would publish no name or text. If not, the GM is shown it first."""
        return seen.visibility == Visibility.PUBLIC

    def tied_throws(self) -> list[list[list[int] | None]]:
        """Returns the faces of each throw that tied, by side. A concealed side has None."""
        count = max((len(side.tied) for side in self.sides), default=0)
        return [[side.tied[n] if side.tied else None for side in self.sides] for n in range(count)]

    def parts(self, visibility: str) -> list[Part]:
        """Returns the stored parts. In a blind roll, who made it stays public."""
        facts, sealed, gm_only = super().parts(visibility)
        if visibility == Visibility.BLIND:
            first = sealed["sides"][0]
            facts["sides"] = [{k: first.pop(k) for k in _KNOWN_WHEN_BLIND if k in first}]
        return [facts, sealed, gm_only]

    def as_json(self, seen: Seen) -> Part:
        if seen.visibility == Visibility.BLIND and not (seen.for_gm or seen.revealed):
            return self.model_dump(exclude_unset=True)
        payload = super().as_json(seen)
        payload.update(tied_throws=self.tied_throws(), sides=[])
        for side in self.sides:
            if side.difficulty is not None:
                payload["difficulty"] = side.difficulty
            if side.difficulty is None or side.dice != []:
                for_screens = {"short_name", "skill_names", "tied"}
                payload["sides"].append(side.model_dump(exclude_unset=True, exclude=for_screens))
        return payload
