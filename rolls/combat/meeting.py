"""Finds the one stage on which those who fight or attack each other are."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from characters.models import Character
from rolls.checks import signals
from rolls.checks.terms import somewhere_else
from rolls.combat.models import Combatant, Prop
from rolls.log.places import current_stage, stages_of


def meet(
    by: Member, characters: Sequence[Character], props: Sequence[Prop] = (), *, field: str
) -> UUID | None:
    """Returns their shared stage, or refuses.

    For a GM, NPCs and objects at the table move there.
    """
    stages = stages_of(characters) | {each.apart_in for each in props if each.apart_in}
    if len(stages) > 1:
        raise Invalid(_("They are not all in the same scene."), field)
    stage_id = stages.pop() if stages else current_stage(by.campaign_id)
    things: list[Character | Prop] = [*characters, *props]
    if called := [each for each in things if each.apart_in != stage_id]:
        for each in called:
            if not by.is_gm or Combatant.objects.filter(character=each.id).exists():
                raise somewhere_else(each.name, field)
        signals.needed_in_scene.send(None, by=by, scene_id=stage_id, things=called)
    return stage_id
