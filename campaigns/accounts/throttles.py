"""The one limiter of how often something may be done. Each policy is a named `Throttle`."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from ipaddress import IPv4Address, ip_address, ip_network
from math import ceil

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from campaigns.accounts.models import ThrottleCount
from campaigns.lib.refusals import Throttled

MINUTE = timedelta(minutes=1)
QUARTER_HOUR = timedelta(minutes=15)
HOUR = timedelta(hours=1)
BATCHES_IN_A_LIMIT = 6
TALLIES_IN_MEMORY = 10_000


class Counted(Enum):
    IN_DATABASE = auto()  # Exact for every process and host, and across restarts.
    IN_MEMORY = auto()  # Each process counts apart, with no query.
    IN_BATCHES = auto()  # In memory, and each sixth of the limit is added to the database.


@dataclass
class _Tally:
    ends_at: datetime
    count: int = 0
    unreported: int = 0


_in_memory: OrderedDict[str, _Tally] = OrderedDict()
_memory_lock = threading.Lock()


@dataclass(frozen=True)
class Throttle:
    """Allows `limit` tries in a `window` that opens with the first. Each subject counts apart."""

    name: str
    limit: int
    window: timedelta
    counted: Counted = Counted.IN_DATABASE

    def spend(self, subject: object) -> None:
        """Counts a try before it is made, so that simultaneous ones cannot slip past together."""
        key, is_exact = self._key(subject), self.counted is Counted.IN_DATABASE
        with self._stored(key) if is_exact else self._remembered(key) as tally:
            if tally.count >= self.limit:
                raise _wait(tally.ends_at - timezone.now())
            tally.count += 1
        if self.counted is Counted.IN_BATCHES:
            self._report(key)

    def time_left(self, subject: object) -> timedelta:
        """Returns how long the subject must wait before another try, which may be zero."""
        key, is_exact = self._key(subject), self.counted is Counted.IN_DATABASE
        tally = ThrottleCount.objects.filter(key=key).first() if is_exact else _in_memory.get(key)
        if tally and tally.count >= self.limit and self._is_running(tally):
            return tally.ends_at - timezone.now()
        return timedelta()

    def is_spent(self, subject: object) -> bool:
        return bool(self.time_left(subject))

    def require_unspent(self, subject: object) -> None:
        """Refuses without counting, before a costly step that is counted only if it succeeds."""
        if time := self.time_left(subject):
            raise _wait(time)

    def forgive(self, subject: object) -> None:
        """Starts the subject's count in the database again."""
        ThrottleCount.objects.filter(key=self._key(subject)).update(ends_at=timezone.now())

    def _report(self, key: str) -> None:
        """Adds a whole batch to the database, and learns what other processes have counted."""
        batch = max(self.limit // BATCHES_IN_A_LIMIT, 1)
        with self._remembered(key) as here:
            here.unreported = (here.unreported + 1) % batch
            if here.unreported:
                return
        with self._stored(key, here.ends_at) as everywhere:
            everywhere.count += batch
        with self._remembered(key) as here:
            here.count, here.ends_at = max(here.count, everywhere.count), everywhere.ends_at
        if everywhere.count > self.limit:
            raise _wait(everywhere.ends_at - timezone.now())

    @contextmanager
    def _stored(self, key: str, ends_at: datetime | None = None) -> Iterator[ThrottleCount]:
        ends_at = ends_at or timezone.now() + self.window
        with transaction.atomic():
            tallies = ThrottleCount.objects.select_for_update()
            tally, _ = tallies.get_or_create(key=key, defaults={"ends_at": ends_at})
            if not self._is_running(tally):
                tally.count, tally.ends_at = 0, ends_at
            yield tally
            tally.save()

    @contextmanager
    def _remembered(self, key: str) -> Iterator[_Tally]:
        with _memory_lock:
            tally = _in_memory.get(key)
            if not (tally and self._is_running(tally)):
                tally = _in_memory[key] = _Tally(timezone.now() + self.window)
            _in_memory.move_to_end(key)
            if len(_in_memory) > TALLIES_IN_MEMORY:
                _in_memory.popitem(last=False)
            yield tally

    def _is_running(self, tally: ThrottleCount | _Tally) -> bool:
        """Whether a count's window is open.

        A far-off end, from a clock set back, does not count.
        """
        return timedelta() < tally.ends_at - timezone.now() < 2 * self.window

    def _key(self, subject: object) -> str:
        """Hashes the subject, so no address is kept, nor a password typed in place of a name."""
        return salted_hmac(self.name, str(subject), algorithm="sha256").hexdigest()


def _wait(time: timedelta) -> Throttled:
    minutes = ceil(time / timedelta(minutes=1))
    message = ngettext(
        "Too many tries. Wait %(minutes)d minute, then try again.",
        "Too many tries. Wait %(minutes)d minutes, then try again.",
        minutes,
    )
    return Throttled(message % {"minutes": minutes})


def address_of(request: HttpRequest) -> str:
    """Returns the client's address. An IPv6 subscriber has a whole /64, which counts as one."""
    address: str = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))


def forget_old_tallies() -> None:
    ThrottleCount.objects.filter(ends_at__lte=timezone.now()).delete()
