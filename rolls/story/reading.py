"""The story a page at a time, oldest first: of one scene or, with none named, of everything.

A cursor is the id of an entry that the reader knows of, so pages neither repeat nor skip one
while others write.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns.models import Member
from rolls.combat.kinds.gear import PREPARATION
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.log.known import ToldTo
from rolls.log.places import scenes_known_to
from rolls.models import EDIT, WITHDRAWAL, Entry
from rolls.story.models import ReadAhead
from rolls.story.queries import posts_known_to
from rolls.story.state import Unread
from rolls.story.unread import mark_of, may_be_behind

PAGE_SIZE = 30
# This many entries are shown above the place where the story opens.
LEAD_IN = 3


@dataclass(frozen=True)
class StoryPage:
    entries: list[Seen]
    older: UUID | None = None  # the cursor for `page_before`, if there is more
    newer: UUID | None = None  # the cursor for `page_after`
    first_unread: UUID | None = None  # "You stopped here" goes above this entry
    # The page tells what happened between these times. None is the story's start, or its end.
    span: tuple[datetime | None, datetime | None] = (None, None)


def open_story(
    member: Member, scene_id: UUID | None, unread: Mapping[UUID | None, Unread]
) -> StoryPage:
    """Opens at the first entry that has not been on their screen or, with none, at the end.

    A newcomer has stopped nowhere, and so opens at the end unless a post is unread.
    """
    has_unread_post = any(scene_id in (None, place) for place in unread)
    if has_unread_post or may_be_behind(member):
        story = _story(member, scene_id)
        if position := _first_unseen(member, story, scene_id):
            return _page_at(member, story, position, is_unread=True)
    return page_before(member, None, scene_id)


def _first_unseen(member: Member, story: QuerySet[Entry], scene_id: UUID | None) -> int | None:
    """Returns the position of the earliest unread post or roll by someone else.

    What was shared later does not count: the line that tells of the sharing leads to it.
    """
    read_ahead = ReadAhead.objects.filter(seat=member, entry=OuterRef("pk"))
    told = story if member.is_gm else story.filter(ToldTo(member.id))
    unseen = told.exclude(by=member).exclude(Exists(read_ahead))
    positions = unseen.order_by("position").values_list("position", flat=True)
    firsts = list(positions.filter(scene=scene_id, position__gt=mark_of(member, scene_id))[:1])
    if not scene_id:
        in_scene = positions.filter(scene=OuterRef("pk"), position__gt=OuterRef("mark"))
        scenes = scenes_known_to(member).annotate(mark=mark_of(member, OuterRef("pk")))
        firsts += scenes.values_list(Subquery(in_scene[:1]), flat=True)
    return min(filter(None, firsts), default=None)


def page_before(member: Member, cursor: UUID | None, scene_id: UUID | None = None) -> StoryPage:
    """Returns the page before the cursor or, with none, the last page."""
    story = _story(member, scene_id)
    if cursor:
        story = story.filter(position__lt=gate.position_of(member, cursor))
    rows, older, since = _take(story.order_by("-position"), PAGE_SIZE)
    span = since, rows[0].at if rows and cursor else None
    return StoryPage(gate.seen_all(member.viewer, rows[::-1]), older=older, span=span)


def page_after(member: Member, cursor: UUID, scene_id: UUID | None = None) -> StoryPage:
    story = _story(member, scene_id).filter(position__gt=gate.position_of(member, cursor))
    rows, newer, until = _take(story.order_by("position"), PAGE_SIZE)
    span = rows[0].at if rows else timezone.now(), until
    return StoryPage(gate.seen_all(member.viewer, rows), newer=newer, span=span)


def page_around(member: Member, entry_id: UUID, scene_id: UUID | None = None) -> StoryPage:
    """Returns a page from a little before an entry, or from earlier if the end is near."""
    return _page_at(member, _story(member, scene_id), gate.position_of(member, entry_id))


def _page_at(
    member: Member, story: QuerySet[Entry], position: int, *, is_unread: bool = False
) -> StoryPage:
    later = story.filter(position__gte=position).order_by("position")
    rest, newer, until = _take(later, PAGE_SIZE)
    earlier = story.filter(position__lt=position).order_by("-position")
    lead_in, older, since = _take(earlier, max(LEAD_IN, PAGE_SIZE - len(rest)))
    entries = gate.seen_all(member.viewer, [*lead_in[::-1], *rest])
    return StoryPage(entries, older, newer, rest[0].id if is_unread else None, (since, until))


def posts_after(
    member: Member, cursor: UUID | None, scene_id: UUID | None = None, limit: int = PAGE_SIZE
) -> StoryPage:
    """Returns a page of posts, without rolls, after the cursor or from the first."""
    posts = _of_scene(member, posts_known_to(member), scene_id)
    if cursor:
        posts = posts.filter(position__gt=gate.position_of(member, cursor))
    rows, newer, _until = _take(posts.order_by("position"), limit)
    return StoryPage(gate.seen_all(member.viewer, rows), newer=newer)


def rolls_in(member: Member, posts: Sequence[Seen]) -> dict[UUID, list[Seen]]:
    """Maps each post's id to those of its rolls that this seat knows of."""
    carried = Entry.objects.filter(post__in=[post.id for post in posts]).order_by("position")
    rolls = defaultdict(list)
    for roll in gate.seen_all(member.viewer, carried):
        rolls[UUID(roll.content.post)].append(roll)
    return rolls


def _story(member: Member, scene_id: UUID | None) -> QuerySet[Entry]:
    history = gate.history_known_to(member.viewer, member.campaign_id)
    told = history.exclude(kind__in=(EDIT, WITHDRAWAL)).exclude(PREPARATION)
    return _of_scene(member, told, scene_id)


def _of_scene(member: Member, entries: QuerySet[Entry], scene_id: UUID | None) -> QuerySet[Entry]:
    if not scene_id:
        return entries
    return entries.filter(scene=get_object_or_404(scenes_known_to(member), id=scene_id))


def _take(entries: QuerySet[Entry], limit: int) -> tuple[list[Entry], UUID | None, datetime | None]:
    """Returns the first rows and, if more follow, the last one's id and the next one's time."""
    rows = list(entries[: limit + 1])
    if len(rows) <= limit:
        return rows, None, None
    return rows[:limit], rows[limit - 1].id, rows[limit].at
