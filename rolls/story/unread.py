"""How far each seat has read."""

from uuid import UUID

from django.db.models import Q
from django.db.models.functions import Greatest
from django.http import Http404

from campaigns.actions import action
from campaigns.models import Member
from campaigns.slices import state_of
from rolls.log import gate, last_position
from rolls.models import Entry
from rolls.story.models import ReadMark
from rolls.story.storyline import storyline_in, unread_of


@action
def mark_read(*, by: Member, entry_id: UUID, every_scene: bool = False) -> None:
    """They have read its scene up to that entry, or with `every_scene` the whole story.

    A mark never moves back, so an old tab cannot make anything unread.
    """
    readable = gate.entries_readable_by(by.viewer, by.campaign_id)
    if not (found := readable.filter(id=entry_id).values_list("scene", "position")):
        raise Http404
    [(scene_id, position)] = found
    scene_ids: list[UUID | None] = [scene_id]
    if every_scene:
        scene_ids = [None, *storyline_in(state_of(by.campaign_id), by.seat).cards]
    _move_marks(by, scene_ids, position)


def keep_up(author: Member, post: Entry) -> None:
    """Someone who had nothing left to read has read their own post too."""
    if post.scene_id not in unread_of(author):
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
