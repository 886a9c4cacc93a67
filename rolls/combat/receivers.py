"""How a fight answers what happens elsewhere, so that nothing elsewhere need know of fights."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from campaigns.games.figures import Figure
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.missions import mission_closing
from campaigns.models import Campaign, Member, Mission
from campaigns.slices import state_of
from characters.gear.items import Change, gear_changed
from characters.models import Character
from characters.sheets.catalogue import skills_of
from characters.sheets.in_play import figure_wanted
from characters.sheets.npcs import npc_hidden, npc_retired, npc_revealed
from characters.sheets.state import roster_slice
from rolls import log
from rolls.checks import signals
from rolls.checks.state import health_as_in, health_slice
from rolls.combat import conditions, dying, pools, powers, turns
from rolls.combat.aftermath import aftermath_of
from rolls.combat.battle import wounds_in
from rolls.combat.calling_off import call_off, has_a_target, unrolled_attacks
from rolls.combat.kinds.gear import Gear
from rolls.combat.models import Combatant, Fight, Surroundings, vitals_of
from rolls.combat.state import order_slice
from rolls.log.kind import Seen
from rolls.log.places import on_stage
from rolls.models import Entry, Visibility
from rolls.obstacles.models import Attempt, Obstacle
from rolls.obstacles.rulings import Aftermath
from rolls.rules.visibility import Condition


@receiver(signals.round_began)
def count_the_round(by: Member, stage_id: UUID | None, **signal: Any) -> None:
    dying.count_a_round(by, stage_id)
    conditions.count_rounds(by.campaign, stage_id, 1)
    turns.begin_round(by.campaign, stage_id)


@receiver(signals.aftermath_wanted)
def find_the_damage(attempt: Attempt, **signal: Any) -> Aftermath | None:
    test = attempt.obstacle
    return aftermath_of(test, test.attack) if test.attack else None


@receiver(figure_wanted)
def add_what_has_happened(
    viewer: Member, character: Character, figure: Figure, **signal: Any
) -> Figure:
    state = state_of(character.campaign_id)
    health = health_as_in(state[roster_slice].seen_by(viewer.seat), state[health_slice])
    return health.applied_to(figure, character.id)


@receiver(signals.entry_judged)
def keep_a_power_whole(
    by: Member, entry: Entry, seen: Seen, passes: bool | None, **signal: Any
) -> None:
    powers.follow_the_ruling(by, entry, seen, passes)


@receiver(signals.attempt_voided)
def give_the_attack_back(attempt: Attempt, **signal: Any) -> None:
    """Refunds a voided attack, unless its roll is asked for again and it still has a target."""
    if attack := attempt.obstacle.attack:
        is_asked_again = unrolled_attacks(attack.campaign).filter(id=attack.id).exists()
        if not (is_asked_again and has_a_target(attack)):
            call_off(attack)


@receiver(signals.request_withdrawn)
def call_off_the_withdrawn_attack(obstacle: Obstacle, **signal: Any) -> None:
    attack = obstacle.attack
    if attack and not unrolled_attacks(attack.campaign).filter(id=attack.id).exists():
        call_off(attack)


@receiver(signals.game_changed)
def fight_on_in_the_new_game(
    campaign: Campaign, unplayable: QuerySet[Obstacle], **signal: Any
) -> None:
    """Drops the difficulties that the new game lacks, and the attacks that it cannot roll."""
    known = campaign.rules.solo.difficulties if campaign.rules.solo else ()
    for model, column in ((Fight, "difficulty"), (Surroundings, "attack_difficulty")):
        rows = model.objects.filter(campaign=campaign)
        rows.exclude(**{f"{column}__in": known}).update(**{column: None})
    skills = skills_of(campaign)
    for attack in unrolled_attacks(campaign):
        lost_its_skill = attack.waits and attack.skill not in skills
        if lost_its_skill or unplayable.filter(attack=attack).exists():
            call_off(attack)


@receiver(npc_hidden)
def keep_the_turn_in_the_open(npc: Character, **signal: Any) -> None:
    turns.step_out_of_sight(npc, signal.get("by"))


@receiver(npc_revealed)
def take_the_turn_in_the_open(npc: Character, **signal: Any) -> None:
    turns.step_into_sight(npc)


@receiver(npc_retired)
def leave_the_order(npc: Character, by: Member, **signal: Any) -> None:
    if Combatant.objects.filter(character=npc).exists():
        turns.leave_fight(by=by, character_id=npc.id)


@receiver(gear_changed)
def refuse_the_unconscious_their_gear(by: Member, change: Change, **signal: Any) -> None:
    owner = change.characters[0]
    if not by.is_gm and change.event != "got" and vitals_of(owner).is_down:
        message = _("%(name)s is down and cannot act. Only the GM can handle their gear.")
        raise Invalid(message % {"name": owner.name})


@receiver(gear_changed)
def log_the_gear(by: Member, change: Change, **signal: Any) -> None:
    """Logs a change of gear. Among NPCs it is secret, and a hidden NPC is never named."""
    is_secret = all(character.is_npc for character in change.characters)
    visibility = Visibility.SECRET if is_secret else Visibility.PUBLIC
    with on_stage(by.campaign_id, change.characters[0].apart_in):
        log.append(by, log.NewEntry.of(Gear.of(change), visibility))


@receiver(mission_closing)
def stand_down(mission: Mission, **signal: Any) -> None:
    """Ends the fights as the running mission closes, and lets the squad recover."""
    campaign = mission.campaign
    _refuse_an_open_fate(campaign, mission)
    for stage_id in {None, *state_of(campaign.id)[order_slice]}:
        turns.forget_fight(campaign, stage_id)
    signals.fight_left.send(None, campaign=campaign)
    for attack in unrolled_attacks(campaign):
        call_off(attack)
    Surroundings.objects.filter(campaign=campaign).update(condition=Condition.NORMAL)
    campaign.props.filter(hidden=False).delete()
    pools.recover_after_a_mission(campaign)


def _refuse_an_open_fate(campaign: Campaign, mission: Mission) -> None:
    """Refuses to close a mission while someone is dying, or they would be paid as a survivor."""
    for fighter in wounds_in(state_of(campaign.id), None).at_deaths_door:
        if mission.participations.filter(character=fighter.character.id).exists():
            message = _(
                "%(name)s is between life and death. Settle that first, or name them among the "
                "dead."
            )
            raise Conflict(message % {"name": fighter.character.name}, "dead")
