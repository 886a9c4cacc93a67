"""The small checks that a game's parts are held to. Each raises `GameError`."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager

from campaigns.games.faults import Cause, GameError
from campaigns.games.formulas import Fault, Formula, FormulaError, bounds
from campaigns.games.formulas.bounds import Span
from campaigns.games.formulas.tree import Dice


def distinct(names: Iterable[tuple[str, str]]) -> None:
    seen = set()
    for key, name in names:
        if name in seen:
            raise GameError(Cause.REPEATED, key, detail=name)
        seen.add(name)


def known(key: str, names: Iterable[str | None], among: Container[str]) -> None:
    for name in names:
        if name is not None and name not in among:
            raise GameError(Cause.UNKNOWN, key, detail=name)


def in_order(key: str, span: Span | None) -> None:
    if span and span[0] > span[1]:
        raise GameError(Cause.BACKWARDS, key)


def within(key: str, numbers: Iterable[int | None], span: Span | None) -> None:
    for number in numbers:
        if number is not None and not (span and span[0] <= number <= span[1]):
            raise GameError(Cause.OUT_OF_RANGE, key, detail=str(number))


@contextmanager
def formula_at(key: str, source: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise GameError(Cause.FORMULA, key, detail=source, formula=error) from error


def span_of(key: str, formula: Formula, names: Mapping[str, Span]) -> Span:
    """Returns the lowest and highest that a formula can come to, if it gives one number."""
    if formula.target or formula.repeats > 1:
        raise GameError(Cause.NOT_A_NUMBER, key)
    if formula.label:  # in `1d20 level`, the level would go unadded
        raise GameError(Cause.UNKNOWN, key, detail=formula.label)
    return bounds.check(formula, names)


def span_without_dice(key: str, formula: Formula, names: Mapping[str, Span]) -> Span:
    span = span_of(key, formula, names)
    for node in formula.nodes:
        if isinstance(node, Dice):
            raise FormulaError(Fault.DICE_NOT_ALLOWED, node.index)
    return span
