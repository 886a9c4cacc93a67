"""Who a whisper goes to. The GMs read every one."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.log.places import THE_TABLE, Place, scenes_known_to, status_for
from rolls.models import Scene
from rolls.story.kinds.posts import Addressee
from rolls.story.queries import players_characters


def addressed(
    by: Member, character_ids: Sequence[UUID] | None, seat_ids: Sequence[UUID] = ()
) -> list[Addressee] | None:
    """Returns a whisper's addressees, or None if the post is no whisper."""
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


def scene_for(by: Member, scene_id: UUID | None) -> UUID | None:
    """Returns the scene for a whisper, or None if it has closed: a whisper names its readers."""
    scenes = scenes_known_to(by).filter(id__in=[scene_id])
    return None if any(status_for(each) == Scene.Status.CLOSED for each in scenes) else scene_id


def place_for(by: Member, to: Sequence[Addressee] | None, scene: Place) -> Place:
    if to is None:
        return THE_TABLE
    seats = {UUID(each.seat) for each in to}
    scene.require_present(seats, "to")
    return Place(audience=frozenset(seats if by.is_gm else {*seats, by.id}))
