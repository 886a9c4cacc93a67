"""Entries about an earlier entry: a void, a ruling and a reveal."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from django.utils.translation import gettext as _
from pydantic import Field

from rolls.checks.kinds.game_test import Decision, GameTest
from rolls.checks.kinds.roll import Who
from rolls.display.storytelling import line_of, summary_of
from rolls.log import chain
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Name, Number, Part, merged
from rolls.log.gate import REVEAL, RULING, VOID, is_for_the_table
from rolls.log.kind import Kind, Revealed, Seen, kind_of
from rolls.log.line import RULINGS, Line, Sequel, mid_sentence
from rolls.log.summary import Summary
from rolls.models import Entry


class AboutAnother(Kind):
    """An entry about another. What it quotes from the GM's part of that one stays the GM's."""

    note: Annotated[str, PUBLIC, SEARCHED]
    quoted_for_gm: Part = Field(default={}, exclude=True)

    def parts(self, visibility: str) -> list[Part]:
        facts, sealed, gm_only = super().parts(visibility)
        return [facts, sealed, merged(gm_only, self.quoted_for_gm)]


class Reference(Facts):
    number: Annotated[Number | None, PUBLIC]
    name: Annotated[Name | None, PUBLIC, SEARCHED]


class Judgement(AboutAnother):
    template: ClassVar[str] = "rolls/entries/judgement.jinja"

    about: Annotated[Reference, PUBLIC]

    @classmethod
    def on(cls, entry: Entry, seen: Seen, for_gm: Part | None = None, **facts: Any) -> Self:
        """Builds an entry about `entry`. `seen` is that entry as the GM sees it."""
        known_as = kind_of(entry.kind).model_validate(entry.facts).who
        quoted = {"about": {"name": seen.content.who}} | (for_gm or {})
        about = Reference(number=seen.number, name=known_as)
        return cls(about=about, quoted_for_gm=quoted, **facts)

    def title(self, seen: Seen) -> str:
        roll = seen.subject
        number = roll.cited_number if roll else self.about.number
        name = (roll and roll.content.who) or self.about.name or _("Someone")
        label = f"#{number}" if number else roll and summary_of(roll).title
        return _("Ruling on %(roll)s") % {"roll": f"{label} ({name})" if label else name}

    def line_about(self, seen: Seen, told: Summary, message: str, outcome: str = "") -> Line:
        """A ruling on what followed from a deed adds nothing to the ruling on that deed."""
        if not seen.subject:
            return Line(told.title, outcome=mid_sentence(told.verdict), run=RULINGS)
        roll = line_of(seen.subject, summary_of(seen.subject))
        sequel = Sequel() if roll.deed and roll.sequel else None
        what = message % {"deed": roll.name or roll.what}
        return Line(what, outcome=outcome, sequel=sequel, run=RULINGS)


class Void(Judgement):
    key: ClassVar[str] = VOID

    def summary(self, seen: Seen) -> Summary:
        title = self.title(seen)
        return Summary(title, verdict=_("Voided"), tone="warn", icon="undo", quote=self.note)

    def line(self, seen: Seen, told: Summary) -> Line:
        return replace(self.line_about(seen, told, _("The GM voids “%(deed)s”")), tone="info")

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        return replace(subject, void=True)


class Ruling(Judgement):
    key: ClassVar[str] = RULING

    ruling: Annotated[Decision, PUBLIC]
    between: Annotated[list[Who], PUBLIC]

    @classmethod
    def deciding(cls, entry: Entry, seen: Seen, ruling: Decision, note: str) -> Self:
        sides = merged(entry.facts, entry.sealed)["sides"]
        between = [{key: side[key] for key in ("name", "npc") if key in side} for side in sides]
        hidden = {"between": entry.gm_only.get("sides", [])}
        return cls.on(entry, seen, hidden, ruling=ruling, between=between, note=note)

    def summary(self, seen: Seen) -> Summary:
        verdict, tone, icon = self.ruling.in_words(self.between)
        if self.ruling.marginal is False:
            verdict = _("No marginal success")
        roll = seen.subject.content if seen.subject else None
        if isinstance(roll, GameTest) and roll.outcome and roll.is_read_by_its_target:
            tone = "bad" if self.ruling.marginal is False else tone
            verdict, tone, icon = self.ruling.as_the_target_reads_it(verdict, tone, icon)
        return Summary(self.title(seen), verdict=verdict, tone=tone, icon=icon, quote=self.note)

    def line(self, seen: Seen, told: Summary) -> Line:
        names_a_winner = self.ruling.told_as.mark == "winner"
        outcome = told.verdict if names_a_winner else mid_sentence(told.verdict)
        return self.line_about(seen, told, _("The GM rules on “%(deed)s”"), outcome)

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        return replace(subject, ruling=self.ruling.model_dump(exclude_unset=True))


class Reveal(AboutAnother):
    """An entry that makes a roll known to all. Its readers are shown that roll itself.

    The copy that it holds says what was published. It is also all that a player's export has of a
    secret roll, whose own entry is in the GM's chain.
    """

    key: ClassVar[str] = REVEAL

    kind: Annotated[str, PUBLIC]
    roll: Annotated[Part, PUBLIC]
    ruling: Annotated[Part | None, PUBLIC]
    void: Annotated[bool, PUBLIC]

    @classmethod
    def of(cls, entry: Entry, seen: Seen, unhidden: Collection[str], note: str) -> Self:
        """Builds a roll's reveal. A character who is not among the `unhidden` stays nameless."""
        names = entry.gm_only.get("sides", [])
        told = {"sides": [name if name.get("character") in unhidden else {} for name in names]}
        return cls(
            kind=entry.kind,
            roll=merged(merged(entry.facts, entry.sealed), told),
            ruling=seen.ruling,
            void=seen.void,
            note=note,
            quoted_for_gm={"roll": entry.gm_only},
        )

    def amend(self, subject: Seen, entry: Entry) -> Seen:
        """Applies the reveal. Secret rulings now count, though their own entries stay unknown."""
        number = entry.link if entry.known else None
        fingerprint = chain.fingerprint(entry.digest) if entry.known else None
        return replace(
            subject,
            facts=subject.facts if subject.for_gm else merged(subject.facts, self.roll),
            ruling=self.ruling or subject.ruling,
            void=self.void or subject.void,
            revealed=True,
            can_reveal=subject.can_reveal and not is_for_the_table(entry),
            reveal=Revealed(number, fingerprint, self.note),
        )

    def stands_for(self, seen: Seen) -> Seen:
        return seen.subject or replace(
            seen,
            kind=self.kind,
            facts=self.roll,
            ruling=self.ruling,
            void=self.void,
            reveal=Revealed(seen.number, seen.fingerprint, self.note),
        )

    def summary(self, seen: Seen) -> Summary:
        story = summary_of(seen.shown)
        return replace(story, title=_("Revealed: %(title)s") % {"title": story.title})

    def as_json(self, seen: Seen) -> Part:
        return seen.shown.content.as_json(seen.shown) | self.model_dump(exclude_unset=True)
