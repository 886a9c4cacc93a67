"""The table as a browser holds it: loaded, followed by its stream, and patched by each push."""

import json
import re
import sys
from html.parser import HTMLParser
from itertools import zip_longest
from typing import Self

from scripts.benchmark.figures import Figure
from scripts.benchmark.people import Person
from scripts.benchmark.wire import Connection, Screen

_CURSOR = re.compile(r'data-cursor="([^"]*)"')
_ENTRY_ID = re.compile(r'\bid="entry-([0-9a-f-]{36})"')
_FORM = re.compile(r'<form[^>]* action="([^"]*)".*?</form>', re.S)
_HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]+)"')
_REGIONS = b"event: regions\ndata: "
# A redrawn page leaves these empty, and the browser fills them in.
_RANDOM_FIELDS = ("csrfmiddlewaretoken", "key")


class OpenTable:
    def __init__(self, person: Person, hand: Connection, screen: Screen, loaded: str) -> None:
        self.person = person
        self.hand = hand
        self.screen = screen
        self.fetches = 0
        self._loaded_entries = set(_ENTRY_ID.findall(loaded))
        self._lines: list[str] = []

    @classmethod
    async def open(cls, port: int, person: Person) -> Self:
        hand = Connection(port)
        loaded = await hand.fetch(person.get())
        cursor = _CURSOR.search(loaded)
        screen = await Screen.open(port, person.stream(cursor[1] if cursor else ""))
        await screen.speaks()
        return cls(person, hand, screen, loaded)

    def html(self) -> str:
        """Applies what has come. Any other event would make a browser fetch the page."""
        frames, self.screen.frames = self.screen.frames, []
        for frame in frames:
            if frame.startswith(_REGIONS):
                lines, old = self._lines, len(self._lines)
                for piece in json.loads(frame.removeprefix(_REGIONS))[1]:
                    lines += piece.split("\n") if isinstance(piece, str) else lines[slice(*piece)]
                del lines[:old]
            elif not frame.startswith((b"id: ", b"event: writing")):
                self.fetches += 1
        return "\n".join(self._lines)

    def submission(self, ending: str) -> bytes:
        """Returns what a tap sends in the first form whose address has that ending."""
        for form in _FORM.finditer(self.html()):
            if form[1].endswith(ending):
                path = form[1].removeprefix(self.person.page())
                return self.person.post(path, **dict(_HIDDEN.findall(form[0])))
        raise RuntimeError(f"No form on this screen posts to …{ending}")

    async def is_current(self) -> bool:
        """Whether a fresh load has the same live elements, and no entry that this page lacks."""
        fresh = await self.hand.fetch(self.person.get())
        entries = self._loaded_entries.union(self.screen.entries, _ENTRY_ID.findall(self.html()))
        has_all = entries.issuperset(_ENTRY_ID.findall(fresh))
        shown, loaded = _LiveParts(self.html()).parts, _LiveParts(fresh).parts
        for on_screen, afresh in zip_longest(shown, loaded):
            if on_screen != afresh:
                print(f"A screen has {on_screen}, and a fresh load {afresh}.", file=sys.stderr)
                return False
        return self.screen.is_open and has_all and bool(shown)


async def stale_screens(which: str, pages: list[OpenTable]) -> Figure:
    stale = sum([not await page.is_current() for page in pages])
    found = f"**{stale}** of {len(pages)}"
    return Figure(f"{which} that end unlike a fresh load", "0", found, not stale)


class _LiveParts(HTMLParser):
    """The tags and text inside elements with `data-live`."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._by_id: dict[str, list[object]] = {}
        self._parts: list[object] = []
        self._tag, self._depth = "", 0
        self.feed(html)
        self.parts = [part for id in sorted(self._by_id) for part in self._by_id[id]]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if not self._depth and "data-live" in attributes:
            self._tag, self._parts = tag, self._by_id.setdefault(attributes["id"] or "", [])
        self._depth += tag == self._tag
        if self._depth and attributes.get("name") not in _RANDOM_FIELDS:
            self._parts.append((tag, attributes))

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag == self._tag
        if not self._depth:
            self._tag = ""

    def handle_data(self, data: str) -> None:
        if self._depth:
            self._parts += data.split()
