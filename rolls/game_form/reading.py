"""From the posted form to a checked game. What the form does not show is kept."""

import re
from collections.abc import Container, Iterable
from itertools import count
from typing import Any, NamedTuple

from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaigns.games import formulas, names
from campaigns.games.faults import Cause, GameError
from campaigns.games.files import checked_game
from campaigns.games.formulas import FormulaError, fold_name
from campaigns.games.game import PLAIN_WORDS, Game, Line, Test
from campaigns.games.skills import Group
from campaigns.games.sums import dice_in, ends_of
from campaigns.games.texts import Keyed, Text
from campaigns.lib.refusals import Invalid
from campaigns.web.faults import cause_in_words
from rolls.game_form import showing
from rolls.game_form.conditions import CHOICES, ENDS
from rolls.game_form.fields import Row
from rolls.game_form.naming import Naming
from rolls.game_form.parts import BASE, COSTS, KINDS, OF_THE_SHEET, OWN_COSTS, Kind
from rolls.game_form.slots import Slot
from rolls.game_form.spelling import Spelling

Table = dict[str, Any]

_REQUIRED = ("name", "formula", "max")
_MARKS = {"past": "check", "trying": "cross", "closed": "cross", "locked": "burst"}


class Unread(NamedTuple):
    """Fields that may name other parts, and so are read once every part has its key."""

    table: Table
    slots: Iterable[Slot]
    row: Row
    before: Any
    key: str  # of the file
    label: str


class Reader:
    """Lays the form over `base`, the game that it was opened on.

    With `in_play`, a renamed part keeps its key, since sheets refer to it.
    """

    def __init__(self, form: Row, base: Game, *, in_play: bool) -> None:
        self.form, self.base, self.in_play = form, base, in_play
        self.places: dict[str, tuple[str, str]] = {}  # by a key of the file: its field and label
        self.spelling, self.naming = Spelling(base, form.language), Naming(base, in_play=in_play)
        self.unread: list[Unread] = []
        self.test_rows: list[Row] = []

    def game(self) -> Game:
        """Returns the game that the form describes, or raises `Invalid` for the field at fault."""
        form, base = self.form, self.base
        groups = self._groups()
        lists = {kind.key: self._list(kind, kind.key, form, base) for kind in KINDS}
        table = (
            dict(base)
            | lists
            | {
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
        )
        for unread in self.unread:
            self._read(unread)
        try:
            return self._with_its_dice_in_one_line(_checked(table))
        except GameError as error:
            raise self._refusal(error) from error

    def _with_its_dice_in_one_line(self, game: Game) -> Game:
        """Updates the dice named in an untouched summary, if the first test's dice changed."""
        old, new = dice_in(self.base.tests[0]), dice_in(game.tests[0])
        if not (old and new and game.summary) or game.summary != self.base.summary:
            return game
        pt, en = (re.sub(rf"\b{re.escape(old)}\b", new, text)[:2000] for text in game.summary.pair)
        return game.model_copy(update={"summary": Text(pt=pt, en=en)})

    def _read(self, unread: Unread) -> None:
        for slot in unread.slots:
            at = f"{unread.key}.{slot.key}"
            row = self._note(at, unread.row[slot.key], unread.label, str(slot.label))
            unread.table[slot.key] = slot.read(row, unread.before, self.spelling, self.naming)
            if unread.table[slot.key] is None:
                del unread.table[slot.key]

    def _list(self, kind: Kind, key: str, owner_row: Row, owner: Any) -> list[Table]:
        """Reads one list of parts. `owner` is the game, or the part that holds the list."""
        parts, rows = [], self._note(key, owner_row[kind.key], str(kind.title))
        listed: tuple[Keyed, ...] = getattr(owner, kind.key, ())
        for n, (row, before) in enumerate(rows.beside(listed), 1):
            at, name = f"{key}.{n}", row["name"]
            if not self._note(at, name, name.value).value:
                label = f"{kind.title} › {_('Name')}"
                raise Invalid(_("%(label)s: fill this in.") % {"label": label}, name.path)
            part = self.naming.named(kind.key, name, before)
            if held := kind.holds:
                part[held.key] = self._list(held, f"{at}.{held.key}", row, before)
                self._note(f"{at}.{held.key}", name, name.value, str(held.title))
            # What an option sets is a name that other fields may use, so it is read at once.
            self._read(
                Unread(part, [s for s in kind.slots if not s.kinds], row, before, at, name.value)
            )
            for setting in map(fold_name, part.get("sets", ())):
                self.naming.note("settings", setting, setting, setting)
            self.unread.append(
                Unread(part, [s for s in kind.slots if s.kinds], row, before, at, name.value)
            )
            parts.append(part)
        return parts

    def _refusal(self, error: GameError) -> Invalid:
        key = error.key
        while key and key not in self.places:
            key = key.rpartition(".")[0]
        field, label = self.places.get(key, (None, error.key or _("Game")))
        is_empty = error.cause == Cause.TOO_SHORT and error.key.endswith(("name", "title"))
        if is_empty or (error.cause == Cause.MISSING and error.key.endswith(_REQUIRED)):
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
                pair = text if isinstance(text, dict) else dict.fromkeys(("pt", "en"), text)
                words[key] = text if is_plain else pair | {"gender": gender or None}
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
            at = f"groups.{n}"
            for key, label in (("start", _("Starting level")), ("points", _("Points to spend"))):
                group[key] = self._note(f"{at}.{key}", row[key], name.value, label).number()
            self._note(f"{at}.levels", row["highest"], name.value, _("Levels"))
            group["levels"] = _pair(
                row["lowest"], _("Lowest level"), row["highest"], _("Highest level")
            )
            self._read(Unread(group, [OWN_COSTS], row, before, at, name.value))
            group["skills"] = self._skills(row, before, at)
            groups.append(group)
        taken = {skill["key"] for group in groups for skill in group["skills"]}
        for group in groups:
            group["offers"] = [
                dict(skill) | {"base": BASE.kept(skill.base, self.naming)}
                for skill in group.get("offers", ())
                if skill.key not in taken
            ]
            for skill in (*group["skills"], *group["offers"]):
                skill["opposed_by"] = self._surviving(skill.get("opposed_by", ()))
        return groups

    def _skills(self, group_row: Row, group: Group | None, at: str) -> list[Table]:
        skills, rows = [], group_row["skills"].beside(group.skills if group else ())
        for n, (row, before) in enumerate((pair for pair in rows if pair[0].value), 1):
            self._note(key := f"{at}.skills.{n}", row, row.value)
            skill = self.naming.named("skills", row, before) | {"base": None}
            if group_row["rests"].value:
                self.unread.append(Unread(skill, [BASE], row, before, key, row.value))
            skills.append(skill)
        return skills

    def _surviving(self, keys: Iterable[str | None]) -> list[str]:
        return self.naming.surviving(["skills"], keys)

    def _sheet(self) -> Table:
        row, before = self.form["sheet"], self.base.sheet
        labels = {
            "start": _("Starting level"),
            "points": _("Points to spend"),
            "award": _("Points a mission"),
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
            "noticing": next(iter(self._surviving([before.noticing])), None),
        }
        if not before.stated_npc_levels and not low <= before.npc_level <= high:
            sheet["npc_level"] = None
        self._read(Unread(sheet, [COSTS, *OF_THE_SHEET], row, before, "sheet", ""))
        return sheet

    def _builds(self) -> list[Table]:
        row = self._note("builds", self.form["keep_builds"], _("Keep the starting builds"))
        keys = self.naming.new_keys["skills"]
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
                "skills": [self.naming.new_keys["skills"].get(key, key) for key in item.skills],
                "damage": self.naming.formulas.of_the_sheet(item.damage),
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
        self._note(f"{at}.modifiers", row["most"], name, _("Highest modifier"))
        test: Table = dict(before or ()) | {
            "key": key,
            "name": row["name"].text(before.name if before else None) or "",
            "difficulties": None,
            "modifiers": _pair(
                row["least"], _("Lowest modifier"), row["most"], _("Highest modifier")
            ),
            "options": self._switches(row, before, at),
            "criticals": self._criticals(row),
            "outcomes": self._outcomes(row, before, at),
        }
        for side, label in (("own", _("The character rolls")), ("other", _("The target is"))):
            field = self._note(f"{at}.{side}", row[side], name, label)
            test[side] = self._side(field, getattr(before, side, None), before)
        offered = range(0)
        if row["against"].value != "character":
            low = row["easiest"].required_number(_("Lowest difficulty"))
            high = row["hardest"].required_number(_("Highest difficulty"))
            test["difficulties"], offered = (low, high), range(low, high + 1)
        if before:
            test |= self._what_still_fits(before, offered, test["outcomes"])
        return test

    def _side(self, row: Row, source: str | None, test: Test | None) -> str:
        """Reads a side's formula. An untouched one stays as written, apart from renamed parts."""
        if test and source and row.value == self.spelling.of_a_side(source, test):
            return self.naming.formulas.of_a_side(source, test)
        return row.value

    def _switches(self, test_row: Row, test: Test | None, at: str) -> Table:
        """Reads a test's options.

        One name has one key in all tests, so a condition can force it.
        """
        switches: Table = {}
        test_name, keys = test_row["name"].value, self.naming.written["switches"]
        known = self.spelling.names["switches"]
        rows = self._note(f"{at}.options", test_row["options"], test_name, _("Options"))
        for row, before in rows.beside(list(test.options.items()) if test else []):
            old_key, switch = before or (None, None)
            name = row["name"]
            alike = {fold_name(each): key for key, each in known.items()} | keys
            key = old_key or alike.get(fold_name(name.value[:200]))
            key = key or _unused(name.value, {*known, *keys.values()})
            if key in switches:
                raise Invalid(_("“%s” is there twice.") % name.value[:40], name.path)
            self.naming.note("switches", name.value, key, old_key)
            self._note(
                f"{at}.options.{key}", name, test_name, name.value or _("Name of the option")
            )
            own = self._note(f"{at}.options.{key}.own", row["own"], test_name, name.value)
            switches[key] = {
                "name": name.text(switch.name if switch else None) or "",
                "own": self._side(own, switch.own if switch else None, test),
            }
        return switches

    def _criticals(self, row: Row) -> Table | None:
        noticed = row["noticed"]
        if noticed.value in ENDS:
            least, most = self._ends(row, noticed)
            best, worst = (most, least) if noticed.value == "most" else (least, most)
            return {"best": best, "worst": worst}
        if not noticed.value:
            return None
        return {
            "best": row["best"].required_number(_("Best sum")),
            "worst": row["worst"].required_number(_("Worst sum")),
        }

    def _ends(self, test_row: Row, asking: Row) -> tuple[int, int]:
        """Returns the least and the most that a test's dice show, as it is typed now."""
        known = self.base.sheet_names | self.naming.sheet_names | names.OF_A_SIDE
        try:
            ends = ends_of(formulas.parse(test_row["own"].value, known))
        except FormulaError:  # The game's check will name the fault.
            return 0, 0
        if not ends:
            message = _("%s: these dice have no fixed least and most. Choose something else here.")
            raise Invalid(message % test_row["name"].value[:40], asking.path)
        return ends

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
        """Reads a test's outcomes. Lines with one name are one outcome, and so share a key."""
        rows = list(test_row["outcomes"].beside(test.outcomes if test else ()))
        titles = test.outcome_names if test else {}
        kept = {
            row.path: line
            for row, line in rows
            if line and row["name"].is_as_it_was(titles[line.key])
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
                taken = {*titles, *keys.values()}
                keys[name.value] = before.key if before and is_free else _unused(name.value, taken)
            line = dict(before or ()) | self._condition_and_effect(row, before, test_row, test)
            if row.path not in kept:
                line |= {"key": keys[name.value], "name": None}
            if line["key"] not in named:
                named.add(line["key"])
                line["name"] = name.text(titles[before.key] if before else None) or ""
            lines.append(line)
        return lines

    def _condition_and_effect(
        self, row: Row, before: Line | None, test_row: Row, test: Test | None
    ) -> Table:
        when, then, picked = row["when"].value, row["then"].value, row["choice"].value
        is_same = bool(test and before and when == self.spelling.of_an_outcome(before.when, test))
        if choice := CHOICES.get(picked):
            label = f"{row['name'].value[:40]} › {choice.label}"
            number = row["number"].required_number(label) if choice.takes_a_number else None
            if choice.follows_the_dice:
                number = self._ends(test_row, row["choice"])[ENDS.index(picked)]
            was = test and before and showing.choice_of(self.base, test, before)
            when, is_same = choice.written(number), was == (picked, number)
        if test and before and is_same:
            when = self.naming.formulas.of_an_outcome(before.when, test)
        mark = before.mark if before and before.then == then else _MARKS.get(then)
        return {"when": when, "then": then, "mark": mark}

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


def _checked(table: Table) -> Game:
    """Checks the game. One of format 1 stays in it until it needs format 2."""
    try:
        return checked_game(table)
    except GameError as first:
        if table["format"] != 1:
            raise
        try:
            return checked_game(table | {"format": 2})
        except GameError as second:
            is_beside_the_point = second.cause == Cause.RESERVED_NAME
            raise (
                first if is_beside_the_point and first.cause != Cause.NEEDS_FORMAT_2 else second
            ) from None


def _pair(low: Row, low_label: str, high: Row, high_label: str) -> tuple[int, int] | None:
    """Reads two numbers that are given together or not at all."""
    if not (low.value or high.value):
        return None
    return low.required_number(low_label), high.required_number(high_label)


def _unused(name: str, taken: Container[str]) -> str:
    stem = slugify(name[:80]).lstrip("0123456789-_")[:24] or "outcome"
    keys = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    return next(key for key in keys if key not in taken)
