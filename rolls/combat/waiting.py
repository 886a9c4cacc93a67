"""What a fight waits for from one seat."""

from django.utils.translation import gettext as _

from campaigns.models import Seat
from campaigns.slices import State
from campaigns.web.pages import link
from characters.sheets.waiting import Waiting
from rolls.combat.battle import battle_in, stages_fought_on, wounds_in
from rolls.combat.open_attacks import OpenAttack, open_attacks
from rolls.log.clocks import clocks_slice


def fight_waits_for(state: State, seat: Seat) -> list[Waiting]:
    if not seat.plays:
        return []
    battles = (battle_in(state, seat, each) for each in stages_fought_on(state, seat))
    acting, waiting = (each for battle in battles for each in battle.acting), []
    for fighter in (*wounds_in(state, seat).at_deaths_door, *acting):
        stage_id = fighter.character.apart_in
        is_own = fighter.character.player_id == seat.id
        key = f"{fighter.character.id} {fighter.state}"
        if fighter.state == "doomed" and seat.is_gm:
            kind, text = "ruling", _("Rule on the death of %(name)s")
        elif fighter.state == "dying" and is_own:
            kind, text = "request", _("Make the dying roll for %(name)s")
        elif is_own and fighter.can_act:
            kind, text = "turn", _("Your turn, %(name)s")
            key += str(state[clocks_slice].at(stage_id).round)
        else:
            continue
        text %= {"name": fighter.character.name}
        table = link("table:table", seat) + (f"?scene={stage_id}" if stage_id else "")
        is_public = kind != "ruling" and not stage_id
        waiting.append(Waiting(text, table, kind=kind, key=key, is_public=is_public))
    # Someone who is dying on their own turn is in both lists.
    return list(dict.fromkeys(waiting)) + [
        Waiting(
            text % {"name": each.attacker.name},
            link("table:table", seat),
            kind="ruling" if seat.is_gm else "request",
            key=f"{each.id} {each.awaits}",
        )
        for each in open_attacks(state, seat)
        if (text := _step_of(seat, each))
    ]


def _step_of(seat: Seat, attack: OpenAttack) -> str:
    """Says what the seat must do next for a player's attack, if anything."""
    if seat.is_gm and attack.awaits == "difficulty":
        return _("Set the difficulty of the attack by %(name)s")
    if seat.is_gm and attack.awaits == "apply":
        return _("Apply the damage dealt by %(name)s")
    if not seat.is_gm and attack.awaits == "damage" and attack.damage:
        return _("Roll the damage for %(name)s")
    return ""
