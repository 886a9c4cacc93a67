"""Finds the cells in lines of text: CSV, pasted rows, Markdown, and columns aligned by spaces."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from campaigns.games.skills import Skill
from campaigns.lib.bbcode import JOINER
from campaigns.lib.refusals import Invalid
from characters.transfer.findings import excerpt
from characters.transfer.markup import Row
from characters.transfer.numbers import is_blank, is_numeral
from characters.transfer.phrases import LONGEST_PHRASE, is_typed, looks_like_a_name, plain
from characters.transfer.vocabulary import HEADINGS, Label, Vocabulary

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*', re.I)
_ONE_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')
_SAMPLE = 300
_ALIGNED = re.compile(r"\S+(?:\s\S+)*")
# The longest name may stand one space from its first level.
_ALIGNED_OR_NUMBER = re.compile(r"[-+−]?[\d.,/]+(?!\S)|\S+(?:\s(?![-+−]?[\d.,/]+(?!\S))\S+)*")


def with_cells(rows: list[Row], words: Vocabulary) -> list[Row]:
    # A CSV that a spreadsheet opened in one column, and saved again.
    if all(_ONE_CELL.fullmatch(row.text) and _is_plain(row) for row in rows if row.text):
        rows = [Row(row.number, row.text[1:-1].replace('""', '"')) for row in rows]
    if rows and (declared := _DECLARED.fullmatch(rows[0].text)) and declared[1] != '"':
        separator, rows = declared[1], rows[1:]
    else:
        lines = [row.text for row in rows if _is_plain(row) and row.text.strip()][:_SAMPLE]
        scores = {each: _tabular_lines(lines, each, words) for each in _SEPARATORS}
        separator = max(scores, key=scores.__getitem__)
        if not scores[separator]:
            return list(_with_aligned_cells(rows, words))
    return [
        row
        for is_plain, run in groupby(rows, _is_plain)
        for row in (_split(list(run), separator) if is_plain else run)
    ]


def _is_plain(row: Row) -> bool:
    return not row.cells and row.box is None and JOINER not in row.text


def _tabular_lines(lines: list[str], separator: str, words: Vocabulary) -> int:
    """Counts a skill beside a number, and numbers under a header that names skills."""
    count, under_header = 0, False
    for line in lines:
        cells = [plain(cell[:200]).strip('"') for cell in line.split(separator, 100)]
        cells = [cell for cell in cells if cell]
        if len(cells) < 2 or (separator != "\t" and is_typed(cells[0], words)):
            continue
        labels = [words.meaning(cell) for cell in cells]
        skills = sum(isinstance(label, Skill) for label in labels)
        if any(map(is_numeral, cells)):
            count += bool(skills or under_header)
        elif (skills and Label.NAME in labels) or {Label.SKILL, Label.LEVEL} <= set(labels):
            count, under_header = count + 1, True
        elif skills > max(1, len(cells) / 2):
            under_header = True
    return count


def _split(rows: list[Row], separator: str) -> list[Row]:
    lines = (f"{row.text}\n" for row in rows)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    split, start = [], 0
    try:
        for cells in reader:
            first, start = rows[start], reader.line_num
            if start == len(rows) and cells and cells[-1].endswith("\n"):
                raise csv.Error
            text = first.text if first is rows[start - 1] else separator.join(cells)
            split.append(Row(first.number, text.rstrip(separator), [c.strip() for c in cells]))
    except csv.Error:
        line = first.number if start == len(rows) else rows[start].number
        message = _("Line %(line)d opens quotation marks that never close.")
        raise Invalid(message % {"line": line}) from None
    return split


def _with_aligned_cells(rows: list[Row], words: Vocabulary) -> Iterator[Row]:
    header: list[re.Match[str]] = []
    for index, row in enumerate(rows):
        titles = _titles(row, words)
        below = (_cells_under(titles, each, words) for each in rows[index + 1 : index + 6])
        # Double spaces in a sentence make no header: a row must fit under it.
        telling = (cells or [] for cells in below if cells is None or len(cells) > 1)
        if titles and len(next(telling, [])) > 1:
            header = titles
            yield Row(row.number, row.text, [title[0].strip() for title in titles])
        elif header and (cells := _cells_under(header, row, words)) is not None:
            yield Row(row.number, row.text if cells else "", cells)
        else:
            header = []
            yield row


def _may_be_aligned(row: Row) -> bool:
    return _is_plain(row) and len(row.text) <= LONGEST_PHRASE


def _titles(row: Row, words: Vocabulary) -> list[re.Match[str]]:
    titles = list(_ALIGNED.finditer(row.text)) if _may_be_aligned(row) else []
    if len(titles) < 2 or ":" in row.text or any(is_numeral(title[0]) for title in titles):
        return []
    meanings = [words.meaning(title[0]) for title in titles]
    corner = re.match(r"\s(?=\s{3})", row.text)
    if corner and not any(isinstance(each, Label) for each in meanings):
        return [corner, *titles] if all(looks_like_a_name(title[0]) for title in titles) else []
    names_columns = len(titles) > 2 and meanings[0] in (Label.NAME, Label.SKILL)
    has_skills = Label.NAME in meanings and any(isinstance(each, Skill) for each in meanings)
    has_levels = Label.LEVEL in meanings and any(each in HEADINGS for each in meanings)
    return titles if names_columns or has_skills or has_levels else []


def _cells_under(header: list[re.Match[str]], row: Row, words: Vocabulary) -> list[str] | None:
    """Gives None for a line that ends the table. With blank cells, position tells the column."""
    found = list(_ALIGNED.finditer(row.text))
    if not _may_be_aligned(row) or (found and ":" in found[0][0]):
        return None
    if not found or is_blank(row.text.replace("=", "")):
        return []
    if len(found) == 1:
        meaning = words.meaning(row.text)
        return [found[0][0]] if isinstance(meaning, Skill) or meaning in HEADINGS else None
    for each in (found, list(_ALIGNED_OR_NUMBER.finditer(row.text))):
        if len(each) == len(header):
            return [cell[0] for cell in each]
    if not any(is_numeral(cell[0]) for cell in found):
        return None
    cells = [""] * len(header)
    for cell in found:
        under = [
            c for c, t in enumerate(header) if t.start() < cell.end() and cell.start() < t.end()
        ]
        if cell is found[0] and cell.end() <= header[1].start():
            under = [0]
        if len(under) != 1 or cells[under[0]]:
            message = _(
                "Line %(line)d: it is not clear which column “%(text)s” is in. "
                "Write 0 or - in each empty cell."
            )
            raise Invalid(message % {"line": row.number, "text": excerpt(cell[0])})
        cells[under[0]] = cell[0]
    return cells
