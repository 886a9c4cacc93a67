"""Dice notation that someone typed: from the text to the facts of the sides that rolled it."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from campaigns.games import formulas
from campaigns.games.formulas import Formula, Result, Thrown, bounds
from campaigns.games.formulas.bounds import Values
from campaigns.games.formulas.tree import (
    FUDGE_FACES,
    Dice,
    Labelled,
    Negative,
    Node,
    Number,
    Operation,
    walk,
)
from campaigns.games.names import SPELLINGS
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign
from characters.models import Character
from characters.sheets.catalogue import skills_of
from characters.sheets.notation import read_formula as read_formula
from characters.sheets.notation import refusing_faults
from rolls.checks import throwing
from rolls.checks.kinds.expression import MatchFacts, SkillLevel, TermFacts
from rolls.checks.kinds.roll import SideFacts
from rolls.checks.state import figure_now
from rolls.checks.throwing import Entered

_SYMBOLS = re.compile(r"(?P<label>\[.*?\])|(?P<between>(?<=[0-9)\]])[-+*/])|-")


def roll_formula(
    formula: Formula,
    side: SideFacts,
    roller: Character | None = None,
    dice: Entered | None = None,
    field: str = "expression",
    level: int = 0,
) -> list[SideFacts]:
    """Rolls a formula for `side`, once for each repeat. An NPC roller's levels are sealed."""
    written: dict[str, Any] = {}
    levels = levels_for(formula, roller, field, level)
    if roller and levels:
        written["is_concealed"] = roller.is_npc
        written["levels"] = [
            SkillLevel(names=list(names_of(roller.campaign, key)), level=number)
            for key, number in levels.items()
        ]
    with refusing_faults(str(formula), field):
        target = formulas.describe(formula, levels).target
    if target:
        written["target"] = MatchFacts.of(target)
    return [
        side.model_copy(update=written | result_facts(formula.root, result, levels))
        for result in _results(formula, levels, dice)
    ]


def levels_for(
    formula: Formula, roller: Character | None, field: str = "expression", level: int = 0
) -> dict[str, int]:
    if formula.names and not roller:
        raise Invalid(_("This names a skill, but no character rolls. Type its level."), field)
    return figure_now(roller).numbers_in(formula, level) if roller and formula.names else {}


def names_of(campaign: Campaign, key: str) -> tuple[str, str]:
    """Returns the Portuguese and English names of anything that a formula names."""
    skill = skills_of(campaign).get(key)
    return skill.name.pair if skill else SPELLINGS.get(key) or campaign.rules.label(key)


def _results(formula: Formula, levels: Values, dice: Entered | None) -> tuple[Result, ...]:
    if dice is None:
        return formulas.roll(formula, lambda faces: faces[throwing.die(len(faces)) - 1], levels)
    try:
        return formulas.roll_entered(formula, [face for faces in dice for face in faces], levels)
    except formulas.WrongFaces as error:
        message = _("Physical dice: give one face for each die of %(expression)s, in order.")
        raise Invalid(message % {"expression": formula}, "dice") from error


def result_facts(root: Node, result: Result, levels: Values) -> dict[str, Any]:
    """Returns the facts of a result: a plain sum term by term, or else its working as text."""
    written: dict[str, Any] = {"dice": list(result.faces), "total": result.total}
    addends, thrown = list(_addends(root, 1)), iter(result.thrown)
    has_labels = any(isinstance(node, Labelled) for node in walk(root))
    if has_labels or any(isinstance(node, Operation) for _sign, node in addends):
        terms = [_term_facts(each, 1) for each in result.thrown]
        return written | {"terms": terms, "working": _working(root, thrown, levels)}
    terms = [
        _term_facts(next(thrown), sign)
        if isinstance(node, Dice)
        else TermFacts(sides=0, faces=[], dropped=[], value=sign * bounds.constant(node, levels))
        for sign, node in addends
    ]
    return written | {"terms": terms}


def _addends(node: Node, sign: int) -> Iterator[tuple[int, Node]]:
    match node:
        case Operation("+" | "-" as symbol, left, right):
            yield from _addends(left, sign)
            yield from _addends(right, sign if symbol == "+" else -sign)
        case Negative(operand):
            yield from _addends(operand, -sign)
        case _:
            yield sign, node


def _working(node: Node, thrown: Iterator[Thrown], levels: Values) -> str:
    """Writes a formula with the values that its dice gave: `(2d6+4)*3` as `(7 + 4) × 3`."""

    def solved(node: Node) -> Node:
        match node:
            case Dice():
                return Number(next(thrown).value)
            case Labelled(operand, label):
                return Labelled(solved(operand), label)
            case Negative(operand):
                return Negative(solved(operand))
            case Operation(symbol, left, right, index):
                return Operation(symbol, solved(left), solved(right), index)
        return Number(bounds.constant(node, levels))

    return _SYMBOLS.sub(_typeset, str(solved(node)))


def _typeset(found: re.Match[str]) -> str:
    if found["label"]:
        return f" {found[0]}"
    symbol = found[0].translate(str.maketrans("-*/", "−×÷"))
    return f" {symbol} " if found["between"] else symbol


def rule_facts(term: Dice) -> dict[str, Any]:
    """Returns the fields of `TermFacts` that are known before the throw."""
    rules: dict[str, Any] = {"fudge": True} if term.faces == FUDGE_FACES else {}
    if term.reroll:
        rules |= {"rerolls": MatchFacts.of(term.reroll.match), "rerolls_once": term.reroll.once}
    if term.counts:
        rules["counts"] = MatchFacts.of(term.counts)
    return rules


def _term_facts(thrown: Thrown, sign: int) -> TermFacts:
    term, dice = thrown.term, list(enumerate(thrown.dice))
    more = rule_facts(term)
    if term.reroll:
        more["rerolled"] = [index for index, die in dice if die.rerolled]
    if term.counts:
        more["counted"] = [index for index, die in dice if die.counted]
    return TermFacts(
        sides=len(term.faces),
        faces=[die.face for die in thrown.dice],
        dropped=[index for index, die in dice if not die.kept],
        value=sign * thrown.value,
        **more,
    )
