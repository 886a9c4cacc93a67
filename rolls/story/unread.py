"""How far each seat has read."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib import sql
from campaigns.lib.refusals import TooLarge
from campaigns.models import Member
from campaigns.notices import concerns_only
from campaigns.slices import state_of
from rolls.log import gate, last_position
from rolls.models import Entry
from rolls.story.models import ReadAhead, ReadMark
from rolls.story.storyline import storyline_in

MOST_READ_AHEAD = 100  # the most entries that one request may mark

_MOVE_MARKS = """
    UPDATE story_readmark
    SET position = CASE WHEN position < %(position)s THEN %(position)s ELSE position END
    WHERE seat_id = %(seat)s AND (scene_id IN %(scenes)s OR (scene_id IS NULL AND %(outside)s))"""
_FORGET_WHAT_MARKS_COVER = """
    DELETE FROM story_readahead WHERE seat_id = %(seat)s AND EXISTS (
        SELECT 1 FROM rolls_entry entry, story_readmark mark
        WHERE entry.id = story_readahead.entry_id
            AND mark.seat_id = %(seat)s AND mark.position >= entry.position
            AND (mark.scene_id = entry.scene_id
                OR (mark.scene_id IS NULL AND entry.scene_id IS NULL)))"""
# The order makes PostgreSQL use an index, where EXISTS would read the whole log.
_AFTER_THE_MARK = """(
    SELECT 1 FROM rolls_entry
    WHERE campaign_id = %(campaign)s AND by_id <> %(seat)s AND scene_id {scene}
        AND position > COALESCE((
            SELECT position FROM story_readmark
            WHERE seat_id = %(seat)s AND scene_id {scene}), 0)
    ORDER BY position LIMIT 1) IS NOT NULL"""
_MAY_BE_BEHIND = f"""
    SELECT 1 WHERE EXISTS (SELECT 1 FROM story_readmark WHERE seat_id = %(seat)s) AND (
        {_AFTER_THE_MARK.format(scene="IS NULL")} OR EXISTS (
            SELECT 1 FROM rolls_scene scene WHERE scene.campaign_id = %(campaign)s
                AND {_AFTER_THE_MARK.format(scene="= scene.id")}))"""


@action
def mark_read(*, by: Member, entry_id: UUID, every_scene: bool = False) -> None:
    """Marks a scene as read up to that entry or, with `every_scene`, the whole story.

    A mark never moves back, so an old tab cannot make anything unread.
    """
    entry = get_object_or_404(Entry, campaign=by.campaign_id, id=entry_id)
    # Most entries were known from the start, which spares the gate's costly query.
    if not gate.may_know(by.viewer, entry):
        gate.seen_or_404(by.viewer, by.campaign_id, entry_id)
    scene_ids = [entry.scene_id]
    if every_scene:
        scene_ids = [None, *storyline_in(state_of(by.campaign_id), by.seat).cards]
    _move_marks(by, scene_ids, entry.position)
    sql.execute(_FORGET_WHAT_MARKS_COVER, seat=by.id)
    concerns_only(by, ReadMark, ReadAhead)


@action
def mark_read_ahead(*, by: Member, entry_ids: Collection[UUID]) -> None:
    """Marks these entries as read, but not those before them."""
    if len(entry_ids) > MOST_READ_AHEAD:
        message = _("At most %(limit)d entries can be marked as read at once.")
        raise TooLarge(message % {"limit": MOST_READ_AHEAD}, "entries")
    seen = gate.entries_readable_by(by.viewer, by.campaign_id).filter(id__in=entry_ids)
    if seen.count() < len(set(entry_ids)):
        raise Http404
    rows = (ReadAhead(seat=by, entry_id=each) for each in entry_ids)
    ReadAhead.objects.bulk_create(rows, ignore_conflicts=True)
    sql.execute(_FORGET_WHAT_MARKS_COVER, seat=by.id)
    concerns_only(by, ReadAhead)


def may_be_behind(member: Member) -> bool:
    """Whether others have written past one of the seat's marks. Secret entries count too."""
    return bool(sql.select(tuple[int], _MAY_BE_BEHIND, campaign=member.campaign_id, seat=member.id))


def mark_of(member: Member, scene: OuterRef | UUID | None) -> Coalesce:
    """Builds a subquery for the position up to which a seat has read a scene."""
    marks = ReadMark.objects.filter(Q(scene=scene), seat=member)
    return Coalesce(Subquery(marks.values("position")), 0)


def start_at_the_end(campaign_id: UUID) -> None:
    """Marks everything as read, in a campaign from before there were read marks."""
    end = last_position(campaign_id)
    seats = Member.objects.filter(campaign=campaign_id)
    ReadMark.objects.bulk_create(ReadMark(seat=seat, position=end) for seat in seats)


def _move_marks(member: Member, scene_ids: list[UUID | None], position: int) -> None:
    """Moves the marks in one query. A seat's first mark in a scene takes a second query."""
    places = {"scenes": scene_ids, "outside": None in scene_ids}
    if sql.execute(_MOVE_MARKS, seat=member.id, position=position, **places) < len(scene_ids):
        new = [ReadMark(seat=member, scene_id=each, position=position) for each in scene_ids]
        ReadMark.objects.bulk_create(new, ignore_conflicts=True)
