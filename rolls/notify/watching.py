"""Notices what starts to wait for those who can be called, and what they have seen.

None of this takes a campaign's lock, so it holds up no action.
"""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from time import monotonic

from django.db import transaction

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.models import Member
from campaigns.notices import Notice
from rolls.notify import outbox
from rolls.notify.models import Watch
from rolls.notify.preferences import reachable_seats
from rolls.notify.waiting import waits_for
from rolls.story.models import ReadMark

FULL_LOOK_SECONDS = 900  # mends a look that failed, or a change that nobody announced


class Watcher:
    """Gathers the campaigns that changed, so that a quiet server reads nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._changed: set[str] = set()
        self._readers: set[str] = set()  # the seats whose read marks moved
        self._readers_at_hand: set[str] = set()  # the same, for the look that is under way
        self._next_full_look = 0.0

    def hear(self, notice: Notice) -> None:
        if notice.kind != "event":
            with self._lock:
                self._changed.add(notice.campaign)
                if ReadMark._meta.db_table in (notice.tables or ()):
                    self._readers.update(notice.seats or ())

    def look_at(self, seat: Member) -> None:
        look(seat)
        if str(seat.id) in self._readers_at_hand:
            outbox.give_time_to_read(seat)

    def look_everywhere(self) -> None:
        self._next_full_look = 0

    def seats_to_look_at(self) -> Iterator[Member]:
        with self._lock:
            changed, self._changed = self._changed, set()
            self._readers_at_hand, self._readers = self._readers, set()
        seats = reachable_seats()
        if monotonic() < self._next_full_look:
            seats = seats.filter(campaign__in=changed)
        else:
            self._next_full_look = monotonic() + FULL_LOOK_SECONDS
        # Each is read when its turn comes, since its role may have changed meanwhile.
        for seat_id in list(seats.values_list("id", flat=True)):
            yield from seats.filter(id=seat_id)


@contextmanager
def holding(seat: Member) -> Iterator[Watch]:
    """Locks a seat's `Watch`, so that no other server adds to its notifications."""
    with transaction.atomic():
        yield Watch.objects.select_for_update().get_or_create(seat=seat)[0]


def look(seat: Member) -> None:
    """Compares what waits with the last look, and writes only if that has changed."""
    known = Watch.objects.filter(seat=seat).values_list("marks", flat=True).first() or []
    if {item.mark for item in waits_for(seat)} != set(known):
        note_seen(seat, ())


def note_seen(seat: Member, seen: Collection[str]) -> None:
    """Notes what a seat has seen, and sends whatever else has begun to wait to the outbox."""
    with holding(seat) as watch:
        seat.campaign.refresh_from_db()
        items = waits_for(seat)
        marks, known = {item.mark for item in items}, set(watch.marks)
        outbox.cancel(seat, (known - marks) | set(seen))
        if fresh := [item for item in items if item.mark not in known and item.mark not in seen]:
            outbox.enqueue(seat, fresh)
        watch.marks = sorted(marks)
        watch.save()


def start_from_now(user: User) -> None:
    """Marks what waits now as seen, so that switching a channel on does not notify of it."""
    for seat in seats_of(user).exclude(id__in=reachable_seats().filter(user=user)):
        note_seen(seat, [item.mark for item in waits_for(seat)])
