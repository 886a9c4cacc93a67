"""What idle streams cost. Two servers run side by side, and one holds the crowd."""

import asyncio
from statistics import median
from time import perf_counter

from scripts.benchmark.figures import Figure, compared, interleaved
from scripts.benchmark.people import Person
from scripts.benchmark.rolling import Game
from scripts.benchmark.sites import Served, Sites
from scripts.benchmark.wire import Screen

FEW, MANY = 20, 2000
ROLLS = 600
MOST_KB = 50
# The history's index opens its connection only at its first turn, after 20 s.
SETTLING_SECONDS = 22


async def idle_streams(sites: Sites) -> list[Figure]:
    with (
        sites.playing("calm", tables=1).serving() as calm,
        sites.playing("crowded", tables=1, crowd=MANY).serving() as crowded,
    ):
        alone, amid = [await Game.open(each.port, each.table) for each in (calm, crowded)]
        crowd = crowded.site.crowd
        await _settle(crowded, amid)
        screens = await _let_in(crowded, crowd[:FEW])
        before = _vitals(crowded)
        screens += await _let_in(crowded, crowd[FEW:])
        without, within = map(median, await interleaved((alone.time_roll, amid.time_roll), ROLLS))
        after = _vitals(crowded)
        if closed := sum(not screen.is_open for screen in screens):
            raise RuntimeError(f"The server closed {closed} idle streams.")
        for screen in screens:
            screen.close()
    each = (after["memory"] - before["memory"]) / (MANY - FEW) / 1000
    return [
        compared(f"A roll with {MANY:,} idle streams / with none, p50", within, without, 1.25),
        *(
            Figure(
                f"{what} with {MANY:,} streams / with {FEW}",
                "no more",
                f"**{after[what]} / {before[what]}**",
                after[what] <= before[what],
            )
            for what in ("Threads", "Database connections")
        ),
        Figure("Memory for each stream", f"≤ {MOST_KB} KB", f"**{each:.0f} KB**", each <= MOST_KB),
    ]


async def _settle(server: Served, game: Game) -> None:
    """A few people come and go during play, until the server has started all that it ever does."""
    end = perf_counter() + SETTLING_SECONDS
    while perf_counter() < end:
        await game.time_roll()
        for screen in await _let_in(server, server.site.crowd[:FEW]):
            screen.close()


async def _let_in(server: Served, people: list[Person]) -> list[Screen]:
    """Always as many at a time, so that the few and the many arrive alike."""
    screens: list[Screen] = []
    for start in range(0, len(people), FEW):
        group = people[start : start + FEW]
        screens += await asyncio.gather(*(Screen.open(server.port, p.stream()) for p in group))
    return screens


def _vitals(server: Served) -> dict[str, int]:
    return {
        "Threads": server.process.num_threads(),
        "Database connections": server.database_connections(),
        "memory": server.process.memory_info().rss,
    }
