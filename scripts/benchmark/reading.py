"""Pages as the log grows. Each size has a database and a server of its own."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

from scripts.benchmark.figures import Figure, compared, interleaved
from scripts.benchmark.people import RARE_WORD, Person, Table, request
from scripts.benchmark.sites import Served, Sites
from scripts.benchmark.wire import Connection

SHORT, YEARS, HUGE = 2_000, 20_000, 200_000
VISITS = 30
Page = Callable[[Table], tuple[Person, str]]

HISTORY: Page = lambda table: (table.player(), "history/")  # noqa: E731
STATISTICS: Page = lambda table: (table.player(), "history/statistics/")  # noqa: E731
PAGES: dict[str, Page] = {
    "The table": lambda table: (table.player(), ""),
    "The dashboard": lambda table: (table.gm, ""),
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
    table: Table
    connection: Connection

    async def time(self, page: Page) -> float:
        person, path = page(self.table)
        return await self.connection.time(request(person.page(path), person.browser))

    async def queries(self, page: Page) -> int:
        (person, path), body = page(self.table), bytearray()
        counting = request(f"/queries{person.page(path)}", person.browser)
        await self.connection.time(counting, body.extend)
        return int(json.loads(body)["queries"])


async def long_logs(sites: Sites) -> list[Figure]:
    seeded = [sites.with_log(rolls) for rolls in (SHORT, YEARS, HUGE)]
    with seeded[0].serving() as first, seeded[1].serving() as second, seeded[2].serving() as third:
        short, years, huge = map(_reader, (first, second, third))
        figures = [await _flat(name, page, short, huge) for name, page in PAGES.items()]
        visits = ((years, HISTORY), (years, STATISTICS), (huge, STATISTICS))
        sides = [partial(reader.time, page) for reader, page in visits]
        history, statistics, beyond = map(median, await interleaved(sides, VISITS))
    return [
        *figures,
        compared(f"Statistics / a history page, at {YEARS:,} rolls", statistics, history, 5),
        compared(f"Statistics at {HUGE:,} rolls / at {YEARS:,}", beyond, statistics, 10),
    ]


def _reader(server: Served) -> Reader:
    return Reader(server.table, Connection(server.port))


async def _flat(name: str, page: Page, short: Reader, huge: Reader) -> Figure:
    sides = [partial(reader.time, page) for reader in (huge, short)]
    slow, quick = map(median, await interleaved(sides, VISITS))
    many, few = await huge.queries(page), await short.queries(page)
    figure = compared(f"{name} at {HUGE:,} rolls / at {SHORT:,}", slow, quick, 1.5)
    return replace(
        figure,
        target=f"{figure.target}, same queries",
        found=f"{figure.found}, {many} / {few} queries",
        holds=figure.holds and many == few,
    )
