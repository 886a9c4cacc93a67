"""The table as one seat sees it: a pure function from the state to frozen panels."""

from campaigns.live.panels import Panel
from rolls.table.panels import (
    fight,
    first_steps,
    heading,
    maps,
    moves,
    progress,
    rolls,
    squad,
    steering,
    story,
    talk,
)
from rolls.table.panels.outlook import Outlook


def seen_from(look: Outlook) -> dict[str, Panel]:
    """Gives the table's panels by the names that `frame.html` places them under."""
    panels = {
        "bar": heading.bar(look),
        "badge": story.unread_badge(look),
        "scenes": story.scenes(look),
        "mission": story.mission(look),
        "briefing": story.briefing(look),
        "pinned": story.pinned(look),
        "progress": progress.progress_clocks(look),
        "move": moves.whose_move(look),
        "away": moves.absences(look),
        "talk": talk.talk(look),
        **maps.panels(look),
    }
    if look.can_post:
        panels |= {"choices": story.writing_choices(look), "shut": story.shut(look)}
    if not look.place.seat_id:
        panels["marks"] = rolls.waiting_marks(look)
    if look.seat.is_gm:
        return panels | {
            "next_step": steering.next_step(look),
            "tools": steering.tools(look),
            "scene_tools": story.scene_tools(look),
            "first_steps": first_steps.first_steps(look),
            "desk": story.desk(look),
            "presence": squad.presence(look),
            "asked": fight.gms_steps(look),
            "waiting": rolls.waiting(look),
            "fight": fight.gms_order(look),
            "squad": squad.grid(look),
            "obstacles": rolls.gms_obstacles(look),
            "npcs": squad.npcs(look),
            "around": fight.scenery(look),
        }
    return panels | {
        "pools": heading.own_pools(look),
        "errands": squad.errands(look),
        "steps": fight.players_steps(look),
        "asked": rolls.asked(look),
        "sight": fight.sight(look),
        "fight": fight.players_order(look),
        "attack": fight.attack_links(look),
        "obstacles": rolls.players_obstacles(look),
        "squad": squad.comrades(look),
        "around": fight.around(look),
    }
