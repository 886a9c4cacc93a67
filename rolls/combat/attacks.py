"""Making an attack, and the hits that then offer damage to the GM."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.catalogue import skills_of
from rolls.checks.terms import Terms, character_in_play, matchup_now
from rolls.combat.bearings import bearings_of, needs_sight
from rolls.combat.borrowing import in_force, require_rule
from rolls.combat.kinds.fight import FightEvent
from rolls.combat.meeting import meet
from rolls.combat.models import Prop, Surroundings, surroundings_of, vitals_of
from rolls.combat.sight import why_not_in_reach
from rolls.log.places import current_place, on_stage
from rolls.models import Visibility
from rolls.obstacles import obstacles, requests
from rolls.obstacles.requests import Asked, Asking


@dataclass(frozen=True, kw_only=True)
class Shot:
    distance: int | None
    weapon_range: int | None = None
    overruled: bool = False  # the GM allows it whatever the visibility
    is_measured: bool = False  # the distance is the map's, which not everyone may know

    def measured(self, distance: int | None) -> "Shot":
        """Takes the map's distance, if there is one, in place of what was typed."""
        return self if distance is None else replace(self, distance=distance, is_measured=True)

    @property
    def is_ranged(self) -> bool:
        return needs_sight(self.distance) if self.is_measured else self.distance is not None


@action
def attack(
    *, by: Member, target_id: UUID | None, terms: Terms, asking: Asking, shot: Shot | None = None
) -> Asked:
    """Asks the one character in `asking` for an attack. In an opposed test the target reacts."""
    require_gm(by)
    if len(asking.character_ids) != 1:
        raise Invalid(_("Choose who attacks."), "characters")
    if not target_id:
        raise Invalid(_("Choose a target."), "target")
    attacker = character_in_play(by, asking.character_ids[0], "characters")
    target = character_in_play(by, target_id, "target")
    if attacker == target:
        raise Invalid(_("%(name)s cannot be on both sides.") % {"name": target.name}, "target")
    with on_stage(by.campaign_id, meet(by, [attacker, target], field="target")):
        return _attack(by, attacker, target, terms, asking, shot)


def _attack(
    by: Member,
    attacker: Character,
    target: Character,
    terms: Terms,
    asking: Asking,
    shot: Shot | None,
) -> Asked:
    current_place().require_present([target.player_id], "target")
    if attacker.hidden or (attacker.is_npc and target.hidden):
        terms = replace(
            terms, visibility=terms.visibility or visibility_for(attacker, [target], [])
        )
    test = obstacles.prepare(by=by, name="", terms=terms)
    if test.reactor_id not in (None, target.id):
        raise Invalid(_("In an attack, it is the target who reacts."), "target")
    test.attack = by.campaign.attacks.create(attacker=attacker, scene_id=test.scene_id)
    test.attack.targets.create(character=target)
    test.save()
    shot = shot or Shot(distance=None)
    if in_force(by.campaign).visibility and (bearings := bearings_of(by, attacker)):
        shot = shot.measured(bearings.distance_to([target.id]))
    if shot.is_ranged or shot.weapon_range is not None:
        is_public = matchup_now(by.campaign_id, test.terms, attacker.id).visibility == "public"
        require_rule(by.campaign, "visibility")
        allow_shot(by, attacker, shot, secret=attacker.hidden or not is_public)
        test.attack.needs_sight, test.attack.distance = not shot.overruled, shot.distance
        test.attack.save()
    _remember(attacker, terms)
    return requests.ask(by=by, obstacle_id=test.id, asking=replace(asking, rounds=1))


def visibility_for(
    attacker: Character, characters: Sequence[Character], props: Sequence[Prop]
) -> str:
    """Returns an attack's default visibility. Only its targets know of a hidden attacker."""
    if attacker.hidden:
        return Visibility.SECRET if all(each.is_npc for each in characters) else Visibility.PRIVATE
    is_unseen = all(each.hidden for each in characters) and all(each.hidden for each in props)
    return Visibility.SECRET if attacker.is_npc and is_unseen else Visibility.PUBLIC


def allow_shot(by: Member, attacker: Character, shot: Shot, *, secret: bool) -> None:
    reason = why_not_in_reach(attacker, shot.distance, shot.weapon_range)
    if reason and not shot.overruled:
        raise Invalid(reason, "distance")
    if reason:
        told = 0 if shot.is_measured else shot.distance or 0
        allowed = FightEvent(event="shot_allowed", name=attacker.name, distance=told)
        allowed.write(by, secret=secret)


def _remember(attacker: Character, terms: Terms) -> None:
    scene, vitals = surroundings_of(attacker.campaign), vitals_of(attacker)
    scene.attack_skill = vitals.attack_skill = terms.skill
    scene.attack_is_opposed = bool(terms.reactor_id)
    if terms.reactor_id:
        scene.defence_skill = terms.reactor_skill
    else:
        scene.attack_difficulty = terms.difficulty
    scene.save()
    vitals.save()


def usual_skill(campaign: Campaign, scene: Surroundings, attacker: Character) -> str:
    """Returns the skill that this attacker used last, or else the likeliest one for an attack."""
    own = vitals_of(attacker).attack_skill
    skills = skills_of(campaign)
    at_close_quarters = (key for it in campaign.game.armoury if not it.range for key in it.skills)
    likely = (own, *campaign.game.offers, *at_close_quarters, "atletismo")
    return next((key for key in likely if key in skills), "")
