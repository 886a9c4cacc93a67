"""How far each seat has read, and what is left. Only other people's posts count as unread."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.shortcuts import get_object_or_404

from campaigns.actions import action
from campaigns.lib.prepared import prepared
from campaigns.lib.sharing import kept_read
from campaigns.lib.tables import read_as
from campaigns.models import Member
from campaigns.notices import changed_topic
from rolls.log import gate, last_position
from rolls.log.places import scenes_known_to
from rolls.models import POST_KINDS, WHISPER_KINDS, WITHDRAWAL, Entry
from rolls.story.models import ReadMark
from rolls.story.queries import posts_known_to, reading_only_posts

# Counting stops here, so that a long absence costs no more than a short one.
MOST_COUNTED = 100


@dataclass(frozen=True)
class Unread:
    count: int = 0
    first_whisper_id: UUID | None = None
    first_id: UUID | None = None

    @property
    def has_whisper(self) -> bool:
        return self.first_whisper_id is not None

    @property
    def label(self) -> str:
        return f"{MOST_COUNTED - 1}+" if self.count >= MOST_COUNTED else str(self.count)


class _Count(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def _unread_posts(member: Member, kinds: Iterable[str], scene: Any) -> QuerySet[Entry]:
    """The posts after the `mark` of the outer query's row."""
    # Without "is not null", PostgreSQL reads the whole log if few entries have a subject.
    about = Entry.objects.filter(subject=OuterRef("pk"), subject__isnull=False)
    withdrawals = about.filter(kind=WITHDRAWAL)
    posts = posts_known_to(member, tuple(kinds)).filter(scene=scene, position__gt=OuterRef("mark"))
    return posts.exclude(by=member).filter(~Exists(withdrawals)).order_by("scene_id", "position")


def _counted(member: Member, rows: QuerySet[Any], scene: Any) -> QuerySet[Any, Any]:
    marks = ReadMark.objects.filter(seat=member, scene=scene).values("position")
    posts = _unread_posts(member, POST_KINDS, scene).values("id")
    marked: QuerySet[Any] = rows.alias(mark=Coalesce(Subquery(marks), 0))
    return marked.values_list(
        "id",
        _Count(posts[:MOST_COUNTED]),
        Subquery(_unread_posts(member, WHISPER_KINDS, scene).values("id")[:1]),
        Subquery(posts[:1]),
    )


@prepared
def _outside_scenes(member: Member) -> QuerySet[Any, Any]:
    return _counted(member, Member.objects.filter(id=member.id), None)


@prepared
def _in_scenes(member: Member) -> QuerySet[Any, Any]:
    return _counted(member, scenes_known_to(member), OuterRef("pk"))


@prepared
def _in_scene(member: Member, scene_id: UUID) -> QuerySet[Any, Any]:
    return _counted(member, scenes_known_to(member).filter(id=scene_id), OuterRef("pk"))


def _marks_of(member: Member) -> str:
    """A topic of the seat's own, so that one person's reading redraws nobody else's page."""
    return f"{ReadMark._meta.db_table}:{member.id}"


@contextmanager
def _reading_for(member: Member) -> Iterator[None]:
    with reading_only_posts(), read_as(ReadMark._meta.db_table, _marks_of(member)):
        yield


def unread_in(member: Member, scene_id: UUID | None) -> Unread:
    """With no scene, of what was posted outside scenes."""
    with _reading_for(member):
        rows = _in_scene(member, scene_id) if scene_id else _outside_scenes(member)
    return Unread(*rows[0][1:]) if rows else Unread()


@kept_read()
def unread_by_scene(member: Member) -> dict[UUID | None, Unread]:
    """In two queries. The key None is what was posted outside scenes."""
    found: dict[UUID | None, Unread] = {None: unread_in(member, None)}
    with _reading_for(member):
        found.update((scene_id, Unread(*figures)) for scene_id, *figures in _in_scenes(member))
    return found


def total_unread(member: Member) -> Unread:
    parts = unread_by_scene(member).values()
    count = min(sum(each.count for each in parts), MOST_COUNTED)
    return Unread(count, next(filter(None, (each.first_whisper_id for each in parts)), None))


@action
def mark_read(*, by: Member, entry_id: UUID, every_scene: bool = False) -> None:
    """They have read its scene up to that entry, or with `every_scene` the whole story.

    A mark never moves back, so an old tab cannot make anything unread.
    """
    readable = gate.entries_readable_by(by.viewer, by.campaign_id)
    scene_id, position = get_object_or_404(readable.values_list("scene", "position"), id=entry_id)
    scene_ids = [scene_id]
    if every_scene:
        scene_ids = [None, *scenes_known_to(by).values_list("id", flat=True)]
    _move_marks(by, scene_ids, position)


def keep_up(author: Member, post: Entry) -> None:
    """Someone who had nothing left to read has read their own post too."""
    if not unread_in(author, post.scene_id).count:
        _move_marks(author, [post.scene_id], post.position)


def start_at_the_end(campaign_id: UUID) -> None:
    """For a campaign from before there were marks, whose people have read what it holds."""
    end = last_position(campaign_id)
    seats = Member.objects.filter(campaign=campaign_id)
    ReadMark.objects.bulk_create(ReadMark(seat=seat, position=end) for seat in seats)


def _move_marks(member: Member, scene_ids: list[UUID | None], position: int) -> None:
    """One query moves them all. Only a seat's first mark in a scene takes a second."""
    places = Q(scene__in=[each for each in scene_ids if each])
    if None in scene_ids:
        places |= Q(scene=None)
    marks = ReadMark.objects.filter(places, seat=member)
    if marks.update(position=Greatest("position", position)) < len(scene_ids):
        new = [ReadMark(seat=member, scene_id=each, position=position) for each in scene_ids]
        ReadMark.objects.bulk_create(new, ignore_conflicts=True)
    changed_topic(member.campaign_id, _marks_of(member))
