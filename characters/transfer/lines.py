"""Reads a sheet that was typed line by line, in a forum post, a chat or a text file.

A line is a run of parts: levels, labels with their values, and whatever else. That last kind is
left out with a warning, so it never refuses the file.
"""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.games.skills import Skill
from campaigns.lib.bbcode import JOINER
from characters.sheets.catalogue import name_of
from characters.transfer import limits
from characters.transfer.findings import Findings, excerpt, split_specialties
from characters.transfer.numbers import is_numeral
from characters.transfer.phrases import Entry, Labelled, Phrase, looks_like_a_name
from characters.transfer.vocabulary import (
    ABOUT_A_SKILL,
    HEADINGS,
    LONG_TEXTS,
    NUMBERS,
    Label,
    squash,
)

_VERBATIM = re.compile(f"([^:{JOINER}]{{1,60}}): ({JOINER}.*)")
_STRUCK = re.compile(r"~~([^~]{1,200})~~")
# Marks that may be a count, a tick or a footnote.
_DOUBTFUL_MARKS = re.compile(r"(?:[-*•] )?([^*•:]{1,60}?)(?:: ?| )([*•✔✓✅☑][*•✔✓✅☑\ufe0f ]*)")
_NAME_IN_A_TITLE = re.compile(r"(?:ficha d[eoa]|character sheet (?:of|for)) (.+)", re.I)
_NAME_WITH_NO_COLON = re.compile(r"\A(\W*n[oa]me) +(?!d[eoa]\b|[eé] |completo)(?=\w[^:=]*$)", re.I)
_INTRODUCE_LEVELS = (*HEADINGS, Label.LEVEL)


@dataclass
class _LongText:
    """A backstory, a list of equipment or notes, which run on until the next label."""

    label: Label
    place: str
    lines: list[str]
    under_heading: bool


class LineReader:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.words = findings.vocabulary
        self.long_text: _LongText | None = None
        self.waiting: Skill | Labelled | None = None  # its value may be on the next line

    def end_text(self) -> None:
        text, self.long_text, self.waiting = self.long_text, None, None
        if text:
            place, self.findings.place = self.findings.place, text.place
            self.findings.labelled(text.label, "", "\n".join(text.lines))
            self.findings.place = place

    def read(self, raw: str, *, numbered: bool = False) -> None:
        """Reads one line. `numbered` says that its first number is only its place in a list."""
        findings, waiting = self.findings, self.waiting
        findings.check_time()
        if (exact := _VERBATIM.fullmatch(raw)) and (label := self.words.label(exact[1])):
            self.end_text()
            findings.labelled(label, exact[1], exact[2])
            return
        if self.long_text and self._continues(self.long_text, Phrase(raw, self.words)):
            self.long_text.lines.append(raw)
            return
        raw = _NAME_WITH_NO_COLON.sub(r"\1: ", _STRUCK.sub(self._unless_a_level, raw))
        line = Phrase(raw, self.words)
        at = line.past_marks(line.start + 1) if numbered else line.start
        if at == len(line):
            return
        self.end_text()
        marks = _DOUBTFUL_MARKS.fullmatch(raw.strip())
        if marks and (skill := self.words.skill(marks[1])):
            findings.level(skill, marks[2])
        elif isinstance(waiting, Skill) and line.has(r"(?:u:?)?[Nn]u?$", at):
            findings.level(waiting, line.text(at + (2 if line.has("u:", at) else 0)))
        elif isinstance(waiting, Labelled) and not (line.label(at) or line.has(r"N?-?S", at)):
            findings.labelled(waiting.label, waiting.written, line.text(at))
        else:
            while at < len(line):
                at = line.past_marks(self._read_part(line, at))

    def _unless_a_level(self, struck: re.Match[str]) -> str:
        inside = Phrase(struck[1], self.words)
        if not (is_numeral(struck[1]) or inside.entry(inside.start)):
            return struck[0]
        self.findings.leave_out(struck[0])
        return ""

    def _continues(self, text: _LongText, line: Phrase) -> bool:
        at = line.start
        if (found := line.label(at)) and _ends_a_text(line, found):
            return False
        # `Rádio 1` is a thing in a list of equipment, and a sentence in a backstory that
        # follows the skills.
        if text.label is Label.BACKSTORY:
            keeps_levels = bool(self.findings.draft.levels)
        else:
            keeps_levels = text.under_heading and bool(not text.lines or text.lines[-1].strip())
        is_level = (entry := line.entry(at)) and entry.level
        if is_level and not keeps_levels:
            return False
        if is_level or (not keeps_levels and not found and line.has(r"S:?N|W{1,3}:?N$", at)):
            message = _("“%(text)s” was read as part of “%(label)s”, not as a level.")
            names = {"text": excerpt(line.text(at)), "label": limits.NAMES[text.label]}
            self.findings.warn(message % names)
        return True

    def _read_part(self, line: Phrase, at: int) -> int:
        """Reads the part that begins here, and returns where it ends."""
        if entry := line.entry(at):
            return self._read_levels(line, entry)
        if found := line.label(at):
            return self._read_labelled(line, found)
        if (skill := line.skills.get(at)) and self._read_skill_alone(line, at, skill):
            return len(line)
        end = line.next_part(at, after=",:-N")
        text = line.text(at, end).rstrip(" ,;|:-–—=")
        whose = _NAME_IN_A_TITLE.fullmatch(text)
        name = whose[1] if whose else text
        if looks_like_a_name(name) and not line.has(f".{{0,{at}}}S", 0):
            self.findings.title(name)
            return end
        end = line.next_part(at, after=",N")
        text = line.text(at, end).rstrip(" ,;|")
        if line.has(r"S\W?NW", at):
            message = _(
                "“%(text)s” was not read as a level. Put a dash between a level and a note."
            )
            self.findings.warn(message % {"text": excerpt(text)})
        else:
            self.findings.stranger(text)
        return end

    def _read_levels(self, line: Phrase, entry: Entry) -> int:
        at = line.past(r"[)*]*(?:[-,.:]+|//)?b?", entry.end)
        following = line.past_marks(line.past(r"\W*e", entry.end))
        found = line.label(following)
        is_another_part = line.entry(following) or (found and found.value_at < len(line))
        set_off = (
            r"[)*]*(?:[-.:b]|//)" if line.is_unknown_pair(following) else r"[)*]*(?:[-,.:b]|//)"
        )
        if line.has(set_off, entry.end) and not is_another_part:
            end = line.next_part(at, after=",")
        else:
            at = end = following
        for skill, brackets in entry.skills:
            self.findings.level(skill, self._signed(entry, skill))
            self._explain(skill, brackets, line.text(at, end).rstrip(" ,;|"))
        return end

    def _signed(self, entry: Entry, skill: Skill) -> str:
        """Settles whether a dash or a point before a level belongs to it."""
        level, gap = entry.level, entry.before_level
        if re.search("[ :=][.,]$", gap):
            return gap[-1] + level
        if not self.words.has_negative_levels:
            if re.search("[:=] ?[-−] $|− ?$", gap):
                return f"-{level}"
            return level.lstrip("-–") if gap.endswith("-") or not gap else level
        if level[:1].isdigit() and gap.rstrip().endswith(("-", "–", "−")):
            message = _(
                "write “%(skill)s: +%(value)s” or “%(skill)s: -%(value)s”, to show the sign."
            )
            self.findings.refuse(message % {"skill": name_of(skill), "value": excerpt(level)})
        return level

    def _explain(self, skill: Skill, brackets: str, note: str) -> None:
        """Sorts the texts beside a level into specialties and a justification."""
        if not brackets and _are_well_known(skill, note):
            brackets, note = note, ""
        longest = max(map(len, split_specialties(brackets)))
        if skill.specialties is not None and longest <= limits.TEXTS[Label.SPECIALTIES]:
            self.findings.detail(Label.SPECIALTIES, skill, brackets)
            brackets = ""
        self.findings.detail(Label.JUSTIFICATION, skill, " — ".join(filter(None, [brackets, note])))

    def _read_labelled(self, line: Phrase, found: Labelled) -> int:
        label, written, at = found
        if label in LONG_TEXTS:
            lines = [line.text(at)] if at < len(line) else []
            self.long_text = _LongText(label, self.findings.place, lines, under_heading=not lines)
            return len(line)
        if line.past_marks(at) == len(line):
            self.waiting = None if label in (*_INTRODUCE_LEVELS, Label.ASIDE) else found
            return len(line)
        if label in _INTRODUCE_LEVELS and (line.entry(at) or not line.has("[Nn]", at)):
            return at
        end = len(line) if label in ABOUT_A_SKILL else line.next_part(at)
        value = line.text(at, end)
        self.findings.labelled(
            label, written, value if end == len(line) else value.strip(" ,;|/-–—")
        )
        return end

    def _read_skill_alone(self, line: Phrase, at: int, skill: Skill) -> bool:
        """Reads a line that opens with a skill, where no level follows the skill at once."""
        text = line.text(at + 2)
        if line.has(r"S\W*$", at) and len(line.skills) == 1:
            self.findings.level(skill, "")
            self.waiting = skill
        elif not line.has("S[:-]", at):
            return False
        elif late := re.search(r"[,(-]u:?N\W*$", line.shape):
            self.findings.level(skill, line.text(line.shape.rindex("N")).rstrip(")."))
            self._explain(skill, "", line.text(at + 2, late.start()))
        elif _are_well_known(skill, text) or (
            skill in self.findings.draft.levels and not line.has("S.N", at)
        ):
            self._explain(skill, "", text)
        elif " " not in text:
            self.findings.level(skill, text)
        else:
            return False
        return True


def _ends_a_text(line: Phrase, found: Labelled) -> bool:
    """Tells a field from a line of a story, such as `Vida: dura` or `Idade: 12`."""
    if found.value_at < len(line) and found.label in (*NUMBERS, *_INTRODUCE_LEVELS, Label.TOTAL):
        return bool(line.has("N", found.value_at) or line.entry(found.value_at))
    return found.value_at == len(line) or found.label is not Label.ASIDE


def _are_well_known(skill: Skill, text: str) -> bool:
    """Whether a text starts with one of the skill's suggested specialties, as in `italiano`."""
    known = {squash(name) for names in skill.specialties or () for name in names.pair}
    return squash(split_specialties(text)[0]) in known
