"""Brings the postings and the tallies up to the end of the log, away from the roll's own request.

Any number of workers may try at once. Each works a batch out with no lock, and only the one that
moves the bookmark writes it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from campaigns.models import Campaign
from rolls.history.index import postings
from rolls.history.index.audiences import views_of
from rolls.history.index.counts import counts_of
from rolls.history.index.post_words import PostWords
from rolls.history.index.terms import places_of, terms_of
from rolls.history.models import Bookmark, Posting, Tally
from rolls.log import gate
from rolls.models import KINDS_WITH_TEXT, Entry

# Raise it when terms, counts or the wording of cards change, and every campaign is filed afresh.
VERSION = 6
BATCH = 2000


class Changes:
    """Gathers changes to the index. Filing an entry again with the sign -1 takes it out."""

    def __init__(self, campaign_id: UUID) -> None:
        self._campaign_id = campaign_id
        self._bits: dict[tuple[int, str], dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self._counts: dict[tuple[str, UUID | None, UUID | None], Counter[str]] = defaultdict(
            Counter
        )

    def file(self, entry: Entry, rulings: Sequence[Entry], sign: int = 1) -> None:
        block, place = divmod(entry.position, postings.BLOCK)
        bit, views = 1 << place, views_of(entry, rulings)
        for term in places_of(views[0][1]):
            self._bits[block, postings.ANYONE][term] ^= bit
        for audiences, seen in views:
            terms, counts = terms_of(seen), list(counts_of(seen))
            for audience in audiences:
                bits = self._bits[block, audience]
                for term in terms:
                    bits[term] ^= bit
                tally = self._counts[audience, seen.mission_id, seen.session_id]
                for key, amount in counts:
                    tally[key] += sign * amount

    def write(self) -> None:
        for (block, audience), terms in self._bits.items():
            changed = {
                postings.key_of(audience, term): bits for term, bits in terms.items() if bits
            }
            postings.flip(self._campaign_id, block, changed)
        totals: dict[tuple[str, UUID], Counter[str]] = defaultdict(Counter)
        for (audience, *scopes), counts in self._counts.items():
            for scope in filter(None, (self._campaign_id, *scopes)):
                totals[audience, scope].update(counts)
        for (audience, scope), counts in totals.items():
            where = {"campaign_id": self._campaign_id, "scope": scope, "audience": audience}
            tally = Tally.objects.filter(**where).first() or Tally(**where)
            counts.update(tally.counts)
            tally.counts = {key: count for key, count in counts.items() if count}
            tally.save()


def campaigns_behind() -> QuerySet[Campaign]:
    ends = Entry.objects.filter(campaign=OuterRef("pk")).order_by("-position").values("position")
    marks = Bookmark.objects.filter(campaign=OuterRef("pk"), version=VERSION).values("position")
    campaigns = Campaign.objects.alias(end=Subquery(ends[:1]), filed=Coalesce(Subquery(marks), 0))
    return campaigns.filter(Q(end__gt=F("filed")), deleted_at=None)


def catch_up(campaign_id: UUID) -> None:
    """Files a campaign's new entries. With nothing to file, it makes one query."""
    if campaigns_behind().filter(id=campaign_id).exists():
        while _file_a_batch(campaign_id):
            pass


def _file_a_batch(campaign_id: UUID) -> bool:
    """Files the next batch of entries, and returns whether there may be more."""
    start = _bookmark(campaign_id)
    log = Entry.objects.filter(campaign_id=campaign_id)
    entries = list(log.filter(position__gt=start, position__lte=start + BATCH).order_by("position"))
    if not entries:
        return False
    changes, end = Changes(campaign_id), entries[-1].position
    ruled_ids = {entry.subject_id for entry in entries if entry.subject_id}
    ruled = list(Entry.objects.filter(id__in=ruled_ids))
    if sharings := [entry for entry in entries if entry.kind == gate.SHARING]:
        ruled = list({*ruled, *gate.shared_by(sharings)})
    rulings = gate.rulings_on(ruled)
    earlier = [entry for entry in ruled if entry.position <= start]
    again = [*earlier, *(each for some in rulings.values() for each in some)]
    gate.load_shares(again, up_to=start)
    for entry in earlier:
        changes.file(entry, [each for each in rulings[entry.id] if each.position <= start], -1)
    gate.load_shares([*again, *entries], up_to=end)
    for entry in (*earlier, *entries):
        changes.file(entry, [each for each in rulings.get(entry.id, ()) if each.position <= end])
    posts = [entry.id for entry in (*earlier, *entries) if entry.kind in KINDS_WITH_TEXT]
    words = PostWords(posts, start, end)
    with transaction.atomic():
        unmoved = Bookmark.objects.filter(campaign_id=campaign_id, position=start, version=VERSION)
        if not unmoved.update(position=end):
            return True
        changes.write()
        words.write(campaign_id)
    return len(entries) == BATCH


def _bookmark(campaign_id: UUID) -> int:
    mark, _ = Bookmark.objects.get_or_create(campaign_id=campaign_id, defaults={"version": VERSION})
    if mark.version == VERSION:
        return mark.position
    with transaction.atomic():
        stale = Bookmark.objects.filter(campaign_id=campaign_id, version=mark.version)
        if stale.update(position=0, version=VERSION):
            Posting.objects.filter(campaign_id=campaign_id).delete()
            Tally.objects.filter(campaign_id=campaign_id).delete()
    return 0
