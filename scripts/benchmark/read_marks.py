"""Read marks as the story's script sends them, by a clock that the benchmark moves on itself."""

import re
from functools import cache

from scripts.benchmark.pages import OpenTable
from tests.installation import ROOT


@cache
def mark_delay_seconds() -> float:
    script = (ROOT / "static/rolls/read_marks.js").read_text()
    (milliseconds,) = re.findall(r"MARK_AFTER_MS = ([\d_]+)", script)
    return int(milliseconds) / 1000


class ReadMarks:
    """Marks read as a page does: it waits from another's first post, then marks its last entry."""

    def __init__(self) -> None:
        self._seconds_left: dict[OpenTable, float] = {}

    def read(self, page: OpenTable) -> None:
        self._seconds_left.setdefault(page, mark_delay_seconds())

    async def send_those_due_in(self, seconds: float) -> bool:
        """Sends the marks that fall due within that time, and returns whether there were any."""
        left = {page: each - seconds for page, each in self._seconds_left.items()}
        self._seconds_left = {page: each for page, each in left.items() if each > 0}
        for page in left.keys() - self._seconds_left.keys():
            await page.hand.time(page.person.read_mark(page.screen.entries[-1]))
        return len(self._seconds_left) < len(left)
