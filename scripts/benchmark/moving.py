"""Moves on a crowded map, with five pages open."""

from itertools import cycle
from statistics import mean

from scripts.benchmark.figures import Figure, compared
from scripts.benchmark.pages import stale_screens
from scripts.benchmark.playing import Evening, with_floors
from scripts.benchmark.sites import Sites

ON_THE_MAP, ACROSS = 40, 8
MOST_TIMES, MOST_BYTES = 4, 500


async def a_crowded_map(sites: Sites) -> list[Figure]:
    with sites.fresh("table").serving() as server:
        evening = await Evening.open(server, server.table)
        scene, steps = await _lay_out_a_map(evening), cycle(range(37))

        async def each_player_moves(evening: Evening) -> None:
            for lane, page in enumerate(evening.players):
                await evening.tap(page, page.person.move(scene, next(steps) + 0.25, lane + 0.5))

        moved, floor = await with_floors(evening, each_player_moves, sites.sizes.laps)
        stale = await stale_screens("A move: screens", evening.pages)
    measure, largest = f"A move with {ON_THE_MAP} on the map", max(moved.sizes)
    return [
        compared(
            f"{measure}: server CPU with five screens / the floor's",
            mean(moved.processor),
            mean(floor.processor),
            MOST_TIMES,
        ),
        Figure(
            f"{measure}: bytes to a screen",
            f"≤ {MOST_BYTES}",
            f"**{largest}** at most",
            largest <= MOST_BYTES,
        ),
        stale,
    ]


async def _lay_out_a_map(evening: Evening) -> str:
    scene: str = (await evening.call("scenes", name="A ponte"))["id"]
    await evening.call(f"scenes/{scene}/map", width=40)
    standing = [page.person.character for page in evening.players]
    while len(standing) < ON_THE_MAP:
        made = await evening.call("npcs", name=f"Fuzileiro {len(standing)}", hidden=False)
        standing.append(made["id"])
    for place, who in enumerate(standing):
        y, x = divmod(place, ACROSS)
        await evening.call(f"scenes/{scene}/positions", character=who, x=4 * x, y=5 + 4 * y)
    return scene
