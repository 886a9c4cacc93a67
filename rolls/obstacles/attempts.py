"""Checks and records attempts at an obstacle: one a round, and none while it is locked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from campaigns.games.dice import Standing
from campaigns.lib import rows, sql
from campaigns.lib.refusals import Conflict, Invalid, Refusal
from campaigns.models import Campaign, Member
from campaigns.slices import slice_of
from characters.models import Character
from characters.sheets.state import CharacterState, Face, roster_of
from rolls import log
from rolls.checks import recording
from rolls.checks.kinds.game_test import Target
from rolls.checks.terms import Matchup
from rolls.checks.throwing import Hand
from rolls.log.clocks import ClockState, clock_at
from rolls.log.places import current_place, is_in, place_in, require_open_scene, within
from rolls.log.state import scenes_slice
from rolls.models import Entry, Scene, Visibility
from rolls.obstacles.models import Attack, Attempt, Call, Obstacle
from rolls.obstacles.state import (
    NOT_TRIED,
    AttemptState,
    CallState,
    progress_by_character,
    targets_of,
)
from rolls.obstacles.values import ObstacleState
from rolls.rules.progress import Bar, Progress

Named = Character | CharacterState | Face


def in_play(campaign: Campaign) -> QuerySet[Obstacle]:
    current = Q(mission=None) | Q(mission=campaign.mission_id)
    obstacles = campaign.obstacles.filter(current, closed=False)
    return obstacles.exclude(scene__status=Scene.Status.CLOSED).select_related("reactor")


def known_to(member: Member, obstacles: QuerySet[Obstacle]) -> QuerySet[Obstacle]:
    """Keeps the named obstacles that this seat may know of, closed ones included."""
    named = obstacles.exclude(name="")
    if member.is_gm:
        return named
    not_against_a_player = Q(reactor=None) | Q(reactor__player=None)
    tried = Attempt.objects.filter(obstacle=OuterRef("pk"), character__player=member)
    asked = Call.objects.filter(request__obstacle=OuterRef("pk"), character__player=member)
    offered = not_against_a_player & (~Q(visibility=Visibility.PRIVATE) | Exists(asked))
    is_there = Q(scene=None) | (~Q(scene__status=Scene.Status.PREPARED) & is_in(member, "scene"))
    return named.filter(offered | Exists(tried), is_there, revealed=True)


def _made(obstacle_id: UUID, character_id: UUID) -> tuple[AttemptState, ...]:
    query = """
        SELECT id, obstacle_id, character_id, entry_id, round, standing, void, awaits_ruling
        FROM table_attempt WHERE obstacle_id = %(obstacle)s AND character_id = %(character)s"""
    return sql.select(AttemptState, query, obstacle=obstacle_id, character=character_id)


def progress_at(obstacle_id: UUID, character_id: UUID) -> Progress:
    return progress_by_character(_made(obstacle_id, character_id)).get(character_id, NOT_TRIED)


def why_not(
    clock: ClockState,
    obstacle: ObstacleState,
    character: Named,
    progress: Progress,
    *,
    may_go_ahead: bool = False,
) -> str:
    """Says why a character has no attempt now, or nothing if it has one. Screens ask this too."""
    locked = obstacle.locked_for_all
    names: dict[str, object] = {"name": character.name}
    match progress.bar(clock.round, squad_locked=locked, may_go_ahead=may_go_ahead):
        case None:
            return ""
        case Bar.PAST:
            why = _("%(name)s is already past this.")
        case Bar.LOCKED:
            why = _("After a catastrophe, %(name)s cannot try again until the GM lifts the lock.")
        case Bar.CLOSED:
            why = _("This contest is over for %(name)s, unless the GM reopens it.")
        case Bar.SQUAD_LOCKED:
            why = _("This is locked for the whole squad, %(name)s included.")
        case _ if (ahead := progress.last_round - clock.round) > 0:
            names["round"] = clock.mission_round + ahead + 1
            why = _("%(name)s has rolled ahead, and can try again in round %(round)d.")
        case _:
            why = _("%(name)s has tried this round, and can try again in the next.")
    return why % names


def require_in_play(campaign: Campaign, obstacle: Obstacle | ObstacleState) -> None:
    if obstacle.closed or obstacle.mission_id not in (None, campaign.mission_id):
        raise Conflict(_("The GM has closed this obstacle."))


def require_open(campaign: Campaign, obstacle: Obstacle | ObstacleState) -> None:
    require_in_play(campaign, obstacle)
    if obstacle.scene_id:
        require_open_scene(slice_of(campaign.id, scenes_slice).by_id[obstacle.scene_id].status)


def require_fits_its_place(campaign: Campaign, obstacle: ObstacleState, match: Matchup) -> None:
    """Refuses a roll by someone absent, or one more secret than the progress that it changes."""
    outer, own = current_place(), place_in(campaign.id, obstacle.scene_id)
    outer.narrowed(own).require_present(match.players)
    is_narrower = outer.audience is not None and (
        own.audience is None or not outer.includes(own.audience)
    )
    # The entry of a contest may come with the other player's dice, which are thrown elsewhere.
    if is_narrower and (obstacle.is_followed or obstacle.awaits_a_players_reaction):
        raise Invalid(_("Others follow this roll, so it cannot be kept from them."), "rolls")


def free_round(
    campaign: Campaign, obstacle: ObstacleState, character: Named, *, may_go_ahead: bool = False
) -> int:
    """Returns the round of this character's next attempt, or refuses and says why it has none."""
    require_open(campaign, obstacle)
    progress = progress_at(obstacle.id, character.id)
    clock = clock_at(campaign.id, obstacle.scene_id)
    if why := why_not(clock, obstacle, character, progress, may_go_ahead=may_go_ahead):
        must_only_wait = progress.standing == Standing.TRYING and not obstacle.locked_for_all
        raise (Conflict if must_only_wait else Invalid)(why)
    return progress.next_round(clock.round)


def why_not_now(
    campaign: Campaign, obstacle: ObstacleState, character: Named, *, may_go_ahead: bool = False
) -> str:
    """Says what `free_round` would refuse with, or nothing."""
    try:
        free_round(campaign, obstacle, character, may_go_ahead=may_go_ahead)
    except Refusal as refusal:
        return str(refusal)
    return ""


def record(
    by: Member,
    obstacle: ObstacleState,
    match: Matchup,
    hands: Sequence[Hand | None],
    *,
    note: str = "",
    may_go_ahead: bool = False,
    answering: CallState | None = None,
    attack: Attack | None = None,
) -> tuple[Entry, Standing]:
    """Logs a roll, and stores where it leaves its character. `attack` only spares a query."""
    campaign, character = by.campaign, match.agent.character
    round_number = free_round(campaign, obstacle, character, may_go_ahead=may_go_ahead)
    clock = clock_at(campaign.id, obstacle.scene_id)
    facts: dict[str, Any] = {}
    if obstacle.name:
        facts.update(obstacle=obstacle.name, obstacle_id=str(obstacle.id))
    with within(place_in(campaign.id, obstacle.scene_id)):
        if obstacle.attack_id:
            attack = attack or Attack.objects.get(id=obstacle.attack_id)
            targets = _targets(campaign, obstacle, attack)
            facts.update(_attack_facts(attack, character, targets))
        self_set = bool(answering and answering.is_a_challenge)
        draft, verdict = recording.decide(match, hands, note=note, self_set=self_set, **facts)
        draft = replace(draft, rounds_ahead=round_number - clock.round)
        if attack and character.is_npc:
            draft = _as_an_npcs_attack(clock, draft, obstacle, attack, targets)
        entry = log.append(by, draft)
    overtaken = """
        UPDATE table_attempt SET awaits_ruling = FALSE
        WHERE obstacle_id = %(obstacle)s AND character_id = %(character)s AND awaits_ruling"""
    sql.execute(overtaken, obstacle=obstacle.id, character=character.id)
    is_undecided = verdict.outcome == match.rule.marginal_outcome and match.terms.marginal is None
    attempt = Attempt(
        obstacle_id=obstacle.id,
        character_id=character.id,
        entry_id=entry.id,
        call_id=answering.id if answering else None,
        round=round_number,
        standing=verdict.standing,
        awaits_ruling=verdict.meaning == "both_best" or is_undecided,
    )
    rows.insert(attempt)
    return entry, verdict.standing


def _targets(campaign: Campaign, test: ObstacleState, attack: Attack) -> list[CharacterState]:
    """Returns the characters whom a win at this test hits."""
    everyone, roster = targets_of([attack.id]).get(attack.id, ()), roster_of(campaign.id)
    return [roster[who] for who in everyone if test.terms.reactor_id in (None, who)]


def _attack_facts(
    attack: Attack, attacker: CharacterState, targets: list[CharacterState]
) -> dict[str, Any]:
    """Describes an attack. A hidden target is "Someone" if alone, and otherwise only the GM's."""
    named = [each for each in targets if not each.hidden]
    named = named or ([] if attack.scenery else targets[:1])
    if_any = {
        "target": Target.of(named[0].face) if named else None,
        "other_targets": [each.name for each in named[1:]] + attack.scenery,
        "hidden_targets": [each.name for each in targets if each not in named],
        "weapon": attack.weapon,
        "attack": attack.skill and str(attack.id),
    }
    return {name: value for name, value in if_any.items() if value} | {"is_hidden": attacker.hidden}


def _as_an_npcs_attack(
    clock: ClockState,
    draft: log.NewEntry,
    test: ObstacleState,
    attack: Attack,
    targets: list[CharacterState],
) -> log.NewEntry:
    """Dates an NPC's attack to the round of its turn, and lets its targets know of it."""
    if attack.round and attack.round > clock.rounds_before_mission:
        draft = replace(draft, rounds_ahead=min(attack.round - clock.round, 0))
    if not test.terms.reactor_id:
        draft = replace(draft, players=tuple(dict.fromkeys(each.player_id for each in targets)))
    return draft
