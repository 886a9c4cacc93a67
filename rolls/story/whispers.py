"""Who a whisper goes to. The GMs read every one."""

from collections.abc import Sequence
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.log import gate
from rolls.log.places import THE_TABLE, Place, place_of, scenes_known_to, status_for
from rolls.models import WHISPER_KINDS, Scene
from rolls.story.kinds.posts import Addressee, Whisper
from rolls.story.queries import players_characters, posts_known_to


def addressed(
    by: Member, character_ids: Sequence[UUID] | None, seat_ids: Sequence[UUID] = ()
) -> list[Addressee] | None:
    """None if it is no whisper."""
    if character_ids is None and not seat_ids:
        return None
    seats = list(by.campaign.members.filter(id__in=seat_ids))
    if len(seats) < len(set(seat_ids)):
        raise Invalid(_("Choose among the people of this campaign."), "to")
    names = {seat.id: seat.name for seat in seats}
    for character in players_characters(by, character_ids or (), "to"):
        assert character.player_id
        names.setdefault(character.player_id, character.name)
    return [Addressee(seat=str(seat), name=name) for seat, name in names.items() if seat != by.id]


def answering(by: Member, whisper_id: UUID) -> tuple[list[Addressee], UUID | None]:
    """The whisper's other readers, and its scene for as long as they are all still in it."""
    entry = get_object_or_404(posts_known_to(by), id=whisper_id)
    if entry.kind not in WHISPER_KINDS:
        raise Invalid(_("This post is no whisper."), "answers")
    whisper, names = gate.seen_by_author(by, entry).content, {}
    if isinstance(whisper, Whisper):
        names = {each.seat: each.name for each in whisper.to}
        if whisper.voice == "character":
            names[whisper.author] = whisper.who
    others = by.campaign.members.filter(id__in=entry.seats).exclude(id=by.id)
    to = [Addressee(seat=str(each.id), name=names.get(str(each.id), each.name)) for each in others]
    for scene in scenes_known_to(by).filter(id__in=[entry.scene_id]):
        if status_for(scene) == Scene.Status.OPEN and place_of(scene).includes(entry.seats):
            return to, scene.id
    return to, None


def scene_for(by: Member, scene_id: UUID | None) -> UUID | None:
    """A whisper names its own readers, so one whose scene has closed is sent outside any scene."""
    scenes = scenes_known_to(by).filter(id__in=[scene_id])
    return None if any(status_for(each) == Scene.Status.CLOSED for each in scenes) else scene_id


def place_for(by: Member, to: Sequence[Addressee] | None, scene: Place) -> Place:
    if to is None:
        return THE_TABLE
    seats = {UUID(each.seat) for each in to}
    scene.require_present(seats, "to")
    return Place(audience=frozenset(seats if by.is_gm else {*seats, by.id}))
