"""What idle streams cost. Two servers run side by side, and one holds the crowd."""

import asyncio
from statistics import median
from time import time

from scripts.benchmark.figures import Figure, compared, interleaved
from scripts.benchmark.people import Person
from scripts.benchmark.rolling import Game
from scripts.benchmark.sites import Served, Sites
from scripts.benchmark.wire import Screen

FEW = 20
MOST_KB = 50


async def idle_streams(sites: Sites) -> list[Figure]:
    sizes, many = sites.sizes, sites.sizes.crowd
    with sites.fresh("crowd").serving() as crowded, sites.fresh("crowd").serving() as calm:
        alone, amid = [await Game.open(each, each.table) for each in (calm, crowded)]
        crowd = crowded.site.crowd
        await _settle(crowded, amid, sizes.settling_seconds)
        screens = await _let_in(crowded, crowd[:FEW])
        before = _vitals(crowded)
        screens += await _let_in(crowded, crowd[FEW:])
        sides = (alone.time_roll, amid.time_roll)
        without, within = map(median, await interleaved(sides, sizes.rolls // 2))
        after = _vitals(crowded)
        if closed := sum(not screen.is_open for screen in screens):
            raise RuntimeError(f"The server closed {closed} idle streams.")
        for screen in screens:
            screen.close()
    each = (after["memory"] - before["memory"]) / (many - FEW) / 1000
    return [
        compared(f"A roll with {many:,} idle streams / with none, p50", within, without, 1.25),
        *(
            Figure(
                f"{what} with {many:,} streams / with {FEW}",
                "no more",
                f"**{after[what]} / {before[what]}**",
                after[what] <= before[what],
            )
            for what in ("Threads", "Database connections")
        ),
        Figure("Memory for each stream", f"≤ {MOST_KB} KB", f"**{each:.0f} KB**", each <= MOST_KB),
    ]


async def _settle(server: Served, game: Game, seconds: float) -> None:
    """Lets a few people come and go during play, until the server has started all it ever does."""
    end = time() + seconds
    while True:
        await game.time_roll()
        for screen in await _let_in(server, server.site.crowd[:FEW]):
            screen.close()
        if time() > end:
            return


async def _let_in(server: Served, people: list[Person]) -> list[Screen]:
    """Opens streams in equal groups, so that the few and the many arrive alike."""
    screens: list[Screen] = []
    for start in range(0, len(people), FEW):
        group = people[start : start + FEW]
        screens += await asyncio.gather(*(Screen.open(server.port, p.stream()) for p in group))
        # Let in faster than they are drawn, pages fall behind, and the server closes their streams.
        for screen in screens[start:]:
            await screen.speaks()
    await server.at_rest()
    return screens


def _vitals(server: Served) -> dict[str, int]:
    return {
        "Threads": server.process.num_threads(),
        "Database connections": server.database_connections(),
        "memory": server.process.memory_info().rss,
    }
