"""The panels by which a GM moves the game on: the next step, and the tools."""

from campaigns.games.dice import Standing
from campaigns.live.panels import Panel, panel
from characters.sheets.catalogue import name_of
from characters.sheets.state import Roster
from rolls.maps.state import ground_of
from rolls.rules.progress import Progress
from rolls.rules.visibility import Condition
from rolls.table.panels.fight import has_bystanders
from rolls.table.panels.maps import mapped_scene
from rolls.table.panels.outlook import Outlook
from rolls.table.panels.rolls import obstacle_cards
from rolls.table.panels.story import is_due


def counts_rounds(look: Outlook) -> bool:
    """Whether rounds matter here: in a fight, at an obstacle, or to something that wears off."""
    return bool(look.battle.order or _still_trying(look) or look.battle.has_a_countdown)


def _still_trying(look: Outlook) -> list[Progress]:
    """Returns the progress of those on this stage who have tried an obstacle, and may again."""
    rows = (row for card in obstacle_cards(look).items if not card.is_locked for row in card.rows)
    here = (row.progress for row in rows if row.character.apart_in == look.battle.stage_id)
    return [each for each in here if each.attempts and each.standing == Standing.TRYING]


def next_step(look: Outlook) -> Panel:
    battle = look.battle
    if battle.order:
        return panel(
            "next_step",
            mark=battle.mark,
            can_go_back=battle.can_go_back,
            is_due=not (battle.by_sides and battle.current),
            skips_players=battle.by_sides and any(not f.character.is_npc for f in battle.acting),
        )
    ready = () if look.story.open else (c for c in look.story.prepared if is_due(look, c))
    return panel(
        "next_step",
        mark="",
        round=battle.clock.round if counts_rounds(look) else None,
        is_due=any(each.last_round >= battle.clock.round for each in _still_trying(look)),
        starts_a_mission=bool(look.board.squad) and not look.campaign.mission,
        next_scene=next(((card.id, card.name) for card in ready if look.campaign.mission), None),
    )


def _has_had_npcs(roster: Roster) -> bool:
    return any(each.is_npc for each in roster.characters.values())


def tools(look: Outlook) -> Panel:
    battle, roster = look.battle, look.roster
    noticing, scene = roster.skill(roster.rules.noticing_skill), mapped_scene(look)
    return panel(
        "tools",
        has_map=bool(scene and ground_of(look.state, scene)),
        scene_id=look.here.id if look.here and look.is_open else None,
        mission_id=look.campaign.mission_id,
        has_had_npcs=look.state.once(_has_had_npcs, roster),
        has_fight=bool(battle.order),
        can_start_a_fight=not battle.order and has_bystanders(look),
        noticing=(noticing.key, name_of(noticing)) if look.board.squad else None,
        rules=battle.rules,
        light=battle.condition_name if battle.rules.visibility else "",
        is_dim=battle.condition != Condition.NORMAL,
        calls_rests=any(pool.refills_at("rest") for pool in look.campaign.game.pools),
        round=None if counts_rounds(look) else battle.clock.round,
    )
