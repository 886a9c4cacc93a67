from campaigns.live.panels import Panel, panel
from rolls.story.progress_clocks import progress_in
from rolls.table.panels.outlook import Outlook


def progress_clocks(look: Outlook) -> Panel:
    clocks = progress_in(look.state, look.seat, look.here)
    return panel("progress", clocks=clocks, is_gm=look.seat.is_gm)
