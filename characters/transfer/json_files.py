"""Sheets as versioned JSON, out and in. The API's bare sheets and lists are read too."""

import json
import re
from dataclasses import asdict, fields, replace
from typing import Any
from uuid import uuid4

from django.utils.text import slugify
from django.utils.translation import gettext as _
from pydantic import ConfigDict, TypeAdapter

from campaigns.games.parts import MAX_POWERS
from campaigns.games.sheets import Sheet
from campaigns.games.skills import Skill
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_line
from characters.sheets.checking_parts import clean_own_powers
from characters.sheets.house_rules import OWN_SKILLS_LIMIT, SKILL_NAME_LIMIT
from characters.sheets.item_designs import ITEM_LIMIT
from characters.sheets.kept_rolls import NAMED_ROLLS_LIMIT
from characters.transfer.belongings import Belongings, OwnSkill, with_skills
from characters.transfer.findings import Findings, excerpt
from characters.transfer.numbers import whole_number
from characters.transfer.vocabulary import ABOUT_A_SKILL, FIELDS, Label, label_of

FORMAT = "quartel-sheets"
VERSION = 2
_VERSIONS_READ = ("1", "1.0", "2", "2.0")
_BEGINNING = re.compile(r"\s*(?:\{|\[\s*(?:[{\[\]]\s*(?![a-z/*])|\Z))", re.I)
_BELONGINGS = {each.name for each in fields(Belongings)}
_BELONGINGS_SHAPE = TypeAdapter(
    list[Belongings], config=ConfigDict(extra="forbid", defer_build=True)
)
_MOST = {"gear": ITEM_LIMIT, "kept_rolls": NAMED_ROLLS_LIMIT, "own_skills": OWN_SKILLS_LIMIT}
_ABOUT_THE_FILE = {"format", "version", "ruleset"}
_WORKED_OUT = {"values", "pools", "conditions"}  # by the API, and no part of a sheet


def as_json(sheet: Sheet, ruleset: str, belongings: Belongings | None = None) -> str:
    extras = asdict(belongings or Belongings())
    written = asdict(sheet) | {key: value for key, value in extras.items() if value}
    file = {"format": FORMAT, "version": VERSION, "ruleset": ruleset, "sheets": [written]}
    return json.dumps(file, ensure_ascii=False, indent=2) + "\n"


class _Pairs(tuple[tuple[str, Any], ...]):
    """An object's members in order, so that a key given twice is seen twice."""


def is_json(text: str) -> bool:
    return bool(_BEGINNING.match(text))


def read_json(text: str, findings: Findings) -> None:
    try:
        document = json.loads(
            text, object_pairs_hook=_Pairs, parse_int=str, parse_float=str, parse_constant=str
        )
    except json.JSONDecodeError as error:
        message = _("Line %(line)d, column %(column)d: this is not valid JSON.")
        raise Invalid(message % {"line": error.lineno, "column": error.colno}) from None
    except RecursionError:
        raise Invalid(_("This JSON is nested too deeply to be a sheet.")) from None
    _JsonReader(text, findings).read(document)


def _shown(value: Any) -> str:
    if isinstance(value, _Pairs | list):
        return "{…}" if isinstance(value, _Pairs) else "[…]"
    return value if isinstance(value, str) else json.dumps(value)


def _in_a_power(name: str, value: Any) -> Any:
    """Reads a part of a power, turning its cost from text back into numbers."""
    if not isinstance(value, _Pairs):
        return value
    if name != "cost":
        return dict(value)
    return {pool: whole_number(_shown(amount)) for pool, amount in value}


def _is_a_belonging(key: str, value: Any) -> bool:
    """Whether a key holds belongings. `"gear": "a knife"` is only the equipment's text."""
    return key in _BELONGINGS and isinstance(value, list | _Pairs)


class _JsonReader:
    def __init__(self, text: str, findings: Findings) -> None:
        self.findings = findings
        self.text = text
        self.position, self.line = 0, 1
        self.is_of_this_game = False
        self.declared: dict[str, OwnSkill] = {}  # by the sheet being read
        self.new_skills: dict[str, OwnSkill] = {}  # by name

    def _at(self, key: str) -> None:
        """Sets the place to a key's line, searching on from the key before it."""
        self.findings.check_time()
        spellings = {json.dumps(key, ensure_ascii=each) for each in (True, False)}
        found = [self.text.find(each, self.position, self.position + 50_000) for each in spellings]
        if (position := min((each for each in found if each >= 0), default=-1)) >= 0:
            self.line += self.text.count("\n", self.position, position)
            self.position = position + 1
        self.findings.place = f"{_('Line %(line)d') % {'line': self.line}} ({excerpt(key)})"

    def _misshapen(self, value: Any) -> None:
        message = _("“%(value)s” is not the kind of value that belongs here.")
        self.findings.refuse(message % {"value": excerpt(_shown(value))})

    def read(self, document: Any) -> None:
        self.findings.place = _("Line %(line)d") % {"line": 1}
        envelope = dict(document) if isinstance(document, _Pairs) else {}
        if envelope.get("format", FORMAT) != FORMAT:
            raise Invalid(_("This JSON file is not a Quartel sheet."))
        if (version := _shown(envelope.get("version", "1"))) not in _VERSIONS_READ:
            message = _(
                "This file has version %(version)s, and this Quartel reads versions 1 and 2."
            )
            raise Invalid(message % {"version": excerpt(version)})
        key = next((key for key in ("sheets", "items", "sheet") if key in envelope), None)
        sheets = envelope[key] if key and "skills" not in envelope else document
        if sheets is not document:
            for other in envelope.keys() - {key, "next", "warnings", *_ABOUT_THE_FILE}:
                self.findings.leave_out(other)
        self.is_of_this_game = envelope.get("ruleset") == self.findings.vocabulary.ruleset
        for sheet in sheets if isinstance(sheets, list) else [sheets]:
            self.findings.next_sheet()
            self._read_belongings(dict(self._members(sheet)))
            for name, value in sheet if isinstance(sheet, _Pairs) else ():
                self._read_member(name, value)

    def _members(self, value: Any) -> _Pairs:
        if isinstance(value, _Pairs):
            return value
        if value not in (None, []):
            self._misshapen(value)
        return _Pairs()

    def _read_member(self, key: str, value: Any) -> None:
        self._at(key)
        findings, label = self.findings, label_of(key)
        if value is None or key in _ABOUT_THE_FILE or _is_a_belonging(key, value):
            return
        if key in _WORKED_OUT and isinstance(value, _Pairs | list):
            return
        if key in ("choices", "fields"):
            for name, each in self._members(value):
                self._read_part(name, each)
        elif key in ("powers", "own_powers") and type(value) is list:
            self._read_powers(key, value)
        elif label is Label.SKILL or label in ABOUT_A_SKILL:
            for name, each in self._members(value):
                self._read_skill(label, name, each)
        elif findings.vocabulary.skill(key) and label is None:
            self._read_skill(Label.SKILL, key, value)
        elif label not in FIELDS and findings.vocabulary.part(key):
            self._read_part(key, value)
        elif label not in FIELDS or label is None:
            findings.leave_out(f"{key}: {_shown(value)}")
        elif isinstance(value, str):
            findings.exact_field(label, value)
        else:
            self._misshapen(value)

    def _read_part(self, name: str, value: Any) -> None:
        if isinstance(value, str) and (part := self.findings.vocabulary.part(name)):
            self.findings.part(part, value)
        else:
            self.findings.leave_out(f"{name}: {_shown(value)}")

    def _read_powers(self, key: str, powers: list[Any]) -> None:
        if len(powers) > MAX_POWERS:
            self._misshapen(powers)
            return
        for each in powers:
            if key == "powers" and isinstance(each, str):
                self.findings.power(each)
            elif key == "own_powers" and isinstance(each, _Pairs):
                self._read_own_power({name: _in_a_power(name, value) for name, value in each})
            else:
                self._misshapen(each)

    def _read_own_power(self, table: dict[str, Any]) -> None:
        findings = self.findings
        findings.check_time()
        campaign = with_skills(findings.vocabulary.campaign, findings.draft.belongings.own_skills)
        try:
            findings.draft.own_powers += clean_own_powers(campaign, [table])
        except Invalid as refusal:
            left_out = _("“%(text)s” was left out.") % {"text": excerpt(str(table.get("name")))}
            findings.warn(f"{left_out} {refusal}")

    def _read_belongings(self, sheet: dict[str, Any]) -> None:
        found = Belongings()
        for key in [key for key in sheet if _is_a_belonging(key, sheet[key])]:
            value = sheet[key]
            try:
                if isinstance(value, list) and len(value) > _MOST.get(key, 0):
                    raise ValueError
                plain = list(map(dict, value)) if isinstance(value, list) else dict(value)
                (read,) = _BELONGINGS_SHAPE.validate_python([{key: plain}])
                found = replace(found, **{key: getattr(read, key)})
            except (TypeError, ValueError):  # Pydantic's error is a ValueError.
                self._at(key)
                self._misshapen(value)
        self.declared = {each.key: each for each in found.own_skills}
        self.findings.draft.belongings = replace(found, own_skills=[])

    def _skill_for(self, key: str) -> Skill | None:
        """Finds the campaign's skill, or makes one where the game lets players add their own."""
        words, own = self.findings.vocabulary, self.declared.get(key)
        if skill := words.skill(own.name) if own else words.skills.get(key) or words.skill(key):
            return skill
        if not own and self.is_of_this_game and words.open_groups:  # The file has only the key.
            own = OwnSkill(key, key.replace("-", " ").capitalize(), words.open_groups[0])
        if not own or own.group not in words.open_groups:
            return None
        name = clean_line(
            own.name, field="", label=_("Name"), limit=SKILL_NAME_LIMIT, required=True
        )
        if name not in self.new_skills:
            if len(self.new_skills) >= OWN_SKILLS_LIMIT:
                return None
            key = slugify(key)[:SKILL_NAME_LIMIT]
            if key in ("", *words.skills, *(each.key for each in self.new_skills.values())):
                key += uuid4().hex[:8]
            self.new_skills[name] = OwnSkill(key, name, own.group)
        new, added = self.new_skills[name], self.findings.draft.belongings.own_skills
        if new not in added:
            added.append(new)
            self.findings.warn(
                _("%(skill)s is new here, and comes with the sheet.") % {"skill": name}
            )
        return Skill.named(new.key, name, name)

    def _read_skill(self, label: Label, name: str, value: Any) -> None:
        self._at(name)
        findings = self.findings
        if value is None:
            return
        if not (skill := self._skill_for(name)):
            findings.stranger(f"{name}: {_shown(value)}")
        elif label is Label.SKILL:
            findings.level(skill, _shown(value))
        elif label is not Label.SPECIALTIES and isinstance(value, str):
            findings.exact_detail(label, skill, value)
        elif isinstance(value, str):
            findings.detail(label, skill, value)
        elif label is Label.SPECIALTIES and type(value) is list and {str} >= set(map(type, value)):
            findings.specialties(skill, value)
        else:
            self._misshapen(value)
