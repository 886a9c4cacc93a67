"""The panels of the characters and of the people who play them."""

from typing import NamedTuple

from campaigns.live.panels import Panel, panel
from campaigns.live.presence import presence_slice
from campaigns.state import group_slice
from characters.models import Status
from characters.rules.coverage import Cover, covers
from characters.sheets.catalogue import name_of
from characters.sheets.levels import levels_in_words
from characters.sheets.state import Face, Roster
from characters.sheets.waiting import sheets_slice, sheets_wait_for
from rolls.combat.battle import Fighter, PoolState
from rolls.story.storyline import calls_on
from rolls.table.panels.outlook import Outlook
from rolls.table.panels.story import npcs_on_stage

COLUMNS = 8


class SkillRow(NamedTuple):
    key: str
    name: str
    cells: tuple[tuple[int, Cover], ...]  # each character's level, and how it covers the skill
    is_uncovered: bool


def grid(look: Outlook) -> Panel:
    """Shows the squad's levels in each skill, eight characters at a time (`?squad=2` is next)."""
    squad, roster = look.board.squad, look.roster
    parts = {str(n // COLUMNS + 1): squad[n : n + COLUMNS] for n in range(0, len(squad), COLUMNS)}
    shown = parts.get(look.place.squad, squad[:COLUMNS])
    fighters = tuple(look.battle.wounds[each.id] for each in shown)
    groups, unknown = look.state.once(skill_rows, roster, shown)
    return panel(
        "grid",
        squad=fighters,
        pools=tuple(
            (name_of(pool), tuple(_pool_of(each, pool.key) for each in fighters))
            for pool in roster.rules.game.pools
        ),
        absent=tuple((each, roster[each.id].player_left) for each in look.board.absent),
        eights=tuple(
            (look.place._replace(squad=number).address(), part[0].short_name, part == shown)
            for number, part in (parts.items() if len(parts) > 1 else ())
        ),
        groups=groups,
        unknown=unknown,
        shows_cover=roster.rules.sheet.coverage,
        advises=not look.campaign.mission,
    )


def _pool_of(fighter: Fighter, key: str) -> PoolState | None:
    return next((pool for pool in fighter.pools if pool.key == key), None)


def skill_rows(
    roster: Roster, shown: tuple[Face, ...]
) -> tuple[tuple[tuple[str, tuple[SkillRow, ...]], ...], tuple[SkillRow, ...]]:
    """Gives the rows of the grid under each group's name, and then the skills that nobody has."""
    advises = roster.rules.sheet.coverage

    def row(key: str, name: str) -> SkillRow:
        levels = [roster[each.id].level(key) for each in shown]
        marks = covers(levels) if advises else [Cover.NONE] * len(levels)
        return SkillRow(
            key, name, tuple(zip(levels, marks, strict=True)), advises and not any(marks)
        )

    groups, unknown = [], []
    for group in roster.groups:
        rows = [row(skill.key, name_of(skill)) for skill in group.skills]
        known = tuple(each for each in rows if any(level for level, _cover in each.cells))
        unknown += [each for each in rows if each not in known]
        if known:
            groups.append((name_of(group), known))
    return tuple(groups), tuple(unknown)


def npcs(look: Outlook) -> Panel:
    """Lists the NPCs on this stage, except those that the fight's turn order shows."""
    idle = [npc for npc in npcs_on_stage(look) if not look.battle.fights(npc.id)]
    shown = look.place.listed("npcs", idle)
    lines = (
        (look.battle.wounds[npc.id], look.state.once(levels_in_words, look.roster, npc.id))
        for npc in reversed(shown.items)
    )
    return panel("npcs", npcs=shown._replace(items=tuple(lines)))  # type: ignore[arg-type]


def presence(look: Outlook) -> Panel:
    seats, connected = look.state[group_slice].occupied, look.state[presence_slice]
    return panel("presence", seats=seats, connected=connected)


def errands(look: Outlook) -> Panel:
    """Lists what a player must do before they can play, and the GM's calls on them."""
    seat, own = look.seat, look.board.own
    waiting = sheets_wait_for(look.state, seat)
    has_nobody = seat.plays and not (own or waiting)
    sheets = look.state[sheets_slice].of(seat) if has_nobody else []
    fallen = [(each.name, each.epitaph or "") for each in sheets if each.status == Status.DEAD]
    return panel(
        "errands",
        waiting=waiting,
        absent=tuple(each for each in own if seat.plays and not look.roster[each.id].is_in_squad),
        has_nobody=has_nobody,
        is_under_review=any(each.status == Status.SUBMITTED for each in sheets),
        fallen=fallen[-1] if fallen else None,
        called=tuple((who, post.id, post.due_at) for who, post in calls_on(look.state, seat)),
    )


def comrades(look: Outlook) -> Panel:
    return panel("comrades", squad=look.board.squad)
