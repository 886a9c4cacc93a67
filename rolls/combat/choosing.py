"""Which stage a call to the API is about, when it may have named no scene."""

from collections.abc import Collection
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.slices import State, state_of
from characters.sheets.state import roster_slice
from rolls.combat.battle import battle_in, stages_fought_on
from rolls.combat.state import order_slice
from rolls.log.places import stages_of
from rolls.log.state import scenes_slice


def scene_of_the_fight(member: Member, scene_id: UUID | None) -> UUID | None:
    """Returns the scene named, or else that of the seat's fight, or of the only one it knows."""
    state, seat = state_of(member.campaign_id), member.seat
    scenes = state[scenes_slice].by_id
    if scene_id:
        if not (scene_id in scenes and scenes[scene_id].is_known_to(seat)):
            raise Http404
        return scene_id
    known = (each for each in state[order_slice] if not each or scenes[each].includes(seat))
    in_view = [each for each in known if battle_in(state, seat, each).order]
    own = [] if seat.is_gm else stages_fought_on(state, seat)
    return _the_only(state, own or in_view)


def scene_of_the_round(member: Member, scene_id: UUID | None) -> UUID | None:
    """Returns the scene named, or else the one where the whole squad is."""
    state = state_of(member.campaign_id)
    return scene_id or _the_only(state, {each.apart_in for each in state[roster_slice].squad})


def _the_only(state: State, stages: Collection[UUID | None]) -> UUID | None:
    """Returns the only stage, or refuses if several fit. A table with no scene is the default."""
    if None in stages and not state[scenes_slice].scene_of(None):
        return None
    if len(stages) > 1:
        raise Invalid(_("The party is split. Say which scene this is for."), "scene")
    return next(iter(stages), None)


def require_there(member: Member, scene_id: UUID | None, character_ids: Collection[UUID]) -> None:
    """Refuses a scene that was named for characters who are elsewhere."""
    state = state_of(member.campaign_id)
    known = state[roster_slice].seen_by(member.seat).characters
    stages = stages_of(
        known[who].face for who in character_ids if who in known and not known[who].hidden
    )
    if scene_id and stages - {state[scenes_slice].stage_of(scene_id)}:
        raise Invalid(_("That character is outside this scene or whisper."), "scene")
