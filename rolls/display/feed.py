"""The log as server-sent events. The hub calls `read_after`, for live delivery and for replay."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone, translation

from campaigns.lib import rows
from campaigns.live.hub import Batch
from campaigns.live.tickets import Recipient
from campaigns.models import Member, Viewer
from rolls.display.drawing import draw
from rolls.display.payloads import entry_json
from rolls.log import gate, last_position
from rolls.log.kind import Seen
from rolls.models import Entry

BATCH = 100
FROM_THE_START = "start"


class Subject(NamedTuple):
    """The entry that another is about."""

    entry: Entry
    rulings: list[Entry]

    def seen_by(self, viewer: Viewer) -> Seen | None:
        if viewer.is_gm:  # Only a whole reading knows whether its Undo still holds.
            return gate.seen_all(viewer, [self.entry])[0]
        return gate.seen_by(viewer, self.entry, self.rulings)

    def retitled_by(self, later: Seen, viewer: Viewer) -> list[Seen]:
        """Returns the rulings whose cards change, since a reveal lets them cite their roll."""
        rulings = self.rulings if later.kind == gate.REVEAL else ()
        others = (each for each in rulings if each.kind != gate.REVEAL)
        return [s for each in others if (s := gate.seen_by(viewer, each, subject=later.subject))]


def position_after(member: Member, cursor: str) -> int | None:
    """Returns the position of a cursor's entry, or None if unknown. No cursor is the log's end."""
    if not cursor:
        return last_position(member.campaign_id)
    if cursor == FROM_THE_START:
        return 0
    try:
        known = gate.entries_known_to(member.viewer, member.campaign_id).filter(id=UUID(cursor))
    except ValueError:
        return None
    return known.values_list("position", flat=True).first()


def read_after(campaign_id: UUID, position: int, recipients: Collection[Recipient]) -> Batch:
    entries = _between(campaign_id, position, position + BATCH)
    frames = dict.fromkeys(recipients, b"")
    if not entries:
        return Batch(position, frames, has_more=False)
    gate.load_texts(entries)
    # An entry that has just been written cannot have been shared yet, but what it quotes can.
    are_old = len(entries) == BATCH or any(entry.kind == gate.SHARING for entry in entries)
    quoted = [entry.quoted for entry in entries if entry.quoted]
    gate.load_shares([*entries, *quoted] if are_old else quoted)
    news = [(entry, _subject_of(entry)) for entry in entries]
    alike = defaultdict(list)
    for recipient in recipients:
        alike[recipient.format, recipient.language, recipient.zone].append(recipient)
    with entries[0].campaign.in_its_words():
        for (format, language, zone), readers in alike.items():
            if format == "json":
                frames |= _frames(news, readers, _as_json)
                continue
            with translation.override(language), timezone.override(zone):
                frames |= _frames(news, readers, _as_html)
    return Batch(entries[-1].position, frames, has_more=len(entries) == BATCH)


def _between(campaign_id: UUID, after: int, last: int) -> list[Entry]:
    """Returns the entries after one position and up to another. Positions have no gaps."""
    between = """
        entry.campaign_id = %(campaign)s AND entry.position > %(after)s
        AND entry.position <= %(last)s ORDER BY entry.position"""
    return rows.select(Entry, between, "campaign", campaign=campaign_id, after=after, last=last)


def _subject_of(entry: Entry) -> Subject | None:
    if not entry.subject_id:
        return None
    subject = Entry.objects.get(id=entry.subject_id)
    gate.load_texts([subject])
    rulings = gate.rulings_on([subject])[subject.id]
    gate.load_shares(filter(None, [entry, subject, subject.quoted, *rulings]))
    return Subject(subject, rulings)


def _frames(
    news: list[tuple[Entry, Subject | None]],
    readers: list[Recipient],
    frame_of: Callable[..., bytes],
) -> dict[Recipient, bytes]:
    frames = dict.fromkeys(readers, b"")
    frame_once = cache(frame_of)  # Most of a table sees the same thing.
    for entry, subject in news:
        for reader in readers:
            about = subject.seen_by(reader.viewer) if subject else None
            if seen := gate.seen_by(reader.viewer, entry, subject=about):
                retitled = subject.retitled_by(seen, reader.viewer) if subject else ()
                frames[reader] += frame_once(seen, *retitled)
    return frames


def _as_json(seen: Seen, *retitled: Seen) -> bytes:
    return f"id: {seen.id}\nevent: roll\ndata: {json.dumps(entry_json(seen))}\n\n".encode()


def _as_html(seen: Seen, *retitled: Seen) -> bytes:
    """Returns an entry's event for a page, with the earlier cards that it changes drawn anew."""
    if seen.content.is_preparation(seen):
        return b""
    shown = gate.each_once(filter(None, (seen, seen.subject, *retitled)))
    html = "".join(draw(each, folded=True) for each in shown)
    data = "".join(f"data: {line}\n" for line in map(str.strip, html.splitlines()) if line)
    return f"id: {seen.id}\nevent: entry\n{data}\n".encode()
