"""A post calls those whom it names, as in `@Tião`, and whoever it replies to."""

import re
from collections import defaultdict
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.lib.text import fold
from campaigns.models import Viewer
from campaigns.slices import State, state_of
from campaigns.state import group_slice
from characters.models import Status
from characters.sheets.state import roster_slice
from rolls.log import gate
from rolls.log.kind import kind_of
from rolls.models import Entry
from rolls.story.models import Mention
from rolls.story.state import mentions_slice


def record(post: Entry, text: str) -> None:
    """Stores a mention for each reader whom the post names or replies to, except its author."""
    reply_to = kind_of(post.kind).model_validate(post.facts).replies_to()
    if "@" not in text and not reply_to:
        return
    state = state_of(post.campaign_id)
    named = _named_in(text, state)
    replied = Entry.objects.get(id=reply_to).by_id if reply_to else None
    called = [
        seat.id
        for seat in state[group_slice].occupied
        if seat.id in {*named, replied} - {post.by_id}
        and gate.may_know(Viewer(seat.id, seat.is_gm), post)
    ]
    # Those that were read have done their work, and would slow the search for the rest.
    unread = [each.id for each in state[mentions_slice]]
    Mention.objects.filter(seat__in=called).exclude(id__in=unread).delete()
    Mention.objects.bulk_create(
        Mention(post=post, seat_id=each, is_a_reply=each == replied) for each in called
    )


def forget(post: Entry) -> None:
    Mention.objects.filter(post=post).delete()


def _named_in(text: str, state: State) -> set[UUID]:
    """Returns the seats named after an @. Case and accents are ignored; the longest name wins."""
    seats_by_name: defaultdict[str, set[UUID]] = defaultdict(set)
    for seat in state[group_slice].occupied:
        for name in (seat.name, *(("GM", _("GM")) if seat.is_gm else ())):
            seats_by_name[fold(name)].add(seat.id)
    for who in state[roster_slice].characters.values():
        if who.player_id and who.status in (Status.APPROVED, Status.DEAD):
            for name in (who.name, who.face.short_name):
                seats_by_name[fold(name)].add(who.player_id)
    names = "|".join(map(re.escape, sorted(seats_by_name, key=len, reverse=True)))
    found = re.findall(rf"(?<!\w)@({names})(?!\w)", fold(text))
    return {seat_id for name in found for seat_id in seats_by_name[name]}
