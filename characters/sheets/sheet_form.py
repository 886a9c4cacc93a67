"""The builder's fields. Their names are those that a refusal uses: `skills.frieza`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from campaigns.games.parts import Choice
from campaigns.games.scales import Scale
from campaigns.games.sheets import Sheet
from campaigns.models import NAME_LIMIT, Member
from campaigns.web.pages import cleaned
from characters.models import Character
from characters.sheets.building import sheet_of
from characters.sheets.catalogue import (
    in_viewer_language,
    name_of,
    scales_of,
    skills_of,
    specialty_suggestions,
)
from characters.sheets.checking import allowed_levels
from characters.sheets.profile import fields_of, told
from characters.sheets.skill_lines import SkillLine, skill_lines
from characters.sheets.vitality import hit_points_in_words

_BY_SKILL = ("skills", "justifications", "citations", "specialties")


def text_field(label: str, *, rows: int = 0, help_text: str = "", **attrs: Any) -> forms.CharField:
    """Makes an optional text field with no limit, since the action checks both."""
    widget = forms.Textarea(attrs | {"rows": rows}) if rows else forms.TextInput(attrs)
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


def number_field(label: str, *, help_text: str = "", **attrs: Any) -> forms.IntegerField:
    widget = forms.NumberInput(attrs)
    return forms.IntegerField(label=label, required=False, help_text=help_text, widget=widget)


def choice_field(
    label: str, options: Sequence[tuple[str, str]], blank: str | None = "—"
) -> forms.CharField:
    """Makes a list to pick from. The action checks what was picked."""
    offered = [*([("", blank)] if blank else []), *options]
    return forms.CharField(label=label, required=False, widget=forms.Select(choices=offered))


def option_field(choice: Choice, taken: str = "") -> forms.CharField:
    """Makes a choice's field. It still offers an option that was `taken` and has since gone."""
    options = [(option.key, name_of(option)) for option in choice.options]
    lost = [(taken, taken.capitalize())] if taken and not choice.option(taken) else []
    return choice_field(name_of(choice), [*options, *lost])


def _asked(field: forms.CharField, message: str) -> forms.CharField:
    """Gives a field the words with which Next asks for it, if it is needed and still empty."""
    field.widget.attrs["data-ask"] = message
    return field


@dataclass(frozen=True)
class BuilderRow:
    line: SkillLine
    hint: str
    review_comment: str
    suggestions: list[str]
    fields: dict[str, forms.BoundField]


@dataclass(frozen=True)
class BuilderSection:
    """One group of skills in the builder. It has `points` only if its budget is its own."""

    name: str
    scale: Scale
    levels: range
    points: int | None
    left: int
    rows: list[BuilderRow]

    @property
    def prices(self) -> str:
        return json.dumps({level: self.scale.price(level) for level in self.scale.draft_levels})


class SheetForm(forms.Form):
    """Holds only what this member may change on this sheet now."""

    def __init__(self, member: Member, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.character, self.rules = character, member.campaign.rules.sheet
        self.game = member.campaign.game
        self.campaign, self.skills = member.campaign, skills_of(member.campaign)
        self.sheet = sheet_of(character, member)
        lines = skill_lines(member.campaign, self.sheet)
        self.lines = [line for line in lines if line.is_bought or not character.is_enlisted]
        self._add_story_and_kit()
        self._add_choices_and_fields(is_gm=member.is_gm)
        if member.is_gm or not character.is_enlisted:
            self._add_body()
        for line in self.lines:
            self._add_skill(line)

    def _add(self, name: str, field: forms.Field, value: object) -> None:
        self.fields[name], self.initial[name] = field, value

    def _add_story_and_kit(self) -> None:
        fields = {
            "name": _asked(
                text_field(_("Name"), maxlength=NAME_LIMIT), _("Give the character a name.")
            ),
            "rank": text_field(_("Rank"), maxlength=NAME_LIMIT),
            "nationality": text_field(_("Nationality"), maxlength=NAME_LIMIT),
            "backstory": text_field(
                _("Backstory"),
                rows=6,
                placeholder=_("Where do they come from? What did they do, and who taught them?"),
            ),
            "equipment": text_field(
                _("Equipment"), rows=2, help_text=_("Weapons and armour come from the GM.")
            ),
            "notes": text_field(
                _("Private notes"), rows=2, help_text=_("Only the player and the GM see these.")
            ),
        }
        for name, field in fields.items():
            self._add(name, field, getattr(self.sheet, name))

    def _add_choices_and_fields(self, *, is_gm: bool) -> None:
        for choice in self.game.choices:
            taken = self.sheet.choices.get(choice.key, "")
            if is_gm or not (self.character.is_enlisted and choice.option(taken)):
                ask = _("%(label)s: choose one.") % {"label": name_of(choice)}
                self._add(f"choices.{choice.key}", _asked(option_field(choice, taken), ask), taken)
        for key, each in fields_of(self.campaign, self.sheet.fields).items():
            text = self.sheet.fields.get(key, "")
            is_long = each.long or "\n" in text
            self._add(f"fields.{key}", text_field(name_of(each), rows=2 * is_long), text)

    def choice_rows(self) -> list[tuple[forms.BoundField, list[tuple[str, str]]]]:
        """Returns each choice's field, with the text of each option that has one."""
        return [
            (self[name], [(each.key, told(each.text)) for each in choice.options if each.text])
            for choice in self.game.choices
            if (name := f"choices.{choice.key}") in self.fields
        ]

    def text_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("fields.")]

    def sections(self) -> list[BuilderSection]:
        allowed = allowed_levels(self.campaign, veteran=self.character.veteran)
        sections = []
        for _key, run in groupby(self.rows(), lambda row: row.line.group.id):
            rows = list(run)
            line, group = rows[0].line, rows[0].line.group
            left = (group.points or 0) - scales_of(self.campaign).spent(self.sheet.skills, group.id)
            levels = allowed[line.key]
            sections.append(
                BuilderSection(line.group_name, line.scale, levels, group.points, left, rows)
            )
        return sections

    def _add_body(self) -> None:
        default = _("Left empty: %(formula)s.") % {"formula": hit_points_in_words(self.campaign)}
        hit_points = number_field(_("Hit points"), help_text=default, min=1)
        self._add("hit_points", hit_points, self.sheet.hit_points)
        use = _("For the house rule on visibility.") if self.game.may_borrow else ""
        movement = number_field(_("Base movement"), help_text=use, min=0)
        self._add("movement", movement, self.sheet.movement)

    def _add_skill(self, line: SkillLine) -> None:
        key, names = line.key, {"skill": line.name}
        if not self.character.is_enlisted:
            self._add(f"skills.{key}", number_field(line.name), line.level)
        if not self.game.asks_reasons:
            return
        why = text_field(
            _("Justification for %(skill)s") % names,
            rows=1,
            placeholder=_("How did they learn it?"),
        )
        ask = _("%(skill)s needs a justification: write a line, or cite the backstory.") % names
        self._add(f"justifications.{key}", _asked(why, ask), line.justification)
        passage = text_field(_("Passage cited for %(skill)s") % names, rows=1)
        self._add(f"citations.{key}", passage, line.citation)
        if self.skills[key].specialties is not None:
            label = _("Specialties of %(skill)s") % names
            named = text_field(label, rows=1, placeholder=_("One per line"))
            self._add(f"specialties.{key}", named, "\n".join(line.specialties))

    def rows(self) -> list[BuilderRow]:
        comments = {row.key: row.review_comment for row in self.character.skills.all()}
        return [
            BuilderRow(
                line,
                in_viewer_language(*hint.pair) if (hint := self.skills[line.key].hint) else "",
                comments.get(line.key, ""),
                specialty_suggestions(self.skills[line.key]),
                {
                    part: self[f"{part}.{line.key}"]
                    for part in _BY_SKILL
                    if f"{part}.{line.key}" in self.fields
                },
            )
            for line in self.lines
        ]

    def stored_values(self) -> dict[str, str]:
        return {name: "" if value is None else str(value) for name, value in self.initial.items()}

    def differences(self) -> list[tuple[str, str]]:
        """Returns the label and stored value of each field that was posted with another value."""
        stored = self.stored_values()
        return [(str(self[name].label), stored[name]) for name in self.changed_data]

    def posted_sheet(self) -> Sheet:
        by_skill: dict[str, Any] = {part: {} for part in (*_BY_SKILL, "choices", "fields")}
        plain = {}
        for name, value in cleaned(self).items():
            part, _dot, key = name.partition(".")
            if not key:
                plain[name] = value
            elif value not in (None, ""):
                by_skill[part][key] = value.splitlines() if part == "specialties" else value
        return Sheet(**plain, **by_skill)
