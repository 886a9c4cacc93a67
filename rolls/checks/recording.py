"""Turns thrown dice into a new entry, which freezes the names and levels that the roll used."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.dice import Standing, Verdict
from campaigns.games.figures import Footing
from campaigns.games.formulas import Result
from campaigns.lib.refusals import Invalid
from rolls.checks import throwing
from rolls.checks.kinds.expression import SkillLevel
from rolls.checks.kinds.game_test import FROZEN_TEST, Decision, GameTest
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.terms import Matchup
from rolls.checks.throwing import Hand
from rolls.checks.typed_dice import result_facts
from rolls.log import NewEntry

MAX_TIES = 500


def hand_of(
    match: Matchup, place: int, entered: Sequence[int] | None = None, *, by_gm: bool = False
) -> Hand:
    """Throws or checks the dice of one side: the agent at place 0, or the other at place 1."""
    rule = match.rule
    if (count := rule.dice[place]) is not None:
        return throwing.hand(count, entered, by_gm=by_gm)
    values = rule.values(place, *match.modifiers)
    faces = throwing.throw_formula(rule.formulas[place], values, entered).faces
    return Hand(faces, physical=entered is not None, by_gm=by_gm)


def _thrown(match: Matchup, place: int, hand: Hand | None) -> tuple[Hand, Result]:
    """Evaluates a hand. One that no longer fits the level or the game is thrown anew."""
    formula, values = match.rule.formulas[place], match.rule.values(place, *match.modifiers)
    if hand:
        with suppress(Invalid):
            return hand, throwing.throw_formula(formula, values, hand.faces)
    result = throwing.throw_formula(formula, values)
    return Hand(result.faces), result


def decide(match: Matchup, hands: Sequence[Hand | None], **facts: Any) -> tuple[NewEntry, Verdict]:
    """Decides a test. `hands` go agent, reactor, agent… and the server throws any missing.

    `facts` are further fields of the `GameTest`.
    """
    terms, rule = match.terms, match.rule
    stakes = rule.stakes(*match.modifiers, terms.passive)
    given, verdict = iter(hands), None
    rounds: list[tuple[Hand, ...]] = []
    while not verdict:
        if len(rounds) == MAX_TIES:
            raise Invalid(_("This test is thrown again for ever at these levels."))
        pair, results = zip(*(_thrown(match, n, next(given, None)) for n in (0, 1)), strict=True)
        rounds.append(pair)
        verdict = rule.judge(results[0], results[1], stakes)
    decision = Decision.of(verdict, terms.marginal, rule)
    if decision.marginal:
        verdict = replace(verdict, standing=Standing.PAST)
    sides = [_side(match, n, [each[n] for each in rounds], results[n]) for n in (0, 1)]
    if rule.is_opposed:
        facts.update(passive=terms.passive)
    if not rule.is_built_in:
        facts.update(frozen=rule.frozen)
    if rule.option:
        facts.update(option=rule.option)
    facts.update({name: getattr(decision, name) for name in decision.model_fields_set})
    test = GameTest(**facts, sides=sides, physical=any(hand.physical for hand in pair))
    key = rule.key if rule.is_built_in else FROZEN_TEST
    return NewEntry.of(test, match.visibility, key=key, players=match.players), verdict


def _side(match: Matchup, place: int, hands: list[Hand], result: Result) -> SideFacts:
    """Builds the facts of one side. The last of `hands` decided, and those before it tied."""
    terms, contender = match.terms, (match.agent, match.reactor)[place]
    *ties, last = hands
    if_any = {
        "tied": [list(hand.faces) for hand in ties],
        "physical": last.physical,
        "physical_ties": 0 if last.physical else sum(hand.physical for hand in ties),
        "by_gm": hands[0].by_gm,
        "specialty": "" if place else terms.specialty,
    }
    facts: dict[str, Any] = {name: value for name, value in if_any.items() if value}
    rule = match.rule
    facts.update(dice=list(result.faces), total=result.total, critical=None)
    if not rule.is_built_in and result.faces:
        values = rule.values(place, *match.modifiers)
        facts.update(result_facts(rule.formulas[place].root, result, values))
    if contender is None:
        facts.update(character=None, skill=None, difficulty=terms.difficulty)
        return SideFacts(**facts, is_concealed=match.concealed)
    facts.update(critical=(critical := rule.critical(result)))
    if rule.test.criticals and critical is not None and not rule.is_built_in:
        facts.update(is_best=critical == rule.test.criticals.best)
    side = SideFacts.of(
        contender.character.face,
        conceal=match.concealed,
        skill=contender.skill.key,
        skill_names=list(contender.skill.name.pair),
        level=contender.level,
        bonus=contender.bonus,
        **_sources(contender.footing),
        **facts,
    )
    # Its total, or even the number of its dice, would tell the difficulty.
    if match.concealed and "difficulty" in rule.formulas[place].names:
        return side.model_copy(update={"is_concealed": True})
    return side


def _sources(footing: Footing) -> dict[str, Any]:
    """Returns the facts that say where a side's other numbers came from."""

    def of_kind(*kinds: str) -> list[SkillLevel]:
        found = (each for each in footing.contributions if each.kind in kinds)
        return [SkillLevel(names=list(each.names), level=each.amount) for each in found]

    if_any = {
        "adjustment": sum(each.amount for each in footing.contributions if each.kind == "modifier"),
        "conditions": of_kind("condition"),
        "levels": of_kind("base", "named"),
        "numbers": dict(footing.numbers),
    }
    return {name: value for name, value in if_any.items() if value}
