"""Reads rows. Each cell of a table is a value with a label, and the layout says which label.

Under a header, the label is the column's title, or the row's skill. With no header, it is the
cell beside the value. A row that is neither is read as a typed line.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from django.utils.translation import gettext as _

from campaigns.games.skills import Skill
from characters.transfer import limits
from characters.transfer.findings import Findings, excerpt
from characters.transfer.lines import LineReader
from characters.transfer.markup import Row
from characters.transfer.mentions import account_for
from characters.transfer.numbers import is_blank, is_numeral
from characters.transfer.phrases import LONGEST_PHRASE, Phrase, is_typed, plain
from characters.transfer.vocabulary import (
    ABOUT_A_SKILL,
    FIELDS,
    HEADINGS,
    LONGEST_LABEL,
    Label,
    label_of,
)

_SUMMARY = re.compile(r"(?:sub)?tota(?:l|is|ls)\b|(?:soma|sum|m[eé]dia|average)$", re.I)
_ALSO_A_LEVEL = re.compile(r"base|ini[ct]ial|atual|current|final", re.I)
# Among several columns of levels for one skill, from the likeliest to be the level today.
_LEVEL_TITLES = [
    re.compile(words, re.I)
    for words in (
        r"atual|current|final|\(total",
        "^(?:n[ií]ve|nv|level|lvl)",
        "^(?:p|val|score)",
        "^(?:total|soma|sum)",
        "^(?!b[oôó]nus)",
    )
]
_TOLD_AS_THEY_ARE = (*FIELDS, *ABOUT_A_SKILL, Label.PLAYER, Label.SURNAME)
Layout = Callable[[list[Row]], None]
_CORNERS = (Label.NAME, Label.SKILL)


def _is_number(cell: str) -> bool:
    return len(cell) < LONGEST_LABEL and is_numeral(plain(cell))


class TableReader:
    def __init__(self, findings: Findings, place_of: Callable[[int], str]) -> None:
        self.findings, self.words, self.place_of = findings, findings.vocabulary, place_of
        self.lines = LineReader(findings)
        self.meaning = lru_cache(maxsize=None)(self.words.meaning)
        self.left_out: set[str] = set()  # the titles of columns, each warned of once
        self.first_draft = len(findings.drafts)

    def read(self, rows: list[Row]) -> None:
        layout: Layout = self._read_loose
        run: list[Row] = []
        for index, row in enumerate(rows):
            heads = self._layout_under(row, rows[index + 1 : index + 30])
            if heads or (layout != self._read_loose and self._ends_table(row)):
                layout(run)
                self.lines.end_text()
                layout, run = heads or self._read_loose, []
            if layout == self._read_loose or row.filled:
                run.append(row)
        layout(run)
        self.lines.end_text()
        for row in filter(lambda row: row.text, rows):
            self._at(row)
            account_for(row, self.findings)

    def _at(self, row: Row) -> None:
        self.findings.check_time()
        self.findings.place = self.place_of(row.number)

    def _is_a_part(self, title: str) -> bool:
        return bool(self.words.part(title)) or self.words.lists_powers(title)

    def _is_skill(self, cell: str) -> bool:
        return isinstance(self.meaning(cell), Skill)

    def _is_level(self, title: str) -> bool:
        return self.meaning(title) is Label.LEVEL or bool(_ALSO_A_LEVEL.fullmatch(title))

    def _layout_under(self, row: Row, below: list[Row]) -> Layout | None:
        """Finds the method that reads the table which this row heads, if it heads one."""
        self._at(row)
        cells = row.values
        if not 2 <= len(cells) <= limits.COLUMNS * 2 or any(map(_is_number, cells)):
            return None
        meanings = set(map(self.meaning, cells))
        if skills := [column for column in row.filled if self._is_skill(row[column])]:
            under = next((each for each in below if each.filled), row)
            has_levels = len(skills) > 1 and any(_is_number(under[column]) for column in skills)
            return self._read_by_rows if has_levels or Label.NAME in meanings else None
        # `Nível;Nível` only stands between a squad's names and their levels.
        if any(a == b and self._is_level(a) for a, b in pairwise(cells)):
            return None
        if any(map(self._is_level, cells)) and meanings & {*HEADINGS, None}:
            return self._read_by_rows
        return self._read_by_columns if self._characters(row, below) else None

    def _ends_table(self, row: Row) -> bool:
        if not row.cells or len(row.filled) != 1:
            return not row.cells and bool(row.text.strip())
        line = Phrase(row.values[0][:LONGEST_PHRASE], self.words)
        found = line.label(line.start)
        return bool(found and found.label in FIELDS) and (len(row.cells) == 1 or ":" in line.shape)

    def _tell(self, written: str, value: str) -> None:
        """Passes on a value with its label."""
        meaning = self.meaning(written)
        if isinstance(meaning, Skill):
            typed = f"{plain(written)}: {plain(value)}"
            if "(" in typed and re.match(r"[-+−]?\d", value) and is_typed(typed, self.words):
                self.lines.read(typed)
            elif is_blank(value) and re.search(r"\(\d+\)", written):  # A level, or a form's cap?
                self.findings.stranger(written)
            else:
                self.findings.level(meaning, plain(value) or value)
        elif meaning:
            self.findings.labelled(meaning, written, value)
        elif not is_blank(value):
            self.findings.stranger(f"{written}: {value}")

    def _read_loose(self, rows: list[Row]) -> None:
        """Reads rows that no header explains."""
        numbered = self._numbered(rows)
        # In `4;Frieza;7;Mecânica`, and so in the rows around it, a level is left of its skill.
        levels_first = {
            column
            for index, row in enumerate(rows)
            if row.filled and _is_number(row.values[0]) and index not in numbered
            for column in row.filled
            if _is_number(row[column]) and self._is_skill(row[column + 1])
        }
        for index, row in enumerate(rows):
            self._at(row)
            order = {
                c: c + 1.5 if c in levels_first and _is_number(row[c]) else c for c in row.filled
            }
            cells = [row[column] for column in sorted(order, key=order.__getitem__)]
            if row.box is not None:
                self.lines.end_text()
                self.findings.labelled(label_of(row.text) or Label.ASIDE, row.text, row.box)
            elif not self._read_pairs(cells[index in numbered :]):
                text = "\n".join(cells) if len(cells) == 1 or "\n" in row[0] else row.text
                for line in text.split("\n"):
                    self.lines.read(line, numbered=index in numbered)

    def _numbered(self, rows: list[Row]) -> set[int]:
        """Finds the rows of numbered lists, whose numbers rise while some skill has a level."""
        lists: list[dict[int, bool]] = [{}]
        last, last_mark = 0, ""
        for index, row in enumerate(rows):
            self._at(row)
            line = Phrase((" ".join(row.values) or row.text)[:LONGEST_PHRASE], self.words)
            number = line.text(line.start, line.start + 1)
            if line.has(r"N\W?S", line.start) and re.fullmatch("[0-9]{1,2}", number):
                if int(number) <= last or line.shape[line.start + 1] != last_mark:
                    lists.append({})
                last_mark = line.shape[line.start + 1]
                entry, last = line.entry(line.start), int(number)
                is_place = entry and (entry.before_level or not entry.level)
                lists[-1][index] = bool(is_place)
        return {index for each in lists if any(each.values()) for index in each}

    def _read_pairs(self, cells: list[str]) -> bool:
        """Reads labels with their values beside them. Returns False for any other row."""
        if not 2 <= len(cells) <= limits.COLUMNS or is_typed(cells[0], self.words):
            return False
        if len(cells) == 2 and self.meaning(cells[1]) and not self.meaning(cells[0]):
            cells = cells[::-1]
        has_levels = any(map(self._is_skill, cells)) and any(map(_is_number, cells))
        if not (self.meaning(cells[0]) or _is_number(cells[1]) or has_levels):
            return False
        self.lines.end_text()
        groups: list[list[str]] = []
        for cell, following in pairwise([*cells, ""]):
            is_awaited = groups and len(groups[-1]) == 1 and self.meaning(groups[-1][0]) in FIELDS
            has_number = _is_number(following) and not _is_number(cell) and not is_awaited
            if not groups or self.meaning(cell) or has_number:
                groups.append([])
            groups[-1].append(cell)
        for label, *values in groups:
            meaning, numbers = self.meaning(label), list(filter(_is_number, values))
            if isinstance(meaning, Skill) and numbers:
                self._tell(label, ", ".join(numbers))
                notes = [value for value in values if value not in numbers]
                self.findings.detail(Label.JUSTIFICATION, meaning, " — ".join(notes))
            elif meaning in HEADINGS:
                self.lines.read(f"{label}: {', '.join(values)}")
            elif meaning:
                self._tell(label, values.pop(0) if values else "")
                for value in values:
                    self.findings.leave_out(value)
            else:
                self.findings.stranger(": ".join([label, *values]))
        return True

    def _read_by_rows(self, table: list[Row]) -> None:
        """Reads a table with a character in each row, or with a skill in each row."""
        header, *rows = table
        skills = [column for column in header.filled if self._is_skill(header[column])]
        pairs = {} if skills else self._level_columns(header)
        name = self._name_column(header, rows, or_the_first=bool(skills))
        self._at(header)
        self.findings.skills_read[self.findings.place].update(map(self.meaning, header.cells))
        for row in rows:
            self._at(row)
            who = "" if name is None else plain(row[name])
            is_last_of_many = row is rows[-1] and len(rows) > 2
            if skills and _SUMMARY.match(who or row[0]):
                continue
            if re.fullmatch("m[aá]ximo", who or row[0], re.I) and is_last_of_many:
                self.findings.leave_out(row.text)
            elif not self._fits(header, row, who, skills, pairs):
                self._read_loose([row])
            elif not self._overflows(header, row):
                self.lines.end_text()
                known = self.findings.draft.levels
                if skills and (who or any(self.meaning(header[c]) in known for c in skills)):
                    self.findings.next_sheet()
                if who:
                    self.findings.turn_to(
                        who, len(self.findings.drafts) if skills else self.first_draft
                    )
                columns = {*row.filled, *skills} - {name, *pairs.values()}
                for column in sorted(columns, key=lambda c: (c != min(pairs, default=0), c)):
                    self._tell_cell(header, row, column, pairs.get(column))

    def _level_columns(self, header: Row) -> dict[int, int]:
        """Pairs each column of skills with the column of their levels."""
        levels = [column for column in header.filled if self._is_level(header[column])]
        totals = [column for column in header.filled if self.meaning(header[column]) is Label.TOTAL]
        labels = [column for column in header.filled if self.meaning(header[column]) is Label.SKILL]
        labels = labels or [column - 1 for column in levels if column and column - 1 not in levels]
        if len(labels) == len(levels) > 1:
            return dict(zip(labels, levels, strict=True))
        one = len(labels) == 1  # Then its level may be on either side.
        return {
            label: max(
                [column for column in levels + totals if label < column < end or one] or levels,
                key=lambda column: [bool(each.search(header[column])) for each in _LEVEL_TITLES],
            )
            for label, end in pairwise([*labels, len(header.cells)])
        }

    def _name_column(self, header: Row, rows: list[Row], *, or_the_first: bool) -> int | None:
        named = [column for column in header.filled if self.meaning(header[column]) is Label.NAME]
        if named:  # In `Nome;Nível` the names are those of skills.
            return named[0] if or_the_first or named[0] not in self._level_columns(header) else None
        first = min((row.filled[0] for row in rows), default=0)
        is_free = or_the_first and self.meaning(header[first]) in (None, *HEADINGS)
        return first if is_free and not any(_is_number(row[first]) for row in rows) else None

    def _fits(
        self, header: Row, row: Row, who: str, skills: list[int], pairs: dict[int, int]
    ) -> bool:
        """Tells a row of the table from one that only stands in it, such as `História;…`."""
        if self.meaning(who) not in (None, Label.ASIDE) or (
            not who and self.meaning(row[0]) in FIELDS
        ):
            return False
        for label, level in pairs.items():
            if self._is_skill(row[label]) or (row[label] and who and _is_number(row[level])):
                return True
            if who and _is_number(row[level]) and not _SUMMARY.match(who):
                message = _("“%(text)s” has a level, but its skill's cell is empty.")
                self.findings.refuse(message % {"text": excerpt(row.text)})
        is_somebody = who and not self.meaning(who)
        return any(_is_number(row[c]) or (is_somebody and c in row.filled) for c in skills)

    def _tell_cell(self, header: Row, row: Row, column: int, level: int | None) -> None:
        title, value = header[column], row[column]
        meaning = self.meaning(title)
        if level is not None:
            # A decimal comma may have spilt into the justification's cell.
            spilt = self.meaning(header[level + 1]) in ABOUT_A_SKILL and row[level + 1].isdigit()
            self._tell(value, f"{row[level]}, {row[level + 1]}" if spilt else row[level])
        elif isinstance(meaning, Skill) or meaning in _TOLD_AS_THEY_ARE or self._is_a_part(title):
            self._tell(title, value)
        elif about := self._detail_named(title):
            self.findings.detail(*about, value)
        elif meaning is Label.TOTAL and any(map(self._is_skill, header.cells)):
            self._tell(title, value)
        elif Label.HEADING not in (meaning, self.meaning(value)):
            self._leave_out_column(header, column, value)

    def _detail_named(self, title: str) -> tuple[Label, Skill] | None:
        """Understands `Justificativa de Medicina` and `Medicina - especialidades` as titles."""
        words = re.findall(r"\w+", re.sub(r"\b(?:d[aeo]|of|for)\b", "", title[:LONGEST_LABEL]))
        for label, skill in ((words[:1], words[1:]), (words[-1:], words[:-1])):
            about, named = label_of("".join(label)), self.meaning("".join(skill))
            if about in ABOUT_A_SKILL and isinstance(named, Skill):
                return about, named
        return None

    def _characters(self, header: Row, below: list[Row]) -> list[int]:
        """Finds the columns that a name heads and levels fill."""
        corners = set(map(self.meaning, header.cells)) & set(_CORNERS)
        if not corners and not is_blank(header[0]):
            return []
        rows = [row for row in below if any(map(self._is_skill, row.cells[:3]))]
        names = [column for column in header.filled if not self.meaning(header[column])]
        columns = [column for column in names if any(_is_number(row[column]) for row in rows)]
        # `Nome;Ana` above one column of levels is a label and its value.
        is_pair = corners != {Label.SKILL} and (columns == names[:1] or not corners)
        return [] if is_pair and len(columns) == 1 else columns

    def _read_by_columns(self, table: list[Row]) -> None:
        """Reads a table with a character in each column. Several may stand side by side."""
        header, *rows = table
        people = self._characters(header, rows)
        corners = [column for column in header.filled if self.meaning(header[column]) in _CORNERS]
        unused = {row.number: set(row.filled) for row in rows if not self._overflows(header, row)}
        is_squad = sum(not self.meaning(title) for title in header.values) > 1
        for column in people:
            self._at(header)
            if is_squad and Label.NAME not in self.findings.draft.fields:
                self.findings.next_sheet()
            if is_squad:
                self.findings.turn_to(plain(header[column]), self.first_draft)
            else:
                self.findings.title(plain(header[column]))
            start = max((each for each in corners if people[0] < each < column), default=0)
            for row in rows:
                self._at(row)
                texts = [c for c in row.filled if c >= start and c not in people]
                known = [c for c in texts if self.meaning(row[c]) not in (None, Label.HEADING)]
                if labels := known or [c for c in texts if not _is_number(row[c])][:1]:
                    unused.get(row.number, set()).difference_update([labels[0], column])
                    if not self._is_level(row[column]):
                        self._tell(row[labels[0]], row[column])
        for row in rows:
            self._at(row)
            if len(row.filled) == 1 and not self.meaning(row.values[0]):
                self.findings.leave_out(row.text)
                continue
            for column in sorted(unused.get(row.number, ())):
                if column in people or self.meaning(row[column]) is not Label.HEADING:
                    self._leave_out_column(
                        Row(0) if column in people else header, column, row[column]
                    )

    def _leave_out_column(self, header: Row, column: int, value: str) -> None:
        if not (title := header[column]):
            self.findings.leave_out(value)
        elif title not in self.left_out:
            self.left_out.add(title)
            message = _("the column “%(title)s” was left out.") % {"title": excerpt(title)}
            self.findings.warn(message + self.findings.hint(title), self.place_of(header.number))

    def _overflows(self, header: Row, row: Row) -> bool:
        """Refuses `Frieza,2,5`, a decimal comma in a file that commas separate."""
        if overflows := any(map(_is_number, row.cells[len(header.cells) :])):
            self._at(row)
            message = _("“%(text)s” has more values than the header has columns.")
            self.findings.refuse(message % {"text": excerpt(row.text)})
        return overflows
