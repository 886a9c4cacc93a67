"""The scene's light and weather, blindness, and what they leave of a ranged attack."""

from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from campaigns.slices import slice_of
from characters.models import Character
from rolls.checks.terms import character_in_play
from rolls.combat.borrowing import in_force, require_rule
from rolls.combat.calling_off import call_off, unrolled_attacks
from rolls.combat.effects import Effects
from rolls.combat.kinds.fight import FightEvent
from rolls.combat.models import Surroundings, surroundings_of, vitals_of
from rolls.combat.state import surroundings_slice
from rolls.combat.wording import CONDITION_NAMES
from rolls.log.places import current_stage, scene_on
from rolls.log.state import scenes_slice
from rolls.models import Scene
from rolls.rules.visibility import BLIND, Condition, Hindrance, hindrance

DISTANCES = range(10_000)


@action
def set_condition(*, by: Member, condition: str) -> None:
    require_gm(by)
    require_rule(by.campaign, "visibility")
    _require_a_condition(condition)
    campaign = by.campaign
    scene_id = scene_with_its_light(campaign, current_stage(campaign.id))
    if slice_of(campaign.id, surroundings_slice).light_in(scene_id) != condition:
        surroundings = surroundings_of(campaign, scene_id)
        surroundings.condition = str(condition)
        surroundings.save()
        FightEvent(event="condition", condition=surroundings.condition).write(by)
        call_off_blind_shots(campaign)


def prepare_light(scene: Scene, condition: str) -> None:
    """Sets the light that a prepared scene will open with. With none, it has the table's."""
    Surroundings.objects.filter(scene=scene).delete()
    if condition:
        _require_a_condition(condition)
        Surroundings.objects.create(campaign=scene.campaign, scene=scene, condition=condition)


def _require_a_condition(condition: str) -> None:
    if condition not in CONDITION_NAMES:
        raise Invalid(_("Choose the light or the weather."), "condition")


def scene_with_its_light(campaign: Campaign, stage_id: UUID | None) -> UUID | None:
    return scene_on(campaign.id, stage_id) or slice_of(campaign.id, scenes_slice).scene_of(stage_id)


def keep_own_light(scene: Scene) -> None:
    """Gives a scene with a cast its own light, so it stops following the light outside scenes."""
    outside = {"condition": surroundings_of(scene.campaign).condition}
    Surroundings.objects.get_or_create(campaign=scene.campaign, scene=scene, defaults=outside)


@action
def set_blind(*, by: Member, character_id: UUID, blind: bool) -> None:
    require_gm(by)
    require_rule(by.campaign, "visibility")
    character = character_in_play(by, character_id)
    if vitals_of(character).blind != blind:
        effects = Effects()
        effects.set_condition(character, BLIND, on=blind)
        effects.write(by, character, house=in_force(by.campaign).are_house_rules)
        call_off_blind_shots(by.campaign)


def call_off_blind_shots(campaign: Campaign) -> None:
    for attack in unrolled_attacks(campaign).filter(needs_sight=True):
        if why_not_in_reach(attack.attacker, attack.distance, None):
            call_off(attack)


def why_not_in_reach(shooter: Character, distance: int | None, weapon_range: int | None) -> str:
    """Says why a shot cannot be made, or nothing. With no distance, only lack of sight stops it."""
    distance = distance or 0
    clean_number(distance, field="distance", label=_("Distance"), allowed=DISTANCES)
    if weapon_range is not None:
        label = _("Weapon's range")
        clean_number(weapon_range, field="weapon_range", label=label, allowed=DISTANCES)
    scene_id = scene_with_its_light(shooter.campaign, shooter.apart_in)
    condition = slice_of(shooter.campaign_id, surroundings_slice).light_in(scene_id)
    blind = vitals_of(shooter).blind
    if not in_force(shooter.campaign).visibility:
        condition, blind = Condition.NORMAL, False
    found = hindrance(
        condition, shooter.movement, blind=blind, distance=distance, weapon_range=weapon_range
    )
    if not found:
        return ""
    return {
        Hindrance.BLIND: _("%(name)s is blind, and can make no ranged attack."),
        Hindrance.DARK: _("In darkness %(name)s can make no ranged attack."),
        Hindrance.OUT_OF_SIGHT: _(
            "%(condition)s: %(name)s sees and shoots up to %(reach)d m, and the target is at "
            "%(distance)d m."
        ),
        Hindrance.OUT_OF_RANGE: _(
            "The weapon reaches %(range)d m, and the target is at %(distance)d m."
        ),
    }[found] % {
        "name": shooter.name,
        "condition": CONDITION_NAMES[condition],
        "reach": shooter.movement,
        "range": weapon_range,
        "distance": distance,
    }
