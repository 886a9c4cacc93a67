"""A roll against the floor: one at a time, and twenty tables at once."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from typing import Self

import httpx

from scripts.benchmark.figures import Figure, compared, interleaved, percentile
from scripts.benchmark.pages import OpenTable, stale_screens
from scripts.benchmark.people import Person, Table
from scripts.benchmark.sites import Served, Sites
from scripts.benchmark.wire import Connection, Screen

# What a request leaves to do after its answer must not be counted against the next one.
REST_SECONDS = 0.001


@dataclass
class Game:
    """A table with its six screens open, and a connection for whoever rolls."""

    server: Served
    table: Table
    pages: list[OpenTable]
    screens: list[Screen]
    roll_of: Callable[[Person], bytes]
    rolls: int = 0

    def __post_init__(self) -> None:
        self.hand = Connection(self.server.port)

    @classmethod
    async def open(cls, server: Served, table: Table) -> Self:
        pages = [await OpenTable.open(server.port, person) for person in table.people]
        await server.at_rest()
        return cls(server, table, pages, [page.screen for page in pages], Person.roll)

    @classmethod
    async def of_bots(cls, server: Served, table: Table) -> Self:
        screens = [await Screen.open(server.port, each.api_stream()) for each in table.people]
        return cls(server, table, [], screens, Person.api_roll)

    async def post_roll(self) -> None:
        self.rolls += 1
        await self.hand.time(self.roll_of(self.table.player(self.rolls)))

    async def post_floor(self) -> float:
        return await self.hand.time(self.table.player().floor())

    async def shown(self) -> float:
        """Waits for every screen to show the last roll, and returns when the last one did."""
        return max([await screen.shows(self.rolls) for screen in self.screens])

    async def time_roll(self) -> float:
        """Times a roll until the last screen has all that it changed."""
        await asyncio.sleep(REST_SECONDS)
        await self.time_entry()
        await self.server.at_rest()
        return max(screen.heard_at for screen in self.screens) - self.hand.sent_at

    async def time_entry(self) -> float:
        """Times a roll until its entry is shown, for a server that is never at rest."""
        await self.post_roll()
        return await self.shown() - self.hand.sent_at

    async def time_floor(self) -> float:
        await asyncio.sleep(REST_SECONDS)
        return await self.post_floor()


async def one_roll(sites: Sites) -> list[Figure]:
    with sites.fresh("tables").serving() as server:
        pages = await Game.open(server, server.site.tables[0])
        bots = await Game.of_bots(server, server.site.tables[1])
        sides = (pages.time_floor, pages.time_roll, bots.time_roll)
        floor, roll, by_api = await interleaved(sides, sites.sizes.rolls)
    return [
        compared(
            "A roll to its HTML on six screens / the floor, p50", median(roll), median(floor), 4
        ),
        compared("The same, p99", percentile(roll, 99), percentile(floor, 99), 4),
        compared("A roll through the API / through the page, p50", median(by_api), median(roll), 1),
    ]


async def many_tables(sites: Sites) -> list[Figure]:
    with sites.fresh("tables").serving() as server:
        games = [await Game.open(server, table) for table in server.site.tables]
        bout = partial(_bout, games, sites.sizes.bout_seconds)
        sides = (partial(bout, Game.post_floor), partial(bout, Game.post_roll))
        floor, rolls = map(median, await interleaved(sides, sites.sizes.bouts))
        faulty = sum(_faulty_screens(server.port, game) for game in games)
        stale = await stale_screens("Screens of one of those tables", games[0].pages)
    screens = sum(len(game.screens) for game in games)
    return [
        Figure(
            f"Rolls a second at {len(games)} tables / the floor's",
            "≥ 0.25 ×",
            f"**{rolls / floor:.2f} ×** ({rolls:.0f} / {floor:.0f})",
            rolls >= floor / 4,
        ),
        Figure(
            "Screens there with a roll lost, repeated or out of order",
            "0",
            f"**{faulty}** of {screens}, in {sum(game.rolls for game in games):,} rolls",
            not faulty,
        ),
        stale,
    ]


async def _bout(
    games: list[Game], seconds: float, move: Callable[[Game], Awaitable[object]]
) -> float:
    """Returns the moves a second with every table at full speed. A roll counts once shown."""
    start = perf_counter()

    async def play(game: Game) -> int:
        moves = 0
        while perf_counter() < start + seconds:
            await move(game)
            moves += 1
        await game.shown()
        return moves

    moves = sum(await asyncio.gather(*map(play, games)))
    await games[0].server.at_rest()
    return moves / (perf_counter() - start)


def _faulty_screens(port: int, game: Game) -> int:
    """Counts the screens that did not show exactly the end of the log, as the API gives it."""
    gm, newest, cursor = game.table.gm, [], ""
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=gm.bot, trust_env=False) as api:
        while len(newest) < game.rolls:
            page = api.get(gm.api("rolls"), params={"limit": 200, "cursor": cursor}).json()
            newest += [entry["id"] for entry in page["items"]]
            cursor = page["next"]
    return sum(screen.entries != newest[: game.rolls][::-1] for screen in game.screens)
