"""Reads any file or pasted text as sheets and warnings, or refuses it. Nothing is stored."""

import re

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid, TooLarge
from characters.transfer import decoding, limits
from characters.transfer.findings import Findings, Reading
from characters.transfer.json_files import is_json, read_json
from characters.transfer.markup import rows_of
from characters.transfer.separators import with_cells
from characters.transfer.tables import TableReader
from characters.transfer.vocabulary import Vocabulary
from characters.transfer.workbooks import SIGNATURES, read_workbook

_FENCED = re.compile(r"(\s*)```\w*(\n.*\n)```", re.S)
_COMMENTS = re.compile(r"\A(?:[ \t]*(?:(?://|#).*)?\n)+")


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        message = _("The file is too large: the limit is %(limit)d MB.")
        raise TooLarge(message % {"limit": limits.FILE_BYTES // 1_000_000})


def read_file(data: bytes, vocabulary: Vocabulary) -> Reading:
    """Reads a file of sheets.

    Its contents decide the format, as names and types are often wrong.
    """
    check_size(len(data))
    if not data.startswith(SIGNATURES):
        return read_text(decoding.decode(data), vocabulary)
    findings = Findings(vocabulary)
    read_workbook(data, findings)
    return findings.finish()


def read_text(text: str, vocabulary: Vocabulary) -> Reading:
    text, findings = decoding.tidy(text), Findings(vocabulary)
    if not text.strip():
        raise Invalid(_("There is nothing to read: the file or the text is empty."))
    if text.startswith("{\\rtf"):
        raise decoding.not_a_sheet()
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced[1] + fenced[2]
    if is_json(uncommented := _COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text)):
        read_json(uncommented, findings)
        return findings.finish(needs_skills=False)
    rows = rows_of(decoding.mend_accents(text))
    if sum(bool(row.text.strip(" \t;,")) for row in rows) > limits.ROWS:
        message = _("The text is too long: the limit is %(limit)d lines.")
        raise TooLarge(message % {"limit": limits.ROWS})
    rows = with_cells(rows, vocabulary)
    TableReader(findings, lambda line: _("Line %(line)d") % {"line": line}).read(rows)
    # An unfinished sheet that was exported says so with its total.
    return findings.finish(needs_skills=0 not in findings.draft.totals)
