"""The panels of the fight, and of what stands round it."""

from campaigns.live.panels import Panel, panel
from rolls.combat.battle import Fighter
from rolls.combat.defence import has_defence
from rolls.combat.open_attacks import OpenAttack, open_attacks
from rolls.log.state import scenes_slice
from rolls.table.panels.outlook import SHOWN, Outlook
from rolls.table.panels.rolls import nudgeable


def _acting(look: Outlook) -> tuple[tuple[Fighter, bool], ...]:
    """Returns the fighters whom this seat plays now, and whether each has attacked this turn."""
    return tuple(
        (each, look.battle.has_attacked(each.character.id))
        for each in (look.battle.acting if look.seat.plays else ())
        if each.can_act and (look.seat.is_gm or each.character.player_id == look.seat.id)
    )


def _attacks(look: Outlook) -> list[OpenAttack]:
    return list(open_attacks(look.state, look.seat)) if look.seat.plays else []


def gms_steps(look: Outlook) -> Panel:
    """Lists what the GM must settle in the fight. Later attacks appear as the first are settled."""
    attacks, current, solo = _attacks(look), look.battle.current, look.campaign.rules.solo
    with_weapons = [each for each in attacks if not each.is_set_by_hand]
    return panel(
        "gm_steps",
        at_deaths_door=look.battle.wounds.at_deaths_door,
        hits=tuple(each for each in reversed(attacks) if each.is_set_by_hand),
        attacks=tuple(with_weapons[:SHOWN]),
        attacks_left_out=len(with_weapons[SHOWN:]),
        difficulties=tuple(solo.usual_difficulties) if solo else (),
        has_defence=has_defence(look.campaign.rules),
        turn=current,
        acting=_acting(look),
        can_nudge=frozenset(each.character.player_id for each in look.battle.acting)
        & nudgeable(look),
        side_mark=look.battle.mark if look.battle.by_sides else "",
    )


def players_steps(look: Outlook) -> Panel:
    own = look.battle.played_by(look.seat) if look.seat.plays else ()
    attacks, acting = _attacks(look), _acting(look)
    return panel(
        "steps",
        dying=tuple(each for each in own if each.state == "dying"),
        attacks=tuple(attacks[:SHOWN]),
        owes_damage=any(each.awaits == "damage" and each.damage for each in attacks),
        acting=acting,
        mark=look.battle.mark if acting else "",
        by_sides=bool(acting) and look.battle.by_sides,
        enters_dice=look.campaign.players_enter_dice,
    )


def gms_order(look: Outlook) -> Panel:
    battle = look.battle
    if not battle.order:
        return panel("gm_fight", turns=())
    return panel(
        "gm_fight",
        turns=battle.turns,
        by_sides=battle.by_sides,
        difficulty=battle.fight.difficulty,
        has_bystanders=has_bystanders(look),
        round=battle.clock.round,
        skips_turns=bool(battle.turns_left),
    )


def has_bystanders(look: Outlook) -> bool:
    """Whether anyone on this stage could join a fight."""
    off_stage = look.state[scenes_slice].off_stage
    return any(not (each.hidden and each.id in off_stage) for each in look.battle.bystanders)


def players_order(look: Outlook) -> Panel:
    return panel("fight", turns=look.battle.turns, by_sides=look.battle.by_sides)


def _own_here(look: Outlook) -> tuple[Fighter, ...]:
    own = look.battle.played_by(look.seat)
    return tuple(each for each in own if each.character.apart_in == look.battle.stage_id)


def sight(look: Outlook) -> Panel:
    battle, own = look.battle, _own_here(look)
    lines = (
        (each.character.name if own[1:] else "", line)
        for each in own
        if (line := battle.sight_of(each))
    )
    light = "" if battle.condition == "normal" else battle.condition_name
    return panel("sight", lines=tuple(lines), light=light)


def attack_links(look: Outlook) -> Panel:
    """Offers an attack to those of a player's characters whose turn has no button for one."""
    battle, own = look.battle, _own_here(look)
    has_target = look.can_post and bool(battle.order or battle.onlookers or battle.props)
    offered = () if battle.by_sides else battle.acting
    idle = (each.character for each in own if each.can_act and each not in offered)
    return panel(
        "attack",
        attackers=tuple(idle) if has_target else (),
        is_in_a_fight=bool(battle.order) and not (battle.by_sides and set(own) & {*battle.acting}),
        has_one_character=len(own) == 1,
    )


def around(look: Outlook) -> Panel:
    return panel("around", onlookers=look.battle.onlookers, props=look.battle.props)


def scenery(look: Outlook) -> Panel:
    return panel("scenery", props=look.battle.props)
