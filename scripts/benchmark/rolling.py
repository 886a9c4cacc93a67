"""A roll against the floor: one at a time, and twenty tables at once."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from statistics import median
from time import perf_counter
from typing import Self

import httpx

from scripts.benchmark.figures import Figure, compared, interleaved, p99
from scripts.benchmark.people import Person, Table
from scripts.benchmark.sites import Sites
from scripts.benchmark.wire import Connection, Screen

ROLLS = 1000
# What a request leaves to do after its answer must not be counted against the next one.
REST_SECONDS = 0.001
TABLES = 20
BOUTS, BOUT_SECONDS = 10, 2


@dataclass
class Game:
    """A table with its six screens open, and a connection for whoever rolls."""

    table: Table
    hand: Connection
    screens: list[Screen]
    roll_of: Callable[[Person], bytes]
    rolls: int = 0

    @classmethod
    async def open(cls, port: int, table: Table, *, api: bool = False) -> Self:
        stream, roll = (Person.api_stream, Person.api_roll) if api else (Person.stream, Person.roll)
        screens = [await Screen.open(port, stream(person)) for person in table.people]
        return cls(table, Connection(port), screens, roll)

    async def post_roll(self) -> None:
        self.rolls += 1
        await self.hand.time(self.roll_of(self.table.player(self.rolls)))

    async def post_floor(self) -> float:
        return await self.hand.time(self.table.player().floor())

    async def shown(self) -> float:
        """When the last screen got the last roll."""
        return max([await screen.shows(self.rolls) for screen in self.screens])

    async def time_roll(self) -> float:
        await asyncio.sleep(REST_SECONDS)
        await self.post_roll()
        return await self.shown() - self.hand.sent_at

    async def time_floor(self) -> float:
        await asyncio.sleep(REST_SECONDS)
        return await self.post_floor()


async def one_roll(sites: Sites) -> list[Figure]:
    with sites.playing("roll", tables=2).serving() as server:
        pages = await Game.open(server.port, server.site.tables[0])
        bots = await Game.open(server.port, server.site.tables[1], api=True)
        sides = (pages.time_floor, pages.time_roll, bots.time_roll)
        floor, roll, by_api = await interleaved(sides, ROLLS)
    return [
        compared(
            "A roll to its HTML on six screens / the floor, p50", median(roll), median(floor), 3
        ),
        compared("The same, p99", p99(roll), p99(floor), 3),
        compared("A roll through the API / through the page, p50", median(by_api), median(roll), 1),
    ]


async def many_tables(sites: Sites) -> list[Figure]:
    with sites.playing("tables", tables=TABLES).serving() as server:
        games = [await Game.open(server.port, table) for table in server.site.tables]
        sides = (lambda: _bout(games, Game.post_floor), lambda: _bout(games, Game.post_roll))
        await interleaved(sides, 1)
        floor, rolls = map(median, await interleaved(sides, BOUTS))
        faulty = sum(_faulty_screens(server.port, game) for game in games)
    screens = sum(len(game.screens) for game in games)
    return [
        Figure(
            f"Rolls a second at {TABLES} tables / the floor's",
            "≥ 0.33 ×",
            f"**{rolls / floor:.2f} ×** ({rolls:.0f} / {floor:.0f})",
            rolls >= floor / 3,
        ),
        Figure(
            "Screens there with a roll lost, repeated or out of order",
            "0",
            f"**{faulty}** of {screens}, in {sum(game.rolls for game in games):,} rolls",
            not faulty,
        ),
    ]


async def _bout(games: list[Game], move: Callable[[Game], Awaitable[object]]) -> float:
    """Moves a second, with each table moving as fast as it can. A roll counts once it is shown."""
    start = perf_counter()

    async def play(game: Game) -> int:
        moves = 0
        while perf_counter() < start + BOUT_SECONDS:
            await move(game)
            moves += 1
        await game.shown()
        return moves

    return sum(await asyncio.gather(*map(play, games))) / (perf_counter() - start)


def _faulty_screens(port: int, game: Game) -> int:
    """Each screen must have shown exactly the end of the log, as the API gives it."""
    gm, newest, cursor = game.table.gm, [], ""
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=gm.bot, trust_env=False) as api:
        while len(newest) < game.rolls:
            page = api.get(gm.api("rolls"), params={"limit": 200, "cursor": cursor}).json()
            newest += [entry["id"] for entry in page["items"]]
            cursor = page["next"]
    return sum(screen.entries != newest[: game.rolls][::-1] for screen in game.screens)
