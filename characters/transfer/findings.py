"""What the readers find in a file, checked as it arrives. Every remark says where it comes from."""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.parts import Choice
from campaigns.games.sheets import Sheet
from campaigns.games.skills import Skill
from campaigns.lib.bbcode import JOINER, unescape
from campaigns.lib.refusals import Invalid, Problem, TooLarge
from campaigns.lib.text import clean_line, clean_text
from characters.sheets.catalogue import name_of
from characters.sheets.checking import without_repeats
from characters.sheets.checking_parts import clean_fields
from characters.transfer import limits
from characters.transfer.belongings import Belongings
from characters.transfer.numbers import is_blank, is_numeral, whole_number
from characters.transfer.vocabulary import (
    ABOUT_A_SKILL,
    FIELDS,
    LONG_TEXTS,
    NUMBERS,
    Label,
    Part,
    Vocabulary,
    named_among,
)

_BETWEEN_SPECIALTIES = re.compile(rf"(?:[,;/\n]| (?:e|and) )(?!{JOINER})")
_BETWEEN_POWERS = re.compile(rf"[,;\n](?!{JOINER})")
_CURRENT_AND_FULL = re.compile(r"([-−]?\d{1,4}) ?(?:/|de|of) ?(\d{1,4})")


@dataclass(frozen=True)
class Reading:
    sheets: list[Sheet]
    warnings: list[str]
    players: list[str]  # one for each sheet, as is the next
    belongings: list[Belongings]


@dataclass
class _GivenLevel:
    """One of the times that a sheet gives a skill's level."""

    level: int
    place: str
    specialties: list[str] = field(default_factory=list)


@dataclass(eq=False)
class FoundSheet:
    """One character, as far as it has been read."""

    place: str = ""
    title: tuple[str, str] | None = None  # a line that may be the name, and its place
    fallback_name: str = ""  # a worksheet's tab
    fields: dict[Label, Any] = field(default_factory=dict)
    levels: dict[Skill, list[_GivenLevel]] = field(default_factory=dict)
    details: dict[tuple[Label, Skill], Any] = field(default_factory=dict)
    totals: dict[int, str] = field(default_factory=dict)
    last_skill: Skill | None = None
    choices: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # of the game's fields
    powers: list[str] = field(default_factory=list)
    own_powers: list[dict[str, Any]] = field(default_factory=list)
    player: str = ""
    belongings: Belongings = field(default_factory=Belongings)


def split_specialties(text: str) -> list[str]:
    return [unescape(each).strip() for each in _BETWEEN_SPECIALTIES.split(text)]


def excerpt(text: str) -> str:
    words = " ".join(unescape(text[:200]).split()).encode(errors="replace").decode()
    return words if len(words) <= 60 else f"{words[:59]}…"


class Findings:
    """Collects what the readers find. A reader sets `place`, then tells what stands there."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.place = ""
        self.drafts: list[FoundSheet] = []
        self.draft = FoundSheet()
        self.errors: list[Problem] = []
        self.warnings: list[str] = []
        # By place, for `mentions` to check.
        self.skills_read: dict[str, set[object]] = defaultdict(set)
        self.said: dict[str, list[str]] = defaultdict(list)
        self.deadline = time.thread_time() + limits.READING_SECONDS

    def check_time(self) -> None:
        if time.thread_time() > self.deadline:
            raise TooLarge(_("This takes too long to read. Leave out what is not a sheet."))

    def refuse(self, message: str) -> None:
        self.errors.append(Problem(None, f"{self.place}: {message}"))
        if len(self.errors) >= limits.ERRORS:
            raise Invalid.listing(self.errors)

    def warn(self, message: str, place: str = "") -> None:
        self.said[place or self.place].append(message)
        self.warnings.append(f"{place or self.place}: {message}")

    def leave_out(self, text: str, place: str = "") -> None:
        hint = self.hint(re.sub(r"\d", "", text[:200])) if re.search(r"\d", text) else ""
        self.warn(_("“%(text)s” was left out.") % {"text": excerpt(text)} + hint, place)

    def hint(self, written: str) -> str:
        """Names the skill that this may be a misspelling of."""
        is_known = self.vocabulary.meaning(written) or self.vocabulary.skill_at(written, 0)
        near = None if is_known else self.vocabulary.nearest(written)
        return " " + _("Did you mean %(skill)s?") % {"skill": name_of(near)} if near else ""

    def stranger(self, text: str) -> None:
        """Leaves out what may be an unknown skill, so that its details go to no other."""
        self.draft.last_skill = None
        self.leave_out(text)

    def next_sheet(self) -> None:
        if self.draft.fields or self.draft.levels:
            if self.draft not in self.drafts:
                self.drafts.append(self.draft)
        elif self.draft.title:
            self.leave_out(*self.draft.title)
        if self.draft not in self.drafts:
            for text in (*self.draft.texts.values(), *self.draft.choices.values()):
                self.leave_out(text)
        self.draft = FoundSheet()
        if len(self.drafts) > limits.SHEETS:
            message = _("A file may hold at most %(limit)d sheets. Split it.")
            raise TooLarge(message % {"limit": limits.SHEETS})

    def turn_to(self, name: str, since: int) -> None:
        """Switches to the sheet of that name, for a table that gives the name on every row."""
        earlier = [each for each in self.drafts[since:] if each.fields.get(Label.NAME) == name]
        if earlier and self.draft.fields.get(Label.NAME) not in (None, name):
            self.next_sheet()
            self.draft = earlier[-1]
        self.labelled(Label.NAME, "", name)

    def title(self, text: str) -> None:
        """Takes a line that looks like a name, with no label to say so."""
        if self.draft.title and self.draft.levels and Label.NAME not in self.draft.fields:
            self.next_sheet()
        if self.draft.levels or Label.NAME in self.draft.fields:
            self.leave_out(text)
            return
        if self.draft.title:
            self.leave_out(*self.draft.title)
        self.draft.title = text, self.place

    def level(self, skill: Skill, text: str) -> None:
        self.draft.last_skill = skill
        self.skills_read[self.place].add(skill)
        self.draft.place = self.draft.place or self.place
        if is_blank(text):
            return
        level = self._in_range(name_of(skill), text, self.vocabulary.levels_of(skill))
        if level is not None:
            self.draft.levels.setdefault(skill, []).append(_GivenLevel(level, self.place))

    def detail(self, label: Label, skill: Skill, text: str) -> None:
        """Takes a skill's justification, cited passage or specialties."""
        if label is Label.SPECIALTIES:
            self.specialties(skill, split_specialties(text))
        else:
            self.exact_detail(label, skill, unescape(text))

    def exact_detail(self, label: Label, skill: Skill, text: str) -> None:
        if text := self._clean(label, text):
            first = self.draft.details.setdefault((label, skill), text)
            if first != text:
                self.leave_out(text)

    def specialties(self, skill: Skill, names: Sequence[str]) -> None:
        if skill.specialties is None:
            if any(names):
                self.leave_out(f"{limits.NAMES[Label.SPECIALTIES]}: {', '.join(names)}")
        elif len(names) > limits.SPECIALTIES:
            self.refuse(_("%(skill)s: name one specialty per level.") % {"skill": name_of(skill)})
        elif cleaned := [name for each in names if (name := self._clean(Label.SPECIALTIES, each))]:
            known = self.draft.details.get((Label.SPECIALTIES, skill), [])
            self.draft.details[Label.SPECIALTIES, skill] = without_repeats(known + cleaned)
            if given := self.draft.levels.get(skill):
                given[-1].specialties += cleaned

    def labelled(self, label: Label, written: str, text: str) -> None:
        """Takes the text that follows a known label. `written` is the label as the file had it."""
        if is_blank(text) and JOINER not in text and label not in LONG_TEXTS:
            return
        if label in FIELDS and (label not in NUMBERS or is_numeral(text) or re.search(r"\d", text)):
            self.exact_field(label, unescape(text))
        elif label is Label.ASIDE and (part := self.vocabulary.part(written)):
            self.part(part, unescape(text))
        elif label is Label.ASIDE and self.vocabulary.lists_powers(written):
            for power in filter(None, map(str.strip, _BETWEEN_POWERS.split(text))):
                self.power(unescape(power))
        elif label is Label.SURNAME and (name := self.draft.fields.get(Label.NAME)):
            whole = name if name.endswith(text) else f"{name} {text}"
            self.draft.fields[Label.NAME] = self._clean(Label.NAME, whole)
        elif label is Label.PLAYER and (player := self.vocabulary.player(text)):
            if self.draft.levels and self.draft.player not in ("", player):
                self.next_sheet()
            self.draft.player = player
        elif label in ABOUT_A_SKILL and self.draft.last_skill:
            self.detail(label, self.draft.last_skill, text)
        elif label in (Label.TOTAL, Label.LEVEL) and (total := whole_number(text)) is not None:
            self.draft.totals[total] = self.place
        elif label is not Label.HEADING or whole_number(text) is None:
            self.leave_out(f"{written}: {text}")

    def part(self, part: Part, text: str) -> None:
        """Takes the text of a field, or the option that was taken in a choice."""
        value: str | None
        if isinstance(part, Choice):
            option = named_among(part.options, text)
            found, value = self.draft.choices, option.key if option else None
        else:
            try:
                cleaned = clean_fields(self.vocabulary.campaign, {part.key: text})
            except Invalid as refusal:
                self.warn(f"{_('“%(text)s” was left out.') % {'text': excerpt(text)}} {refusal}")
                return
            found, value = self.draft.texts, cleaned.get(part.key)
        if value is None or found.setdefault(part.key, value) != value:
            self.leave_out(f"{name_of(part)}: {text}")

    def power(self, name: str) -> None:
        self.check_time()
        if not (power := named_among(self.vocabulary.campaign.game.powers, name)):
            self.leave_out(name)
        elif power.key not in self.draft.powers:
            self.draft.powers.append(power.key)

    def exact_field(self, label: Label, text: str) -> None:
        value = self._number(label, text) if label in NUMBERS else self._clean(label, text)
        if value in (None, ""):
            return
        if label is Label.NAME and self.draft.fields.get(label, value) != value:
            self.next_sheet()
        self.draft.place = self.draft.place or self.place
        fields = self.draft.fields
        if label in LONG_TEXTS and fields.get(label, value) != value:
            fields[label] = self._clean(label, f"{fields[label]}\n\n{value}")
        elif fields.setdefault(label, value) != value:
            self.leave_out(f"{limits.NAMES[label]}: {text}")

    def _number(self, label: Label, text: str) -> int | None:
        if label is Label.HIT_POINTS and (both := _CURRENT_AND_FULL.fullmatch(text)):
            text = both[2]
            if both[1] != text:
                message = _("“%(text)s” was read as %(full)s hit points, with no wounds.")
                self.warn(message % {"text": both[0], "full": text})
        text = re.sub(r"(?<=\d) ?m$", "", text)
        return self._in_range(str(limits.NAMES[label]), text, limits.NUMBERS[label])

    def _in_range(self, name: str, text: str, allowed: range) -> int | None:
        number = whole_number(text)
        if number is not None and number in allowed:
            return number
        message = _("%(skill)s must be a whole number from %(low)d to %(high)d, not “%(value)s”.")
        names = {"skill": name, "value": excerpt(text), "low": allowed[0], "high": allowed[-1]}
        self.refuse(message % names)
        return None

    def _clean(self, label: Label, text: str) -> str:
        clean = clean_line if label in limits.ONE_LINE else clean_text
        try:
            return clean(text, field="", label=str(limits.NAMES[label]), limit=limits.TEXTS[label])
        except Invalid as refusal:
            self.refuse(str(refusal))
            return ""

    def finish(self, *, needs_skills: bool = True) -> Reading:
        self.next_sheet()
        sheets = [self._sheet(draft) for draft in self.drafts]
        if self.errors:
            raise Invalid.listing(self.errors)
        if not any(d.levels or (not needs_skills and d.fields) for d in self.drafts):
            example = name_of(next(iter(self.vocabulary.skills.values())))
            message = _("No skill with a level was found. Write one a line, like “%(skill)s: 3”.")
            raise Invalid(message % {"skill": example})
        warnings = self.warnings[: limits.WARNINGS]
        if more := len(self.warnings) - len(warnings):
            warnings.append(_("More warnings that are not shown: %(count)d.") % {"count": more})
        players = [each.player for each in self.drafts]
        return Reading(sheets, warnings, players, [each.belongings for each in self.drafts])

    def _sheet(self, draft: FoundSheet) -> Sheet:
        settled = {skill.key: self._settled(draft, skill) for skill in draft.levels}
        self.place = draft.place
        self._settle_name(draft)
        levels = self.vocabulary.scales.raised(settled)
        fields: dict[str, Any] = {label.value: value for label, value in draft.fields.items()}
        for (label, skill), value in draft.details.items():
            fields.setdefault(label.value, {})[skill.key] = value
        for skill in dict.fromkeys(skill for _label, skill in draft.details):
            if skill.key not in levels:
                self.warn(_("%(skill)s has a text but no level.") % {"skill": name_of(skill)})
        fields |= {"powers": tuple(draft.powers), "own_powers": tuple(draft.own_powers)}
        sheet = Sheet(skills=levels, choices=draft.choices, fields=draft.texts, **fields)
        self._check_sums(sheet, draft, sum(settled.values()))
        return sheet

    def _settled(self, draft: FoundSheet, skill: Skill) -> int:
        """Settles a repeated skill.

        `Idioma (alemão) 1` and `(italiano) 1` add; others must agree.
        """
        first, *repeats = given = draft.levels[skill]
        if repeats and all(g.specialties and g.level in (0, len(g.specialties)) for g in given):
            names = without_repeats([name for g in given if g.level for name in g.specialties])
            self.place = repeats[-1].place
            draft.details[Label.SPECIALTIES, skill] = names
            if not names:
                del draft.details[Label.SPECIALTIES, skill]
            allowed = self.vocabulary.levels_of(skill)
            return self._in_range(name_of(skill), str(len(names)), allowed) or 0
        for repeat in repeats:
            self.place = repeat.place
            facts = {"skill": name_of(skill), "first": first.level, "place": first.place}
            if repeat.level != first.level:
                message = _(
                    "%(skill)s is %(value)s here, but %(first)d before (%(place)s). Keep one."
                )
                self.refuse(message % (facts | {"value": repeat.level}))
            elif repeat.specialties != first.specialties:
                message = _("%(skill)s %(first)d was given before (%(place)s), and counts once.")
                self.warn(message % facts)
        return first.level

    def _settle_name(self, draft: FoundSheet) -> None:
        if draft.fallback_name and not draft.title and Label.NAME not in draft.fields:
            draft.title = draft.fallback_name, draft.place
        if draft.title and Label.NAME not in draft.fields:
            text, self.place = draft.title
            draft.fields[Label.NAME] = self._clean(Label.NAME, unescape(text))
            self.warn(_("“%(text)s” was taken as the name.") % {"text": excerpt(text)})
        elif Label.NAME not in draft.fields:
            self.warn(_("this sheet has no name."))
        elif draft.title and draft.title[0] != draft.fields[Label.NAME]:
            self.leave_out(*draft.title)

    def _check_sums(self, sheet: Sheet, draft: FoundSheet, added: int) -> None:
        spent = self.vocabulary.scales.spent(sheet.skills)
        budget = self.vocabulary.budget
        if not draft.levels:
            self.warn(_("this sheet has no skills."))
        elif draft.totals and not {added, spent} & {*draft.totals, sum(draft.totals)}:
            total, place = draft.totals.popitem()
            message = _("the total says %(total)d, but the levels add up to %(spent)d.")
            self.warn(message % {"total": total, "spent": added}, place)
        if budget is not None and spent + sheet.unspent > budget:
            message = _("%(points)d points are more than the %(budget)d of a new character.")
            self.warn(message % {"points": spent + sheet.unspent, "budget": budget})
