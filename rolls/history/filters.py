"""What someone is looking for in the log, and which entries match it."""

from dataclasses import astuple, dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import reduce
from operator import and_
from uuid import UUID

from django.db.models import Value
from django.utils import timezone

from campaigns.lib.text import fold
from campaigns.missions import started_missions
from campaigns.models import Member
from characters.sheets.roster import characters_known_to
from rolls.history.citations import cited_in
from rolls.history.index import postings
from rolls.history.index.indexing import catch_up
from rolls.history.index.post_words import posts_saying
from rolls.history.index.postings import Span, exactly, starting
from rolls.history.index.terms import (
    KNOWN,
    NATURALS,
    QUARTERS_A_DAY,
    pattern_for,
    quarter_of,
    term,
    time_term,
    words_in,
)
from rolls.log.places import scenes_known_to

FIRST_DAY, LAST_DAY = date(1980, 1, 1), date(2999, 12, 31)


@dataclass(frozen=True)
class Filters:
    q: str = ""
    mission: UUID | None = None
    session: UUID | None = None
    character: UUID | None = None
    skill: str = ""
    outcome: str = ""
    since: date | None = None  # days are in the active time zone, and both ends count
    until: date | None = None

    def __bool__(self) -> bool:
        return any(astuple(self))


def matching(member: Member, filters: Filters, *also: list[Span]) -> int:
    """Returns the positions of the entries that match, as bits."""
    catch_up(member.campaign_id)
    if (cited := cited_in(member, filters.q)) is not None:
        return cited & matching(member, replace(filters, q=""), *also)
    groups, words = [[exactly(KNOWN)], *_groups(filters), *also], sought_words(filters.q)
    if filters.q and not words:
        return 0
    read = postings.read(member, [*groups, *_words(member, words)])
    return reduce(and_, map(postings.any_of, read))


def _groups(filters: Filters) -> list[list[Span]]:
    places = {"mission": filters.mission, "session": filters.session}
    facts = {"outcome": filters.outcome, "character": filters.character, "skill": filters.skill}
    if filters.character and filters.skill:
        facts = {"outcome": filters.outcome, "use": f"{filters.character} {filters.skill}"}
    if filters.outcome in NATURALS.values() and (filters.character or filters.skill):
        facts = {filters.outcome: f"{filters.character or ''} {filters.skill}"}
    groups = [
        [exactly(term(kind, value), is_for_anyone=kind in places)]
        for kind, value in (places | facts).items()
        if value
    ]
    if filters.since or filters.until:
        groups.append(_days(filters.since or FIRST_DAY, filters.until or LAST_DAY))
    return groups


def _words(member: Member, words: list[str]) -> list[list[Span]]:
    """Returns each word's terms. It also matches the names of missions, scenes and characters."""
    if not words:
        return []
    first, *others = (
        things.order_by().values_list("id", name, Value(kind))
        for kind, name, things in (
            ("mission", "name", started_missions(member.campaign)),
            ("scene", "known_name", scenes_known_to(member)),
            ("character", "name", characters_known_to(member)),
        )
    )
    named = [(fold(name), kind, thing) for thing, name, kind in first.union(*others, all=True)]

    def spans_for(word: str) -> list[Span]:
        pattern = pattern_for(word)
        by_name = (
            exactly(term(kind, thing), is_for_anyone=kind == "mission")
            for name, kind, thing in named
            if pattern.search(name)
        )
        return [starting(term("word", word)), posts_saying(word), *by_name]

    return list(map(spans_for, words))


def sought_words(query: str) -> list[str]:
    """Returns a query's words. Punctuation counts only where there is nothing else to go by."""
    words = list(dict.fromkeys(words_in(query)))
    return [word for word in words if word.isalnum()] or words


def _days(since: date, until: date) -> list[Span]:
    """Returns a span's terms: its whole UTC days, and the quarter hours at either end."""
    start, end = (
        quarter_of(datetime.combine(day, time(), timezone.get_current_timezone()))
        for day in (since, until + timedelta(days=1))
    )
    first_day, end_day = -(-start // QUARTERS_A_DAY), end // QUARTERS_A_DAY
    spans = (
        ("quarter", start, min(first_day * QUARTERS_A_DAY, end)),
        ("day", first_day, end_day),
        ("quarter", max(end_day * QUARTERS_A_DAY, start), end),
    )
    return [Span(time_term(unit, low), time_term(unit, high), True) for unit, low, high in spans]
