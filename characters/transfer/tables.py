"""Reads rows of cells. A header decides how the rows under it are laid out:

- skills in columns, a character in each row;
- skills in rows, a character in each column;
- skills in rows, with columns for the level, the justification and so on.
"""

import re
from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from characters.rules.skills import Skill
from characters.transfer import limits, phrases
from characters.transfer.cells import RowReader, cell_at, filled_in, is_number
from characters.transfer.findings import Findings, excerpt
from characters.transfer.markup import Row
from characters.transfer.numbers import is_blank
from characters.transfer.vocabulary import (
    ABOUT_A_SKILL,
    FIELDS,
    HEADINGS,
    LONGEST_LABEL,
    Label,
    label_of,
)

_SUMMARY = re.compile(r"(?:sub)?tota(?:l|is|ls)\b|(?:soma|sum|m[eé]dia|average|m[aá]ximo)$", re.I)


class TableReader(RowReader):
    def __init__(self, findings: Findings, place_of: Callable[[int], str]) -> None:
        super().__init__(findings, place_of)
        self.left_out: set[str] = set()

    def read(self, rows: list[Row]) -> None:
        layouts = [self._layout_under(row, rows[i + 1 : i + 30]) for i, row in enumerate(rows)]
        index = 0
        while index < len(rows):
            header, layout = rows[index], layouts[index]
            index += 1
            if layout is None:
                self._read_alone(header)
                continue
            start = index
            while index < len(rows) and not layouts[index] and not self._ends_table(rows[index]):
                index += 1
            self.lines.end_text()
            layout(header, [row for row in rows[start:index] if filled_in(row)])
        self.lines.end_text()

    def _ends_table(self, row: Row) -> bool:
        """A line of text that stands between tables."""
        filled = filled_in(row)
        if not row.cells:
            return bool(row.text.strip())
        found = len(filled) == 1 and phrases.known_label(phrases.plain(row.cells[filled[0]]))
        return bool(found and found[0] in FIELDS and (found[2] or len(row.cells) == 1))

    def _layout_under(self, row: Row, below: list[Row]) -> Callable[[Row, list[Row]], None] | None:
        self._at(row)
        cells = [row.cells[column] for column in filled_in(row)]
        if not 2 <= len(cells) <= limits.COLUMNS * 2 or any(map(is_number, cells)):
            return None
        meanings = [self.meaning(cell) for cell in cells]
        skills = sum(isinstance(meaning, Skill) for meaning in meanings)
        if Label.LEVEL in meanings and not skills and set(meanings) & {*HEADINGS, None}:
            return self._read_list
        if skills and (skills > 1 or Label.NAME in meanings) and not self._lists_skills(row, below):
            return self._read_squad_in_rows
        if not skills and self._name_columns(row, below):
            return self._read_squad_in_columns
        return None

    def _lists_skills(self, row: Row, below: list[Row]) -> bool:
        """Skills side by side with no levels, among others that have them."""
        columns = [c for c in filled_in(row) if isinstance(self.meaning(row.cells[c]), Skill)]
        following = next((each for each in below if filled_in(each)), None)
        under = [cell_at(following, column) for column in columns] if following else []
        has_name = Label.NAME in map(self.meaning, row.cells)
        return not has_name and not any(map(is_number, under))

    def _name_columns(self, header: Row, below: Sequence[Row]) -> list[int]:
        """The columns that a name heads and levels fill."""
        rows = [r for r in below if any(isinstance(self.meaning(c), Skill) for c in r.cells[:3])]
        names = [c for c in filled_in(header) if self.meaning(header.cells[c]) is None]
        corner = {self.meaning(cell) for cell in header.cells} & {Label.NAME, Label.SKILL}
        if not (corner or is_blank(header.cells[0])) or not rows:
            return []
        columns = [c for c in names if any(is_number(cell_at(row, c)) for row in rows)]
        return columns if len(columns) > 1 or corner == {Label.SKILL} else []

    def _leave_out_column(self, header: Row, column: int, value: str) -> None:
        title = cell_at(header, column)
        if not title:
            self.findings.leave_out(value)
        elif title not in self.left_out:
            self.left_out.add(title)
            message = _("the column “%(title)s” was left out.") % {"title": excerpt(title)}
            self.findings.warn(message, self.place_of(header.number))

    def _overflows(self, header: Row, row: Row) -> bool:
        """`Frieza,2,5`: a decimal comma in a file that commas separate."""
        beyond = [c for c in filled_in(row) if c > filled_in(header)[-1] and c >= len(header.cells)]
        if overflows := any(is_number(row.cells[column]) for column in beyond):
            message = _("“%(text)s” has more values than the header has columns.")
            self.findings.refuse(message % {"text": excerpt(row.text)})
        return overflows

    def _read_squad_in_rows(self, header: Row, rows: list[Row]) -> None:
        meanings = [self.meaning(cell) for cell in header.cells]
        skills = [column for column, each in enumerate(meanings) if isinstance(each, Skill)]
        name = self._name_column(header, rows)
        for row in rows:
            self._at(row)
            who = "" if name is None else phrases.plain(cell_at(row, name))
            levels = [cell_at(row, column) for column in skills]
            if _SUMMARY.match(who or row.cells[0]) or self._overflows(header, row):
                continue
            is_somebody = who and not self.meaning(who) and not all(map(is_blank, levels))
            if not any(map(is_number, levels)) and not is_somebody:
                self._read_alone(row) if name is None else self.findings.leave_out(row.text)
                continue
            if name is not None and not who and self.meaning(row.cells[0]) in FIELDS:
                self._read_alone(row)
                continue
            known = self.findings.draft.levels
            if name is not None or any(meanings[column] in known for column in skills):
                self.findings.next_sheet()
            self.findings.labelled(Label.NAME, "", who)
            for column in filled_in(row):
                if column != name:
                    self._tell_column(header, column, row.cells[column])

    def _name_column(self, header: Row, rows: list[Row]) -> int | None:
        """The one that says so, or else the first, if it holds text and has no other meaning."""
        meanings = [self.meaning(cell) for cell in header.cells]
        if Label.NAME in meanings:
            return meanings.index(Label.NAME)
        first = min((filled_in(row)[0] for row in rows), default=0)
        is_free = self.meaning(cell_at(header, first)) in (None, *HEADINGS)
        return first if is_free and not any(is_number(cell_at(r, first)) for r in rows) else None

    def _tell_column(self, header: Row, column: int, value: str) -> None:
        title = cell_at(header, column)
        meaning = self.meaning(title)
        about = self._detail_named(title) if meaning is None else None
        if about:
            self.findings.detail(*about, value)
        elif meaning is Label.ASIDE or not title or (meaning is None and not is_number(value)):
            self._leave_out_column(header, column, value)
        else:
            self._tell(title, value)

    def _detail_named(self, title: str) -> tuple[Label, Skill] | None:
        """`Justificativa de Medicina`, `Medicina - especialidades`."""
        words = re.findall(r"\w+", re.sub(r"\b(?:d[aeo]|of|for)\b", "", title[:LONGEST_LABEL]))
        for label, skill in ((words[:1], words[1:]), (words[-1:], words[:-1])):
            about, named = label_of("".join(label)), self.meaning("".join(skill))
            if about in ABOUT_A_SKILL and isinstance(named, Skill):
                return about, named
        return None

    def _read_squad_in_columns(self, header: Row, rows: list[Row]) -> None:
        columns = self._name_columns(header, rows)
        others = [[c for c in filled_in(row) if c not in columns] for row in rows]
        self._at(header)
        labels = [self._label_column(row, each) for row, each in zip(rows, others, strict=True)]
        for row, label, rest in zip(rows, labels, others, strict=True):
            self._at(row)
            if label is None or len(filled_in(row)) == 1:
                if not self.meaning(row.cells[filled_in(row)[0]]):
                    self.findings.leave_out(row.text)
            elif not self._overflows(header, row):
                for column in rest:
                    if column != label and self.meaning(row.cells[column]) is not Label.HEADING:
                        self._leave_out_column(header, column, row.cells[column])
        for column in columns:
            self._at(header)
            if len(columns) > 1:
                self.findings.next_sheet()
                self.findings.labelled(Label.NAME, "", phrases.plain(header.cells[column]))
            else:
                self.findings.title(phrases.plain(header.cells[column]))
            for row, label in zip(rows, labels, strict=True):
                if label is not None and cell_at(row, column):
                    self._at(row)
                    self._tell(row.cells[label], row.cells[column])

    def _label_column(self, row: Row, columns: list[int]) -> int | None:
        known = [c for c in columns if self.meaning(row.cells[c]) not in (None, Label.HEADING)]
        texts = [c for c in columns if not is_number(row.cells[c])]
        unknown = [c for c in texts if self.meaning(row.cells[c]) is None]
        return next(iter(known + unknown + texts), None)

    def _read_list(self, header: Row, rows: list[Row]) -> None:
        meanings = [self.meaning(cell) for cell in header.cells]
        levels = [column for column, each in enumerate(meanings) if each is Label.LEVEL]
        labels = [column for column, each in enumerate(meanings) if each is Label.SKILL]
        if not labels and levels[0] > 0:
            labels = [column - 1 for column in levels if meanings[column - 1] is not Label.LEVEL]
        lists, since = list(zip(labels, levels, strict=False)), len(self.findings.drafts)
        for row in rows:
            self._at(row)
            if not lists or not any(self._is_entry(row, *each) for each in lists):
                self._read_alone(row)
            elif not self._overflows(header, row):
                self._read_entries(header, row, lists, since)

    def _is_entry(self, row: Row, label: int, level: int) -> bool:
        meaning = self.meaning(cell_at(row, label))
        is_stranger = meaning is None and cell_at(row, label) and is_number(cell_at(row, level))
        return isinstance(meaning, Skill) or bool(is_stranger)

    def _read_entries(
        self, header: Row, row: Row, lists: list[tuple[int, int]], since: int
    ) -> None:
        self.lines.end_text()
        taken = {column for pair in lists for column in pair}
        others = {c: self.meaning(cell_at(header, c)) for c in filled_in(row) if c not in taken}
        for column in [column for column, each in others.items() if each is Label.NAME]:
            self.findings.turn_to(phrases.plain(row.cells[column]), since)
        for label, level in lists:
            value = cell_at(row, level)
            if others.get(level + 1) in ABOUT_A_SKILL and row.cells[level + 1].isdigit():
                value += f", {row.cells[level + 1]}"  # a decimal comma spilt into the next cell
            if cell_at(row, label):
                self._tell(cell_at(row, label), value)
        for column, meaning in others.items():
            owner = max([label for label, _level in lists if label < column], default=lists[0][0])
            skill = self.meaning(cell_at(row, owner))
            if meaning in ABOUT_A_SKILL and isinstance(meaning, Label) and isinstance(skill, Skill):
                self.findings.detail(meaning, skill, row.cells[column])
            elif meaning is Label.NAME:
                continue
            elif meaning in FIELDS:
                self._tell(header.cells[column], row.cells[column])
            elif Label.HEADING not in (meaning, self.meaning(row.cells[column])):
                self._leave_out_column(header, column, row.cells[column])
