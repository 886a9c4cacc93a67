"""What typed dice would do, in words and as odds. Nothing is thrown."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.games import formulas
from campaigns.games.formulas import Formula, FormulaError, Pool
from campaigns.games.formulas.bounds import Values, constant
from campaigns.games.formulas.tree import (
    FUDGE_FACES,
    Labelled,
    Negative,
    Node,
    Operation,
    Selection,
    has_dice,
)
from campaigns.lib.text import signed
from characters.models import Character
from characters.sheets.catalogue import in_viewer_language
from characters.sheets.notation import refusing_faults
from rolls.checks.kinds.expression import MatchFacts, TermFacts
from rolls.checks.typed_dice import levels_for, names_of, rule_facts

CHART_WORK = 20_000  # The chart is worked out at every pause in typing, so it gets few steps.
MOST_BARS = 60
_TOO_RARE = Fraction(1, 2000)


@dataclass(frozen=True)
class Bar:
    low: int
    high: int
    chance: Fraction
    height: int  # out of 100
    passes: bool


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    mean: float
    chance_to_pass: Fraction | None


@dataclass(frozen=True)
class Preview:
    lines: list[str]
    chart: Chart | None  # none where the odds take too much work


def preview(formula: Formula, roller: Character | None) -> Preview:
    """Describes a formula and charts its odds. The caller checks who may see the levels."""
    levels = levels_for(formula, roller)
    with refusing_faults(str(formula), "expression"):
        described = formulas.describe(formula, levels)
    lines = _steps(formula.root, iter(described.pools), levels)
    if roller and levels:
        names = {key: in_viewer_language(*names_of(roller.campaign, key)) for key in levels}
        lines += [f"{names[key]}: {signed(level)}." for key, level in levels.items()]
    target = MatchFacts.of(described.target) if described.target else None
    if target:
        lines.append(_("The total must be %s.") % target.in_words)
    if formula.repeats > 1:
        lines.append(_("All this is rolled %d times.") % formula.repeats)
    try:
        return Preview(
            lines, _chart(formulas.distribution(formula, levels, work=CHART_WORK), target)
        )
    except FormulaError:
        return Preview(lines, None)


def _steps(node: Node, pools: Iterator[Pool], levels: Values) -> list[str]:
    """Returns a sentence for each thing that is done, in order. `pools` are the node's dice."""
    if not has_dice(node):
        return [_("Starts from %s.") % signed(constant(node, levels))]
    match node:
        case Labelled(operand):
            return _steps(operand, pools, levels)
        case Negative(operand):
            return [*_steps(operand, pools, levels), _("Changes the sign.")]
        case Operation(symbol, left, right):
            sentence = {
                "+": _("Adds %s."),
                "-": _("Subtracts %s."),
                "*": _("Multiplies by %s."),
                "/": _("Divides by %s, rounding down."),
            }[symbol]
            return [*_steps(left, pools, levels), sentence % _operand(right, pools, levels)]
    return list(_pool_in_words(next(pools)))


def _operand(node: Node, pools: Iterator[Pool], levels: Values) -> str:
    if not has_dice(node):
        return signed(constant(node, levels))
    steps = _steps(node, pools, levels)
    return steps[0].removesuffix(".") if len(steps) == 1 else f"({' '.join(steps)})"


def _pool_in_words(pool: Pool) -> Iterator[str]:
    term, count = pool.term, pool.count
    if term.faces == FUDGE_FACES:
        dice = ngettext("%(count)d die of −1, 0 or +1", "%(count)d dice of −1, 0 or +1", count)
    else:
        dice = ngettext(
            "%(count)d die of %(sides)d sides", "%(count)d dice of %(sides)d sides", count
        )
    dice %= {"count": count, "sides": len(term.faces)}
    yield f"{dice} ({pool.label})." if pool.label else f"{dice}."
    if term.explodes:
        yield _("Each %s brings one more die.") % signed(term.faces[-1])
    rules = TermFacts(sides=0, faces=[], dropped=[], value=0, **rule_facts(term))
    yield from rules.rules_in_words()
    if term.selection:
        yield _selection_in_words(term.selection) % {"count": term.selection.count}


def _selection_in_words(selection: Selection) -> str:
    count = selection.count
    match selection.drops, selection.lowest:
        case True, True:
            return ngettext("Drops the lowest.", "Drops the lowest %(count)d.", count)
        case True, False:
            return ngettext("Drops the highest.", "Drops the highest %(count)d.", count)
        case False, True:
            return ngettext("Keeps the lowest.", "Keeps the lowest %(count)d.", count)
    return ngettext("Keeps the highest.", "Keeps the highest %(count)d.", count)


def _chart(chances: dict[int, Fraction], target: MatchFacts | None) -> Chart:
    """Charts the odds. With many totals, the rarest are left out and the rest share bars."""
    totals = list(chances)
    if totals[-1] - totals[0] >= MOST_BARS:
        so_far = zip(totals, accumulate(chances.values()), strict=True)
        totals = [t for t, sum_ in so_far if sum_ > _TOO_RARE and sum_ - chances[t] < 1 - _TOO_RARE]
    first, last = totals[0], totals[-1]
    width = ceil((last - first + 1) / MOST_BARS)
    shares = dict.fromkeys(range(first, last + 1, width), Fraction())
    for total in totals:
        shares[total - (total - first) % width] += chances[total]
    tallest, bars = max(shares.values()), []
    for low, share in shares.items():
        high = min(low + width - 1, last)
        passes = not target or target.fits(low) or target.fits(high)
        bars.append(Bar(low, high, share, ceil(100 * share / tallest), passes))
    passing = sum((p for total, p in chances.items() if target and target.fits(total)), Fraction())
    mean = sum(total * float(chance) for total, chance in chances.items())
    return Chart(bars, mean, passing if target else None)
