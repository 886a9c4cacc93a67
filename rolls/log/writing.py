"""Writing to the log. Callers hold the campaign's lock, as every action does."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple, Self
from uuid import UUID

from django.conf import settings
from django.utils.translation import gettext as _

from campaigns.accounts.throttles import MINUTE, Counted, Throttle
from campaigns.lib import rows, sql
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Throttled
from campaigns.lib.text import clean_text
from campaigns.models import Member
from rolls.log import chain
from rolls.log.clocks import clock_at
from rolls.log.facts import Part
from rolls.log.kind import IN_POST, IN_SCENE, READERS, Kind
from rolls.log.places import THE_TABLE, current_place
from rolls.models import KNOWN_TO_ALL, Entry, Visibility

_ENDS = "SELECT position, known, link, digest FROM rolls_entry WHERE campaign_id = %(campaign)s"
NOTE_LIMIT = 2000


class End(NamedTuple):
    """The last entry of the log, or of one of its chains."""

    position: int
    known: bool
    link: int
    digest: str


@dataclass(frozen=True)
class NewEntry:
    """An entry that is not in the log yet. Its facts are already split into three parts."""

    kind: str
    facts: Part
    sealed: Part = field(default_factory=dict)
    gm_only: Part = field(default_factory=dict)
    visibility: str = Visibility.PUBLIC
    players: tuple[UUID | None, ...] = ()  # the seats that may see it, if it is private
    subject_id: UUID | None = None
    rounds_ahead: int = 0
    # `append` takes these from the current place.
    scene_id: UUID | None = None
    post_id: UUID | None = None
    # the seats that may know of it; None is the whole table
    audience: frozenset[UUID] | None = None

    @property
    def is_known_to_all(self) -> bool:
        return self.visibility in KNOWN_TO_ALL and self.audience is None

    @classmethod
    def of(
        cls,
        content: Kind,
        visibility: str = Visibility.PUBLIC,
        *,
        key: str = "",
        players: tuple[UUID | None, ...] = (),
        subject_id: UUID | None = None,
    ) -> Self:
        """Puts each fact in the part that its mark allows. A game's test gives its own `key`."""
        facts, sealed, gm_only = content.parts(visibility)
        return cls(key or content.key, facts, sealed, gm_only, visibility, players, subject_id)


@dataclass
class Heads:
    """Where the log ends: its last position, and each chain's length and digest."""

    position: int
    chains: dict[bool, tuple[int, str]]


def append(by: Member, draft: NewEntry) -> Entry:
    _count_against_rate(by)
    draft = _placed(by, draft)
    heads = heads_of(by.campaign_id, draft.is_known_to_all)
    return rows.insert(chained(by, draft, distinct_now(), heads))


def _placed(by: Member, draft: NewEntry) -> NewEntry:
    """Gives a new entry the current scene and audience, unless it is about another entry."""
    place = current_place()
    if place is THE_TABLE or draft.subject_id:
        return draft
    draft = replace(draft, scene_id=place.scene_id, post_id=place.post_id)
    if place.audience is None or draft.visibility == Visibility.SECRET:
        return draft
    place.require_present(seat for seat in draft.players if seat != by.id)
    if draft.visibility == Visibility.PRIVATE:
        return draft
    visibility = Visibility.BLIND if draft.visibility == Visibility.BLIND else Visibility.PRIVATE
    return replace(draft, visibility=visibility, audience=place.audience)


def last_position(campaign_id: UUID) -> int:
    return heads_of(campaign_id).position


def heads_of(campaign_id: UUID, *chains: bool) -> Heads:
    """Reads the heads of the `chains` asked for; True is the one that the whole table knows."""
    last = _end_of_log(campaign_id)
    heads = Heads(last[0][0] if last else 0, {})
    for known in chains:
        end = _end_of_chain(campaign_id, known) if last and last[0][1] != known else last
        heads.chains[known] = end[0][2:] if end else (0, chain.genesis(campaign_id, known=known))
    return heads


def _end_of_log(campaign_id: UUID) -> tuple[End, ...]:
    return sql.select(End, f"{_ENDS} ORDER BY position DESC LIMIT 1", campaign=campaign_id)


def _end_of_chain(campaign_id: UUID, known: bool) -> tuple[End, ...]:
    query = f"{_ENDS} AND known = %(known)s ORDER BY link DESC LIMIT 1"
    return sql.select(End, query, campaign=campaign_id, known=known)


def chained(by: Member, draft: NewEntry, at: datetime, heads: Heads) -> Entry:
    """Builds the unsaved entry that follows `heads`, and moves `heads` on to it."""
    campaign = by.campaign
    known = draft.is_known_to_all
    length, previous = heads.chains[known]
    players = [seat for seat in draft.players if seat and draft.visibility == Visibility.PRIVATE]
    readers = None
    if draft.audience is not None or len(players) > 2:
        seats = players if draft.audience is None else draft.audience
        readers, players = sorted(set(map(str, seats))), []
    place = {IN_SCENE: draft.scene_id, IN_POST: draft.post_id}
    entry = Entry(
        campaign_id=campaign.id,
        position=heads.position + 1,
        known=known,
        link=length + 1,
        at=at,
        kind=draft.kind,
        visibility=str(draft.visibility),
        by_id=by.id,
        player_id=players[0] if players else None,
        other_player_id=players[1] if len(players) > 1 else None,
        mission_id=campaign.mission_id,
        session_id=campaign.session_id,
        round=clock_at(campaign.id, draft.scene_id).mission_round + draft.rounds_ahead,
        subject_id=draft.subject_id,
        scene_id=draft.scene_id,
        post_id=draft.post_id,
        readers=None if readers is None else " ".join(readers),
        facts={"by": by.name, **draft.facts} | {key: str(to) for key, to in place.items() if to},
        sealed=draft.sealed,
        gm_only=draft.gm_only if readers is None else draft.gm_only | {READERS: readers},
        sealed_salt=secrets.token_hex(16),
        gm_only_salt=secrets.token_hex(16),
    )
    entry.digest = chain.link(
        previous,
        entry.record(),
        chain.commitment(entry.sealed_salt, entry.sealed),
        chain.commitment(entry.gm_only_salt, entry.gm_only),
    )
    heads.position, heads.chains[known] = entry.position, (entry.link, entry.digest)
    return entry


def clean_note(note: str, *, required: bool = False) -> str:
    return clean_text(note, field="note", label=_("Note"), limit=NOTE_LIMIT, required=required)


def _count_against_rate(by: Member) -> None:
    """Limits how fast a seat writes. It counts by seat, since a table may share one address."""
    limit = settings.ROLLS_PER_MINUTE
    try:
        Throttle("entries of a seat", limit, MINUTE, Counted.IN_BATCHES).spend(by.id)
    except Throttled:
        message = _("That is over %(limit)d rolls in a minute. Wait a little.")
        raise Throttled(message % {"limit": limit}) from None
