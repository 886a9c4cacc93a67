"""Reactions. Each is known to those who know of its post, and to nobody else."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.clock import distinct_now
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Member
from rolls.models import WITHDRAWAL
from rolls.story.queries import posts_known_to
from rolls.talk.chat import messages_of
from rolls.talk.models import EMOJI, Reaction

# A page holds fewer posts than this, as a rule.
MOST_CHANGED = 500
_AS_EMOJI = "\N{VARIATION SELECTOR-16}"


class Tally(NamedTuple):
    """All who gave one emoji to one post, as one reader sees it."""

    emoji: str
    names: list[str]
    is_mine: bool


@action
def react(*, by: Member, post_id: UUID, emoji: str, is_on: bool = True) -> None:
    """Adds or removes a reaction. `post_id` names a post of the story or a message of the chat."""
    target: dict[str, Any]
    if message := messages_of(by).filter(id=post_id).first():
        target, is_withdrawn = {"message": message}, message.is_withdrawn
    else:
        post = get_object_or_404(posts_known_to(by), id=post_id)
        target, is_withdrawn = {"post": post}, post.rulings.filter(kind=WITHDRAWAL).exists()
    key = {"campaign_id": by.campaign_id, "by": by, "emoji": _listed(emoji), **target}
    if is_withdrawn:
        raise Conflict(_("This post was withdrawn."))
    if Reaction.objects.filter(**key, is_on=True).exists() == is_on:
        return
    now = distinct_now()
    Reaction.objects.update_or_create(**key, defaults={"is_on": is_on, "changed_at": now})
    if message:
        messages_of(by).filter(id=post_id).update(changed_at=now)


def _listed(emoji: str) -> str:
    """Finds an emoji in the list, ignoring the colour mark that only some keyboards add."""
    for each in EMOJI:
        if each.rstrip(_AS_EMOJI) == emoji.rstrip(_AS_EMOJI):
            return each
    raise Invalid(_("React with one of these: %(emoji)s") % {"emoji": " ".join(EMOJI)}, "emoji")


def reactions_known_to(member: Member) -> QuerySet[Reaction]:
    known = Exists(posts_known_to(member).filter(id=OuterRef("post")))
    return Reaction.objects.filter(Q(post=None) | known, campaign=member.campaign_id)


def tallies_of(reader: Member, ids: Collection[UUID]) -> dict[UUID, list[Tally]]:
    """Returns the tallies of each post or message. The caller checks that the reader knows them."""
    rows = Reaction.objects.filter(Q(post__in=ids) | Q(message__in=ids), is_on=True)
    givers = defaultdict[tuple[UUID, str], dict[UUID, str]](dict)
    for post_id, message_id, emoji, seat_id, name in rows.order_by("changed_at").values_list(
        "post", "message", "emoji", "by", "by__name"
    ):
        givers[post_id or message_id, emoji][seat_id] = name
    return {
        each: [
            Tally(emoji, list(seats.values()), reader.id in seats)
            for emoji in EMOJI
            if (seats := givers.get((each, emoji)))
        ]
        for each in ids
    }


def changed_since(reader: Member, since: datetime | None) -> dict[UUID, list[Tally]]:
    """Returns the tallies of the story's posts whose reactions have changed."""
    changed = reactions_known_to(reader).exclude(post=None).order_by("-changed_at")
    if since:
        changed = changed.filter(changed_at__gt=since)
    ids = changed.values_list("post", flat=True)[:MOST_CHANGED]
    return tallies_of(reader, dict.fromkeys(filter(None, ids)))
