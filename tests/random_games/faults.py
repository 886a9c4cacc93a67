"""What a game can find wrong."""

import re
from difflib import unified_diff

from tests.random_games.offers import parse

ID = re.compile(r"[0-9a-f]{8}-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}")
_PER_LOAD = re.compile(
    r'(?<=data-csrf=")\w+|(?<=name="csrfmiddlewaretoken" value=")\w+|(?<=name="key" value=")[\w-]+'
)
LINES_SHOWN = 24


class Fault(Exception):
    """Faults with the same `kind` are taken to have the same cause."""

    def __init__(self, kind, details=""):
        super().__init__(f"{kind}\n{details}".strip())
        self.kind = kind


def problems_in(answer):
    """The field and the words of each cause that a refusal gives."""
    problems = parse(answer.text).css(".problems > *")
    return [(each.attributes.get("data-field") or "", each.text().strip()) for each in problems]


def difference(before, after):
    """The lines in which two pieces of HTML differ, apart from spacing and the tokens of forms."""
    if before == after:
        return ""
    one, other = (" ".join(_PER_LOAD.sub("", html).split()) for html in (before, after))
    if one == other:
        return ""
    one, other = (re.sub(r" ?(<[^>]*>) ?", r"\n\1\n", html).split("\n") for html in (one, other))
    lines = unified_diff(list(filter(None, one)), list(filter(None, other)), n=2, lineterm="")
    return "\n".join(line[:200] for line in list(lines)[2:][:LINES_SHOWN])
