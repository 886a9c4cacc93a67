"""Where each one stood when a reader last looked at a map."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from campaigns.actions import action
from campaigns.models import Member
from campaigns.notices import concerns_only
from campaigns.slices import state_of
from rolls.maps.models import LastLook
from rolls.maps.seeing import scene_with, survey_of
from rolls.rules.ground import Point


class Moves(NamedTuple):
    at: datetime | None
    spots: dict[str, tuple[float, float]]  # by id, in metres


@action
def note_look(*, by: Member, scene_id: UUID) -> None:
    state = state_of(by.campaign_id)
    survey, spots = survey_of(state, by.seat, scene_with(state, by.seat, scene_id))
    if survey:
        seen = {"spots": {str(who): point for who, point in spots.items()}, "at": timezone.now()}
        LastLook.objects.update_or_create(map_id=survey.ground.id, seat=by, defaults=seen)
        concerns_only(by, LastLook)


def moves_since_last_look(member: Member, scene_id: UUID) -> Moves:
    """Returns where those who have moved stood, if the seat saw them then and sees them now."""
    state = state_of(member.campaign_id)
    survey, spots = survey_of(state, member.seat, scene_with(state, member.seat, scene_id))
    look = survey and LastLook.objects.filter(map=survey.ground.id, seat=member).first()
    if not (survey and look):
        return Moves(None, {})
    then = {UUID(who): Point(*point) for who, point in look.spots.items()}
    moved = (who for who, now in spots.items() if then.get(who, now) != now)
    return Moves(look.at, {str(who): survey.ground.extent.in_metres(then[who]) for who in moved})
