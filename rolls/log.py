"""Writing to the log. Callers hold the campaign's lock, as every action does."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.live.notices import announce_entry
from campaigns.models import Member
from campaigns.refusals import Throttled
from campaigns.text import clean_text
from rolls import chain
from rolls.models import KNOWN_TO_ALL, Entry, Visibility

Facts = dict[str, Any]
NOTE_LIMIT = 2000


@dataclass(frozen=True)
class Draft:
    """An entry before it has its place. The gate merges the three parts for those who may."""

    kind: str
    facts: Facts
    sealed: Facts = field(default_factory=dict)
    gm_only: Facts = field(default_factory=dict)
    visibility: str = Visibility.PUBLIC
    players: tuple[UUID | None, ...] = ()  # up to two seats that may see it, if it is private
    subject_id: UUID | None = None
    rounds_ahead: int = 0


@dataclass
class Heads:
    """Where the log ends: its last position, and each chain's length and digest."""

    position: int
    chains: dict[bool, tuple[int, str]]


def append(by: Member, draft: Draft) -> Entry:
    now = timezone.now()
    _throttle(by, now)
    entry = chained(by, draft, now, heads_of(by.campaign_id, draft.visibility in KNOWN_TO_ALL))
    entry.save(force_insert=True)
    announce_entry(by.campaign_id)
    return entry


def last_position(campaign_id: UUID) -> int:
    positions = Entry.objects.filter(campaign_id=campaign_id).values_list("position", flat=True)
    return positions.order_by("-position").first() or 0


def heads_of(campaign_id: UUID, *chains: bool) -> Heads:
    """Reads the heads of the `chains` asked for; True is the one that the whole table knows."""
    ends = Entry.objects.filter(campaign_id=campaign_id).values_list(
        "position", "known", "link", "digest"
    )
    last = ends.order_by("-position").first()
    heads = Heads(last[0] if last else 0, {})
    for known in chains:
        end = last
        if last and last[1] != known:
            # `known__in`, because SQLite uses no index for a bare boolean column.
            end = ends.filter(known__in=[known]).order_by("-link").first()
        heads.chains[known] = end[2:] if end else (0, chain.genesis(campaign_id, known=known))
    return heads


def chained(by: Member, draft: Draft, at: datetime, heads: Heads) -> Entry:
    """The unsaved entry that follows `heads`, which it moves on."""
    campaign = by.campaign
    known = draft.visibility in KNOWN_TO_ALL
    length, previous = heads.chains[known]
    players = [seat for seat in draft.players if seat and draft.visibility == Visibility.PRIVATE]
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
        round=campaign.mission_round + draft.rounds_ahead,
        subject_id=draft.subject_id,
        facts={"by": by.name, **draft.facts},
        sealed=draft.sealed,
        gm_only=draft.gm_only,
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


def _throttle(by: Member, now: datetime) -> None:
    """Counted by seat, so a table behind one address is never locked out together."""
    limit = settings.ROLLS_PER_MINUTE
    if Entry.objects.filter(by=by, at__gt=now - timedelta(minutes=1)).count() >= limit:
        raise Throttled(
            _("That is over %(limit)d rolls in a minute. Wait a little.") % {"limit": limit}
        )
