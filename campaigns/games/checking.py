"""What must hold between the parts of a game, for it to be playable."""

from collections.abc import Mapping

from campaigns.games import contrast, deciding
from campaigns.games.checking_sheet import check_sheet
from campaigns.games.faults import Cause, GameError
from campaigns.games.formulas.bounds import Span
from campaigns.games.formulas.faults import MAX_NUMBER, MAX_SIDES
from campaigns.games.game import Game, Test
from campaigns.games.requirements import distinct, formula_at, in_order, known, span_of, within
from campaigns.games.when import SIDES, read_when

MAX_TEST_KEY = 20
MAX_TEST_LENGTH = 8000  # every roll keeps a copy of its test
FREE_ROLL = "free"  # the API's name for a roll that is no test


def check(game: Game) -> None:
    """Raises `GameError` at the first fault. The odds, which cost most, come last."""
    if game.format == 1 and (key := game.format_2_key):
        raise GameError(Cause.NEEDS_FORMAT_2, key)
    spans = check_sheet(game)
    contrast.check(game.look)
    distinct(("tests", test.key) for test in game.tests)
    for test in game.tests:
        _check_size(test)
        _check_difficulties(test)
        _check_outcomes(game, test)
        _check_formulas(game, test, spans)
    for test in game.tests:
        _check_odds(game, test, spans)


def _check_size(test: Test) -> None:
    key = f"tests.{test.key}"
    if test.key == FREE_ROLL:
        raise GameError(Cause.RESERVED, key, detail=test.key)
    if len(test.key) > MAX_TEST_KEY:
        raise GameError(Cause.KEY_TOO_LONG, key, limit=MAX_TEST_KEY)
    if len(test.frozen) > MAX_TEST_LENGTH:
        raise GameError(Cause.TOO_LONG, key, limit=MAX_TEST_LENGTH)


def _check_difficulties(test: Test) -> None:
    key = f"tests.{test.key}"
    in_order(f"{key}.modifiers", test.modifiers)
    in_order(f"{key}.difficulties", test.difficulties)
    in_order(f"{key}.usual_difficulties", test.usual_difficulties)
    within(f"{key}.usual_difficulties", test.usual_difficulties or (), test.difficulties)
    within(f"{key}.middling_difficulty", [test.middling_difficulty], test.difficulties)


def _check_outcomes(game: Game, test: Test) -> None:
    for number, line in enumerate(test.outcomes, 1):
        key, is_last = f"tests.{test.key}.outcomes.{number}", number == len(test.outcomes)
        if bool(line.when) == is_last:
            raise GameError(Cause.LAST_HAS_WHEN if is_last else Cause.MISSING, f"{key}.when")
        if line.key not in test.outcome_names:
            raise GameError(Cause.MISSING, f"{key}.name")
        known(f"{key}.meanings", line.meanings, test.meanings)
        if line.if_passive:
            known(f"{key}.if_passive.meanings", line.if_passive.meanings, test.meanings)
    if test.marginal:
        known(f"tests.{test.key}.marginal", [test.marginal.outcome], deciding.outcomes(test))
    for number, situation in enumerate(test.situations, 1):
        key = f"tests.{test.key}.situations.{number}"
        known(f"{key}.skills", situation.skills, game.skills)
        known(f"{key}.meanings", situation.meanings, test.meanings)


def _spans_at(game: Game, test: Test, spans: Mapping[str, Span]) -> dict[str, Span]:
    """Returns the lowest and highest value of each name that one character brings to a test."""
    tested = [*game.any_levels, *(end for key in game.tested for end in spans[key])]
    added = [*(test.modifiers or ()), test.bonus, *(each.modifier for each in game.conditions)]
    low = min(tested) + sum(number for number in added if number < 0)
    high = max(tested) + sum(number for number in added if number > 0)
    bases = [0, *(end for skill in game.skills.values() if skill.base for end in spans[skill.base])]
    named = {key: spans[key] for _written, key in test.sheet_names}
    return named | {"base": (min(bases), max(bases)), "level": (low, high)}


def _check_formulas(game: Game, test: Test, spans: Mapping[str, Span]) -> None:
    """Checks a test's formulas at every level and difficulty, so no throw fails at the table."""
    at, names = f"tests.{test.key}", _spans_at(game, test, spans)
    names |= {"difficulty": test.difficulties} if test.difficulties else {}
    options = [(f"options.{key}.own", "own", option.own) for key, option in test.options.items()]
    totals: dict[str, list[int]] = {side: [] for side in SIDES}
    for field, side, source in (("own", "own", test.own), ("other", "other", test.other), *options):
        with formula_at(key := f"{at}.{field}", source):
            totals[side] += span_of(key, deciding.side_formula(source, test.sheet_names), names)
    for side, ends in totals.items():
        if side == "own" or test.is_opposed:
            names[f"{side}.level"] = names["level"]
        names[f"{side}.total"] = min(ends), max(ends)
        names[f"{side}.natural"] = -MAX_SIDES, MAX_NUMBER
        names |= dict.fromkeys((f"{side}.highest", f"{side}.lowest"), (-1, MAX_SIDES))
    for number, line in enumerate(test.outcomes, 1):
        with formula_at(f"{at}.outcomes.{number}.when", line.when):
            read_when(line.when, test.sheet_names).check(names)


def _check_odds(game: Game, test: Test, spans: Mapping[str, Span]) -> None:
    """Checks that odds can be worked out at the extremes, where the dice are most or none."""
    names = _spans_at(game, test, spans)
    levels = names.pop("level")
    ends = [(levels[end], tuple((k, span[end]) for k, span in names.items())) for end in (1, 0)]
    opponents: list[tuple[int, deciding.Numbers, int]] = [(*end, 0) for end in ends]
    if test.difficulties:
        opponents = [(0, (), each) for each in test.difficulties]
    for level, numbers in ends:
        for other, others, difficulty in opponents:
            for passive in {False, test.is_opposed}:
                stakes = deciding.Stakes(level, other, difficulty, passive, numbers, others)
                deciding.chances(test, stakes)
        for option in test.options:
            deciding.chances(test.with_option(option), stakes)
