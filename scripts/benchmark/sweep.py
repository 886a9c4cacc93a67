"""Every route that answers a GET, in a usual campaign and in one ten times as large."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from uuid import uuid4

from scripts.benchmark import addresses
from scripts.benchmark.figures import Figure
from scripts.benchmark.people import request
from scripts.benchmark.sites import Served, Sites, Work
from scripts.benchmark.wire import Connection, Refused, Screen, unpacked

MOST_TIMES = 1.5
# A smaller difference than this is noise, whatever its ratio.
LEAST_SECONDS = 0.003
# A route that takes longer than this is visited only once.
SLOW_SECONDS = 0.5
WORST_SHOWN = 15
SEATS = ("GM", "player")


@dataclass(frozen=True)
class Answer:
    status: int
    work: Work
    size: int


@dataclass(frozen=True)
class Visit:
    route: str
    query: str
    seat: str

    def __str__(self) -> str:
        path = self.route.replace("{campaign_id}", "…")
        return f"`{path}{self.query}` as {self.seat}"

    def sent_to(self, server: Served) -> bytes:
        table = server.table
        # A route that takes only POSTs says so whatever it is given, so a made-up id serves.
        things = defaultdict[str, object](uuid4, table.things)
        for name, other in addresses.OTHER_THINGS.get(self.route, {}).items():
            things[name] = things[other]
        person = table.gm if self.seat == "GM" else table.player()
        headers = person.bot if self.route.startswith("/api/") else person.browser
        return request((self.route + self.query).format_map(things), headers)


@dataclass(frozen=True)
class Cost:
    visit: Visit
    usual: Answer
    large: Answer

    @property
    def must_grow(self) -> bool:
        return self.visit.route in addresses.MUST_GROW

    @property
    def growth(self) -> float:
        """How many times larger the answer is, if it must grow, and otherwise 1."""
        return max(self.large.size / self.usual.size, 1) if self.must_grow else 1

    @property
    def ratio(self) -> float:
        return self.large.work.seconds / self.usual.work.seconds / self.growth

    @property
    def is_slower(self) -> bool:
        more = self.large.work.seconds - self.usual.work.seconds
        return self.ratio > MOST_TIMES and more > LEAST_SECONDS

    @property
    def asks_more(self) -> bool:
        return self.large.work.queries > self.usual.work.queries * self.growth

    def __str__(self) -> str:
        large, usual = self.large, self.usual
        return (
            f"{self.ratio:5.2f} ×{' a byte' if self.must_grow else '':7}"
            f"{large.work.seconds * 1e3:8.1f} /{usual.work.seconds * 1e3:7.1f} ms"
            f"{large.work.queries:6} /{usual.work.queries:4} queries"
            f"{large.size / 1e3:7.0f} /{usual.size / 1e3:5.0f} KB  {self.visit}"
        )


async def every_route(sites: Sites) -> list[Figure]:
    seeded = [sites.kept(f"campaign-{tenths}") for tenths in sites.sizes.campaigns]
    with seeded[0].serving() as usual, seeded[1].serving() as large:
        routes = json.loads(await Connection(usual.port).fetch(request("/routes/", {})))
        costs, unanswered = [], set(routes) - addresses.LEFT_OUT
        for visit in _visits(sorted(unanswered)):
            first = await _answer(usual, visit)
            if first.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise Refused(first.status, str(visit))
            if first.status < HTTPStatus.BAD_REQUEST:
                costs.append(await _cost(visit, first, usual, large, sites.sizes.sweep_visits))
            elif first.status != HTTPStatus.METHOD_NOT_ALLOWED:
                continue
            unanswered.discard(visit.route)
    _print_the_worst(costs)
    return _figures(costs, sorted(unanswered))


def _visits(routes: list[str]) -> Iterator[Visit]:
    for route in routes:
        for query in ("", *(f"?{each}" for each in addresses.QUERIES.get(route, ()))):
            yield from (Visit(route, query, seat) for seat in SEATS)


async def _cost(visit: Visit, first: Answer, usual: Served, large: Served, times: int) -> Cost:
    """Returns the least cost of several visits, since noise and background work only add."""
    in_usual, in_large = [first], [await _answer(large, visit)]
    if in_large[0].status != first.status:
        raise Refused(in_large[0].status, f"{visit}, in the large campaign alone")
    for _ in range(times if in_large[0].work.seconds < SLOW_SECONDS else 0):
        in_usual.append(await _answer(usual, visit))
        in_large.append(await _answer(large, visit))
    return Cost(visit, _least(in_usual), _least(in_large))


def _least(answers: list[Answer]) -> Answer:
    seconds = min(each.work.seconds for each in answers)
    queries = min(each.work.queries for each in answers)
    return Answer(answers[-1].status, Work(seconds, queries), answers[-1].size)


async def _answer(server: Served, visit: Visit) -> Answer:
    sent, body, status = visit.sent_to(server), bytearray(), int(HTTPStatus.OK)
    start = await server.work_done()
    try:
        if visit.route in addresses.STREAMS:
            screen = await Screen.open(server.port, sent)
            work = await server.work_done() - start
            screen.close()
            return Answer(status, work, screen.size)
        await server.hand.time(sent, body.extend)
    except Refused as refusal:
        status = refusal.status
    return Answer(status, await server.work_done() - start, len(unpacked(body)))


def _print_the_worst(costs: list[Cost]) -> None:
    by_ratio = sorted(costs, key=lambda cost: (cost.is_slower, cost.ratio), reverse=True)
    by_time = sorted(costs, key=lambda cost: cost.large.work.seconds, reverse=True)
    lists = {
        "The worst by ratio": by_ratio[: max(WORST_SHOWN, sum(c.is_slower for c in costs))],
        "The worst by time": by_time[:WORST_SHOWN],
        "With more queries": [cost for cost in costs if cost.asks_more],
    }
    for title, worst in lists.items():
        if worst:
            print(f"{title}, large / usual:", *worst, sep="\n", file=sys.stderr)


def _figures(costs: list[Cost], unanswered: list[str]) -> list[Figure]:
    slower = sorted((cost for cost in costs if cost.is_slower), key=lambda cost: -cost.ratio)
    asking_more = sum(cost.asks_more for cost in costs)
    slowest = max((c for c in costs if not c.must_grow), key=lambda c: c.large.work.seconds)
    worst = f"; the worst is {slower[0].visit}, {slower[0].ratio:.1f} ×" if slower else ""
    return [
        Figure(
            f"Visits that take over {MOST_TIMES} × the CPU in a campaign ten times as large",
            "0",
            f"**{len(slower)}** of {len(costs)}{worst}",
            not slower,
        ),
        Figure("Visits that make more queries there", "0", f"**{asking_more}**", not asking_more),
        Figure(
            "The slowest there, of those that need not grow",
            "none",
            f"**{slowest.large.work.seconds * 1e3:.0f} ms**, {slowest.visit}",
        ),
        Figure(
            "Routes that the sweep could not open",
            "0",
            ", ".join([f"**{len(unanswered)}**", *(f"`{route}`" for route in unanswered)]),
            not unanswered,
        ),
    ]
