"""What must hold between the parts of a game, for it to be playable."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager

from campaigns.games import contrast, deciding, formulas
from campaigns.games.conditions import SIDES, condition
from campaigns.games.faults import Cause, GameError
from campaigns.games.formulas import Fault, Formula, FormulaError, bounds, fold_name
from campaigns.games.formulas.bounds import Span
from campaigns.games.formulas.faults import MAX_NUMBER, MAX_SIDES
from campaigns.games.game import Game, Test
from campaigns.games.skills import MAX_SKILLS

MAX_TEST_KEY = 20
MAX_SKILL_KEY = 40
MAX_TEST_LENGTH = 8000  # every roll keeps a copy of its test
FREE_ROLL = "free"  # the API's name for a roll that is no test


def check(game: Game) -> None:
    """Raises `GameError` at the first fault. The odds, which cost most, come last."""
    _check_skills(game)
    _check_sheet(game)
    _check_builds(game)
    _check_armoury(game)
    contrast.check(game.look)
    _distinct(("tests", test.key) for test in game.tests)
    for test in game.tests:
        _check_size(test)
        _check_difficulties(test)
        _check_outcomes(game, test)
        _check_formulas(game, test)
    for test in game.tests:
        _check_odds(game, test)


def _distinct(names: Iterable[tuple[str, str]]) -> None:
    seen = set()
    for key, name in names:
        if name in seen:
            raise GameError(Cause.REPEATED, key, detail=name)
        seen.add(name)


def _known(key: str, names: Iterable[str], known: Container[str]) -> None:
    for name in names:
        if name not in known:
            raise GameError(Cause.UNKNOWN, key, detail=name)


def _in_order(key: str, span: Span | None) -> None:
    if span and span[0] > span[1]:
        raise GameError(Cause.BACKWARDS, key)


def _within(key: str, numbers: Iterable[int | None], span: Span | None) -> None:
    for number in numbers:
        if number is not None and not (span and span[0] <= number <= span[1]):
            raise GameError(Cause.OUT_OF_RANGE, key, detail=str(number))


@contextmanager
def _formula_at(key: str, source: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise GameError(Cause.FORMULA, key, detail=source, formula=error) from error


def _span_of(key: str, formula: Formula, names: Mapping[str, Span]) -> Span:
    if formula.target or formula.repeats > 1:
        raise GameError(Cause.NOT_A_NUMBER, key)
    if formula.label:  # in `1d20 level`, the level would go unadded
        raise GameError(Cause.UNKNOWN, key, detail=formula.label)
    return bounds.check(formula, names)


def _check_skills(game: Game) -> None:
    _distinct((f"groups.{n}.name", group.id) for n, group in enumerate(game.groups, 1))
    skills = [
        (f"groups.{n}.{field}.{m}", skill)
        for n, group in enumerate(game.groups, 1)
        for field, listed in (("skills", group.skills), ("offers", group.offers))
        for m, skill in enumerate(listed, 1)
    ]
    if len(skills) > MAX_SKILLS:
        raise GameError(Cause.TOO_LONG, "groups", limit=MAX_SKILLS)
    if not game.skills:
        raise GameError(Cause.MISSING, "groups.1.skills")
    written = [
        (key, name)
        for key, skill in skills
        for name in sorted({fold_name(each) for each in (skill.key, skill.name.pt, skill.name.en)})
    ]
    _distinct([("", "level"), *written])
    known = game.skills
    for key, skill in skills:
        if len(skill.key) > MAX_SKILL_KEY:
            raise GameError(Cause.KEY_TOO_LONG, key, limit=MAX_SKILL_KEY)
        _known(f"{key}.opposed_by", skill.opposed_by, known)


def _check_sheet(game: Game) -> None:
    sheet = game.sheet
    _in_order("sheet.levels", sheet.levels)
    _in_order("sheet.npc_levels", sheet.stated_npc_levels)
    _within("sheet.start", [sheet.start], sheet.levels)
    _within("sheet.npc_level", [sheet.npc_level], sheet.stated_npc_levels or sheet.levels)
    steps = sheet.levels[1] - sheet.levels[0]
    if sheet.costs and len(sheet.costs) != steps:
        raise GameError(Cause.COSTS, "sheet.costs", limit=steps)
    _known("sheet.noticing", filter(None, [sheet.noticing]), game.skills)
    levels = dict.fromkeys(game.skills, sheet.any_levels)
    if sheet.hit_points is not None:
        with _formula_at("sheet.hit_points", sheet.hit_points):
            formula = game.formula(sheet.hit_points)
            _span_of("sheet.hit_points", formula, levels)
            if formula.has_dice:
                raise FormulaError(Fault.DICE_NOT_ALLOWED)
    if sheet.initiative is not None:
        with _formula_at("sheet.initiative", sheet.initiative):
            names = levels | {"level": sheet.any_levels}
            _span_of("sheet.initiative", game.formula(sheet.initiative), names)


def _check_armoury(game: Game) -> None:
    """An item may name skills that only some campaigns add."""
    _distinct((f"armoury.{n}.name", item.name.pt) for n, item in enumerate(game.armoury, 1))
    levels = dict.fromkeys(game.skills, game.sheet.any_levels)
    for number, item in enumerate(game.armoury, 1):
        if item.damage:
            with _formula_at(key := f"armoury.{number}.damage", item.damage):
                _span_of(key, formulas.parse(item.damage, game.skill_names), levels)


def _check_builds(game: Game) -> None:
    sheet = game.sheet
    for number, build in enumerate(game.builds, 1):
        key = f"builds.{number}.levels"
        _known(key, build.levels, game.skills)
        _within(key, build.levels.values(), sheet.levels)
        if sheet.points is not None and sum(map(sheet.cost, build.levels.values())) > sheet.points:
            raise GameError(Cause.OVER_BUDGET, key, limit=sheet.points)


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
    _in_order(f"{key}.difficulties", test.difficulties)
    _in_order(f"{key}.usual_difficulties", test.usual_difficulties)
    _within(f"{key}.usual_difficulties", test.usual_difficulties or (), test.difficulties)
    _within(f"{key}.middling_difficulty", [test.middling_difficulty], test.difficulties)


def _check_outcomes(game: Game, test: Test) -> None:
    for number, line in enumerate(test.outcomes, 1):
        key, is_last = f"tests.{test.key}.outcomes.{number}", number == len(test.outcomes)
        if bool(line.when) == is_last:
            raise GameError(Cause.LAST_HAS_WHEN if is_last else Cause.MISSING, f"{key}.when")
        if line.key not in test.outcome_names:
            raise GameError(Cause.MISSING, f"{key}.name")
        _known(f"{key}.meanings", line.meanings, test.meanings)
        if line.if_passive:
            _known(f"{key}.if_passive.meanings", line.if_passive.meanings, test.meanings)
    if test.marginal:
        _known(f"tests.{test.key}.marginal", [test.marginal.outcome], deciding.outcomes(test))
    for number, situation in enumerate(test.situations, 1):
        key = f"tests.{test.key}.situations.{number}"
        _known(f"{key}.skills", situation.skills, game.skills)
        _known(f"{key}.meanings", situation.meanings, test.meanings)


def _levels(game: Game, test: Test) -> Span:
    low, high = game.sheet.any_levels
    return low, high + test.bonus


def _check_formulas(game: Game, test: Test) -> None:
    """At every level and difficulty at once, so that no throw can fail at the table."""
    levels = _levels(game, test)
    difficulty = {"difficulty": test.difficulties} if test.difficulties else {}
    names = {"level": levels} | difficulty
    for side, source in zip(SIDES, (test.own, test.other), strict=True):
        key = f"tests.{test.key}.{side}"
        level = {"level": levels} if side == "own" or test.is_opposed else {}
        with _formula_at(key, source):
            total = _span_of(key, deciding.side_formula(source), level | difficulty)
        names |= {f"{side}.{name}": span for name, span in level.items()}
        names |= {f"{side}.total": total, f"{side}.natural": (-MAX_SIDES, MAX_NUMBER)}
        names |= dict.fromkeys((f"{side}.highest", f"{side}.lowest"), (-1, MAX_SIDES))
    for number, line in enumerate(test.outcomes, 1):
        with _formula_at(f"tests.{test.key}.outcomes.{number}.when", line.when):
            condition(line.when).check(names)


def _check_odds(game: Game, test: Test) -> None:
    """At the extremes, where a pool is largest or empty."""
    levels = _levels(game, test)[::-1]
    for level in levels:
        for against in test.difficulties or levels:
            other_level, difficulty = (against, 0) if test.is_opposed else (0, against)
            for passive in {False, test.is_opposed}:
                deciding.chances(test, deciding.Stakes(level, other_level, difficulty, passive))
