"""The panels that say whose move it is, and who is away."""

from campaigns.live.panels import Panel, panel
from campaigns.state import group_slice
from rolls.notify.moves import situation_in
from rolls.notify.state import away_slice
from rolls.table.panels.outlook import Outlook


def whose_move(look: Outlook) -> Panel:
    """Says whose move it is in the current scene. A GM's own move is named before others'."""
    seat, away = look.seat, look.state[away_slice]
    situation = situation_in(look.state, seat, look.here.id if look.here else None)
    move = (seat.is_gm and situation.gms_move()) or situation.move()
    if not (move and look.is_open):
        return panel("move", whose="")
    awaited = () if move.gms_reason else move.characters
    gms = look.state[group_slice].gm_ids
    is_gm_away = move.gms_reason and gms and all(each in away for each in gms)
    if seat.is_gm if move.gms_reason else any(each.player_id == seat.id for each in awaited):
        whose = "mine"
    else:
        whose = "gm" if move.gms_reason else "characters" if awaited else "players"
    return panel(
        "move",
        whose=whose,
        awaited=awaited,
        since=move.since,
        gm_back_on=min(away[each] for each in gms) if is_gm_away else None,
    )


def absences(look: Outlook) -> Panel:
    away = look.state[away_slice]
    seats = look.state[group_slice].occupied if away else ()
    others = (each for each in seats if each.id in away and each != look.seat)
    return panel(
        "away",
        others=tuple((each.name, away[each.id]) for each in others),
        own=away.get(look.seat.id),
        can_say=look.can_post,
    )
