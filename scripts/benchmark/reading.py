"""Pages as the log grows. Each size has a database and a server of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

from scripts.benchmark.figures import Figure, compared, interleaved
from scripts.benchmark.people import RARE_WORD, Person, Table
from scripts.benchmark.sites import Served, Sites

Page = Callable[[Table], tuple[Person, str]]

HISTORY: Page = lambda table: (table.player(), "history/")  # noqa: E731
STATISTICS: Page = lambda table: (table.player(), "history/statistics/")  # noqa: E731
TABLE: Page = lambda table: (table.player(), "")  # noqa: E731
DASHBOARD: Page = lambda table: (table.gm, "")  # noqa: E731
PAGES: dict[str, Page] = {
    "The table": TABLE,
    "The dashboard": DASHBOARD,
    "The history's first page": HISTORY,
    "Its last page": lambda table: (table.player(), f"history/?cursor={table.last_page}"),
    "A filter by character and skill": lambda table: (
        table.player(),
        f"history/?character={table.player().character}&skill=atencao",
    ),
    "A search for a rare word": lambda table: (table.player(), f"history/?q={RARE_WORD}"),
}


@dataclass(frozen=True)
class Reader:
    server: Served

    async def time(self, page: Page) -> float:
        person, path = page(self.server.table)
        return await self.server.hand.time(person.get(path))

    async def time_floor(self) -> float:
        return await self.server.hand.time(self.server.table.player().floor())

    async def queries(self, page: Page) -> int:
        """Returns the fewest queries of three visits, since background work may add to one."""
        counts = []
        for _ in range(3):
            start = await self.server.at_rest()
            await self.time(page)
            counts.append((await self.server.at_rest() - start).queries)
        return min(counts)


async def long_logs(sites: Sites) -> list[Figure]:
    (few, some, many), visits = sites.sizes.logs, sites.sizes.visits
    seeded = [sites.kept(f"rolls-{rolls}") for rolls in (few, some, many)]
    with seeded[0].serving() as first, seeded[1].serving() as second, seeded[2].serving() as third:
        short, years, huge = map(Reader, (first, second, third))
        loads = [partial(short.time, DASHBOARD), partial(short.time, TABLE), short.time_floor]
        dashboard, table, floor = map(median, await interleaved(loads, 2 * visits))
        flat = [
            await _flat(f"{name} at {many:,} rolls / at {few:,}", page, short, huge, visits)
            for name, page in PAGES.items()
        ]
        pages = ((years, HISTORY), (years, STATISTICS), (huge, STATISTICS))
        sides = [partial(reader.time, page) for reader, page in pages]
        history, statistics, beyond = map(median, await interleaved(sides, visits))
    return [
        compared("Loading the dashboard / the floor", dashboard, floor, 10),
        compared("Loading the player's table / the floor", table, floor, 6),
        *flat,
        compared(f"Statistics / a history page, at {some:,} rolls", statistics, history, 5),
        compared(f"Statistics at {many:,} rolls / at {some:,}", beyond, statistics, 10),
    ]


async def long_stories(sites: Sites) -> list[Figure]:
    """Times opening a long story, for a player who is up to date and one who is half behind."""
    few, many = sites.sizes.stories
    readers: dict[str, Page] = {
        "Opening the story": TABLE,
        "Opening it with half unread": lambda table: (table.player(1), ""),
    }
    with (
        sites.kept(f"posts-{few}").serving() as first,
        sites.kept(f"posts-{many}").serving() as second,
    ):
        short, huge, visits = Reader(first), Reader(second), sites.sizes.visits
        return [
            await _flat(f"{name} at {many:,} posts / at {few:,}", page, short, huge, visits)
            for name, page in readers.items()
        ]


async def _flat(measure: str, page: Page, short: Reader, huge: Reader, visits: int) -> Figure:
    sides = [partial(reader.time, page) for reader in (huge, short)]
    slow, quick = map(median, await interleaved(sides, visits))
    many, few = await huge.queries(page), await short.queries(page)
    figure = compared(measure, slow, quick, 1.5)
    return replace(
        figure,
        target=f"{figure.target}, same queries",
        found=f"{figure.found}, {many} / {few} queries",
        holds=figure.holds and many == few,
    )
