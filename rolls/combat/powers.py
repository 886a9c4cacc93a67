"""Using a power: its test, and then one entry with its cost and all that it did.

The two stand or fall together. A ruling that turns the test round plays the rest again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.games.dice import Standing
from campaigns.games.names import HIT_POINTS
from campaigns.games.parts import Power
from campaigns.games.playing import Rules
from campaigns.lib.refusals import Invalid, TooLarge
from campaigns.models import Member
from characters.models import Character
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks import recording, throwing
from rolls.checks.kinds.game_test import GameTest, Target
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.rolling import AGENT, hands_for
from rolls.checks.state import figure_now
from rolls.checks.terms import Terms, character_in_play, checked, matchup_now, own_character
from rolls.checks.throwing import Entered
from rolls.checks.typed_dice import roll_formula
from rolls.combat.acting import MAX_TARGETS
from rolls.combat.bearings import bearings_of, needs_sight
from rolls.combat.defence import against_defence, has_defence
from rolls.combat.effects import Effects
from rolls.combat.kinds.effect import Effect
from rolls.combat.kinds.fight import fighter
from rolls.combat.meeting import meet
from rolls.combat.models import fight_of
from rolls.combat.pools import require_enough
from rolls.combat.sight import call_off_blind_shots, why_not_in_reach
from rolls.combat.wounds import MAX_AMOUNT, roll_amount
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.log.places import on_stage
from rolls.models import Entry, Visibility
from rolls.obstacles.rulings import void
from rolls.rules.visibility import BLIND


@dataclass(frozen=True, kw_only=True)
class Use:
    target_ids: Sequence[UUID] = ()  # with none, a power that does no damage is for its user
    difficulty: int | None = None  # None: the targets' defence, or else the usual one
    option: str = ""
    modifier: int = 0
    note: str = ""
    dice: Entered | None = None  # the test's, the damage's and the healing's, of those that it has


@dataclass(frozen=True)
class _Deed:
    user: Character
    power: Power
    targets: Sequence[Character]


@action
def use_power(*, by: Member, character_id: UUID, key: str, use: Use) -> list[Entry]:
    require_player(by)
    user = own_character(by, character_id)
    power, note = power_of(user, key), log.clean_note(use.note)
    deed = _Deed(user, power, _targets(by, user, power, use.target_ids))
    _require_its_cost(deed)
    dice = list(use.dice or ())
    if use.dice is not None:
        throwing.require_physical_dice_allowed(by)
    with on_stage(by.campaign_id, meet(by, [user, *deed.targets], field="targets")):
        _require_in_sight(by, deed)
        if not power.skill:
            if use.difficulty is not None or use.option or use.modifier:
                raise Invalid(_("This power has no test."), "difficulty")
            return [_take_effect(by, deed, passes=True, dice=dice, note=note)]
        test, passes = _roll_its_test(by, deed, replace(use, note=note, dice=dice[:1] or None))
        if not (power.cost or power.has_targets or dice[1:]):
            return [test]
        facts = {"test_entry": str(test.id)}
        if test.visibility != Visibility.SECRET:
            facts.update(follows=str(test.id))
        return [test, _take_effect(by, deed, passes=passes, dice=dice[1:], **facts)]


def power_of(character: Character, key: str) -> Power:
    if power := figure_now(character).powers.get(key):
        return power
    raise Invalid(_("%(name)s does not have this power.") % {"name": character.name}, "power")


def is_hostile(power: Power) -> bool:
    """Whether it is an attack: it does damage, or a condition follows from its test."""
    return bool(power.damage or (power.gives and power.skill and not power.heals))


def is_against_defence(rules: Rules, power: Power) -> bool:
    return bool(power.skill) and is_hostile(power) and has_defence(rules)


def usual_difficulty(user: Character) -> int:
    """Returns the standing difficulty of the user's fight, or else the game's middling one."""
    standing = fight_of(user.campaign, user.apart_in).difficulty
    return user.campaign.rules.middling_difficulty if standing is None else standing


def _targets(by: Member, user: Character, power: Power, ids: Sequence[UUID]) -> list[Character]:
    if len(ids := list(dict.fromkeys(ids))) > MAX_TARGETS:
        message = _("A power has at most %(limit)d targets.") % {"limit": MAX_TARGETS}
        raise TooLarge(message, "targets")
    if not ids and power.damage:
        raise Invalid(_("Choose a target."), "targets")
    if not ids and power.has_targets:
        return [user]
    return [user if who == user.id else character_in_play(by, who, "targets") for who in ids]


def _require_in_sight(by: Member, deed: _Deed) -> None:
    """Holds a hostile power to what its user sees on the map. A power has no range of its own."""
    if not (is_hostile(deed.power) and (bearings := bearings_of(by, deed.user))):
        return
    ids = [each.id for each in deed.targets]
    distance = bearings.distance_to(ids)
    is_far = needs_sight(distance) or bearings.is_unseen(ids)
    if is_far and (reason := why_not_in_reach(deed.user, distance, None)):
        raise Invalid(reason, "targets")


def _require_its_cost(deed: _Deed) -> None:
    figure = figure_now(deed.user)
    for pool, cost in deed.power.cost.items():
        require_enough(deed.user, figure, pool, cost, "power")


def _roll_its_test(by: Member, deed: _Deed, use: Use) -> tuple[Entry, bool]:
    user, others = deed.user, [each for each in deed.targets if each != deed.user]
    match = matchup_now(by.campaign_id, _terms(by, deed, others, use), user.id)
    hands = hands_for(by, match, use.dice, [AGENT])
    facts: dict[str, Any] = {"power": list(deed.power.name.pair), "is_concealed": user.is_npc}
    if is_hostile(deed.power) and (seen := [each for each in others if not each.hidden]):
        facts |= {"target": Target.of(seen[0]), "other_targets": [each.name for each in seen[1:]]}
    self_set = not by.is_gm and use.difficulty is not None
    draft, verdict = recording.decide(match, hands, note=use.note, self_set=self_set, **facts)
    return log.append(by, draft), verdict.standing == Standing.PAST


def _terms(by: Member, deed: _Deed, others: Sequence[Character], use: Use) -> Terms:
    """Returns the terms of a power's test.

    If the main test is opposed, the first target resists.
    """
    campaign, user, rule = by.campaign, deed.user, by.campaign.rules.main
    is_unseen = user.hidden or (user.is_npc and others and all(each.hidden for each in others))
    terms = Terms(
        test=rule.key,
        skill=deed.power.skill or "",
        difficulty=use.difficulty,
        reactor_id=others[0].id if rule.is_opposed and others else None,
        option=use.option,
        modifier=use.modifier,
        visibility=Visibility.SECRET if is_unseen else "",
    )
    if rule.is_opposed or use.difficulty is not None:
        return checked(by, terms)
    terms = checked(by, replace(terms, difficulty=usual_difficulty(user)))
    if is_against_defence(campaign.rules, deed.power):
        return against_defence(campaign.id, terms, [each.id for each in others])
    return terms


def _take_effect(
    by: Member, deed: _Deed, *, passes: bool, dice: Entered = (), **facts: Any
) -> Entry:
    """Applies a power. Amounts are rolled once for all targets, from the sheet before the cost."""
    user, power, effects = deed.user, deed.power, Effects()
    amounts = [(source, sign) for source, sign in ((power.damage, -1), (power.heals, 1)) if source]
    if len(dice) > len(amounts):
        message = _("Physical dice: give one list of faces for each roll that this power makes.")
        raise Invalid(message, "dice")
    typed = iter(dice)
    rolled = [(_roll(deed, text, next(typed, None)), sign) for text, sign in amounts if passes]
    for pool, cost in power.cost.items():
        effects.add(user, pool, -cost, is_cost=True)
    for target in deed.targets if passes else ():
        for side, sign in rolled:
            effects.add(target, HIT_POINTS, sign * min(max(side.total or 0, 0), MAX_AMOUNT))
        if power.gives:
            effects.set_condition(target, power.gives, on=True)
    if power.gives == BLIND:
        call_off_blind_shots(by.campaign)
    return effects.write(
        by,
        user,
        *deed.targets,
        rolled=[side for side, _sign in rolled],
        cause="power",
        power=list(power.name.pair),
        power_key=power.key,
        aimed_at=[str(each.id) for each in deed.targets],
        physical=bool(dice and rolled),
        **facts,
    )


def _roll(deed: _Deed, source: str, faces: Sequence[int] | None) -> SideFacts:
    user, skill = deed.user, deed.power.skill
    formula, level = user.campaign.game.formula(source), 0
    if skill:
        level = figure_now(user).number(skill)
    side = fighter(user, conceal=True, expression=source)
    dice = None if faces is None else [faces]
    return roll_formula(formula, side, user, dice, "power", level)[0]


def follow_the_ruling(by: Member, entry: Entry, seen: Seen, passes: bool | None) -> None:
    """Replays a power after a ruling. `seen` is the entry before it; a void's `passes` is None."""
    match seen.content:
        case Effect(test_entry=str(test_id)):
            void(by=by, entry_id=UUID(test_id), alone=True)
        case GameTest(power=[*_names]) as test if passes != test.as_ruled(seen).is_a_win:
            # A mission's end has healed everyone, and its powers must not strike in the next.
            if seen.mission_is_over or not (last := Effect.following(entry)):
                return
            effect = gate.seen_or_404(by.viewer, by.campaign_id, last.id).content
            void(by=by, entry_id=last.id, alone=True)
            if passes is not None and isinstance(effect, Effect):
                _play_again(by, effect, passes=passes)


def _play_again(by: Member, effect: Effect, *, passes: bool) -> None:
    """Applies a power as it is now ruled, to those who are still in play."""
    living = {str(each.id) for each in roster_of(by.campaign_id).living}
    if (user_id := effect.sides[0].character) not in living:
        return
    user = character_in_play(by, UUID(user_id))
    aimed_at = (UUID(each) for each in effect.aimed_at if each in living)
    targets = [user if who == user.id else character_in_play(by, who) for who in aimed_at]
    deed = _Deed(user, power_of(user, effect.power_key), targets)
    meet(by, [user, *deed.targets], field="targets")
    _take_effect(by, deed, passes=passes, test_entry=effect.test_entry, **effect.links)


@action
def treat(*, by: Member, character_id: UUID, target_id: UUID | None, amount: str) -> Entry:
    """A medic heals someone by a number or dice that the table agreed, with no power to do it."""
    require_player(by)
    medic = own_character(by, character_id)
    patient = medic if target_id == medic.id else character_in_play(by, target_id, "target")
    meet(by, [medic, patient], field="target")
    healed, side = roll_amount(amount, fighter(medic, conceal=True), by.campaign, medic)
    effects = Effects()
    effects.add(patient, HIT_POINTS, healed)
    return effects.write(by, medic, patient, rolled=[side], cause="treatment", house=True)
