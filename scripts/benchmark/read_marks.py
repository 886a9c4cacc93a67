"""Read marks as the story's script sends them, by a clock that the benchmark moves on itself."""

import re
from dataclasses import dataclass
from functools import cache

from scripts.benchmark.pages import OpenTable
from tests.installation import ROOT


@cache
def _delay_seconds() -> float:
    script = (ROOT / "static/rolls/story.js").read_text()
    (milliseconds,) = re.findall(r"MARK_AFTER_MS = (\d+)", script)
    return int(milliseconds) / 1000


@dataclass
class _Unsent:
    entry: str
    seconds_left: float


class ReadMarks:
    """A page waits some seconds from the first post that it reads, then marks the latest one."""

    def __init__(self) -> None:
        self._unsent: dict[OpenTable, _Unsent] = {}

    def read(self, page: OpenTable) -> None:
        latest = page.screen.entries[-1]
        self._unsent.setdefault(page, _Unsent(latest, _delay_seconds())).entry = latest

    async def send_those_due_in(self, seconds: float) -> bool:
        """Tells whether there were any."""
        waiting = len(self._unsent)
        for page, mark in list(self._unsent.items()):
            mark.seconds_left -= seconds
            if mark.seconds_left <= 0:
                del self._unsent[page]
                await page.hand.time(page.person.read_mark(mark.entry))
        return len(self._unsent) < waiting
