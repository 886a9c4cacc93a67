"""Reads an outcome's `when`: comparisons joined by `and`, `or` and `not`, in either language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from campaigns.games.formulas import FormulaError, bounds
from campaigns.games.formulas.bounds import Values
from campaigns.games.formulas.odds import MEASURES
from campaigns.games.formulas.parsing import Parser
from campaigns.games.formulas.tree import (
    ARITHMETIC,
    COMPARISONS,
    Labelled,
    Name,
    Negative,
    Node,
    Operation,
    walk,
)
from campaigns.games.names import OF_AN_OUTCOME

SIDES = ("own", "other")
_THROWN = [f"own.{measure}" for measure in MEASURES]
SheetNames = tuple[tuple[str, str], ...]  # as `Test.sheet_names`

Predicate = Callable[[Values], bool]


@dataclass(frozen=True)
class When:
    holds: Predicate  # of the values of its names and of `passive`
    operands: tuple[Node, ...]

    @property
    def names(self) -> set[str]:
        return {n.key for operand in self.operands for n in walk(operand) if isinstance(n, Name)}

    @property
    def steps(self) -> int:
        """What asking it once costs, in steps of a `Budget`."""
        return 1 + sum(1 for operand in self.operands for _ in walk(operand)) // 4

    def ceiling(self, values: Values) -> int | None:
        """Returns the highest throw for which it holds, if it asks to roll under a number."""

        def holds_at(throw: int) -> bool:
            return self.holds({**values, **dict.fromkeys(_THROWN, throw)})

        limits = (
            _compiled(each)({**values, **dict.fromkeys(_THROWN, 0)}) for each in self.operands
        )
        edges = (throw for limit in limits for throw in (limit, limit - 1))
        tops = (n for n in edges if holds_at(n - 1) and holds_at(n) and not holds_at(n + 1))
        return max(tops, default=None)

    def check(self, names: Mapping[str, bounds.Span]) -> None:
        for operand in self.operands:
            bounds.span(operand, names)


@lru_cache(maxsize=1024)
def read_when(text: str, sheet_names: SheetNames = ()) -> When:
    """Reads an outcome's condition. An empty one always holds. Raises `FormulaError`."""
    if not text:
        return When(lambda values: True, ())
    parser = _WhenParser(text, sheet_names)
    holds = parser.either()
    if not parser.peek("$"):
        raise parser.unreadable()
    return When(holds, tuple(parser.operands))


class _WhenParser(Parser):
    def __init__(self, text: str, sheet_names: SheetNames) -> None:
        super().__init__(text, dict(sheet_names) | OF_AN_OUTCOME)
        self.operands: list[Node] = []

    def either(self) -> Predicate:
        first = self.both()
        if not self.take(r"\s*\b(?:or|ou)\b"):
            return first
        rest = self.either()
        return lambda values: first(values) or rest(values)

    def both(self) -> Predicate:
        first = self.single()
        if not self.take(r"\s*\b(?:and|e)\b"):
            return first
        rest = self.both()
        return lambda values: first(values) and rest(values)

    def single(self) -> Predicate:
        if self.take(r"\s*(?:not|n[aã]o)\b"):
            denied = self.single()
            return lambda values: not denied(values)
        if self.take(r"\s*passiv[eoa]\b"):
            return lambda values: bool(values["passive"])
        before = self.index, self.terms, self.depth
        try:
            return self.compared()
        except FormulaError as as_arithmetic:
            # A parenthesis may open a condition instead. The reading that got further is meant.
            self.index, self.terms, self.depth = before
            if not self.take(r"\s*\("):
                raise
            try:
                with self.parenthesis():
                    return self.either()
            except FormulaError as as_condition:
                raise max(as_condition, as_arithmetic, key=lambda e: e.position) from None

    def compared(self) -> Predicate:
        left = self.sum_without_dice()
        if not (symbol := "!=" if self.take(r"\s*!=") else self.comparison()):
            raise self.unreadable()
        right = self.sum_without_dice()
        self.operands += [left, right]
        compare, first, second = COMPARISONS[symbol], _compiled(left), _compiled(right)
        return lambda values: compare(first(values), second(values))


def _compiled(node: Node) -> Callable[[Values], int]:
    """Compiles a node to a function, since odds ask a condition thousands of times."""
    match node:
        case Name(key):
            return itemgetter(key)
        case Labelled(operand):
            return _compiled(operand)
        case Negative(operand):
            inner = _compiled(operand)
            return lambda values: -inner(values)
        case Operation(symbol, left, right):
            operate, first, second = ARITHMETIC[symbol], _compiled(left), _compiled(right)
            return lambda values: operate(first(values), second(values))
    number = bounds.constant(node, {})
    return lambda values: number
