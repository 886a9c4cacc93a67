"""The largest table allowed: its dashboard, and what it costs another campaign on its server."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

from scripts.benchmark.figures import Figure, compared, interleaved, percentile
from scripts.benchmark.pages import OpenTable, stale_screens
from scripts.benchmark.people import Person, Table
from scripts.benchmark.rolling import Game
from scripts.benchmark.sites import Served, Sites
from scripts.benchmark.wire import Connection, Refused, Screen

BETWEEN_ROLLS_SECONDS = 0.02
BETWEEN_TAPS_SECONDS = 0.1
LONGEST_SECONDS = 6
MOST_TIMES = 5
TOO_MANY = 429
Load = Callable[[asyncio.Event], Coroutine[Any, Any, None]]  # It goes on until the event is set.


async def large_table(sites: Sites) -> list[Figure]:
    sizes = sites.sizes
    with sites.fresh("large").serving() as server:
        ordinary, large, tenth = server.site.tables
        hand = Connection(server.port)
        loads = [partial(hand.time, table.gm.get()) for table in (large, tenth)]
        whole, part = map(median, await interleaved(loads, sizes.visits // 2))
        n = sizes.tenths
        holding = f"{4 * n} characters, {30 * n} NPCs, {10 * n} obstacles and {6 * n} own skills"
        figures = [compared(f"The dashboard with {holding} / with a tenth", whole, part, 4)]

        beside = partial(_beside, await Game.open(server, ordinary), sizes.rolls_beside)
        opening = partial(_open_streams, server, large.gm, sizes.streams)
        figures.append(await beside(f"one seat there opens {sizes.streams:,} streams", opening))

        pages = [await OpenTable.open(server.port, person) for person in large.people]
        playing = partial(_play, server, large)
        figures.append(await beside(f"that table plays with {len(pages)} screens", playing))
        figures.append(await stale_screens("Its screens, of the first five,", pages[:5]))
        for page in pages:
            page.screen.close()

        reading = partial(_read, server, large.gm, sizes.loops)
        return [*figures, await beside(f"one seat there reads in {sizes.loops} loops", reading)]


async def _beside(game: Game, rolls: int, what: str, load: Load) -> Figure:
    """Times rolls at rest and beside a load. Only those that began during the load count."""
    await game.server.at_rest()
    at_rest = [await _paced_roll(game) for _ in range(rolls)]
    enough, end = asyncio.Event(), perf_counter() + LONGEST_SECONDS
    task = asyncio.create_task(load(enough))
    amid = [await _paced_roll(game), await _paced_roll(game)]
    while not task.done() and len(amid) < rolls and perf_counter() < end:
        amid.append(await _paced_roll(game))
    enough.set()
    await task
    await asyncio.sleep(BETWEEN_TAPS_SECONDS)
    await game.server.at_rest()
    measure = f"Another campaign's roll while {what} / at rest, p95"
    return compared(measure, percentile(amid, 95), percentile(at_rest, 95), MOST_TIMES)


async def _paced_roll(game: Game) -> float:
    await asyncio.sleep(BETWEEN_ROLLS_SECONDS)
    return await game.time_entry()


async def _play(server: Served, table: Table, enough: asyncio.Event) -> None:
    """Loads the server: the GM asks every player, and one answers every tenth of a second."""
    hand, (gm, *players) = Connection(server.port), table.people
    terms = {"test": "goal", "skill": "atencao", "difficulty": 3}
    while True:
        asking = gm.call("requests", characters=[each.character for each in players], **terms)
        asked = json.loads(await hand.fetch(asking))["id"]
        for player in players:
            await asyncio.sleep(BETWEEN_TAPS_SECONDS)
            if enough.is_set():
                return
            await hand.time(player.post(f"requests/{asked}/answer/", character=player.character))


async def _read(server: Served, person: Person, loops: int, enough: asyncio.Event) -> None:
    async def loop() -> None:
        hand = Connection(server.port)
        while not enough.is_set():
            await hand.time(person.get())

    await asyncio.gather(*(loop() for _ in range(loops)))


async def _open_streams(server: Served, person: Person, count: int, enough: asyncio.Event) -> None:
    """Opens many streams at once, and so has nothing to stop when it is `enough`."""

    async def open_one() -> Screen | None:
        try:
            return await Screen.open(server.port, person.stream())
        except Refused as refusal:
            if refusal.status != TOO_MANY:
                raise
            return None

    for screen in filter(None, await asyncio.gather(*(open_one() for _ in range(count)))):
        screen.close()
