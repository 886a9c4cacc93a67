"""Decides when each open page is redrawn, so that no campaign keeps another waiting."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic, thread_time
from typing import Any, Protocol
from uuid import UUID

from django.db import connections

from campaigns.live.screens import Screen, Table
from campaigns.live.threads import run_on
from campaigns.live.tickets import StreamTicket
from campaigns.notices import Notice

THREADS = 2
# If redrawing a campaign takes longer than this, it pauses for the excess while changes gather.
FREE_SECONDS = 0.05
LONGEST_REST_SECONDS = 2

Job = Callable[[], Mapping[Screen, bytes]]


class Outlet(Protocol):
    """The stream that carries a screen's updates."""

    ticket: StreamTicket

    @property
    def has_room(self) -> bool: ...
    def push(self, frames: bytes) -> None: ...
    def close(self) -> None: ...


class Redrawer:
    def __init__(self, spawn: Callable[[Coroutine[Any, Any, Any]], None]) -> None:
        self._spawn = spawn
        self._screens: dict[Outlet, Screen] = {}
        self._watchers: dict[str, set[Outlet]] = {}
        self._tables: dict[str, Table] = {}  # lasts as long as the campaign has a watcher
        self._stale: set[Outlet] = set()
        self._due: dict[UUID, set[Outlet]] = {}  # has a key while that campaign's task runs
        self._due_since: dict[Outlet, float] = {}
        # Each thread keeps its connection. A campaign takes one at a time, for one job at a time.
        self._threads = [ThreadPoolExecutor(1, "redrawer") for _ in range(THREADS)]
        self._idle: asyncio.Queue[ThreadPoolExecutor] = asyncio.Queue()
        for thread in self._threads:
            self._idle.put_nowait(thread)

    def watch(self, outlet: Outlet) -> None:
        if page := outlet.ticket.page:
            self._screens[outlet] = Screen(outlet.ticket, page)
            self._stale.add(outlet)
            for campaign in page.campaigns:
                self._watchers.setdefault(campaign, set()).add(outlet)

    def forget(self, outlet: Outlet) -> None:
        self._stale.discard(outlet)
        self._due_since.pop(outlet, None)
        if screen := self._screens.pop(outlet, None):
            for campaign in screen.page.campaigns:
                self._watchers[campaign].discard(outlet)
                if not self._watchers[campaign]:
                    del self._watchers[campaign]
                    self._tables.pop(campaign, None)

    def note(self, notice: Notice) -> None:
        for outlet in self._watchers.get(notice.campaign, ()):
            if self._screens[outlet].is_outdated_by(notice):
                self._stale.add(outlet)

    def pass_on(self, notice: Notice) -> None:
        for outlet in self._watchers.get(notice.campaign, ()):
            if outlet.has_room:
                outlet.push(self._screens[outlet].event_in(notice))

    def resume_all(self, campaign: str) -> None:
        for outlet in self._watchers.get(campaign, ()):
            self.resume(outlet)

    def resume(self, outlet: Outlet) -> None:
        if outlet in self._stale and outlet.has_room:
            self._due_since.setdefault(outlet, monotonic())
            if (campaign_id := outlet.ticket.campaign_id) not in self._due:
                self._due[campaign_id] = set()
                self._spawn(self._catch_up(campaign_id))
            self._due[campaign_id].add(outlet)

    def seconds_behind(self, outlet: Outlet) -> float:
        now = monotonic()
        return now - self._due_since.get(outlet, now)

    def stop(self) -> None:
        for thread in self._threads:
            thread.submit(connections.close_all)
            thread.shutdown()

    async def _catch_up(self, campaign_id: UUID) -> None:
        try:
            while due := self._due[campaign_id]:
                self._due[campaign_id] = set()
                cost = await self._redraw(str(campaign_id), due)
                if cost > FREE_SECONDS:
                    await asyncio.sleep(min(cost - FREE_SECONDS, LONGEST_REST_SECONDS))
        finally:
            del self._due[campaign_id]

    async def _redraw(self, campaign: str, due: set[Outlet]) -> float:
        """Redraws the screens that are due, the table's first. Returns the processor time."""
        self._stale -= due
        outlets = {screen: outlet for outlet in due if (screen := self._screens.get(outlet))}
        cost = 0.0
        if at_the_table := {each: to for each, to in outlets.items() if each.has_panels}:
            table = self._tables.setdefault(campaign, Table())
            cost += await self._run(partial(table.redraw, list(at_the_table)), at_the_table)
        for screen, outlet in outlets.items():
            if not screen.has_panels and outlet in self._screens:
                cost += await self._run(partial(_run_view, screen), {screen: outlet})
        return cost

    async def _run(self, job: Job, outlets: Mapping[Screen, Outlet]) -> float:
        thread = await self._idle.get()
        try:
            done = await run_on(thread, _timed, job)
        finally:
            self._idle.put_nowait(thread)
        for screen, outlet in outlets.items():
            self._due_since.pop(outlet, None)
            if done is None:
                outlet.close()  # The page says so, connects again, and is drawn afresh.
            else:
                outlet.push(done[0][screen])
                self.resume(outlet)
        return done[1] if done else 0


def _run_view(screen: Screen) -> Mapping[Screen, bytes]:
    return {screen: screen.run_view()}


def _timed(job: Job) -> tuple[Mapping[Screen, bytes], float]:
    started = thread_time()
    return job(), thread_time() - started
