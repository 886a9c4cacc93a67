"""An attack with a weapon, by a player or the GM. A player never chooses its difficulty.

A player's first attack of their turn rolls at once, against its target's defence or the fight's
standing difficulty. Any other waits for the GM, and has no tests until then.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.lib import rows, sql
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.lib.text import clean_number
from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from characters.gear.items import carried_by, spend_on_an_attack
from characters.models import Character, Item, Status
from characters.sheets.catalogue import skill_or_refuse, skills_of
from characters.sheets.state import CharacterState, roster_slice
from rolls import log
from rolls.checks.rolling import AGENT, hands_for
from rolls.checks.terms import (
    Terms,
    character_in_play,
    check_option_and_modifier,
    check_visibility,
    checked,
    in_play,
    matchup_now,
    own_character,
    why_unable,
)
from rolls.checks.throwing import Entered
from rolls.combat.attacks import Shot, allow_shot, usual_skill, visibility_for
from rolls.combat.bearings import Circle, bearings_of, require_bearings
from rolls.combat.borrowing import in_force
from rolls.combat.calling_off import call_off, has_a_target
from rolls.combat.defence import against_defence, has_defence
from rolls.combat.meeting import meet
from rolls.combat.models import (
    Blast,
    Prop,
    PropTarget,
    combatants_on,
    fight_of,
    surroundings_of,
)
from rolls.combat.order import current_order
from rolls.combat.props import props_known_to
from rolls.combat.state import PropState, fight_on, surroundings_slice
from rolls.log.places import current_place, current_stage, on_stage, require_open_scene
from rolls.models import Entry, Visibility
from rolls.obstacles import attempts, requests
from rolls.obstacles.models import Attack, AttackTarget, Attempt, Obstacle

MAX_TARGETS = 20
MAX_WAITING = 3  # the most attacks of one character that may wait
UNARMED_SKILL = "briga"  # what bare hands roll, in any campaign that has it


@dataclass(frozen=True, kw_only=True)
class Aim:
    target_ids: Sequence[UUID]  # characters and objects
    item_id: UUID | None = None  # None: the usual weapon
    unarmed: bool = False
    circle: Circle | None = None  # in place of targets: all who stand in it on the map
    distance: int | None = None  # the map's, where it has one, replaces this
    option: str = ""
    modifier: int = 0
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """The choices about an attack that only the GM makes."""

    difficulty: int | None = None  # None: the targets' defence, the standing one, or else the last
    opposed: bool = False  # each target rolls a defence instead
    defence: str = ""
    visibility: str = ""
    overruled: bool = False  # the shot is allowed, whatever the light and the range


@dataclass(frozen=True)
class Attacked:
    attack: Attack
    entries: list[Entry]  # none while it waits for the GM, or for a player's dice


@dataclass(frozen=True)
class _Aimed:
    characters: Sequence[Character]
    props: Sequence[Prop]
    distance: int | None = None  # by the map
    caught: Sequence[UUID] | None = None  # None unless it is aimed at a circle
    is_unseen: bool = False  # a target stands where the attacker's player cannot see


@action
def attack_with(
    *,
    by: Member,
    character_id: UUID | None,
    aim: Aim,
    ruling: Ruling | None = None,
    dice: Entered | None = None,
) -> Attacked:
    require_player(by)
    attacker = own_character(by, character_id)
    ruling = ruling or Ruling()
    if not by.is_gm and ruling != Ruling():
        raise Forbidden(_("Only the GM sets the terms of an attack."), "difficulty")
    check_visibility(by, ruling.visibility)
    rules = by.campaign.rules
    rule = rules.opposed if ruling.opposed and rules.opposed else rules.main
    check_option_and_modifier(rule, aim.option, aim.modifier)
    if aim.circle:
        aimed = _in_the_circle(by, attacker, aim, aim.circle)
    elif aim.target_ids:
        aimed = _Aimed(*_targets(by, attacker, aim.target_ids))
    else:
        raise Invalid(_("Choose a target."), "targets")
    stage_id = meet(by, [attacker, *aimed.characters], aimed.props, field="targets")
    with on_stage(by.campaign_id, stage_id):
        return _attack(by, attacker, _measured(by, attacker, aimed), aim, ruling, dice)


def _in_the_circle(by: Member, attacker: Character, aim: Aim, circle: Circle) -> _Aimed:
    """Makes targets of those in a circle who are in plain sight. The rest are only caught in it."""
    if aim.target_ids:
        raise Invalid(_("Aim at targets or at a circle, and not at both."), "circle")
    bearings = require_bearings(bearings_of(by, attacker), attacker)
    inside = bearings.inside(circle)
    state = state_of(by.campaign_id)
    things: list[CharacterState | PropState] = [*state[roster_slice].living]
    things += state[surroundings_slice].props
    shown = {each.id for each in things if not each.hidden} - {attacker.id}
    ids = [who for who in inside if who in shown and who in bearings.seen][:MAX_TARGETS]
    characters, props = _targets(by, attacker, ids)
    if not (characters or by.campaign.rules.solo):
        raise Invalid(_("Choose a target."), "targets")
    distance = bearings.metres_to(bearings.centre_of(circle))
    return _Aimed(characters, props, distance, caught=[who for who in inside if who not in ids])


def _measured(by: Member, attacker: Character, aimed: _Aimed) -> _Aimed:
    if aimed.caught is not None or not (bearings := bearings_of(by, attacker)):
        return aimed
    ids = [each.id for things in (aimed.characters, aimed.props) for each in things]
    return replace(aimed, distance=bearings.distance_to(ids), is_unseen=bearings.is_unseen(ids))


def _attack(
    by: Member, attacker: Character, aimed: _Aimed, aim: Aim, ruling: Ruling, dice: Entered | None
) -> Attacked:
    campaign, place = by.campaign, current_place()
    characters, props = aimed.characters, aimed.props
    place.require_present(each.player_id for each in (attacker, *characters))
    weapon = _weapon(attacker, aim)
    visibility = ruling.visibility or visibility_for(attacker, characters, props)
    reach = weapon.range if weapon else None
    shot = Shot(distance=aim.distance, weapon_range=reach, overruled=ruling.overruled)
    shot = shot.measured(aimed.distance)
    is_ranged = shot.is_ranged or bool(reach)
    if is_ranged:
        allow_shot(by, attacker, shot, secret=attacker.hidden or visibility != Visibility.PUBLIC)
    turn_round = _round_of_turn(by, attacker)
    # Only the GM can tell whether a blow in the dark finds anyone.
    is_at_once = not (by.is_gm or aimed.is_unseen) and _is_first_of_its_turn(attacker, turn_round)
    is_at_once = is_at_once and _has_a_difficulty(attacker, is_at_people=bool(characters))
    attack = Attack(
        campaign=campaign,
        attacker=attacker,
        scene_id=place.scene_id,
        round=turn_round,
        item=weapon,
        weapon=weapon.name if weapon else "",
        skill=skill_with(campaign, attacker, weapon),
        damage=weapon.damage if weapon else "",
        option=aim.option,
        modifier=aim.modifier,
        scenery=[prop.name for prop in props if not prop.hidden or visibility == Visibility.SECRET],
        visibility=visibility,
        note=log.clean_note(aim.note),
        needs_sight=is_ranged and not ruling.overruled,
        distance=shot.distance,
        waits=not (by.is_gm or is_at_once),
    )
    rows.insert(attack)
    for character in characters:
        rows.insert(AttackTarget(attack=attack, character=character))
    for prop in props:
        rows.insert(PropTarget(attack=attack, prop=prop))
    if aimed.caught is not None:
        Blast.objects.create(attack=attack, caught=list(map(str, aimed.caught)))
    if weapon:
        _require_no_trace(attacker, weapon, visibility)
        spend_on_an_attack(weapon)
    if by.is_gm:
        return Attacked(attack, _go_ahead(by, attack, ruling, dice))
    if not attack.waits:
        return Attacked(attack, _roll(by, _solo_test(by, attack, None), dice))
    if dice is not None:
        raise Invalid(_("The GM has yet to set the difficulty. Send it without dice."), "dice")
    if waiting_attacks(campaign).filter(attacker=attacker).count() > MAX_WAITING:
        message = _("%(name)s already has %(limit)d attacks waiting for the GM.")
        raise TooLarge(message % {"name": attacker.name, "limit": MAX_WAITING})
    return Attacked(attack, [])


def _require_no_trace(attacker: Character, weapon: Item, visibility: str) -> None:
    """Refuses to hide an attack that uses up gear, since the others would see it spent."""
    is_withheld = visibility in (Visibility.PRIVATE, Visibility.SECRET)
    if is_withheld and not attacker.is_npc and (weapon.capacity or weapon.expendable):
        message = _("The others would see “%(item)s” used. To hide this attack, split the party.")
        raise Invalid(message % {"item": weapon.name}, "visibility")


def _targets(
    by: Member, attacker: Character, ids: Sequence[UUID]
) -> tuple[list[Character], list[Prop]]:
    if len(ids := list(dict.fromkeys(ids))) > MAX_TARGETS:
        message = _("An attack has at most %(limit)d targets.") % {"limit": MAX_TARGETS}
        raise TooLarge(message, "targets")
    if attacker.id in ids:
        raise Invalid(_("%(name)s cannot be on both sides.") % {"name": attacker.name}, "targets")
    props = list(props_known_to(by).filter(id__in=ids)) if in_force(by.campaign).scenery else []
    people = (each for each in ids if each not in {prop.id for prop in props})
    return [character_in_play(by, each, "targets") for each in people], props


def _weapon(attacker: Character, aim: Aim) -> Item | None:
    if not aim.item_id:
        return None if aim.unarmed else usual_weapon(attacker, weapons_of(attacker))
    if not (item := attacker.items.filter(id=aim.item_id).first()):
        raise Invalid(_("Choose something that %(name)s carries.") % {"name": attacker}, "item")
    names = {"name": attacker.name, "item": item.name}
    if not item.quantity:
        raise Invalid(_("%(name)s no longer has “%(item)s”.") % names, "item")
    if not item.is_weapon:
        raise Invalid(_("“%(item)s” is not a weapon.") % names, "item")
    return item


def weapons_of(character: Character) -> list[Item]:
    return [item for item in carried_by(character) if item.is_weapon]


def usual_weapon(attacker: Character, weapons: Sequence[Item]) -> Item | None:
    """Returns the weapon last used and still held. An expendable one, like a grenade, is last."""
    lasting = [item.id for item in weapons if not item.expendable]
    last = _last_used(attacker, lasting) if len(lasting) > 1 else None
    return min(weapons, key=lambda item: (item.id != last, item.expendable), default=None)


def _last_used(attacker: Character, item_ids: list[UUID]) -> UUID | None:
    query = """
        SELECT item_id FROM table_attack WHERE attacker_id = %(attacker)s AND item_id IN %(items)s
        ORDER BY at DESC LIMIT 1"""
    found = sql.select(tuple[UUID], query, attacker=attacker.id, items=item_ids)
    return found[0][0] if found else None


def skill_with(campaign: Campaign, attacker: Character, weapon: Item | None) -> str:
    skills = skills_of(campaign)
    if weapon and weapon.skill in skills:
        return weapon.skill
    if not weapon and UNARMED_SKILL in skills:
        return UNARMED_SKILL
    return usual_skill(campaign, surroundings_of(campaign), attacker) or next(iter(skills))


def _round_of_turn(by: Member, attacker: Character) -> int | None:
    """Returns the round of the attacker's turn, or None if it is not their turn."""
    order = current_order(by.campaign, attacker.apart_in)
    order = order if attacker.hidden else order.in_the_open
    return order.current_round if str(attacker.id) in order.acting else None


def _is_first_of_its_turn(attacker: Character, turn_round: int | None) -> bool:
    query = "SELECT 1 FROM table_attack WHERE attacker_id = %(who)s AND round = %(round)s"
    return turn_round is not None and not sql.select(
        tuple[int], query, who=attacker.id, round=turn_round
    )


def _has_a_difficulty(attacker: Character, *, is_at_people: bool) -> bool:
    if is_at_people and has_defence(attacker.campaign.rules):
        return True
    return fight_on(attacker.campaign_id, attacker.apart_in).difficulty is not None


def rolls_at_once(attacker: Character, by: Member) -> bool:
    return by.is_gm or (
        _is_first_of_its_turn(attacker, _round_of_turn(by, attacker))
        and _has_a_difficulty(attacker, is_at_people=True)
    )


def likely_difficulty(campaign: Campaign, stage_id: UUID | None) -> int:
    """Returns the difficulty for an attack that is sent without one."""
    if (standing := fight_on(campaign.id, stage_id).difficulty) is not None:
        return standing
    last = surroundings_of(campaign).attack_difficulty
    return campaign.rules.middling_difficulty if last is None else last


def _go_ahead(by: Member, attack: Attack, ruling: Ruling, dice: Entered | None) -> list[Entry]:
    if ruling.opposed or not by.campaign.rules.solo:
        return _ask_for_defences(by, attack, ruling, dice)
    test = _solo_test(by, attack, ruling.difficulty)
    if ruling.difficulty is not None or not has_defence(by.campaign.rules):
        scene = surroundings_of(by.campaign)
        if scene.attack_difficulty != test.difficulty:  # A save has every screen read it again.
            scene.attack_difficulty = test.difficulty
            scene.save()
    player = attack.attacker.player
    if not (attack.waits and player and dice is None) or why_unable(
        in_play(by, attack.attacker_id).face
    ):
        return _roll(by, test, dice)
    if by.campaign.players_enter_dice:
        return _ask(by, test, None)
    # The player has already said "roll", so the roll is theirs.
    player.campaign = by.campaign
    return _roll(player, test, None)


def _solo_test(by: Member, attack: Attack, difficulty: int | None) -> Obstacle:
    """Makes an attack's test, against its difficulty or else its targets' defence."""
    campaign = by.campaign
    terms = Terms(
        test=campaign.rules.main.key,
        skill=attack.skill,
        difficulty=difficulty,
        visibility=attack.visibility,
    )
    if difficulty is None and has_defence(campaign.rules):
        ids = attack.targets.values_list("character", flat=True)
        terms = against_defence(campaign.id, terms, ids)
    if terms.difficulty is None:
        terms = replace(terms, difficulty=likely_difficulty(campaign, attack.attacker.apart_in))
    return _test(by, attack, terms)


def _test(by: Member, attack: Attack, terms: Terms) -> Obstacle:
    """Stores an attack's test. Its `concealed` is the server's choice, and so is not checked."""
    declared = replace(terms, concealed=None, option=attack.option, modifier=attack.modifier)
    fields = asdict(checked(by, declared)) | {"concealed": terms.concealed}
    place = {"mission_id": by.campaign.mission_id, "scene_id": attack.scene_id}
    return rows.insert(Obstacle(campaign=by.campaign, attack=attack, **place, **fields))


def _roll(by: Member, test: Obstacle, dice: Entered | None) -> list[Entry]:
    assert test.attack
    match = matchup_now(by.campaign_id, test.terms, test.attack.attacker_id)
    hands = hands_for(by, match, dice, None if by.is_gm else [AGENT])
    return [
        attempts.record(by, test.state, match, hands, note=test.attack.note, attack=test.attack)[0]
    ]


def _ask(by: Member, test: Obstacle, dice: Entered | None) -> list[Entry]:
    assert test.attack
    asking = requests.Asking(
        character_ids=[test.attack.attacker_id],
        note=test.attack.note,
        roll_now=dice is not None,
        dice=dice,
    )
    return requests.ask(by=by, obstacle_id=test.id, asking=asking).entries


def _ask_for_defences(
    by: Member, attack: Attack, ruling: Ruling, dice: Entered | None
) -> list[Entry]:
    rule, targets = by.campaign.rules.opposed, list(attack.targets.all())
    if not (rule and targets) or PropTarget.objects.filter(attack=attack).exists():
        raise Invalid(_("This attack needs a difficulty: it has no defence to roll."), "opposed")
    if ruling.difficulty is not None:
        raise Invalid(_("A test against a character has no difficulty."), "difficulty")
    if dice is not None and len(targets) > 1:
        raise Invalid(_("Physical dice are for one character, rolled now."), "dice")
    if ruling.defence:
        skill_or_refuse(by.campaign, ruling.defence, "defence")
    entries = []
    for target in targets:
        alone = visibility_for(attack.attacker, [target.character], [])
        terms = Terms(
            test=rule.key,
            skill=attack.skill,
            reactor_id=target.character_id,
            reactor_skill=ruling.defence,
            visibility=ruling.visibility or alone,
        )
        entries += _ask(by, _test(by, attack, terms), dice)
    return entries


def waiting_attacks(campaign: Campaign) -> QuerySet[Attack]:
    return campaign.attacks.filter(waits=True, attacker__status=Status.APPROVED).order_by("at")


def attack_known_to(by: Member, attack_id: UUID) -> Attack:
    """Finds an attack for a GM or its attacker's player. Others get a 403 or a 404."""
    attacks = by.campaign.attacks.all()
    if not by.is_gm:
        public = Attempt.objects.filter(obstacle__attack=OuterRef("pk"), entry__known=True)
        is_own = Q(attacker__player=by) & ~Q(visibility=Visibility.SECRET)
        attacks = attacks.filter(is_own | Exists(public)).exclude(skill="")
    attack = get_object_or_404(attacks.select_related("attacker"), id=attack_id)
    require_player(by)
    if not by.is_gm and attack.attacker.player_id != by.id:
        raise Forbidden(_("This character belongs to another player."))
    attack.attacker.campaign = by.campaign
    return attack


@action
def allow_attack(
    *,
    by: Member,
    attack_id: UUID,
    ruling: Ruling,
    dice: Entered | None = None,
    standing: bool = False,
) -> Attacked:
    """Gives a waiting attack its difficulty. If `standing`, that holds for the whole fight."""
    attack = attack_known_to(by, attack_id)
    require_gm(by)
    _require_waiting(attack)
    character_in_play(by, attack.attacker_id)
    if not has_a_target(attack):
        raise Conflict(_("This attack has no target left. Turn it down."))
    if attack.scene:
        require_open_scene(attack.scene.status)
    check_visibility(by, ruling.visibility)
    if standing:
        applies = fight_of(by.campaign, attack.attacker.apart_in).applies_damage
        with on_stage(by.campaign_id, attack.attacker.apart_in):
            set_terms(by=by, difficulty=ruling.difficulty, applies_damage=applies)
    attack.visibility = ruling.visibility or attack.visibility
    entries = _go_ahead(by, attack, ruling, dice)
    attack.waits = False
    attack.save()
    return Attacked(attack, entries)


@action
def withdraw_attack(*, by: Member, attack_id: UUID) -> None:
    """Cancels a waiting attack, for the GM or for its player."""
    attack = attack_known_to(by, attack_id)
    _require_waiting(attack)
    call_off(attack)


def _require_waiting(attack: Attack) -> None:
    if not attack.waits:
        raise Conflict(_("This attack no longer waits for the GM."))


@action
def set_terms(*, by: Member, difficulty: int | None, applies_damage: bool) -> None:
    """Sets this fight's terms. With no difficulty, each player's attack waits for one."""
    require_gm(by)
    stage_id = current_stage(by.campaign_id)
    if not combatants_on(by.campaign, stage_id).exists():
        raise Conflict(_("There is no fight under way."))
    if difficulty is not None:
        if not (rule := by.campaign.rules.solo):
            raise Invalid(_("A test against a character has no difficulty."), "difficulty")
        label = _("Difficulty")
        clean_number(difficulty, field="difficulty", label=label, allowed=rule.difficulties)
    fight = fight_of(by.campaign, stage_id)
    fight.difficulty, fight.applies_damage = difficulty, applies_damage
    fight.save()
