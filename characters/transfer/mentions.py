"""Accounts for every skill that a row names, whatever the readers made of the row.

The readers guess, and may guess wrong. This check runs after them and guesses nothing.
"""

import re

from django.utils.translation import gettext as _

from characters.transfer.findings import Findings, excerpt
from characters.transfer.markup import Row
from characters.transfer.phrases import Phrase

NEAR = 30  # characters between a skill and its number


def account_for(row: Row, findings: Findings) -> None:
    """Warns of a skill that was not read, if a number is near it or its line gave levels."""
    read, said = findings.skills_read[findings.place], findings.said[findings.place]
    gave_levels = bool(read) and not row.cells
    for text in f"{'; '.join(row.cells) or row.text}\n{row.box or ''}".split("\n"):
        line = Phrase(text, findings.vocabulary)
        for at, skill in line.skills.items():
            findings.check_time()
            if skill in read or not ((numbers := _numbers_near(line, at)) or gave_levels):
                continue
            named = [line.text(each, each + 1) for each in (at, *numbers)]
            if not any(all(part in warning for part in named) for warning in said):
                start = 0 if len(line.line) <= 60 else min([at, *numbers[-1:]])
                shown = f"{'…' if start else ''}{line.text(start, at + 60)}"
                findings.warn(
                    _("“%(text)s” was left out of the levels.") % {"text": excerpt(shown)}
                )


def _numbers_near(line: Phrase, at: int) -> list[int]:
    """Finds numbers near a skill that may be its level: no year, nor the article in "um rádio"."""
    start, end = line.spans[at]
    return [
        each
        for each in range(max(at - NEAR, 0), min(at + NEAR, len(line)))
        if line.has(r"N|n(?![WSe])", each)
        and max(line.spans[each][0] - end, start - line.spans[each][1]) <= NEAR
        and not re.search(r"\d{4}", line.text(each, each + 1))
    ]
