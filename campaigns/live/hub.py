"""Holds every open stream of one process, on the event loop.

Live delivery and replay are the same thing: read the log after the stream's position. A notice
only says when to look, so nothing can be lost, repeated or reordered. The rest of a page is the
redrawer's to keep current.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import close_old_connections, connections

from campaigns.live import presence
from campaigns.live.credentials import still_valid
from campaigns.live.redrawing import Redrawer
from campaigns.live.threads import run_on
from campaigns.live.tickets import Recipient, StreamTicket
from campaigns.notices import Notice

T = TypeVar("T")

HEARTBEAT_SECONDS = 20
STUCK_SECONDS = 15
# A heartbeat takes this many streams at a time, so that a crowd never holds up a roll for long.
SEATS_PER_CHECK = 100
# A stream with this much unsent is read no further until it has drained.
BACKLOG_BYTES = 64 * 1024
STREAMS_PER_SEAT = 30
# Someone whose browser polls is still present between two polls.
POLL_GAP_SECONDS = 3
PING = {"html": b"event: ping\ndata:\n\n", "json": b": ping\n\n"}


@dataclass(frozen=True)
class Batch:
    position: int
    frames: dict[Recipient, bytes]
    has_more: bool


LogReader = Callable[[UUID, int, Collection[Recipient]], Batch]


@dataclass(eq=False)
class Stream:
    ticket: StreamTicket
    position: int
    behind: bool = True
    admitted: bool = False
    closed: bool = False
    unsent: bytes = b""
    stirred: asyncio.Event = field(default_factory=asyncio.Event)

    def push(self, frames: bytes) -> None:
        if frames:
            self.unsent += frames
            self.stirred.set()

    def take_unsent(self) -> bytes:
        frames, self.unsent = self.unsent, b""
        return frames

    def signal(self, frame: bytes) -> None:
        if not self.unsent.endswith(frame):
            self.push(frame)

    def close(self) -> None:
        self.closed = True
        self.stirred.set()

    @property
    def has_room(self) -> bool:
        return self.admitted and not self.closed and len(self.unsent) < BACKLOG_BYTES

    @property
    def wants_entries(self) -> bool:
        return self.has_room and self.behind and self.ticket.has_seat


class Hub:
    def __init__(self, read_log: LogReader, log_table: str) -> None:
        self.worker = uuid4()
        self.accepting = True
        self._read_log = read_log
        self._log_table = log_table
        self._redrawer = Redrawer(self.spawn)
        self._present: set[UUID] = set()
        self._tables: dict[str, set[Stream]] = {}
        self._pumping: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._heart: asyncio.Task[None] | None = None
        # It keeps its connection, since taking one from the pool costs as much as the read.
        self._reader = ThreadPoolExecutor(1, "log-reader")
        # This is a separate thread, so that people coming and going never delay a roll.
        self._seat_checker = ThreadPoolExecutor(1, "seat-checker")

    def is_full_for(self, ticket: StreamTicket) -> bool:
        return self._streams_of_seat(ticket) >= STREAMS_PER_SEAT

    async def join(self, ticket: StreamTicket) -> Stream:
        stream = Stream(ticket, ticket.position)
        self._tables.setdefault(str(ticket.campaign_id), set()).add(stream)
        self._redrawer.watch(stream)
        stream.admitted = bool(await self._on_seat_checker(still_valid, [ticket]))
        if not (stream.admitted and self.accepting):
            stream.close()
        elif ticket.has_seat and ticket.holder_id not in self._present:
            self._present.add(ticket.holder_id)
            self.spawn(self._on_seat_checker(presence.arrive, self.worker, ticket))
        self.resume(stream)
        return stream

    def leave(self, stream: Stream) -> None:
        campaign = str(stream.ticket.campaign_id)
        stream.close()
        self._redrawer.forget(stream)
        self._tables[campaign].discard(stream)
        if not self._tables[campaign]:
            del self._tables[campaign]
        if stream.ticket.is_poll:
            loop = asyncio.get_running_loop()
            loop.call_later(POLL_GAP_SECONDS, self._note_absence, stream.ticket)
        else:
            self._note_absence(stream.ticket)

    def receive(self, notice: Notice) -> None:
        streams = self._tables.get(notice.campaign, ())
        if notice.kind == "dismiss":
            for stream in streams:
                if notice.is_for(stream.ticket.holder_id):
                    stream.close()
            return
        if notice.kind == "event":
            self._redrawer.pass_on(notice)
            return
        self._redrawer.note(notice)
        if self._log_table in (notice.tables or ()):
            for stream in streams:
                stream.behind = True
                self._resume_log(stream)
        # A roll is shown first: the pump resumes the redrawer once it has read the log.
        if notice.campaign not in self._pumping:
            self._redrawer.resume_all(notice.campaign)

    def resume(self, stream: Stream) -> None:
        self._resume_log(stream)
        self._redrawer.resume(stream)

    def close_streams(self) -> None:
        for stream in self._streams():
            stream.close()

    def refuse_streams(self) -> None:
        self.accepting = False
        self.close_streams()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def work_in_hand(self) -> set[asyncio.Task[None]]:
        """Returns the unfinished tasks. There are none once every stream is up to date."""
        return {task for task in self._tasks if task is not self._heart and not task.done()}

    async def beat(self) -> None:
        """Keeps proxies from closing quiet streams, and lets a browser notice a dead one."""
        self._heart = asyncio.current_task()
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            streams = self._streams()
            for start in range(0, len(streams), SEATS_PER_CHECK):
                await self._check_seats(streams[start : start + SEATS_PER_CHECK])
            if streams:
                await self._on_seat_checker(presence.forget_the_silent)

    async def stop(self) -> None:
        self.refuse_streams()
        for task in self._tasks:
            task.cancel()
        await self._on_seat_checker(presence.leave_all, self.worker)
        self._redrawer.stop()
        for executor in (self._reader, self._seat_checker):
            executor.submit(connections.close_all)
            executor.shutdown()

    async def _check_seats(self, streams: list[Stream]) -> None:
        tickets = {stream.ticket for stream in streams if not stream.closed}
        valid = await self._on_seat_checker(_valid_and_present, self.worker, tickets)
        for stream in streams:
            # A page that waits this long for its redrawing must say that it is behind.
            is_stuck = self._redrawer.seconds_behind(stream) > STUCK_SECONDS
            if (valid is None or stream.ticket in valid) and not is_stuck:
                stream.signal(PING[stream.ticket.recipient.format])
            else:
                stream.close()

    def _streams(self) -> list[Stream]:
        return [stream for table in self._tables.values() for stream in table]

    def _resume_log(self, stream: Stream) -> None:
        campaign = str(stream.ticket.campaign_id)
        if stream.wants_entries and campaign not in self._pumping:
            self._pumping.add(campaign)
            self.spawn(self._pump(campaign))

    def _note_absence(self, ticket: StreamTicket) -> None:
        is_gone = ticket.holder_id in self._present and not self._streams_of_seat(ticket)
        if self.accepting and is_gone:
            self._present.remove(ticket.holder_id)
            self.spawn(self._on_seat_checker(presence.leave, self.worker, ticket))

    def _streams_of_seat(self, ticket: StreamTicket) -> int:
        table = self._tables.get(str(ticket.campaign_id), ())
        return sum(stream.ticket.holder_id == ticket.holder_id for stream in table)

    async def _pump(self, campaign: str) -> None:
        try:
            while waiting := [s for s in self._tables.get(campaign, ()) if s.wants_entries]:
                by_position = defaultdict(list)
                for stream in waiting:
                    stream.behind = False
                    by_position[stream.position].append(stream)
                for position, streams in by_position.items():
                    await self._feed(UUID(campaign), position, streams)
                self._redrawer.resume_all(campaign)
        finally:
            self._pumping.discard(campaign)
            self._redrawer.resume_all(campaign)

    async def _feed(self, campaign_id: UUID, position: int, streams: list[Stream]) -> None:
        recipients = {stream.ticket.recipient for stream in streams}
        batch = await run_on(self._reader, self._read_log, campaign_id, position, recipients)
        for stream in streams:
            if batch is None:
                stream.close()  # It connects again, and replays from its last entry.
            else:
                stream.position = batch.position
                stream.behind |= batch.has_more
                stream.push(batch.frames[stream.ticket.recipient])

    async def _on_seat_checker(self, work: Callable[..., T], *args: object) -> T | None:
        def briefly() -> T:
            try:
                return work(*args)
            finally:
                close_old_connections()

        return await run_on(self._seat_checker, briefly)


def _valid_and_present(worker: UUID, tickets: set[StreamTicket]) -> set[StreamTicket]:
    valid = still_valid(tickets)
    presence.stay(worker, {ticket.holder_id for ticket in valid if ticket.has_seat})
    return valid
