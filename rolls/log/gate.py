"""The one gate for secrets: an entry and a viewer give what that viewer may know, or nothing.

Templates, streams, the API, search, statistics and exports get a `Seen`, never an `Entry`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.lib import sql
from campaigns.lib.refusals import Invalid
from campaigns.lib.rows import select
from campaigns.models import Member, Mission, Viewer
from characters.models import Character, Status
from rolls.log import chain
from rolls.log.facts import merged
from rolls.log.illustrations import load_illustrations, portrait_for
from rolls.log.kind import Closed, Seen, kind_of
from rolls.log.known import KnownTo, ReadableBy
from rolls.models import (
    KINDS_WITH_TEXT,
    POST_KINDS,
    WHISPER_KINDS,
    Entry,
    EntryText,
    SharedEntry,
    Version,
    Visibility,
)

VOID, RULING, REVEAL, SHARING = "void", "ruling", "reveal", "sharing"


def may_know(viewer: Viewer, entry: Entry) -> bool:
    return is_for_the_table(entry) or viewer.is_gm or viewer.seat_id in entry.seats


def is_for_the_table(entry: Entry) -> bool:
    """Whether the entry was written for everyone, or shared since. Call `load_shares` first."""
    return entry.known or entry.shared_at is not None


def load_shares(entries: Iterable[Entry], up_to: int | None = None) -> None:
    """Marks the entries that were shared, by now or by the position `up_to`.

    It makes a query only if one of them was written apart from the table.
    """
    apart = [
        each
        for each in entries
        if not each.known and each.scene_id and each.visibility != Visibility.SECRET
    ]
    if not apart:
        return
    rows = SharedEntry.objects.filter(entry__in={each.subject_id or each.id for each in apart})
    if up_to is not None:
        rows = rows.filter(share__position__lte=up_to)
    shared_at = dict(rows.values_list("entry", "share__position"))
    for each in apart:
        each.shared_at = shared_at.get(each.subject_id or each.id)


def shared_by(sharings: Collection[Entry]) -> QuerySet[Entry]:
    """Returns the entries that these sharings made public, and the entries about those."""
    ids = SharedEntry.objects.filter(share__in=sharings).values("entry")
    return Entry.objects.filter(Q(id__in=ids) | Q(subject__in=ids))


def entries_known_to(viewer: Viewer, campaign_id: UUID) -> QuerySet[Entry]:
    """Returns the entries that pass `may_know`. Give the rows to `seen_all` to show them."""
    entries = Entry.objects.filter(campaign_id=campaign_id)
    return entries if viewer.is_gm else entries.filter(KnownTo(viewer.seat_id))


def entries_readable_by(viewer: Viewer, campaign_id: UUID) -> QuerySet[Entry]:
    """Returns the entries known to the viewer, and also the rolls that were revealed since."""
    entries = Entry.objects.filter(campaign_id=campaign_id)
    return entries if viewer.is_gm else entries.filter(ReadableBy(viewer.seat_id))


def history_known_to(viewer: Viewer, campaign_id: UUID) -> QuerySet[Entry]:
    """Returns the readable entries without the reveals, so that a revealed roll comes once."""
    return entries_readable_by(viewer, campaign_id).exclude(kind=REVEAL)


def position_of(member: Member, cursor: UUID | str) -> int:
    """Returns the position of a cursor's entry, for paging. It is never shown to a player."""
    readable = entries_readable_by(member.viewer, member.campaign_id)
    with suppress(ValueError):
        for position in readable.filter(id=UUID(str(cursor))).values_list("position", flat=True):
            return position
    raise Invalid(_("The cursor is not the id of an entry that you know."), "cursor")


def is_revealed(rulings: Iterable[Entry]) -> bool:
    return any(later.kind == REVEAL and later.known for later in rulings)


def seen_by(
    viewer: Viewer, entry: Entry, rulings: Iterable[Entry] = (), subject: Seen | None = None
) -> Seen | None:
    """Returns the entry as the viewer may know it, or None if they may not know of it.

    `rulings` are the entries about this one, oldest first, and `subject` the one it is about.
    """
    rulings = [later for later in rulings if may_know(viewer, later)]
    if not (may_know(viewer, entry) or any(later.kind == REVEAL for later in rulings)):
        return None
    facts, is_shared = entry.facts, entry.shared_at is not None
    # A shared entry was private only because its scene had a cast.
    is_public = is_shared and entry.visibility == Visibility.PRIVATE
    is_for_a_cast = bool(entry.scene_id and entry.readers) and entry.kind not in WHISPER_KINDS
    if viewer.is_gm:
        facts = merged(merged(facts, entry.sealed), entry.gm_only)
    seen = Seen(
        id=entry.id,
        campaign_id=entry.campaign_id,
        number=entry.link if entry.known else None,
        fingerprint=chain.fingerprint(entry.digest) if entry.known or viewer.is_gm else None,
        at=entry.at,
        kind=entry.kind,
        visibility=Visibility.PUBLIC.value if is_public else entry.visibility,
        mission_id=entry.mission_id,
        session_id=entry.session_id,
        round=entry.round,
        subject_id=entry.subject_id,
        facts=facts,
        ruling=None,
        void=False,
        revealed=False,
        for_gm=viewer.is_gm,
        can_reveal=viewer.is_gm and bool(entry.sealed or not is_for_the_table(entry)),
        is_apart=is_for_a_cast and not is_shared,
        subject=subject,
        versions=entry.versions,
        quoted=seen_by(viewer, entry.quoted) if entry.quoted else None,
        pictures=entry.shown_pictures,
        portrait_id=portrait_for(viewer, entry),
        colour=entry.speaker.colour if entry.speaker else None,
    )
    for later in rulings:
        seen = kind_of(later.kind).model_validate(later.facts).amend(seen, later)
    return seen


def rulings_on(entries: Sequence[Entry]) -> dict[UUID | None, list[Entry]]:
    rulings = defaultdict(list)
    for ruling in _about(entries):
        rulings[ruling.subject_id].append(ruling)
    return rulings


def _about(entries: Sequence[Entry]) -> list[Entry]:
    ids = [entry.id for entry in entries]
    return select(Entry, "subject_id IN %(ids)s ORDER BY position", ids=ids) if ids else []


def _texts_of(posts: list[Entry]) -> Sequence[tuple[UUID, datetime, str]]:
    """Returns each version's post, time and text, oldest first. Only the last has its text."""
    query = """
        SELECT version.post_id, entry.at,
            CASE WHEN entry.position = MAX(entry.position) OVER (PARTITION BY version.post_id)
                THEN version.text ELSE '' END
        FROM rolls_entrytext version JOIN rolls_entry entry ON entry.id = version.entry_id
        WHERE version.post_id IN %(posts)s ORDER BY entry.position"""
    return sql.select(tuple[UUID, sql.Time, str], query, posts=[post.id for post in posts])


def earlier_versions(posts: Iterable[Seen]) -> dict[UUID | None, list[Version]]:
    """Returns each edited post's versions, oldest first, with the texts that `load_texts` omits."""
    edited = [post.id for post in posts if len(post.versions or ()) > 1]
    texts = EntryText.objects.filter(post__in=edited).order_by("entry__position")
    versions = defaultdict(list)
    for post_id, at, text in texts.values_list("post", "entry__at", "text"):
        versions[post_id].append(Version(at, text))
    return {post_id: each[:-1] for post_id, each in versions.items()}


def load_texts(entries: Iterable[Entry]) -> None:
    """Gives each post among them its pictures, the post that it quotes, and its versions.

    Only the last version has its text.
    """
    if not (posts := [entry for entry in entries if entry.kind in KINDS_WITH_TEXT]):
        return
    quoted = _quoted_by(posts)
    versions = defaultdict(list)
    for post_id, at, text in _texts_of([*posts, *quoted.values()]):
        versions[post_id].append(Version(at, text))
    for post in (*posts, *quoted.values()):
        post.versions = tuple(versions[post.id])
    for post in posts:
        post.quoted = quoted.get(post.id) if post.versions else None
    load_illustrations(posts)


def _quoted_by(posts: list[Entry]) -> dict[UUID, Entry]:
    """Maps each reply's id to the post that it replies to. With no reply, it makes no query."""
    named = {post.id: kind_of(post.kind).model_validate(post.facts).replies_to() for post in posts}
    if not (ids := {reply: UUID(other) for reply, other in named.items() if other}):
        return {}
    rows = Entry.objects.filter(campaign=posts[0].campaign_id, kind__in=POST_KINDS)
    found = rows.in_bulk(set(ids.values()))
    return {reply: found[other] for reply, other in ids.items() if other in found}


def seen_all(viewer: Viewer, entries: Iterable[Entry]) -> list[Seen]:
    """Returns the entries as the viewer knows them, with their rulings, subjects and texts."""
    rows = list(entries)
    by_id = {row.id: row for row in rows}
    by_id |= Entry.objects.in_bulk({row.subject_id for row in rows} - {None, *by_id})
    rulings = rulings_on(list(by_id.values()))
    load_texts(by_id.values())
    quoted = (row.quoted for row in by_id.values() if row.quoted)
    load_shares([*by_id.values(), *quoted, *(each for some in rulings.values() for each in some)])

    @cache
    def last_closed() -> Closed | None:
        missions = Mission.objects.filter(campaign=rows[0].campaign_id).exclude(closed_at=None)
        return missions.order_by("closed_at").values_list("id", "closed_at").last()

    @cache
    def the_dead() -> set[UUID]:
        campaigns = {row.campaign_id for row in by_id.values()}
        dead = Character.objects.filter(campaign__in=campaigns, status=Status.DEAD)
        return set(dead.values_list("id", flat=True))

    def see(row: Entry, subject: Seen | None = None) -> Seen | None:
        seen = seen_by(viewer, row, rulings[row.id], subject)
        if not (seen and viewer.is_gm):
            return seen
        return replace(seen, last_closed=last_closed, the_dead=the_dead)

    found = (see(row, see(by_id[row.subject_id]) if row.subject_id else None) for row in rows)
    return [seen for seen in found if seen]


def each_once(entries: Iterable[Seen]) -> list[Seen]:
    """Replaces each reveal with its roll, and keeps only the first place of each roll."""
    return list({seen.shown.id: seen.shown for seen in entries}.values())


def seen_or_404(viewer: Viewer, campaign_id: UUID, entry_id: UUID) -> Seen:
    for seen in seen_all(viewer, Entry.objects.filter(campaign_id=campaign_id, id=entry_id)):
        return seen
    raise Http404


def seen_by_author(member: Member, entry: Entry) -> Seen:
    """Returns an entry as seen by the member who has just made it."""
    if entry.subject_id or entry.kind in KINDS_WITH_TEXT:
        return seen_all(member.viewer, [entry])[0]
    seen = seen_by(member.viewer, entry)
    assert seen
    return seen
