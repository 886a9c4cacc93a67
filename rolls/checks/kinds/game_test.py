"""A test of the game: a side against a difficulty, or against another side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, ClassVar, Literal, Self

from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.games import deciding
from campaigns.games.checking import MAX_TEST_LENGTH
from campaigns.games.dice import Outcome, Standing, Throw, Verdict
from campaigns.games.playing import Rule, built_in_rules, thawed
from campaigns.lib.text import signed
from characters.sheets.catalogue import in_viewer_language
from rolls.checks import wording
from rolls.checks.kinds.roll import SideFacts, SkillNames, Who
from rolls.checks.kinds.table_roll import TableRoll
from rolls.log.facts import PUBLIC, SEARCHED, Facts, Id, Key, Name, Part, Unless
from rolls.log.kind import ANY_OTHER, Seen
from rolls.log.line import Line, mid_sentence
from rolls.log.summary import Side, Summary, addend

# The kind of an entry that carries its own test. A game's own key could be that of another kind.
FROZEN_TEST = "test"
# Odds are worked out for each pair of these, so there must be few of them.
_MODIFIERS = range(-200, 201)
_FROZEN_MODIFIERS = range(-3000, 3001)  # A rolled pool and its conditions go further.
_MARKS = {Standing.PAST: "check", Standing.LOCKED: "burst"}


class Ending(Facts):
    """How an outcome is shown: its name, its icon, and whether it passes."""

    names: Annotated[SkillNames, PUBLIC]
    passes: Annotated[bool, PUBLIC]
    mark: Annotated[Literal["star", "check", "equal", "cross", "burst", "winner"], PUBLIC]

    @classmethod
    def of(cls, rule: Rule, verdict: Verdict) -> Self:
        test, outcome = rule.test, verdict.outcome
        marks = (line.mark for line in test.outcomes if line.key == outcome and line.mark)
        mark: str = next(marks, None) or _MARKS.get(verdict.standing, "cross")
        if rule.is_opposed and outcome in (Outcome.AGENT, Outcome.REACTOR):
            mark = "winner"
        names, passes = test.outcome_names[outcome].pair, verdict.standing == Standing.PAST
        return cls.model_validate({"names": list(names), "passes": passes, "mark": mark})


@cache
def _built_in_endings() -> dict[str | None, Ending]:
    rules = built_in_rules().values()
    return {key: Ending.of(rule, rule.ruled(key)) for rule in rules for key in rule.outcomes}


class Decision(Facts):
    """What the dice, or the GM, made of a test."""

    outcome: Annotated[Key | None, PUBLIC] = None
    retry: Annotated[bool, PUBLIC] = False
    meaning: Annotated[str, PUBLIC] = ""
    marginal: Annotated[bool | None, PUBLIC] = None
    ending: Annotated[Ending | None, PUBLIC] = None  # None for a built-in test

    @classmethod
    def of(cls, verdict: Verdict, marginal: bool | None = None, rule: Rule | None = None) -> Self:
        """Builds a decision. `marginal` is kept only for the outcome that the GM may let pass."""
        if verdict.outcome != (rule.marginal_outcome if rule else Outcome.TIE):
            marginal = None
        decision = cls(
            outcome=str(verdict.outcome),
            retry=verdict.retry and not marginal,
            meaning=verdict.meaning,
            marginal=marginal,
        )
        if rule and not rule.is_built_in:
            return decision.model_copy(update={"ending": Ending.of(rule, verdict)})
        return decision

    @property
    def told_as(self) -> Ending:
        return self.ending or _built_in_endings()[self.outcome]

    @property
    def is_a_win(self) -> bool:
        return bool(self.marginal or (self.outcome and self.told_as.passes))

    def in_words(self, sides: Sequence[Who]) -> tuple[str, str, str]:
        """Returns the verdict, its tone and its icon."""
        if self.marginal:
            return _("Marginal success"), "good", "check"
        if (ending := self.told_as).mark != "winner":
            tone = "warn" if ending.mark == "equal" else "good" if ending.passes else "bad"
            return in_viewer_language(*ending.names), tone, ending.mark
        winner, loser = sides[:: 1 if self.outcome == Outcome.AGENT else -1]
        words = _("%(name)s wins") % {"name": winner.shown_name}
        # The colour says whether the result is good for the squad, whichever side it is on.
        if winner.npc == loser.npc:
            return words, "info", "flag"
        return (words, "bad", "cross") if winner.npc else (words, "good", "check")

    def as_the_target_reads_it(self, verdict: str, tone: str, icon: str) -> tuple[str, str, str]:
        """Rewords an NPC's attack for its targets, to whom a success is bad news."""
        if self.is_a_win:
            return _("The attack hits"), "bad", "burst"
        return (_("The attack misses"), "good", "check") if tone == "bad" else (verdict, tone, icon)


class Target(Who):
    npc: Annotated[bool, Unless.HIDDEN] = True


class GameTest(TableRoll, Decision):
    """A roll of a test. A built-in test is stored under its key; any other, in `frozen`."""

    key: ClassVar[str] = ANY_OTHER

    passive: Annotated[bool, PUBLIC] = False
    obstacle: Annotated[Name | None, PUBLIC, SEARCHED] = None
    obstacle_id: Annotated[Id | None, PUBLIC] = None
    target: Annotated[Target | None, PUBLIC] = None
    other_targets: Annotated[list[Name], PUBLIC, SEARCHED] = Field(
        default_factory=list, max_length=100
    )
    hidden_targets: list[Name] = Field(default_factory=list, max_length=100)
    attack: Annotated[Id | None, PUBLIC] = None  # lets the API be asked for its damage
    weapon: Annotated[Name, Unless.HIDDEN, SEARCHED] = ""
    power: Annotated[SkillNames | None, Unless.CONCEALED, SEARCHED] = None  # that it is rolled for
    option: Annotated[Key, PUBLIC] = ""
    tie_passes: bool | None = None  # set only where no obstacle keeps the terms
    frozen: Annotated[str, PUBLIC, Field(max_length=MAX_TEST_LENGTH)] = ""

    @staticmethod
    def rule(seen: Seen) -> Rule:
        """Returns the test's rule as it stood when the dice fell."""
        if not (frozen := seen.facts.get("frozen")):
            return built_in_rules()[seen.kind]
        numbers = (tuple(side.get("numbers", {}).items()) for side in seen.facts["sides"])
        return thawed(frozen).given(seen.facts.get("option", ""), *numbers)

    def test_key(self, seen: Seen) -> str:
        return self.rule(seen).key if self.frozen else seen.kind

    def as_json(self, seen: Seen) -> Part:
        payload = super().as_json(seen)
        payload.pop("frozen", None)
        return payload

    def as_ruled(self, seen: Seen) -> Self:
        """Returns the test with the GM's latest ruling in place of what the dice decided."""
        return self.model_validate(seen.result) if seen.ruling else self

    @property
    def on_a_tie(self) -> bool | None:
        """Whether a tie passes. None leaves it to the GM."""
        return self.marginal if self.tie_passes is None else self.tie_passes

    def awaits_marginal(self, seen: Seen) -> bool:
        ruled = self.as_ruled(seen)
        is_open = ruled.outcome is not None and ruled.marginal is None
        return is_open and ruled.outcome == self.rule(seen).marginal_outcome

    @property
    def targets(self) -> list[str]:
        """The names of the attack's targets."""
        first = [self.target.shown_name] if self.target else []
        return [*first, *self.other_targets, *self.hidden_targets]

    @property
    def strikes_at_the_squad(self) -> bool:
        """Whether a hit is bad news for those who read it."""
        return bool(self.sides[0].npc and self.target and not self.target.npc)

    @property
    def is_read_by_its_target(self) -> bool:
        """Whether this is an NPC's attack on the squad with no opposing roll."""
        return self.strikes_at_the_squad and not self.sides[1].character

    @property
    def names_something(self) -> bool:
        has_specialty = any(side.specialty for side in self.sides)
        return bool(self.obstacle or self.targets or has_specialty) or super().names_something

    def parts(self, visibility: str) -> list[Part]:
        facts, sealed, gm_only = super().parts(visibility)
        # A difficulty holds no place in the GM's list of names.
        if "sides" in gm_only and not (self.sides[1].character or gm_only["sides"][1]):
            del gm_only["sides"][1]
        return [facts, sealed, gm_only]

    def check(self, seen: Seen) -> None:
        super().check(seen)
        added = (side.modifier if seen.kind == FROZEN_TEST else side.added for side in self.sides)
        allowed = _FROZEN_MODIFIERS if self.frozen else _MODIFIERS
        is_sound = all(n in allowed for n in (*added, *(side.modifier for side in self.sides)))
        is_sound &= seen.kind == FROZEN_TEST or (seen.kind in built_in_rules() and not self.frozen)
        if seen.for_gm or seen.revealed:
            rule = self.rule(seen)
            is_sound &= {self.outcome, self.as_ruled(seen).outcome} <= {*rule.test.outcome_names}
            if self.frozen:  # This raises unless the faces fit its dice.
                rule.results(*(Throw(tuple(s.dice or ()), s.modifier) for s in self.sides))
            else:
                is_sound &= {self.outcome, self.as_ruled(seen).outcome} <= {*rule.outcomes}
                counts = [len(side.dice) for side in self.sides if side.dice is not None]
                is_sound &= counts == list(rule.dice)
        if not is_sound:
            raise ValueError("The test could not have gone like this.")

    def summary(self, seen: Seen) -> Summary:
        if not self.outcome:
            return self.blind_summary()
        ruled, rule = self.as_ruled(seen), self.rule(seen)
        winner = Outcome.AGENT, Outcome.REACTOR
        sides = (
            _side(side, ruled.outcome == won) for side, won in zip(self.sides, winner, strict=True)
        )
        verdict, tone, icon = ruled.in_words(self.sides)
        lines = [*self._ties(), *ruled._meaning(rule), *self._dice_rules(), *self._sources(rule)]
        if self.is_read_by_its_target:
            verdict, tone, icon = ruled.as_the_target_reads_it(verdict, tone, icon)
            lines = [line for line in lines if line not in (_("A hit."), _("A miss."))]
        if ruled.outcome != self.outcome:
            message = _("Overruled by the GM. The dice said: %(verdict)s.")
            lines.append(message % {"verdict": self.in_words(self.sides)[0]})
        is_critical = ruled.told_as.mark in ("star", "burst") or ruled.meaning.endswith(
            ("_best", "_worst")
        )
        return Summary(
            title=self._title(rule),
            sides=tuple(sides),
            verdict=verdict,
            tone=tone,
            icon=icon,
            lines=tuple(lines),
            quote=self.note,
            marks=tuple(self.marks()),
            is_event=is_critical and not seen.void,
            has_idle_target=bool(self.frozen) and not (self.sides[1].dice or rule.has_a_target),
        )

    def line(self, seen: Seen, told: Summary) -> Line:
        if not self.outcome:
            return self.blind_line(told)
        ruled, name = self.as_ruled(seen), self._deed_in_words()
        mark = ruled.told_as.mark
        what, outcome, tone = name, told.verdict, ""
        if mark != "winner" or ruled.marginal:
            outcome = mid_sentence(ruled.in_words(self.sides)[0])
            if self.sides[0].npc and not self.is_read_by_its_target:
                tone = "info"  # An NPC's success is no good news for the squad.
        if self.targets and not self.awaits_marginal(seen):
            what = self._attack_in_words(ruled.is_a_win)
            is_plain = mark in ("check", "cross", "winner") and not ruled.marginal
            outcome = "" if is_plain and not told.is_event else outcome
        return Line(
            what,
            self._figures(seen, told),
            outcome,
            tone=tone,
            name=name,
            deed=self.attack or str(seen.id),
            whom=", ".join(self.targets),
        )

    @property
    def _means(self) -> str:
        return in_viewer_language(*self.power) if self.power else self.weapon

    def _deed_in_words(self) -> str:
        own, other = self.sides
        names = {"name": own.shown_name, "skill": own.skill_name, "power": self._means}
        names["other"] = ", ".join(self.targets) or other.shown_name
        if self.power:
            return _("%(name)s uses %(power)s") % names
        if self.targets:
            return _("%(name)s attacks %(other)s") % names
        tests = _("%(name)s tests %(skill)s")
        if other.skill:
            tests = _("%(name)s tests %(skill)s against %(other)s")
        return tests % names + (f" ({self.obstacle})" if self.obstacle else "")

    def _attack_in_words(self, hits: bool) -> str:
        """No name takes an article, since its gender is unknown."""
        message = _("%(name)s hits %(other)s") if hits else _("%(name)s misses %(other)s")
        deed = message % {"name": self.sides[0].shown_name, "other": ", ".join(self.targets)}
        names = {"deed": deed, "weapon": self._means}
        return _("%(deed)s with %(weapon)s") % names if self._means else deed

    def _figures(self, seen: Seen, told: Summary) -> str:
        own, other = self.sides
        if own.total is None:
            if not other.skill or other.total is None:
                return ""
            names = {"name": other.shown_name, "total": signed(other.total)}
            return _("%(name)s rolls %(total)s") % names
        figures, limit = {"total": signed(own.total)}, None
        if self.frozen and not other.skill and other.total is not None:
            limit = self.rule(seen).number_to_stay_under(own.modifier, other.modifier, other.total)
        if limit is not None:
            message = _("rolls %(total)s, needing %(limit)s or less")
            return message % (figures | {"limit": signed(limit)})
        if other.total is None or told.has_idle_target:
            return _("rolls %(total)s") % figures
        return _("%(total)s against %(other)s") % (figures | {"other": signed(other.total)})

    def _title(self, rule: Rule) -> str:
        means = self._means
        if self.targets:
            message = _("%(weapon)s: attack on %(name)s") if means else _("Attack on %(name)s")
            return message % {"weapon": means, "name": ", ".join(self.targets)}
        return means or self.obstacle or wording.name_of_test(rule)

    def _sources(self, rule: Rule) -> Iterator[str]:
        if self.option:
            yield in_viewer_language(*rule.test.options[self.option].name.pair)
        for side in self.sides:
            if line := side.sources_in_words():
                yield f"{side.shown_name}: {line}" if rule.is_opposed else line

    def _ties(self) -> Iterator[str]:
        typed = max(side.physical_ties for side in self.sides)
        for number, throw in enumerate(self.tied_throws()):
            sides = zip(self.sides, throw, strict=True)
            throws = " × ".join(_tied_throw(side, faces) for side, faces in sides if faces != [])
            if number < typed:
                yield _("Physical dice tied, and the server threw again: %(throws)s") % {
                    "throws": throws
                }
            else:
                yield _("Tied, and thrown again: %(throws)s") % {"throws": throws}

    def _dice_rules(self) -> dict[str, None]:
        terms = (term for side in self.sides for term in side.terms)
        return dict.fromkeys(line for term in terms for line in term.rules_in_words())

    def _meaning(self, rule: Rule) -> Iterator[str]:
        test, mark = rule.test, self.told_as.mark
        is_plain = mark != "equal" and (rule.is_opposed or mark not in ("star", "burst"))
        keys: Sequence[str] = self.meaning.split()
        if not (self.frozen or rule.is_opposed):
            keys = deciding.ruled(test, str(self.outcome)).meanings
        agent, reactor = self.sides
        texts = [test.meaning(key, (agent.skill or "", reactor.skill or "")) for key in keys]
        if self.marginal is not None and test.marginal:
            said = test.marginal.granted if self.marginal else test.marginal.denied
            texts = [said] if said else []
        if self.targets and (self.marginal is not None or is_plain):
            yield _("A hit.") if self.is_a_win else _("A miss.")
        elif texts:
            names = {"agent": agent.shown_name, "reactor": reactor.shown_name}
            meaning = " ".join(text.filled(get_language(), **names) for text in texts)
            is_undecided = self.outcome == rule.marginal_outcome and self.marginal is None
            yield f"{meaning} {self._retry()}" if self.retry and not is_undecided else meaning

    def _retry(self) -> str:
        """Says when a failed test may be tried again, and whether the GM must allow it."""
        if not (self.obstacle or self.self_set):
            return _("The GM may allow another try.")
        if self.passive:
            return _("One more try next round.")
        return _("One more try next round, if circumstances allow.")


def _tied_throw(side: SideFacts, faces: list[int] | None) -> str:
    """Writes a throw that tied, as in `3+3 + 2 = 8`."""
    if not faces:
        return "?"
    if side.terms:  # An expression need not add up its dice.
        return " ".join(map(str, faces))
    return f"{'+'.join(map(str, faces))} {addend(side.added)} = {signed(sum(faces) + side.added)}"


def _side(side: SideFacts, won: bool) -> Side:
    if side.terms:
        name, skill = _("GM"), _("difficulty %(number)d") % {"number": side.modifier}
        if side.skill:
            name, skill = side.shown_name, f"{side.skill_name} {signed(side.modifier)}"
        return replace(side.evaluated(name, skill), won=won, critical=side.critical_mark)
    if side.skill and side.dice == []:
        skill = f"{side.skill_name} {signed(side.modifier)}"
        return Side(side.shown_name, skill, total=side.total, won=won)
    if side.skill:
        numbers = [side.level, side.bonus] if side.bonus else [side.level]
        return side.thrown(side.shown_name, side.skill_name, *numbers, won=won)
    if side.dice == [] and side.difficulty not in (None, side.total):
        skill = _("difficulty %(number)d") % {"number": side.difficulty}
        return Side(pgettext("of a roll", "Target"), skill, total=side.total)
    if not side.dice or side.difficulty is None:
        return Side(_("Difficulty"), total=side.total)
    skill = _("difficulty %(number)d") % {"number": side.difficulty}
    return side.thrown(_("GM"), skill, side.difficulty)
