"""The log a page at a time. A cursor is the id of an entry that the viewer knows of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import QuerySet

from campaigns.models import Member
from rolls.history.filters import Filters, matching
from rolls.history.index.postings import newest_first, oldest_first
from rolls.log import gate, last_position
from rolls.log.kind import Seen
from rolls.models import Entry

PAGE_SIZE = 30
BATCH = 500


@dataclass(frozen=True)
class Page:
    entries: list[Seen]  # newest first
    next: str | None
    matches: int | None  # on all pages; counted only under a filter


def _known_to(member: Member) -> QuerySet[Entry]:
    return gate.entries_known_to(member.viewer, member.campaign_id)


def _history(member: Member) -> QuerySet[Entry]:
    return gate.history_known_to(member.viewer, member.campaign_id)


def page_of(
    member: Member,
    filters: Filters,
    cursor: str = "",
    limit: int = PAGE_SIZE,
    *,
    as_written: bool = False,
) -> Page:
    """Returns a page of the log. `as_written`, with no filter, includes the reveals."""
    entries = _known_to(member) if as_written and not filters else _history(member)
    matches = None
    before = gate.position_of(member, cursor) if cursor else None
    if filters:
        bits = matching(member, filters)
        matches = bits.bit_count()
        if before:
            bits &= (1 << before) - 1
        entries = entries.filter(position__in=list(islice(newest_first(bits), limit + 1)))
    elif before:
        entries = entries.filter(position__lt=before)
    rows = list(entries.order_by("-position")[: limit + 1])
    following = str(rows[limit - 1].id) if len(rows) > limit else None
    return Page(gate.seen_all(member.viewer, rows[:limit]), following, matches)


def entries_at(member: Member, positions: Iterable[int]) -> Iterator[list[Entry]]:
    return _batches(_known_to(member), positions)


def _batches(entries: QuerySet[Entry], positions: Iterable[int]) -> Iterator[list[Entry]]:
    """Reads entries in batches, so memory stays flat and no query waits on a slow download."""
    left = iter(positions)
    while some := list(islice(left, BATCH)):
        is_a_run = some[-1] - some[0] == len(some) - 1
        where = {"position__range": (some[0], some[-1])} if is_a_run else {"position__in": some}
        yield list(entries.filter(**where).order_by("position"))


def seen_at(member: Member, positions: Iterable[int]) -> Iterator[Seen]:
    for rows in _batches(_history(member), positions):
        yield from gate.seen_all(member.viewer, rows)


def seen_by_position(member: Member, positions: Iterable[int]) -> dict[int, Seen]:
    found: dict[int, Seen] = {}
    for rows in _batches(_history(member), positions):
        position_of = {row.id: row.position for row in rows}
        found |= {position_of[seen.id]: seen for seen in gate.seen_all(member.viewer, rows)}
    return found


def whole_log(member: Member, filters: Filters) -> Iterator[Seen]:
    """Yields the matching entries, oldest first, up to where the log ended at this call."""
    if filters:
        return seen_at(member, oldest_first(matching(member, filters)))
    return seen_at(member, range(1, last_position(member.campaign_id) + 1))
