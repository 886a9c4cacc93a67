"""The played path, with five pages open: requests at an obstacle, a fight, and posts."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from statistics import mean, median
from typing import Any, Self

from scripts.benchmark.figures import Figure, compared
from scripts.benchmark.pages import OpenTable, stale_screens
from scripts.benchmark.people import POST_TEXT, Table, request
from scripts.benchmark.read_marks import ReadMarks
from scripts.benchmark.sites import Served, Sites, Work
from scripts.benchmark.wire import Connection

SCREENS = 5
FLOORS_A_LAP = 10
MOST_TIMES, MOST_KB = 7, 6
MOST_TIMES_WITH_MANY = 2
# The seconds between posts: at a table's usual pace, and in a quick exchange.
USUAL_PACE, QUICK_PACE = 20, 2
# For the last bytes to cross loopback, and for PostgreSQL's last notice to reach the server.
GRACE_SECONDS = 0.003
_ID = re.compile(rb"[0-9a-f-]{36}")


@dataclass
class Samples:
    """The measurements of each action. A size is that of the screen that got the most."""

    processor: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    marking_seconds: float = 0  # the processor time of all the read marks
    # By route. Dice and work in the background only add to the least.
    least_queries: dict[bytes, int] = field(default_factory=dict)

    @property
    def processor_with_marks(self) -> float:
        return mean(self.processor) + self.marking_seconds / len(self.processor)

    def add(self, sent: bytes, work: Work) -> None:
        route = _ID.sub(b"", sent.split()[1])
        self.least_queries[route] = min(work.queries, self.least_queries.get(route, work.queries))
        self.processor.append(work.seconds)


class Evening:
    """Plays one action at a time. Only a `tap` is measured, and the rest sets the stage."""

    def __init__(self, server: Served, table: Table, pages: list[OpenTable]) -> None:
        self.server = server
        self.table = table
        self.pages = pages
        self.gm, *self.players = pages[:SCREENS]  # Any others only watch.
        self.samples = Samples()
        self.is_fighting = False
        self.marks = ReadMarks()
        self._bot = Connection(server.port)

    @classmethod
    async def open(cls, server: Served, table: Table, screens: int = SCREENS) -> Self:
        pages = [await OpenTable.open(server.port, each) for each in table.people[:screens]]
        return cls(server, table, pages)

    async def call(self, path: str, **fields: object) -> Any:
        answer = await self._bot.fetch(self.gm.person.call(path, **fields))
        await self.rest()
        return json.loads(answer)

    async def read(self, path: str) -> Any:
        gm = self.gm.person
        return json.loads(await self._bot.fetch(request(gm.api(path), gm.bot)))

    async def rest(self) -> Work:
        """Waits for the server and its database to finish, and returns the work done."""
        await self.server.at_rest()
        await asyncio.sleep(GRACE_SECONDS)
        return await self.server.work_done()

    async def tap(self, page: OpenTable, sent: bytes) -> None:
        screens = [each.screen for each in self.pages]
        sizes, start = [screen.size for screen in screens], await self.rest()
        answered = await page.hand.time(sent)
        sent_at = page.hand.sent_at
        await self.gm.screen.until(lambda: self.gm.screen.size > sizes[0])
        end = await self.rest()
        self.samples.waits.append(max(answered, *(each.heard_at - sent_at for each in screens)))
        self.samples.add(sent, end - start)
        self.samples.sizes.append(max(s.size - old for s, old in zip(screens, sizes, strict=True)))

    async def let_pass(self, seconds: float) -> None:
        """Sends the read marks that would fall due meanwhile, with no real wait."""
        start = await self.rest()
        if await self.marks.send_those_due_in(seconds):
            self.samples.marking_seconds += (await self.rest() - start).seconds

    async def floors(self, samples: Samples) -> None:
        page, start = self.players[0], await self.rest()
        for _ in range(FLOORS_A_LAP):
            samples.waits.append(await page.hand.time(page.person.floor()))
        samples.processor.append((await self.rest() - start).seconds / FLOORS_A_LAP)


async def _at_an_obstacle(evening: Evening) -> None:
    gm, terms = evening.gm, {"test": "goal", "skill": "atencao", "difficulty": 3}
    obstacle = (await evening.call("obstacles", name="O pântano", **terms))["id"]
    characters = [page.person.character for page in evening.players]
    await evening.tap(gm, gm.person.post(f"obstacles/{obstacle}/ask/", characters=characters))
    for page in evening.players:
        await evening.tap(page, page.submission("/answer/"))
    await gm.hand.time(gm.person.post(f"obstacles/{obstacle}/close/"))


async def _start_a_fight(evening: Evening) -> None:
    evening.is_fighting = True
    characters = [page.person.character for page in evening.players] + evening.table.npcs
    await evening.call("fight", characters=characters, difficulty=0)


async def _a_turn(evening: Evening) -> None:
    """Plays a turn: an attack, its damage if it hits, and the end of the turn."""
    if not evening.is_fighting:
        await _start_a_fight(evening)
    gm, fight = evening.gm, await evening.read("fight")
    page = next((each for each in evening.players if each.person.character == fight["turn"]), gm)
    target = evening.players[0].person.character if page is gm else evening.table.npcs[0]
    await evening.tap(page, page.person.post(f"fighters/{fight['turn']}/act/", targets=target))
    for attack in (await evening.read("attacks"))["items"]:
        await evening.tap(gm, gm.person.post(f"fight/attacks/{attack['id']}/damage/"))
    await evening.tap(page, page.person.post("fight/turn/", seen=fight["mark"]))


async def _two_posts(evening: Evening, pace: float = USUAL_PACE) -> None:
    player = evening.players[len(evening.samples.waits) // 2 % len(evening.players)]
    for page in (evening.gm, player):
        fields = {"text": POST_TEXT, "as": page.person.character}
        await evening.tap(page, page.person.post("posts/", **fields))
        for reader in (evening.gm, *evening.players):
            if reader is not page:
                evening.marks.read(reader)
        await evening.let_pass(pace)


Lap = Callable[[Evening], Awaitable[None]]
PATHS: dict[str, Lap] = {
    "Asking and answering": _at_an_obstacle,
    "A post": _two_posts,
    "A fight": _a_turn,
}


async def played_path(sites: Sites) -> list[Figure]:
    figures = []
    with sites.fresh("table").serving() as server:
        evening = await Evening.open(server, server.table)
        for name, lap in PATHS.items():
            figures += await _against_the_floor(name, evening, lap, sites.sizes.laps)
            if lap is _two_posts:
                figures += await _cost_of_reading(evening, sites.sizes.laps)
    return figures


async def many_screens(sites: Sites) -> list[Figure]:
    """Measures each path at two like tables, one with five screens open and one with many."""
    figures, extra_queries, screens = [], [], sites.sizes.screens
    with sites.fresh("screens").serving() as server:
        few = await Evening.open(server, server.site.tables[0])
        many = await Evening.open(server, server.site.tables[1], screens)
        for name, lap in PATHS.items():
            for laps in (1, sites.sizes.laps):  # The first is to warm up.
                few.samples, many.samples = Samples(), Samples()
                for evening in (few, many) * laps:
                    await lap(evening)
            measure = f"{name}: server CPU for one action with {screens} screens / with five"
            sides = mean(many.samples.processor), mean(few.samples.processor)
            figures.append(compared(measure, *sides, MOST_TIMES_WITH_MANY))
            more, fewer = many.samples.least_queries, few.samples.least_queries
            extra_queries += [more[route] - fewer[route] for route in more.keys() & fewer.keys()]
        stale = await stale_screens("Screens of that table", many.pages)
    each = round(max(extra_queries) / (screens - SCREENS))
    measure = "Queries to redraw one more screen, for the action that makes the most"
    return [*figures, Figure(measure, "0", f"**{each}**", each <= 0), stale]


async def with_floors(evening: Evening, lap: Lap, laps: int) -> tuple[Samples, Samples]:
    """Samples a path and the floor in turns, after one lap to warm up."""
    for count in (1, laps):
        evening.samples, floor = Samples(), Samples()
        for _ in range(count):
            await lap(evening)
            await evening.floors(floor)
        await evening.let_pass(inf)
    return evening.samples, floor


async def _cost_of_reading(evening: Evening, laps: int) -> list[Figure]:
    """Measures read marks.

    Call it just after the posts at the usual pace, whose samples it uses.
    """
    usual = evening.samples
    quick, floor = await with_floors(evening, partial(_two_posts, pace=QUICK_PACE), laps)
    writer, start = evening.players[0], await evening.rest()
    for _ in range(laps):
        await writer.hand.time(writer.person.post("posts/writing/"))
        end = await evening.rest()
    return [
        compared(
            "A post: server CPU to show who is writing, once / for the post itself",
            (end - start).seconds / laps,
            mean(usual.processor),
            0.5,
        ),
        compared(
            "A post: server CPU for its share of the read marks / for the post itself",
            usual.marking_seconds / len(usual.processor),
            mean(usual.processor),
            1,
        ),
        compared(
            f"A post every {QUICK_PACE} s: server CPU with five screens / the floor's",
            quick.processor_with_marks,
            mean(floor.processor),
            MOST_TIMES,
        ),
    ]


async def _against_the_floor(name: str, evening: Evening, lap: Lap, laps: int) -> list[Figure]:
    fetched = sum(page.fetches for page in evening.pages)
    played, floor = await with_floors(evening, lap, laps)
    stale = await stale_screens(f"{name}: screens", evening.pages)
    fetches = sum(page.fetches for page in evening.pages) - fetched
    size, largest = mean(played.sizes) / 1000, max(played.sizes) / 1000
    return [
        compared(
            f"{name}: server CPU for one action with five screens / the floor's",
            played.processor_with_marks,
            mean(floor.processor),
            MOST_TIMES,
        ),
        compared(
            f"{name}: from the tap until the last screen is current / the floor, p50",
            median(played.waits),
            median(floor.waits),
            MOST_TIMES,
        ),
        Figure(
            f"{name}: bytes to a screen for one action; fetches",
            f"≤ {MOST_KB} KB; 0",
            f"**{largest:.1f} KB** at most ({size:.1f} on average); **{fetches}**",
            largest <= MOST_KB and not fetches,
        ),
        stale,
    ]
