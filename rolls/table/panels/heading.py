"""The panels of the table's top line."""

from campaigns.live.panels import Panel, panel
from rolls.table.panels.outlook import Outlook
from rolls.table.panels.steering import counts_rounds


def bar(look: Outlook) -> Panel:
    here, mission = look.here, look.campaign.mission
    return panel(
        "bar",
        scene=here.name if here else "",
        cast=here.cast if here and here.cast else None,
        lands_in=here.id if here and look.is_open else "",
        mission=mission.name if mission else "",
        round=look.battle.round if counts_rounds(look) else None,
        is_watching=not look.seat.plays,
    )


def own_pools(look: Outlook) -> Panel:
    return panel("pools", own=look.battle.played_by(look.seat), is_inert=not look.can_post)
