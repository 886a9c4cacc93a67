"""An entry's `Summary`, with what every kind shares."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rolls.checks.kinds.roll import Who
from rolls.log.kind import Seen
from rolls.log.line import Line
from rolls.log.summary import Summary
from rolls.models import Visibility


def summary_of(seen: Seen) -> Summary:
    story = seen.content.summary(seen)
    marks, quote = [], story.quote
    if seen.visibility != Visibility.PUBLIC:
        marks.append(str(Visibility(seen.visibility).label))
    if seen.revealed:
        marks.append(_("Revealed"))
    if seen.void:
        marks.append(_("Voided"))
    if seen.reveal:
        quote = "\n".join(filter(None, (quote, seen.reveal.note)))
    return replace(story, marks=(*marks, *story.marks), quote=quote)


def line_of(seen: Seen, told: Summary) -> Line:
    """Returns the entry's sentence, in which characters go by their short names."""
    line = seen.content.line(seen, told)
    people = (each for each in seen.content.walk() if isinstance(each, Who))
    names = {each.name: each.short_name for each in people if each.name and each.short_name}
    if not names:
        return line
    pattern = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))

    def shorten(words: object, *fields: str) -> dict[str, Any]:
        return {f: pattern.sub(lambda name: names[name[0]], getattr(words, f)) for f in fields}

    sequel = line.sequel and replace(line.sequel, **shorten(line.sequel, "clause", "brief"))
    return replace(line, sequel=sequel, **shorten(line, "what", "figures", "outcome", "name"))


def percent(chance: Fraction | None) -> str:
    """Writes a chance to one decimal, and never rounds it to 0% or 100%."""
    if chance is None:
        return "?"
    tenths = round(chance * 1000)
    if chance in (0, 1):
        return f"{chance * 100}%"
    bound = {0: "<", 1000: ">"}.get(tenths, "")
    return f"{bound}{number_format(min(max(tenths, 1), 999) / 10, 1)}%"


def whole_percent(chance: Fraction | None) -> str:
    """Writes a chance as a whole percentage, and never rounds it to 0% or 100%."""
    if chance is None:
        return ""
    return f"{round(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)}%"
