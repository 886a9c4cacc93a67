"""Reads dice that a person types, and refuses whatever dice tools would read in different ways.

A game's file is read by the plain `Parser` instead, so that its formulas keep their meaning.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from campaigns.games.formulas.faults import Fault, FormulaError
from campaigns.games.formulas.parsing import Parser, fold_name
from campaigns.games.formulas.tree import (
    Dice,
    Formula,
    Labelled,
    Negative,
    Node,
    Number,
    Operation,
    Selection,
    walk,
)

_ADVANTAGE = r"\b(?:adv|advantage|vantagem|(?P<against>dis|disadv|disadvantage|desv|desvantagem))\b"
# It counts as the first word after the dice, or anywhere after "with".
_WITH_ADVANTAGE = re.compile(rf"(?:^|\b(?:com|with)\s+){_ADVANTAGE}", re.IGNORECASE)
_OPERATOR = r"(?:[+*/×÷]|\s[-−–]|\b(?:mais|menos|vezes|plus|minus|times|dividido por|divided by)\b)"
_OPERATORS = re.compile(rf"{_OPERATOR}\s*", re.IGNORECASE)
_MORE_NOTATION = re.compile(
    "|".join(
        (
            _ADVANTAGE,
            rf"{_OPERATOR}\s*(?:[0-9]|(?:uma?|dois|duas|tr[eê]s|one|two|three)\b)",
            r"(?:\bx|[<>=≤≥]=?)\s*[0-9]|\b[0-9]+x\b|\b(?:k[hl]|d[hl])[0-9]*\b",
            r"\b(?:drop|keep|tir|descart|mant[eé]|peg|fica com|sem|menos)\w*\s+"
            r"(?:(?:the|[oa]s?)\s+)?(?:[0-9]|(?:low|high)(?:est)?\b|best|worst"
            r"|menor|maior|melhor|pior)",
            r"\b(?:re-?r?ol\w*|doubled?|dobro|dobrado|half|halved|metade)\b|^explod",
        )
    ),
    re.IGNORECASE,
)


def parse_typed(text: str, names: Mapping[str, str] | None = None) -> Formula:
    return _TypedParser(text, names or {}).checked_formula()


class _TypedParser(Parser):
    # Set if the label asks for advantage: which die is kept, and where it asks.
    advantage: tuple[Selection, int] | None = None

    def formula(self) -> Formula:
        formula = super().formula()
        return _with_advantage(formula, *self.advantage) if self.advantage else formula

    def signed(self) -> Node:
        if self.peek(r"(?<=[-−–])[-−–]"):
            raise FormulaError(Fault.TWO_MINUS_SIGNS, self.index - 1)
        return super().signed()

    def explosion(self) -> bool:
        if punctuation := self.peek(r"\s+(!)\s*(?=[^\W\d_]{3})"):
            raise FormulaError(Fault.LABEL_OR_NOTATION, punctuation.start(1))
        if self.peek(r"\s*![<>=≤≥]"):
            raise FormulaError(Fault.EXPLODES_OR_COUNTS, self.next_index())
        return super().explosion()

    def counting(self, dice: Dice) -> Dice:
        """Leaves the comparison to test the total where a count would say little or nothing."""
        before = self.index, self.has_counted
        counted = super().counting(dice)
        if counted.is_a_poor_count and not (self.depth or before[1]):
            self.index, self.has_counted = before
            return dice
        return counted

    def label(self) -> str:
        start = self.next_index()
        words, _hash, rest = self.text[start:].partition("#")
        if not words or words.startswith(":"):
            return super().label()
        # What follows a hash is never notation, so only the words before it are judged.
        self.text = self.text[: start + len(words)].rstrip()
        label = super().label()
        if asked := _WITH_ADVANTAGE.search(words):
            self.advantage = Selection(False, bool(asked["against"]), 1), start + asked.start()
            words = words[: asked.start()] + " " * len(asked[0]) + words[asked.end() :]
            label = words.strip(" ,:")
        if (index := self._notation_in(words)) is not None:
            raise FormulaError(Fault.LABEL_OR_NOTATION, start + index)
        return " ".join(f"{label} {_hash if label else ''}{rest}".split())

    def _notation_in(self, words: str) -> int | None:
        """Returns where the words read as more notation, such as `x2` or `+ Pilotagem`."""
        if found := _MORE_NOTATION.search(words):
            return found.start()
        for operator in _OPERATORS.finditer(words):
            after = f"{fold_name(words[operator.end() :])} "
            if any(after.startswith(f"{name} ") for name in self.names):
                return operator.start()
        return None


def _with_advantage(formula: Formula, kept: Selection, index: int) -> Formula:
    """Doubles the formula's only die, or its only d20.

    A roll that must be low is refused, since its player would want the lower die.
    """
    dice = [node for node in walk(formula.root) if isinstance(node, Dice)]
    if len(dice) > 1:
        dice = [each for each in dice if len(each.faces) == 20]
    must_be_low = formula.target and formula.target.comparison.startswith("<")
    match dice:
        case [Dice(Number(1), explodes=False, selection=None, counts=None) as die] if (
            not must_be_low
        ):
            doubled = replace(die, count=Number(2), selection=kept)
            return replace(formula, root=_replacing(formula.root, die, doubled))
    raise FormulaError(Fault.ADVANTAGE, index)


def _replacing(node: Node, old: Dice, new: Dice) -> Node:
    match node:
        case Negative(operand) | Labelled(operand):
            return replace(node, operand=_replacing(operand, old, new))
        case Operation(_, left, right):
            return replace(node, left=_replacing(left, old, new), right=_replacing(right, old, new))
    return new if node is old else node
