"""Reads xlsx, xls and ods files, one worksheet after another."""

import json
import re
import subprocess
import sys
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.skills import Skill
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.lib.text import composed
from characters.transfer import limits, workbook_worker
from characters.transfer.findings import Findings, excerpt
from characters.transfer.markup import Row
from characters.transfer.mentions import account_for
from characters.transfer.phrases import LONGEST_PHRASE, Phrase
from characters.transfer.separators import with_cells
from characters.transfer.tables import TableReader
from characters.transfer.vocabulary import LONG_TEXTS, Vocabulary, label_of

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNNAMED = re.compile(r"(?:planilha|plan|folha|p[aá]gina|sheet|tabela|table|hoja) ?\d*", re.I)


def _worksheets(data: bytes) -> list[dict[str, Any]]:
    bounds = {
        "bytes": limits.UNZIPPED_BYTES,
        "worksheets": limits.WORKSHEETS,
        "rows": limits.ROWS,
        "columns": limits.COLUMNS,
        "characters": limits.CHARACTERS,
    }
    message = _(
        "The workbook is too large: the limits are %(worksheets)d worksheets, %(rows)d rows and "
        "%(columns)d columns. Copy the sheets' cells to a new one."
    )
    command = [sys.executable, "-P", workbook_worker.__file__, json.dumps(bounds)]
    try:
        run = subprocess.run(
            command, input=data, capture_output=True, timeout=limits.WORKBOOK_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(message % bounds) from None
    if run.returncode == 1:
        raise Invalid(
            _(
                "This file is not a spreadsheet, is damaged or has a password. "
                "Save it as xlsx or CSV, or copy its text and paste it."
            )
        )
    if run.returncode:
        raise TooLarge(message % bounds)
    return list(json.loads(run.stdout))


def _place(worksheet: str, row: int) -> str:
    return _("Worksheet “%(name)s”, row %(row)d") % {"name": worksheet, "row": row}


def _row(number: int, cells: list[str]) -> Row:
    cells = [composed(cell).replace("\r\n", "\n") for cell in cells]
    return Row(number, "; ".join(filter(None, cells)), cells)


def _names_a_skill(text: str, words: Vocabulary) -> bool:
    line = Phrase(text[:LONGEST_PHRASE], words)
    return line.has(r"(?:N[^W]{0,3})?S", line.start) or isinstance(words.meaning(text), Skill)


def read_workbook(data: bytes, findings: Findings) -> None:
    words = findings.vocabulary
    for worksheet in _worksheets(data):
        name = excerpt(worksheet["name"])
        rows = [_row(*row) for row in worksheet["rows"]]
        findings.check_time()
        if worksheet["hidden"]:
            findings.warn(_("this worksheet is hidden, and was left out."), _place(name, 1))
        if not rows:
            continue
        findings.place = _place(name, rows[0].number)
        label = label_of(name)
        if label not in LONG_TEXTS and all(len(row.filled) < 2 for row in rows):
            rows = with_cells([Row(r.number, ln) for r in rows for ln in r.text.split("\n")], words)
        texts = (line for row in rows for line in "\n".join(row.cells or [row.text]).split("\n"))
        has_skills = any(_names_a_skill(text, words) for text in texts)
        is_text = label in LONG_TEXTS and findings.draft.levels
        if is_text or not has_skills:
            if is_text and label:
                findings.labelled(label, name, "\n".join(row.text for row in rows))
            else:
                findings.warn(_("this worksheet names no skill, and was left out."))
            for row in rows:
                findings.place = _place(name, row.number)
                account_for(row, findings)
        else:
            findings.next_sheet()
            if not (label or _UNNAMED.fullmatch(name)):
                findings.draft.fallback_name = name
            TableReader(findings, partial(_place, name)).read(rows)
