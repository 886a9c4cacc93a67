"""How maps answer what happens elsewhere."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from campaigns.models import Member
from campaigns.slices import slice_of, state_of
from characters.models import Character
from characters.sheets.state import Face, roster_slice
from rolls.combat.bearings import Bearings, bearings_wanted
from rolls.combat.borrowing import in_force
from rolls.combat.sight import scene_with_its_light
from rolls.combat.state import PropState, surroundings_slice
from rolls.log.state import scenes_slice
from rolls.maps.models import Spot
from rolls.maps.seeing import may_stand_in, survey_of
from rolls.maps.state import grounds_slice, spots_of
from rolls.story.models import Placement
from rolls.story.signals import piece_removed


@receiver(bearings_wanted)
def take_bearings(by: Member, attacker: Character, **signal: Any) -> Bearings | None:
    if not (grounds := slice_of(by.campaign_id, grounds_slice)):
        return None
    if (scene_id := scene_with_its_light(by.campaign, attacker.apart_in)) not in grounds:
        return None
    state = state_of(by.campaign_id)
    scene = state[scenes_slice].by_id[scene_id]
    survey, seen = survey_of(state, by.seat, scene)
    if not (survey and attacker.id in seen):
        return None
    things: list[Face | PropState] = [each.face for each in state[roster_slice].living]
    things += state[surroundings_slice].props if in_force(by.campaign).scenery else ()
    present = {each.id for each in things if may_stand_in(scene, each)}
    return Bearings(
        survey.ground.extent,
        seen[attacker.id],
        {who: point for who, point in spots_of(state, scene).items() if who in present},
        seen.keys(),
        is_groping=not by.is_gm and survey.tokens[attacker.id].sight == 0,
    )


@receiver(piece_removed)
def take_it_off_the_map(piece: Placement, **signal: Any) -> None:
    if thing_id := piece.character_id or piece.prop_id:
        spots = Spot.objects.filter(map__scene=piece.scene_id)
        spots.filter(Q(character=thing_id) | Q(prop=thing_id)).delete()
