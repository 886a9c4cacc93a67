"""From the posted form to a checked game. What the form does not show is kept."""

import re
from collections.abc import Container
from itertools import count
from typing import Any

from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaigns.games.faults import Cause, GameError
from campaigns.games.files import checked_game
from campaigns.games.formulas import fold_name
from campaigns.games.game import PLAIN_WORDS, Game, Line, Test
from campaigns.games.skills import Skill
from campaigns.games.texts import Text
from campaigns.lib.refusals import Invalid
from campaigns.web.faults import cause_in_words
from rolls.game_form import showing
from rolls.game_form.conditions import CHOICES, choice_for
from rolls.game_form.fields import Row

Table = dict[str, Any]

_MARKS = {"past": "check", "trying": "cross", "closed": "cross", "locked": "burst"}


class Reader:
    """Lays the form over `base`, the game that it was opened on.

    With `in_play`, a renamed skill or group keeps its key, since sheets refer to it.
    """

    def __init__(self, form: Row, base: Game, *, in_play: bool) -> None:
        self.form, self.base, self.in_play = form, base, in_play
        self.places: dict[str, tuple[str, str]] = {}  # by a key of the file: its field and label
        self.skill_keys: dict[str, str] = {}  # the new key of each skill of `base` that stays
        self.test_rows: list[Row] = []

    def game(self) -> Game:
        """Raises `Invalid`, for the field that is at fault."""
        form, base = self.form, self.base
        groups = self._groups()
        table = dict(base) | {
            "name": self._text("name", form["name"], _("Name of the game"), base.name) or "",
            "summary": self._text("summary", form["summary"], _("In one line"), base.summary),
            "credit": self._text("credit", form["credit"], _("Credits"), base.credit),
            "words": self._words(),
            "groups": groups,
            "sheet": self._sheet(),
            "tests": self._tests(),
            "rules": self._rules(),
            "builds": self._builds(),
            "armoury": self._armoury(),
        }
        try:
            return checked_game(table)
        except GameError as error:
            raise self._refusal(error) from error

    def _refusal(self, error: GameError) -> Invalid:
        key = error.key
        while key and key not in self.places:
            key = key.rpartition(".")[0]
        field, label = self.places.get(key, (None, error.key or _("Game")))
        is_empty = error.cause == Cause.TOO_SHORT and error.key.endswith(("name", "title"))
        if is_empty or (error.cause == Cause.MISSING and error.key.endswith("name")):
            return Invalid(_("%(label)s: fill this in.") % {"label": label}, field)
        cause = cause_in_words(error)
        if error.cause in (Cause.LAST_HAS_WHEN, Cause.MISSING) and error.key.endswith(".when"):
            cause = _("only the last outcome takes “In any other case”, and it must.")
        return Invalid(f"{label}: {cause}", field)

    def _note(self, key: str, row: Row, *labels: str) -> Row:
        self.places[key] = row.path, " › ".join(label[:40] for label in labels if label)
        return row

    def _text(self, key: str, row: Row, label: str, before: Text | None) -> Any:
        return self._note(key, row, label).text(before)

    def _words(self) -> Table:
        words: Table = {}
        for key, plain in PLAIN_WORDS.items():
            row, before = self.form["words"][key], self.base.words.get(key)
            label = plain.in_language(row.language)
            name, gender = self._note(f"words.{key}", row["name"], label), row["gender"].value
            if before and name.is_as_it_was(before):
                is_same = gender == showing.gender_of(before)
                words[key] = before if is_same else before.model_dump() | {"gender": gender or None}
            elif text := name.text(before or plain):
                is_plain = isinstance(text, Text)
                names = text if isinstance(text, dict) else dict.fromkeys(("pt", "en"), text)
                words[key] = text if is_plain else names | {"gender": gender or None}
        return words

    def _groups(self) -> list[Table]:
        groups: list[Table] = []
        self._note("groups", self.form["groups"], _("Skills"))
        for n, (row, before) in enumerate(self.form["groups"].beside(self.base.groups), 1):
            name = self._note(f"groups.{n}.name", row["name"], _("Name of the group"))
            group: Table = dict(before or ()) | {
                "name": name.text(before.name if before else None) or "",
                "players_add": bool(row["players_add"].value),
            }
            is_renamed = before and not name.is_as_it_was(before.name)
            if before and is_renamed and re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", before.id):
                group["key"] = before.id if self.in_play else before.key
            rows = row["skills"].beside(before.skills if before else ())
            group["skills"] = [
                self._skill(self._note(f"groups.{n}.skills.{m}", each, each.value), skill)
                for m, (each, skill) in enumerate((pair for pair in rows if pair[0].value), 1)
            ]
            groups.append(group)
        for group in groups:
            group["offers"] = [dict(skill) for skill in group.get("offers", ())]
        taken = {skill["key"] for group in groups for skill in group["skills"]}
        for group in groups:
            group["offers"] = [skill for skill in group["offers"] if skill["key"] not in taken]
            for skill in (*group["skills"], *group["offers"]):
                skill["opposed_by"] = self._surviving(skill.get("opposed_by", ()))
        return groups

    def _skill(self, row: Row, before: Skill | None) -> Table:
        name = row.text(before.name if before else None)
        if before and (self.in_play or row.translating or name is before.name):
            key = before.key
        else:
            key = fold_name(row.value[:200])
        if before:
            self.skill_keys[before.key] = key
        return dict(before or ()) | {"name": name, "key": key}

    def _surviving(self, keys: tuple[str, ...]) -> list[str]:
        return [self.skill_keys[key] for key in keys if key in self.skill_keys]

    def _rekeyed(self, source: str) -> str:
        renamed = {old: new for old, new in self.skill_keys.items() if old != new}
        return showing.with_names(source, self.base.formula(source), renamed)

    def _sheet(self) -> Table:
        row, before = self.form["sheet"], self.base.sheet
        labels = {
            "start": _("Starting level"),
            "points": _("Points to spend"),
            "award": _("Points a mission"),
            "costs": _("Price of each level"),
            "hit_points": _("Hit points"),
            "initiative": _("Initiative"),
        }
        for key, label in labels.items():
            self._note(f"sheet.{key}", row[key], label)
        self._note("sheet.levels", row["highest"], _("Levels"))
        low = row["lowest"].required_number(_("Lowest level"))
        high = row["highest"].required_number(_("Highest level"))
        sheet = before.model_dump() | {
            "levels": (low, high),
            "start": row["start"].number(),
            "points": row["points"].number(),
            "award": row["award"].number() or 0,
            "costs": row["costs"].numbers(),
            "noticing": self.skill_keys.get(before.noticing or ""),
        }
        if not before.stated_npc_levels and not low <= before.npc_level <= high:
            sheet["npc_level"] = None
        for key in ("hit_points", "initiative"):
            source, typed = getattr(before, key), row[key].value
            is_same = typed == showing.sheet_formula_of(self.base, source, row.language)
            sheet[key] = self._rekeyed(source) if source and is_same else showing.dice_from(typed)
            sheet[key] = sheet[key] or None
        return sheet

    def _builds(self) -> list[Table]:
        row = self._note("builds", self.form["keep_builds"], _("Keep the starting builds"))
        keys = self.skill_keys
        return [
            {"name": build.name, "levels": levels}
            for build in (self.base.builds if row.value else ())
            if (levels := {keys[key]: level for key, level in build.levels.items() if key in keys})
        ]

    def _armoury(self) -> list[Table]:
        row = self._note("armoury", self.form["keep_armoury"], _("Keep the starting armoury"))
        return [
            dict(item)
            | {
                "skills": [self.skill_keys.get(key, key) for key in item.skills],
                "damage": item.damage and self._rekeyed(item.damage),
            }
            for item in (self.base.armoury if row.value else ())
        ]

    def _tests(self) -> list[Table]:
        self._note("tests", self.form["tests"], _("Tests"))
        taken, tests = {test.key for test in self.base.tests}, []
        for row, before in self.form["tests"].beside(self.base.tests):
            taken.add(key := before.key if before else _unused("test", taken))
            self.test_rows.append(row)
            tests.append(self._test(row, before, key))
        return tests

    def _test(self, row: Row, before: Test | None, key: str) -> Table:
        at, name = f"tests.{key}", row["name"].value
        self._note(at, row["name"], name or _("Name of the test"))
        self._note(f"{at}.difficulties", row["hardest"], name, _("Difficulty"))
        self._note(f"{at}.criticals", row["best"], name, _("Best sum"))
        test: Table = dict(before or ()) | {
            "key": key,
            "name": row["name"].text(before.name if before else None) or "",
            "difficulties": None,
            "criticals": None,
            "outcomes": self._outcomes(row, before, at),
        }
        for side, label in (("own", _("The character rolls")), ("other", _("The target is"))):
            test[side] = showing.dice_from(self._note(f"{at}.{side}", row[side], name, label).value)
        offered = range(0)
        if row["against"].value != "character":
            low = row["easiest"].required_number(_("Lowest difficulty"))
            high = row["hardest"].required_number(_("Highest difficulty"))
            test["difficulties"], offered = (low, high), range(low, high + 1)
        if row["best"].value or row["worst"].value:
            test["criticals"] = {
                "best": row["best"].required_number(_("Best sum")),
                "worst": row["worst"].required_number(_("Worst sum")),
            }
        if before:
            test |= self._what_still_fits(before, offered, test["outcomes"])
        return test

    def _what_still_fits(self, test: Test, offered: range, lines: list[Table]) -> Table:
        usual, middling = test.usual_difficulties or (), test.middling_difficulty
        endings = {line["key"] for line in lines if line["then"] != "again"}
        return {
            "usual_difficulties": usual if usual and all(n in offered for n in usual) else None,
            "middling_difficulty": None
            if middling is None or middling not in offered
            else middling,
            "marginal": test.marginal
            if test.marginal and test.marginal.outcome in endings
            else None,
            "situations": [
                dict(situation) | {"skills": skills}
                for situation in test.situations
                if len(skills := self._surviving(situation.skills)) == 2
            ],
        }

    def _outcomes(self, test_row: Row, test: Test | None, at: str) -> list[Table]:
        """Lines with one name are one outcome, and so share a key."""
        rows = list(test_row["outcomes"].beside(test.outcomes if test else ()))
        names = test.outcome_names if test else {}
        kept = {
            row.path: line
            for row, line in rows
            if line and row["name"].is_as_it_was(names[line.key])
        }
        keys = {row["name"].value: kept[row.path].key for row, _line in rows if row.path in kept}
        named = {line.key for line in kept.values() if line.name}
        self._note(f"{at}.outcomes", test_row["outcomes"], test_row["name"].value, _("Outcomes"))
        lines = []
        for n, (row, before) in enumerate(rows, 1):
            name = row["name"]
            labels = test_row["name"].value, name.value or _("Outcome")
            self._note(f"{at}.outcomes.{n}", name, *labels)
            when = row["choice" if row["choice"].value in CHOICES else "when"]
            self._note(f"{at}.outcomes.{n}.when", when, *labels)
            if name.value not in keys:
                is_free = before and before.key not in keys.values()
                taken = {*names, *keys.values()}
                keys[name.value] = before.key if before and is_free else _unused(name.value, taken)
            line = dict(before or ()) | _condition_and_effect(row, before)
            if row.path not in kept:
                line |= {"key": keys[name.value], "name": None}
            if line["key"] not in named:
                named.add(line["key"])
                line["name"] = name.text(names[before.key] if before else None) or ""
            lines.append(line)
        return lines

    def _rules(self) -> list[Table]:
        sections = []
        for n, (row, before) in enumerate(self.form["rules"].beside(self.base.rules), 1):
            title = self._note(f"rules.{n}", row["name"], row["name"].value or _("Heading"))
            paragraphs = [
                dict(paragraph or ()) | {"text": text}
                for each, paragraph in row["paragraphs"].beside(before.paragraphs if before else ())
                if (text := each.text(paragraph.text if paragraph else None))
            ]
            title_text = title.text(before.title if before else None) or ""
            sections.append(dict(before or ()) | {"title": title_text, "paragraphs": paragraphs})
        self._note("rules", self.form["rules"], _("The rules page"))
        return sections


def _condition_and_effect(row: Row, before: Line | None) -> Table:
    when, then = row["when"].value, row["then"].value
    if choice := CHOICES.get(row["choice"].value):
        label = f"{row['name'].value[:40]} › {choice.label}"
        number = row["number"].required_number(label) if choice.takes_a_number else None
        is_same = before and choice_for(before.when) == (row["choice"].value, number)
        when = before.when if before and is_same else choice.written(number)
    mark = before.mark if before and before.then == then else _MARKS.get(then)
    return {"when": when, "then": then, "mark": mark}


def _unused(name: str, taken: Container[str]) -> str:
    stem = slugify(name[:80]).lstrip("0123456789-_")[:24] or "outcome"
    keys = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(key for key in keys if key not in taken)
