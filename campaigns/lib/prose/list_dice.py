"""Works out which dice a list is rolled with, and which row each result gives."""

import re
from collections.abc import Collection, Sequence
from itertools import product
from typing import NamedTuple

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid

MOST_RESULTS = 1000
DICE = re.compile(r"(?<!\w)([1-9]\d?)?d([1-9]\d{0,3}|%|00)((?: ?\+ ?|-)\d{1,2})?(?!\w)", re.I)
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)
_AFTER_NUMBERS = r"""
    (?P<or_more>\+)?
    (?: (?P<mark>\ ?[.):=](?!\d)\s* | \ *[-–—]\s+ | \ *[-–—](?=[^\W\d]) | \ *\t | $) | \ +)"""
_RANGE = r"\(?(?P<low>[0-9]{1,4})(?:(?:%s)(?P<high>[0-9]{1,4}))?"
# "1 - 3 wolves" is a range in the first reading, and row 1 in the second.
_READINGS = tuple(
    re.compile(_RANGE % between + _AFTER_NUMBERS, re.VERBOSE)
    for between in (r"\ ?(?:[-–—−]|\.\.)\ ?|\ (?:to|a|até)\ ", r"[-–—−]|\.\.")
)


class Dice(NamedTuple):
    name: str
    expression: str
    results: Sequence[int]


class Numbers(NamedTuple):
    """The number or the range that a row begins with, as typed, and the rest of the row."""

    low: str
    high: str
    or_more: bool
    is_marked: bool  # by a range or by punctuation, so it is no quantity
    rest: str


class Results(NamedTuple):
    dice: Dice
    rows: dict[int, str]


def numbers_of(row: str, reading: re.Pattern[str] = _READINGS[0]) -> Numbers | None:
    if not (found := reading.match(row)):
        return None
    low, high, rest = found["low"], found["high"], row[found.end() :]
    is_marked = bool(high) or found["mark"] is not None
    return Numbers(low, high or low, bool(found["or_more"]), is_marked, rest)


def is_numbered(row: str) -> bool:
    return numbers_of(row) is not None


def dice_in(text: str) -> Dice | None:
    if not (found := DICE.search(text)):
        return None
    count, sides = int(found[1] or 1), 100 if found[2] in ("%", "00") else int(found[2])
    bonus = int(found[3].replace(" ", "")) if found[3] else 0
    if (count, bonus) == (1, 0) and sides in (66, 666):
        return _digits(len(found[2]))
    return _summed(count, sides, bonus)


def _summed(count: int, sides: int, bonus: int = 0) -> Dice:
    name = f"d{sides}{bonus:+}" if bonus else f"d{sides}"
    results = range(count + bonus, count * sides + bonus + 1)
    return Dice(f"{count}{name}" if count > 1 else name, f"{count}{name}", results)


def _digits(count: int) -> Dice:
    """Returns a d66 or a d666, which has one die for each digit."""
    terms = [f"1d6*{10**place}" for place in range(count - 1, 0, -1)]
    results = [int("".join(digits)) for digits in product("123456", repeat=count)]
    return Dice("d" + "6" * count, "+".join([*terms, "1d6"]), results)


def results_of(rows: Sequence[str], named: Dice | None, *, has_bullets: bool) -> Results | None:
    """Gives each result its row, or refuses a list that leaves a doubt.

    It returns None for lines that only happen to begin with numbers.
    """
    numbered = [each for row in rows if (each := numbers_of(row))]
    marked = sum(each.is_marked for each in numbered)
    if len(numbered) < len(rows):
        if marked > len(rows) / 2:
            bare = next(row for row in rows if not is_numbered(row))
            raise Invalid(_("The row “%(row)s” has no number.") % {"row": bare.strip()[:40]})
        return _in_order(rows, named)
    if {(each.low, each.high) for each in numbered} == {("1", "1")} and marked:
        return _in_order([each.rest for each in numbered], named)
    if has_bullets and not marked:  # These are quantities, as in "2 grenades".
        return _in_order(rows, named)
    counts_up = all(int(each.low) == at for at, each in enumerate(numbered, 1))
    if not (marked or named or counts_up):
        return None
    try:
        return _by_number(numbered, named)
    except Invalid as doubt:
        try:
            return _by_number([n for row in rows if (n := numbers_of(row, _READINGS[1]))], named)
        except Invalid:
            raise doubt from None


def _in_order(rows: Sequence[str], named: Dice | None) -> Results:
    dice = _checked(named or _summed(1, len(rows)))
    if len(dice.results) != len(rows):
        message = _("%(dice)s has %(results)d results, and this list has %(rows)d rows.")
        counts = {"dice": dice.name, "results": len(dice.results), "rows": len(rows)}
        raise Invalid(message % counts)
    return Results(dice, dict(zip(dice.results, rows, strict=True)))


def _by_number(rows: Sequence[Numbers], named: Dice | None) -> Results:
    highest = max(int(end) for row in rows for end in (row.low, row.high))
    # On a percentile die 00 is 100, and on a d10 0 is 10.
    zero = None if named and 0 in named.results else 10 ** len(str(max(highest - 1, 1)))
    spans = [_span(row, zero) for row in rows]
    dice = _checked(named or _dice_for({end for span in spans for end in span}))
    results: dict[int, str] = {}
    for row, (low, high) in zip(rows, spans, strict=True):
        if stray := [end for end in (low, high) if end not in dice.results]:
            message = _("%(number)d cannot come up on %(dice)s.")
            raise Invalid(message % {"number": stray[0], "dice": dice.name})
        if low > high and low != zero:
            raise Invalid(_("The range %(low)s–%(high)s runs backwards.") % row._asdict())
        last = dice.results[-1] if row.or_more else high
        span = range(low, last + 1) if low <= high else (low, *range(1, high + 1))
        for result in (each for each in span if each in dice.results):
            if result in results:
                raise Invalid(_("Two rows have the number %(number)d.") % {"number": result})
            results[result] = row.rest
    if gaps := [result for result in dice.results if result not in results]:
        message = _("No row has the number %(number)d, which can come up on %(dice)s.")
        raise Invalid(message % {"number": gaps[0], "dice": dice.name})
    return Results(dice, results)


def _span(row: Numbers, zero: int | None) -> tuple[int, int]:
    low, high = (int(end) or (zero and max(zero, 10 ** len(end))) or 0 for end in row[:2])
    return low, high


def _dice_for(ends: Collection[int]) -> Dice:
    """Finds the dice of a list that names none: 2 to 12 is 2d6, and 11 to 66 is a d66."""
    low, high = min(ends), max(ends)
    if (low, high) in ((11, 66), (111, 666)):
        return _digits(len(str(low)))
    if 1 < low <= 4 and high / low in _USUAL_SIDES:
        return _summed(low, high // low)
    return _summed(1, high)


def _checked(dice: Dice) -> Dice:
    if len(dice.results) > MOST_RESULTS:
        raise Invalid(
            _("A list to roll on has at most %(limit)d results.") % {"limit": MOST_RESULTS}
        )
    return dice
