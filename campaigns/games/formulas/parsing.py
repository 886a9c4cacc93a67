"""Reads a formula. Nothing is guessed: what cannot be read is refused with its position."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from campaigns.games.formulas import bounds, faults
from campaigns.games.formulas.faults import Fault, FormulaError
from campaigns.games.formulas.tree import (
    FUDGE_FACES,
    Dice,
    Formula,
    Labelled,
    Match,
    Name,
    Negative,
    Node,
    Number,
    Operation,
    Reroll,
    Selection,
    Target,
    has_dice,
)

_SPELLINGS = {"−": "-", "–": "-", "x": "*", "X": "*", "×": "*", "÷": "/"}
_SPELLINGS |= {"==": "=", "≤": "<=", "≥": ">="}
_COMPARISON = r"(<=|>=|==|[<>=≤≥])"
_COMMAND = r"\s*[/!](?:roll|rolar|r)(?![^\W\d])"
_REPEATS = r"\s*([0-9]+)#(?=[^#]*?(?:[0-9)]d|\bd[0-9%]|\bdf\b))"
_SIDES = r"\s*d\s*([0-9]+)|d(%)|d(f)(?![a-ce-jl-qs-wyz])|(?<=[0-9)])d(?![^\W\d])"
# A label is words. One that starts like notation (`r1`, `x 2`, `dl`) is not.
_NOTATION = r"(?:[a-z]{1,2}\s*[0-9<>=%!]|(?:[a-z]|d[fhl]|k[hl]|r[or])\s*(?:$|[-+]))"
_WORDS = rf"\s+(?!{_NOTATION})([^\W\d_].*)"
# Dice or a modifier after a label's words, which would go unrolled. `MG-42` is neither.
_STRAY_TERM = re.compile(r"\+\s*d?[0-9]|(?<!\w)[-−–]\s*d?[0-9]|\b[0-9]*d[0-9]", re.IGNORECASE)
_WORD_END = re.compile(r"(?<=\S)(?!\w)")
_LONGEST_NAME = 80


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """Drops a name's accents and letter case, so that `forca` meets `FORÇA`."""
    letters = unicodedata.normalize("NFKD", name.replace("_", " "))
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).casefold().split())


def parse(text: str, names: Mapping[str, str] | None = None) -> Formula:
    """Reads a formula. `names` maps each name that may be used, in any case, to its key."""
    return Parser(text, names or {}).checked_formula()


class Parser:
    """A recursive-descent parser. Each method reads one thing at `index`, and moves past it."""

    def __init__(self, text: str, names: Mapping[str, str]) -> None:
        if len(text) > faults.MAX_LENGTH:
            raise FormulaError(Fault.TOO_LONG, faults.MAX_LENGTH)
        self.text = text.rstrip()
        self.names = {fold_name(name): key for name, key in names.items()}
        self.index = self.terms = self.depth = 0
        self.sum_start = 0
        self.has_counted = False

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern, re.IGNORECASE | re.DOTALL).match(self.text, self.index)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.index = found.end()
        return found

    def take_unless_words(self, pattern: str) -> re.Match[str] | None:
        return None if self.peek(_WORDS) else self.take(pattern)

    def next_index(self) -> int:
        return len(self.text) - len(self.text[self.index :].lstrip())

    def unreadable(self) -> FormulaError:
        return FormulaError(Fault.UNREADABLE, self.next_index())

    @contextmanager
    def parenthesis(self) -> Iterator[None]:
        """Counts the depth inside a parenthesis that was just opened, and then takes its close."""
        opening = self.index - 1
        self.depth += 1
        if self.depth > faults.MAX_DEPTH:
            raise FormulaError(Fault.TOO_DEEP, opening)
        yield
        if not self.take(r"\s*\)"):
            raise FormulaError(Fault.UNCLOSED, opening) if self.peek("$") else self.unreadable()
        self.depth -= 1

    def checked_formula(self) -> Formula:
        """Reads the whole text. One that names nothing is also held to the limits at once."""
        formula = self.formula()
        if not formula.names:
            bounds.check(formula, {})
        return formula

    def formula(self) -> Formula:
        self.take(_COMMAND)
        if self.text.endswith("]]") and self.take(r"\s*\[\["):
            self.text = self.text[:-2].rstrip()
        repeats = self.take(_REPEATS)
        if repeats and not 1 <= int(repeats[1]) <= faults.MAX_REPEATS:
            raise FormulaError(Fault.REPEATS, repeats.start(1))
        root, target = self.sum(), None
        if comparison := self.comparison():
            target = Target(comparison, self.sum_without_dice())
        label = self.label()
        if repeats and not has_dice(root):
            raise FormulaError(Fault.REPEATS, repeats.start(1))
        return Formula(root, target, int(repeats[1]) if repeats else 1, label)

    def comparison(self) -> str:
        found = self.take(rf"\s*{_COMPARISON}")
        return _symbol(found[1]) if found else ""

    def label(self) -> str:
        if self.peek("$"):
            return ""
        if label := self.take(r"\s*[#:](.*)"):
            return " ".join(label[1].split())
        if not (label := self.take(_WORDS)):
            raise self.unreadable()
        if stray := _STRAY_TERM.search(self.text, label.start(1)):
            raise FormulaError(Fault.IN_THE_LABEL, stray.start())
        return " ".join(label[1].split())

    def sum_without_dice(self) -> Node:
        start = self.next_index()
        if has_dice(node := self.sum()):
            raise FormulaError(Fault.DICE_NOT_ALLOWED, start)
        return node

    def sum(self) -> Node:
        self.take(r"\s*\+")
        self.sum_start = self.next_index()
        node = self.product()
        while sign := self.take(r"\s*([-+−–])"):
            node = Operation(_symbol(sign[1]), node, self.product(), sign.start(1))
        return node

    def product(self) -> Node:
        node = self.signed()
        while sign := self.take_unless_words(r"\s*([*/×÷x])"):
            node = Operation(_symbol(sign[1]), node, self.signed(), sign.start(1))
        return node

    def signed(self) -> Node:
        negative = self.take(r"\s*[-−–]")
        node = self.term()
        if label := self.take(r"\s*\[\s*([^][\s][^][]*)\]"):
            node = Labelled(node, " ".join(label[1].split()))
        return Negative(node) if negative else node

    def term(self) -> Node:
        start = self.index = self.next_index()
        is_first = start == self.sum_start
        node: Node
        if self.take(r"\("):
            with self.parenthesis():
                node = self.sum()
        else:
            self.terms += 1
            if self.terms > faults.MAX_TERMS:
                raise FormulaError(Fault.TOO_MANY_TERMS, start)
            if number := self.take("[0-9]+"):
                node = Number(int(number[0]))
            elif self.peek(r"d\s*[0-9]|d%|df(?![^\W\dkrx])"):
                node = Number(1)
            else:
                return self.name()
        if sides := self.take(_SIDES):
            dice = self.rules(_dice(node, sides, start))
            # Only bare dice count: `5+1d20>=15` tests the total.
            return self.counting(dice) if is_first or self.has_counted else dice
        if isinstance(node, Number) and node.value > faults.MAX_NUMBER:
            raise FormulaError(Fault.NUMBER, start)
        return node

    def name(self) -> Name:
        """Reads the longest name that fits, since a skill's may have several words."""
        start = self.index
        if not (word := self.peek(r"[^\W\d_][\w.]*")):
            raise self.unreadable()
        ends = [end.start() for end in _WORD_END.finditer(self.text, start + 1)]
        for end in reversed([end for end in ends if end <= start + _LONGEST_NAME]):
            typed = " ".join(self.text[start:end].split())
            if key := self.names.get(fold_name(typed)):
                self.index = end
                return Name(key, typed, start)
        raise FormulaError(Fault.UNKNOWN_NAME, start, word[0])

    def rules(self, dice: Dice) -> Dice:
        """Reads the rules to explode, throw again and keep: each at most once, in any order."""
        while True:
            if not dice.explodes and self.explosion():
                dice = replace(dice, explodes=True)
            elif not dice.selection and (selection := self.selection(dice)):
                dice = replace(dice, selection=selection)
            elif not dice.reroll and (reroll := self.reroll(dice)):
                dice = replace(dice, reroll=reroll)
            else:
                break
        return _unless_endless(dice)

    def explosion(self) -> bool:
        return bool(self.take(r"\s*!"))

    def selection(self, dice: Dice) -> Selection | None:
        if found := self.take(r"\s*k\s*([hl])(?:\s*([0-9]+)|(?![^\W\d]))"):
            selection = Selection(False, found[1] in "lL", int(found[2] or 1))
        elif found := self.take_unless_words(r"\s*(k)\s*([0-9]+)"):
            selection = Selection(False, False, int(found[2]))
        elif found := self.take_unless_words(r"\s*d([hl]|(?=[0-9]))(?:\s*([0-9]+)|(?![^\W\d]))"):
            selection = Selection(True, found[1].lower() != "h", int(found[2] or 1))
        elif (found := self.peek(r"\s*[-−–]\s*([hl])(?!\w)")) and (
            found[1].lower() not in self.names
        ):
            self.index = found.end()
            selection = Selection(True, found[1] in "lL", 1)
        else:
            return None
        most = dice.count.value if isinstance(dice.count, Number) else faults.MAX_DICE
        if not 1 <= selection.count <= most - selection.drops:
            raise FormulaError(Fault.KEEP, found.start(1))
        return selection

    def reroll(self, dice: Dice) -> Reroll | None:
        if not (found := self.take_unless_words(rf"\s*(r[or]?)\s*{_COMPARISON}?\s*(-?[0-9]+)")):
            return None
        reroll = Reroll(Match(_symbol(found[2] or "="), int(found[3])), found[1].lower() == "ro")
        matching = sum(face in reroll.match for face in dice.faces)
        if not matching or (not reroll.once and matching * 10 > len(dice.faces) * 9):
            raise FormulaError(Fault.REROLL, found.start(1))
        return reroll

    def counting(self, dice: Dice) -> Dice:
        found = self.peek(rf"{_COMPARISON}(-?[0-9]+)(?![0-9]|d)")
        if dice.selection or not found or int(found[2]) not in dice.faces:
            return dice
        self.index, self.has_counted = found.end(), True
        explodes = dice.explodes or bool(self.take("!"))
        counts = Match(_symbol(found[1]), int(found[2]))
        return _unless_endless(replace(dice, counts=counts, explodes=explodes))


def _unless_endless(dice: Dice) -> Dice:
    again = dice.reroll
    endless = again and not again.once and all(f in again.match for f in dice.faces[:-1])
    if dice.explodes and endless:
        raise FormulaError(Fault.REROLL, dice.index)
    return dice


def _symbol(typed: str) -> str:
    return _SPELLINGS.get(typed, typed)


def _dice(count: Node, sides: re.Match[str], start: int) -> Dice:
    if has_dice(count):
        raise FormulaError(Fault.DICE_NOT_ALLOWED, start)
    if isinstance(count, Number) and not 1 <= count.value <= faults.MAX_DICE:
        raise FormulaError(Fault.DICE_COUNT, start)
    number, percent, fudge = sides.groups()
    size = 100 if percent else int(number or 6)
    if not 2 <= size <= faults.MAX_SIDES:
        raise FormulaError(Fault.SIDES, sides.start(1))
    return Dice(count, FUDGE_FACES if fudge else range(1, size + 1), start)
