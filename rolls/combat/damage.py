"""An attack's damage: rolled once for all whom it hit, then applied to each through its armour."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib import rows
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Member
from campaigns.slices import slice_of, state_of
from characters.models import Character, Status
from characters.sheets.state import roster_slice
from rolls import log
from rolls.checks import throwing
from rolls.checks.throwing import Entered
from rolls.combat import props, settling, wounds
from rolls.combat.acting import attack_known_to
from rolls.combat.kinds.damage_roll import DamageRoll
from rolls.combat.kinds.fight import fighter
from rolls.combat.models import Blast, Prop
from rolls.combat.open_attacks import hits_known_to, struck_by
from rolls.combat.state import HitState, TargetState, attacks_slice, fight_on
from rolls.log.places import at_scene
from rolls.log.state import scenes_slice
from rolls.models import Entry, Scene, Visibility
from rolls.obstacles.models import Attack, Obstacle


@dataclass(frozen=True)
class Struck:
    """Someone or something that was hit, and whose damage is still to come."""

    test: Obstacle
    target: Character | Prop | Blast


def awaiting_damage(by: Member, attack_id: UUID) -> list[tuple[HitState, TargetState]]:
    """Returns whom an attack hit, and by which test, for a GM or its player. A circle is first."""
    state = state_of(by.campaign_id)
    attacks, roster = state[attacks_slice], state[roster_slice]
    attack = attacks.by_id.get(attack_id)
    return [
        (hit, target)
        for hit in (hits_known_to(by.seat, attack, attacks) if attack else ())
        for target in sorted(struck_by(hit, attacks, roster), key=lambda each: each.caught is None)
    ]


def require_no_open_hit(by: Member, scene: Scene) -> None:
    """Refuses to close a scene that would take an attack's damage off the table with it."""
    state = state_of(by.campaign_id)
    attacks, roster = state[attacks_slice], state[roster_slice]
    for hit in attacks.hits:
        if hit.scene_id == scene.id and (struck := struck_by(hit, attacks, roster)):
            attacker = roster[attacks.by_id[hit.attack_id].attacker_id]
            targets = ", ".join(each.name or _("the circle") for each in struck)
            message = _("%(name)s hit %(targets)s. Apply the damage, or choose No damage, first.")
            raise Conflict(message % {"name": attacker.name, "targets": targets})


@action
def deal_damage(
    *, by: Member, attack_id: UUID, dice: Entered | None = None, amount: str = ""
) -> list[Entry]:
    """Rolls an attack's damage if needed. A GM's is applied; a player's waits for the GM.

    `amount` is the GM's number or dice, in place of the weapon's.
    """
    attack = attack_known_to(by, attack_id)
    if amount and not by.is_gm:
        raise Forbidden(_("Only the GM sets an item's numbers."), "amount")
    struck = _struck(by, attack)
    entries = []
    if attack.rolled is None or amount:
        entries.append(_roll(by, attack, struck[0].test, amount or attack.damage, dice))
    elif dice is not None or not by.is_gm:
        raise Conflict(_("This damage was already rolled."))
    if by.is_gm or fight_on(by.campaign_id, attack.attacker.apart_in).applies_damage:
        # Of several tests that hit, each lists the attack's one circle.
        for each in {each.target: each for each in struck}.values():
            entries += _apply(by, attack, each)
    return entries


def _apply(by: Member, attack: Attack, struck: Struck) -> list[Entry]:
    test, target = struck.test, struck.target
    if isinstance(target, Prop):
        return [props.hit_prop(by, target, attack.rolled or 0, test)]
    if isinstance(target, Character):
        return [wounds.hit(by, target, str(attack.rolled), test)]
    settling.mark(test, target, settled=True)
    stage_id = slice_of(by.campaign_id, scenes_slice).stage_of(attack.scene_id)
    there = {"id__in": target.caught, "apart_in": stage_id}
    living = by.campaign.characters.filter(**there, status=Status.APPROVED).order_by("created_at")
    caught: list[Character | Prop] = [*living, *by.campaign.props.filter(**there)]
    return [entry for each in caught for entry in _apply(by, attack, Struck(test, each))]


@action
def waive_damage(*, by: Member, attack_id: UUID) -> None:
    attack = attack_known_to(by, attack_id)
    require_gm(by)
    for test in dict.fromkeys(each.test for each in _struck(by, attack)):
        wounds.settle_hit(by=by, hit_id=test.id)


def _struck(by: Member, attack: Attack) -> list[Struck]:
    if not (awaiting := awaiting_damage(by, attack.id)):
        raise settling.no_hit()
    struck = []
    for hit, target in awaiting:
        test = rows.get(Obstacle, hit.test_id, "reactor")
        test.attack = attack
        struck.append(Struck(test, _row_of(by, target)))
    return struck


def _row_of(by: Member, target: TargetState) -> Character | Prop | Blast:
    if target.caught is not None:
        return rows.get(Blast, target.id)
    row = rows.get(Prop, target.id) if target.is_prop else rows.get(Character, target.id)
    row.campaign = by.campaign
    return row


def _roll(by: Member, attack: Attack, test: Obstacle, text: str, dice: Entered | None) -> Entry:
    """Rolls the damage. An NPC's roll is secret, since its dice would tell the weapon's numbers."""
    attacker = attack.attacker
    if not text:
        raise Invalid(_("This attack has no damage of its own. The GM says how much."), "amount")
    if dice is not None:
        throwing.require_physical_dice_allowed(by)
    side = fighter(attacker, by_gm=attacker.player_id not in (None, by.id))
    attack.rolled, side = wounds.roll_amount(text, side, by.campaign, attacker, dice)
    visibility = test.visibility or Visibility.PUBLIC
    if attacker.is_npc or visibility == Visibility.BLIND:
        visibility = Visibility.SECRET
    roll = DamageRoll(
        sides=[side],
        amount=attack.rolled,
        weapon=attack.weapon,
        physical=dice is not None,
        **settling.deed_of(test, readers_know=visibility == Visibility.PRIVATE),
    )
    with at_scene(by.campaign_id, test.scene_id):
        entry = log.append(by, log.NewEntry.of(roll, visibility, players=(attacker.player_id,)))
    attack.damage_entry = entry
    rows.update(attack, "rolled", "damage_entry")
    return entry
