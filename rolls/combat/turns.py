"""A fight: initiative, latecomers, and turns that share their stage's rounds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import F
from django.http import Http404
from django.utils.translation import gettext as _

from campaigns.access import require_gm, require_player
from campaigns.actions import action
from campaigns.games.dice import Throw
from campaigns.games.playing import plain_d6
from campaigns.games.skills import Skill
from campaigns.lib.refusals import Conflict, Forbidden, Invalid, TooLarge
from campaigns.models import Campaign, Member
from campaigns.slices import state_of
from characters.models import Character, Status
from characters.sheets import npcs
from characters.sheets.catalogue import skill_or_refuse
from characters.sheets.likeness import alike
from characters.sheets.state import roster_of
from rolls.checks import signals, throwing
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.terms import character_in_play, own_in_play
from rolls.checks.typed_dice import levels_for, result_facts
from rolls.combat import conditions, dying
from rolls.combat.battle import stages_fought_on
from rolls.combat.calling_off import call_off, unrolled_attacks
from rolls.combat.kinds.fight import FightEvent, Initiative, fighter
from rolls.combat.meeting import meet
from rolls.combat.models import Combatant, Fight, Vitals, combatants_on, surroundings_of, vitals_of
from rolls.combat.order import current_order, load_order, store_order, turn_mark
from rolls.log.clocks import clock_at, set_round
from rolls.log.places import current_stage, on_stage
from rolls.obstacles.obstacles import begin_next_round
from rolls.rules.initiative import place_of
from rolls.rules.turn_order import Order

MAX_COMBATANTS = 50
MOST_INITIATIVE = 9999


@action
def roll_initiative(
    *,
    by: Member,
    character_ids: Sequence[UUID],
    skill: str = "",
    dice: Mapping[UUID, Sequence[int]] | None = None,
    reveal_ids: Collection[UUID] = (),
    group_alike: bool = False,
    by_sides: bool | None = None,
) -> UUID | None:
    """Starts a fight, or brings latecomers into it. `dice` are physical faces, by character.

    With `group_alike`, NPCs that differ only in the number after their name roll once, and share
    their turn. It returns the fight's stage, which is where its characters are. Without
    `by_sides`, the fight goes on as it was.
    """
    require_gm(by)
    if not set(reveal_ids) <= set(character_ids):
        raise Invalid(_("Only those who join the fight can be revealed with it."), "reveal")
    newcomers = _newcomers(by, character_ids)
    stage_id = meet(by, newcomers, field="characters")
    for each in newcomers:
        if each.hidden and each.id in reveal_ids:
            npcs.set_hidden(by=by, npc_id=each.id, hidden=False)
            each.hidden = False
    rows, order = _combatants(by.campaign, stage_id), load_order(by.campaign, stage_id)
    _require_room(len(rows) + len(newcomers))
    bonus = _initiative_skill(by.campaign, skill)
    for hidden in (False, True):
        if batch := [each for each in newcomers if each.hidden == hidden]:
            groups = alike(batch) if group_alike else [[each] for each in batch]
            _enter(by, groups, rows, bonus, dice or {})
    entered, is_new = current_order(by.campaign, stage_id), not order.in_the_open.places
    order = order if by_sides is None else replace(order, by_sides=by_sides)
    for index, row in enumerate(rows):
        if row.character in newcomers:
            has_acted = (vitals_of(row.character).left_after_round or 0) >= order.round
            place = entered.place(str(row.character_id))
            order = order.joined(replace(place, owed=0) if has_acted else place, index)
    store_order(by.campaign, stage_id, (order.opened() if is_new else order).settled())
    return stage_id


def _combatants(campaign: Campaign, stage_id: UUID | None) -> list[Combatant]:
    combatants = combatants_on(campaign, stage_id)
    return list(combatants.select_related("character__vitals", "character__campaign"))


def _require_room(fighters: int) -> None:
    if fighters > MAX_COMBATANTS:
        message = _("A fight holds at most %(limit)d characters.") % {"limit": MAX_COMBATANTS}
        raise TooLarge(message, "characters")


def _newcomers(by: Member, ids: Sequence[UUID]) -> list[Character]:
    if not ids:
        raise Invalid(_("Choose who fights."), "characters")
    _require_room(len(set(ids)))
    characters = [character_in_play(by, each, "characters") for each in dict.fromkeys(ids)]
    if fighting := Combatant.objects.filter(character__in=ids).first():
        message = _("%(name)s has already rolled initiative in this fight.")
        raise Conflict(message % {"name": fighting.character.name}, "characters")
    return characters


def _initiative_skill(campaign: Campaign, chosen: str) -> Skill | None:
    """Returns the game's initiative skill or, where it has none, any that the GM picked."""
    key = chosen if campaign.rules.gm_picks_initiative else campaign.rules.initiative_skill
    skill = skill_or_refuse(campaign, key) if key else None
    scene = surroundings_of(campaign)
    scene.initiative_skill = key
    scene.save()
    return skill


def _initiative_of(
    character: Character, skill: Skill | None, typed: Sequence[int] | None
) -> dict[str, Any]:
    """Rolls one initiative and returns its facts. An unusual formula also keeps its working."""
    formula, level = character.campaign.rules.initiative, character.level(skill.key) if skill else 0
    values = levels_for(formula, character, level=level)
    if count := plain_d6(formula, skill.key if skill else ""):
        throw = Throw(throwing.hand(count, typed).faces, level)
        return {"dice": list(throw.faces), "level": level, "total": throw.total}
    result = throwing.throw_formula(formula, values, typed)
    if abs(result.total) > MOST_INITIATIVE:
        raise Invalid(_("This game's dice cannot be thrown at this level."))
    return result_facts(formula.root, result, values) | {"level": level}


def _enter(
    by: Member,
    groups: Sequence[Sequence[Character]],
    rows: list[Combatant],
    skill: Skill | None,
    dice: Mapping[UUID, Sequence[int]],
) -> None:
    """Adds groups to the fight. The first of each group rolls for it."""
    sides: dict[Character, SideFacts] = {}
    for group in groups:
        typed = next((dice[each.id] for each in group if each.id in dice), None)
        thrown = _initiative_of(group[0], skill, typed)
        for character in group:
            combatant = Combatant.objects.create(
                character=character,
                place=0,
                total=thrown["total"],
                bonus=thrown["level"],
                group=str(group[0].id) if len(group) > 1 else "",
            )
            index = place_of(combatant.initiative, [each.initiative for each in rows])
            rows.insert(index, combatant)
            sides[character] = fighter(character, conceal=True, **thrown)
    Initiative(
        sides=[sides[each.character] for each in rows if each.character in sides],
        skill_names=list(skill.name.pair) if skill else None,
        physical=any(character.id in dice for character in sides),
        house=True,
    ).write(by)


@action
def act_by_sides(*, by: Member, by_sides: bool) -> None:
    """Changes how the fight under way goes on. Whoever has acted in this round still has."""
    require_gm(by)
    stage_id = current_stage(by.campaign_id)
    store_order(by.campaign, stage_id, replace(_fight(by, stage_id), by_sides=by_sides))


@action
def next_turn(*, by: Member, seen: str | None = None, character_id: UUID | None = None) -> None:
    """The GM ends the current turn, or a player their own. By sides, it may be one character's.

    `seen` is `turn_mark` as their screen had it, so that two taps pass the turn once.
    """
    require_player(by)
    character = own_in_play(by, character_id).face if character_id else None
    stage_id = character.apart_in if character else _stage_at_hand(by)
    order = _fight(by, stage_id)
    known = order if by.is_gm else order.in_the_open
    _require_as_seen(known, seen)
    if by.is_gm and not character:
        _go_on_with(by, stage_id, order.after_turn())
        return
    ending = [character] if character else roster_of(by.campaign_id).played_by(by.id)
    ids = {str(each.id) for each in ending}
    at_the_table = not (character and character.hidden)
    if ids.isdisjoint((order.in_the_open if at_the_table else order).acting):
        if by.is_gm:
            raise Conflict(_("That turn is already over."))
        raise Forbidden(_("It is not your turn."))
    _go_on_with(by, stage_id, order.after_turn(at_the_table=at_the_table, only=ids))


def _stage_at_hand(by: Member) -> UUID | None:
    """Returns the current stage, unless this is a player who fights only elsewhere."""
    here = current_stage(by.campaign_id)
    own = stages_fought_on(state_of(by.campaign_id), by.seat) if not by.is_gm else []
    return own[0] if own and here not in own else here


@action
def previous_turn(*, by: Member, seen: str | None = None) -> None:
    """Takes back the last Next turn or Next round. Rolls and wounds have their own Undo."""
    require_gm(by)
    stage_id = current_stage(by.campaign_id)
    order = _fight(by, stage_id)
    _require_as_seen(order, seen)
    if not order.steps:
        raise Conflict(_("There is no earlier turn to go back to."))
    round_before, order = order.round, order.back()
    conditions.count_rounds(by.campaign, stage_id, order.round - round_before)
    set_round(by.campaign_id, stage_id, order.round)
    store_order(by.campaign, stage_id, order)
    dying.take_back_rounds(by, stage_id)


def _require_as_seen(order: Order, seen: str | None) -> None:
    if seen not in (None, turn_mark(order)):
        raise Conflict(_("That turn is already over."))


def _go_on_with(by: Member, stage_id: UUID | None, order: Order) -> None:
    if order.round > clock_at(by.campaign_id, stage_id).round:
        begin_next_round(by, stage_id)
        # Whoever the new round woke may be first in it.
        standing = {each.id: each.standing for each in current_order(by.campaign, stage_id).places}
        places = tuple(replace(each, standing=standing[each.id]) for each in order.places)
        order = replace(order, places=places, turn=None).settled()
    store_order(by.campaign, stage_id, order)


def begin_round(campaign: Campaign, stage_id: UUID | None) -> None:
    """Starts the turn order again, after the stage's round has been advanced."""
    order = load_order(campaign, stage_id)
    if order.places:
        store_order(campaign, stage_id, replace(order, round=order.round - 1).next_round())


def step_out_of_sight(character: Character, by: Member | None = None) -> None:
    """Hides a fighter. If it is its turn, it keeps that turn while the table moves on."""
    campaign, stage_id = by.campaign if by else character.campaign, character.apart_in
    if row := Combatant.objects.filter(character=character).first():
        order, who = load_order(campaign, stage_id), str(character.id)
        if row.turn == Combatant.Turn.NOW:
            order = replace(order, turn=who).concealed(who)
        if by:
            _go_on_with(by, stage_id, order)
        else:
            store_order(campaign, stage_id, order)


def step_into_sight(character: Character) -> None:
    if Combatant.objects.filter(character=character).exists():
        order = load_order(character.campaign, character.apart_in)
        store_order(character.campaign, character.apart_in, order.revealed(str(character.id)))


@action
def move_up(*, by: Member, character_id: UUID) -> None:
    """Moves a fighter up the order. Nobody gains or loses a turn by it."""
    _move(by, character_id, up=True)


@action
def move_down(*, by: Member, character_id: UUID) -> None:
    _move(by, character_id, up=False)


def _move(by: Member, character_id: UUID, *, up: bool) -> None:
    require_gm(by)
    stage_id = _stage_of(by, character_id)
    order = _fight(by, stage_id)
    moved = order.moved(_place_of(order, character_id), up=up)
    if moved == order:
        message = _("%(name)s is already first.") if up else _("%(name)s is already last.")
        raise Conflict(message % {"name": by.campaign.characters.get(id=character_id).name})
    store_order(by.campaign, stage_id, moved)


@action
def leave_fight(*, by: Member, character_id: UUID) -> None:
    require_gm(by)
    stage_id = _stage_of(by, character_id)
    order = _fight(by, stage_id)
    who = _place_of(order, character_id)
    vitals = vitals_of(by.campaign.characters.get(id=character_id))
    vitals.left_after_round = None if order.place(who).owed else order.round
    vitals.save()
    if [each.id for each in order.in_the_open.places or order.places] == [who]:
        with on_stage(by.campaign_id, stage_id):
            FightEvent(event="ended").write(by, secret=order.place(who).hidden)
        rest = replace(order, turn=None).without(who)
        _forget_who_acted(by.campaign, stage_id, but=[each.id for each in rest.places])
    else:
        rest = order.without(who)
    Combatant.objects.filter(character=character_id).delete()
    _go_on_with(by, stage_id, rest)
    if not rest.places:
        forget_fight(by.campaign, stage_id)
    signals.fight_left.send(None, campaign=by.campaign)


def leave_any_fight(by: Member, character_ids: Collection[UUID]) -> None:
    for row in Combatant.objects.filter(character__in=character_ids):
        leave_fight(by=by, character_id=row.character_id)


@action
def end_fight(*, by: Member, clear_fallen: bool = False) -> None:
    """Ends the fight, and keeps the wounds. `clear_fallen` removes the NPCs who are down."""
    require_gm(by)
    stage_id = current_stage(by.campaign_id)
    secret = not _fight(by, stage_id).in_the_open.places
    fighters = [row.character for row in _combatants(by.campaign, stage_id)]
    forget_fight(by.campaign, stage_id)
    FightEvent(event="ended").write(by, secret=secret)
    for attack in (
        () if secret else unrolled_attacks(by.campaign).filter(attacker__apart_in=stage_id)
    ):
        call_off(attack)
    for each in fighters if clear_fallen else ():
        if each.is_npc and each.status == Status.APPROVED and vitals_of(each).is_down:
            npcs.retire_npc(by=by, npc_id=each.id)
    signals.fight_left.send(None, campaign=by.campaign)


def has_fight(campaign: Campaign, stage_id: UUID | None) -> bool:
    return combatants_on(campaign, stage_id).exists()


def bring_to_the_table(campaign: Campaign, stage_id: UUID) -> None:
    """Moves a scene's fight to the table as the scene opens to all. No round repeats."""
    own = clock_at(campaign.id, stage_id).round
    shared = max(own, clock_at(campaign.id).round)
    if has_fight(campaign, stage_id):
        if has_fight(campaign, None):
            raise Conflict(_("Two fights cannot become one. End one of them first."))
        forget_fight(campaign, None)
        Fight.objects.filter(scene=stage_id).update(scene=None, steps=[], countdowns=[])
        attacks = campaign.attacks.filter(attacker__apart_in=stage_id)
        attacks.update(round=F("round") + (shared - own))
    set_round(campaign.id, None, shared)
    campaign.clocks.filter(scene=stage_id).delete()


def forget_fight(campaign: Campaign, stage_id: UUID | None) -> None:
    combatants_on(campaign, stage_id).delete()
    Fight.objects.filter(campaign=campaign, scene=stage_id).delete()
    _forget_who_acted(campaign, stage_id)


def _forget_who_acted(campaign: Campaign, stage_id: UUID | None, but: Collection[str] = ()) -> None:
    """Forgets who has acted, since the next fight may begin in this same round."""
    characters = campaign.characters.filter(apart_in=stage_id).exclude(id__in=but)
    campaign.attacks.filter(attacker__in=characters, round__isnull=False).update(round=None)
    Vitals.objects.filter(character__in=characters).update(left_after_round=None)


def _stage_of(by: Member, character_id: UUID) -> UUID | None:
    character = roster_of(by.campaign_id).characters.get(character_id)
    return character.face.apart_in if character else None


def _fight(by: Member, stage_id: UUID | None) -> Order:
    order = load_order(by.campaign, stage_id)
    if (order if by.is_gm else order.in_the_open).places:
        return order
    raise Conflict(_("There is no fight under way."))


def _place_of(order: Order, character_id: UUID) -> str:
    if not any(each.id == str(character_id) for each in order.places):
        raise Http404
    return str(character_id)
