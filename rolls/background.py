"""What a running server does between requests: notifications, deadlines, Discord and the index."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TypeVar
from uuid import UUID

from django.db import connection

from campaigns.live.listener import hearing
from rolls.history.index.indexing import campaigns_behind, catch_up
from rolls.notify import outbox as notifications
from rolls.notify.channel import release_connection
from rolls.notify.deadlines import keep_time
from rolls.notify.discord import courier, outbox
from rolls.notify.discord.models import Hook
from rolls.notify.watching import Watcher

logger = logging.getLogger(__name__)
POSTING_SECONDS = 1.0
FILING_SECONDS = 20.0
WATCHING_SECONDS = 10.0
CALLING_SECONDS = 2.0
TIMEKEEPING_SECONDS = 30.0
AFTER_A_FAILURE_SECONDS = 10.0
COURIERS = 8
CALLERS = 16
Id = TypeVar("Id")


class Background:
    """Runs the background work in daemon threads, since unfinished work is in the database."""

    def __init__(self, before_each: Callable[[], None] = lambda: None) -> None:
        self._before_each = before_each
        self._stopping = threading.Event()
        self._loops: list[threading.Thread] = []
        self._couriers: dict[UUID, threading.Thread] = {}
        self._callers: dict[int, threading.Thread] = {}
        self._watcher = Watcher()
        self._hearing = ExitStack()

    def start(self) -> None:
        self._hearing.enter_context(hearing(self._watcher.hear, self._watcher.look_everywhere))
        chores = {
            self._post: POSTING_SECONDS,
            _file: FILING_SECONDS,
            self._watch: WATCHING_SECONDS,
            self._call: CALLING_SECONDS,
            keep_time: TIMEKEEPING_SECONDS,
        }
        self._loops = [_thread(partial(self._repeat, *chore)) for chore in chores.items()]

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._loops:
            thread.join()
        for thread in (*self._couriers.values(), *self._callers.values()):
            thread.join()
        self._hearing.close()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stopping.wait(seconds):
            self._before_each()
            if _succeeds(chore):
                release_connection()
            else:
                self._stopping.wait(AFTER_A_FAILURE_SECONDS)
        connection.close()

    def _post(self) -> None:
        """Delivers to Discord, in a thread for each hook, so one that hangs delays no other."""
        if not Hook.objects.exists():
            return
        outbox.collect()
        self._couriers = {hook: each for hook, each in self._couriers.items() if each.is_alive()}
        due = courier.due_hooks().exclude(id__in=self._couriers).order_by("?")
        for hook_id in due.values_list("id", flat=True)[: COURIERS - len(self._couriers)]:
            self._couriers[hook_id] = _thread(partial(_deliver, courier.deliver, hook_id))

    def _watch(self) -> None:
        for seat in self._watcher.seats_to_look_at():
            _succeeds(partial(self._watcher.look_at, seat))

    def _call(self) -> None:
        """Delivers the notifications that are due, each in a thread of its own."""
        self._callers = {row: each for row, each in self._callers.items() if each.is_alive()}
        due = notifications.due().exclude(id__in=self._callers).values_list("id", flat=True)
        for row_id in due[: CALLERS - len(self._callers)]:
            self._callers[row_id] = _thread(partial(_deliver, notifications.deliver, row_id))


def _file() -> None:
    for campaign_id in list(campaigns_behind().values_list("id", flat=True)):
        _succeeds(partial(catch_up, campaign_id))


def _deliver(deliver: Callable[[Id], None], which: Id) -> None:
    _succeeds(partial(deliver, which))
    connection.close()


def _succeeds(chore: Callable[[], None]) -> bool:
    try:
        chore()
    except Exception:
        logger.exception("Background work failed, and will be tried again")
        connection.close()
        return False
    return True


def _thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="background", daemon=True)
    thread.start()
    return thread
