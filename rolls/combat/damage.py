"""An attack's damage: rolled once for all whom it hit, then applied to each through its armour."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Member
from characters.models import Character, Status
from rolls import log
from rolls.checks import throwing
from rolls.checks.throwing import Entered
from rolls.combat import props, settling, wounds
from rolls.combat.acting import attack_known_to
from rolls.combat.kinds.damage_roll import DamageRoll
from rolls.combat.kinds.fight import fighter
from rolls.combat.models import Blast, Prop, PropTarget, fight_of
from rolls.log.places import at_scene
from rolls.models import Entry, Scene, Visibility
from rolls.obstacles import attempts
from rolls.obstacles.models import Attack, AttackTarget, Obstacle


@dataclass(frozen=True)
class Struck:
    """Someone or something that was hit, and whose damage is still to come."""

    test: Obstacle
    target: Character | Prop | Blast


def open_tests(member: Member) -> QuerySet[Obstacle]:
    """Returns the attacks' tests that hit, as this seat knows them. Pass each to `struck_by`."""
    unsettled = {"attack": OuterRef("attack"), "settled": False}
    people, objects, circle = (
        Exists(each.objects.filter(**unsettled)) for each in (AttackTarget, PropTarget, Blast)
    )
    tests = attempts.in_play(member.campaign).filter(people | objects | circle, settling.HITS)
    if not member.is_gm:
        tests = tests.filter(attack__attacker__player=member).exclude(attack__skill="")
        tests = tests.exclude(visibility__in=(Visibility.BLIND, Visibility.SECRET))
    tests = tests.select_related("attack__attacker", "attack__damage_entry").order_by("created_at")
    return tests.prefetch_related("attack__targets__character", "attack__prop_targets__prop")


def struck_by(test: Obstacle) -> list[Struck]:
    assert test.attack
    characters = (each.character for each in test.targets if not each.settled)
    objects = (each.prop for each in test.attack.prop_targets.all() if not each.settled)
    living = (each for each in characters if each.status == Status.APPROVED)
    blast = settling.blast_of(test.attack)
    circle = [blast] if blast and not blast.settled else []
    return [Struck(test, each) for things in (circle, living, objects) for each in things]


def require_no_open_hit(by: Member, scene: Scene) -> None:
    """Refuses to close a scene that would take an attack's damage off the table with it."""
    for test in open_tests(by).filter(scene=scene):
        if test.attack and (struck := struck_by(test)):
            targets = ", ".join(getattr(each.target, "name", _("the circle")) for each in struck)
            message = _("%(name)s hit %(targets)s. Apply the damage, or choose No damage, first.")
            raise Conflict(message % {"name": test.attack.attacker.name, "targets": targets})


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
    if by.is_gm or fight_of(by.campaign, attack.attacker.apart_in).applies_damage:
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
    there = {"id__in": target.caught, "apart_in": attack.attacker.apart_in}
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
    struck = [each for test in open_tests(by).filter(attack=attack) for each in struck_by(test)]
    if not struck:
        raise settling.no_hit()
    return struck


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
    attack.save()
    return entry
