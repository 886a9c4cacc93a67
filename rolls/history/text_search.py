"""Search beside the log: in briefings, epilogues and the notebook.

No index holds their words. A search reads each text once, however many words it seeks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from django.utils.translation import gettext as _

from campaigns.lib.text import fold
from campaigns.missions import missions_known_to
from campaigns.models import Member
from campaigns.notebook.pages import pages_known_to
from campaigns.web.pages import link
from rolls.display.prose import bare_words
from rolls.history.index.terms import pattern_for

FINDS_SHOWN = 20
_BEFORE, _AFTER = 60, 140

Patterns = Sequence[re.Pattern[str]]


@dataclass(frozen=True)
class Find:
    label: str
    title: str
    url: str
    excerpt: str
    is_the_gms: bool


def finds_for(member: Member, words: Sequence[str]) -> list[Find]:
    """Finds the notebook's pages, and then the missions, that have all the words, latest first."""
    if not (patterns := list(map(pattern_for, words))):
        return []
    return [
        *islice(_in_the_notebook(member, patterns), FINDS_SHOWN),
        *islice(_in_missions(member, patterns), FINDS_SHOWN),
    ]


def _has_all(patterns: Patterns, *texts: str) -> bool:
    folded = fold("\n".join(texts))
    return all(pattern.search(folded) for pattern in patterns)


def _in_the_notebook(member: Member, patterns: Patterns) -> Iterator[Find]:
    pages = pages_known_to(member).filter(is_removed=False).order_by("-at")
    for page_id, title, text, is_shown in pages.values_list("id", "title", "text", "is_shown"):
        if _has_all(patterns, title, text):
            url = link("notebook:page", member, page_id)
            yield Find(_("Notebook"), title, url, _excerpt(text, patterns), not is_shown)


def _in_missions(member: Member, patterns: Patterns) -> Iterator[Find]:
    for mission in missions_known_to(member).order_by("-number", "-created_at"):
        if _has_all(patterns, mission.name, mission.briefing, mission.epilogue):
            excerpt = _excerpt(f"{mission.briefing}\n\n{mission.epilogue}", patterns)
            url = link("characters:missions", member) + f"#mission-{mission.id}"
            if mission.started_at:
                url = link("history:recap", member, mission.id)
            yield Find(_("Mission"), mission.name, url, excerpt, not mission.started_at)


def _excerpt(text: str, patterns: Patterns) -> str:
    """Returns the whole words round the first match."""
    words = bare_words(text)
    at = _first_match(words, patterns)
    start = words.rfind(" ", 0, max(at - _BEFORE, 0)) + 1
    end = words.find(" ", at + _AFTER)
    return ("…" if start else "") + (f"{words[start:end]}…" if end > 0 else words[start:])


def _first_match(words: str, patterns: Patterns) -> int:
    """Returns where the first matching word begins, or 0. Words fold singly, as lengths change."""
    sought = re.compile("|".join(pattern.pattern for pattern in patterns))
    passed = takewhile(lambda word: not sought.search(fold(word)), words.split(" "))
    at = sum(len(word) + 1 for word in passed)
    return at if at < len(words) else 0
