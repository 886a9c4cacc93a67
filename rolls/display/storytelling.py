"""An entry's `Summary`, with what every kind shares."""

from dataclasses import replace
from fractions import Fraction

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from rolls.log.kind import Seen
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
