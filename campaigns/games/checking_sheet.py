"""What must hold between the parts of a game's sheet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from campaigns.games import names
from campaigns.games.faults import Cause, GameError
from campaigns.games.formulas import fold_name
from campaigns.games.formulas.bounds import Span
from campaigns.games.game import Game
from campaigns.games.names import HIT_POINTS
from campaigns.games.parts import MOST_IN_A_POOL, Power
from campaigns.games.requirements import (
    distinct,
    formula_at,
    in_order,
    known,
    span_of,
    span_without_dice,
    within,
)
from campaigns.games.scales import MOST_POINTS, SHEET_BUDGET, Scale, cost_formula, span
from campaigns.games.sheets import MOST_HIT_POINTS
from campaigns.games.skills import MAX_SKILLS
from campaigns.games.texts import Keyed

MAX_NAMED_KEY = 40  # the longest key that a formula can name
Part = TypeVar("Part")
Placed = tuple[str, Keyed]


def check_sheet(game: Game) -> dict[str, Span]:
    """Returns the lowest and highest of each thing that a formula can name."""
    _check_names(game)
    _check_scales(game)
    _check_references(game)
    spans = spans_of(game)
    if (source := game.sheet.initiative) is not None:
        with formula_at("sheet.initiative", source):
            span_of("sheet.initiative", game.formula(source), spans | {"level": game.any_levels})
    for key, power in _placed("powers", game.powers):
        check_power(game, power, spans, key)
    _check_builds(game)
    _check_armoury(game, spans)
    return spans


def _placed(key: str, parts: Sequence[Part]) -> list[tuple[str, Part]]:
    return [(f"{key}.{number}", part) for number, part in enumerate(parts, 1)]


def _spellings(parts: Iterable[Placed]) -> Iterator[tuple[str, str]]:
    for key, part in parts:
        for name in sorted({fold_name(each) for each in (part.key, *part.name.pair)}):
            yield key, name


def _check_names(game: Game) -> None:
    distinct((f"{key}.name", group.id) for key, group in _placed("groups", game.groups))
    skills = [
        placed
        for key, group in _placed("groups", game.groups)
        for field, listed in (("skills", group.skills), ("offers", group.offers))
        for placed in _placed(f"{key}.{field}", listed)
    ]
    if len(skills) > MAX_SKILLS:
        raise GameError(Cause.TOO_MANY, "groups", limit=MAX_SKILLS)
    if not game.skills:
        raise GameError(Cause.MISSING, "groups.1.skills")
    named: list[Placed] = [*skills, *_placed("values", game.values), *_placed("pools", game.pools)]
    settings: dict[str, str] = {}
    for at, choice in _placed("choices", game.choices):
        options = _placed(f"{at}.options", choice.options)
        distinct(_spellings(options))
        for key, option in options:
            distinct((f"{key}.sets", fold_name(name)) for name in option.sets)
            settings |= dict.fromkeys(option.numbers, f"{key}.sets")
    written = [*_spellings(named), *((key, name) for name, key in settings.items())]
    for key, name in written if game.format > 1 else ():
        if name in names.RESERVED:
            raise GameError(Cause.RESERVED_NAME, key, detail=name)
    distinct([("", "level"), *written])
    for key, part in named:
        if len(part.key) > MAX_NAMED_KEY:
            raise GameError(Cause.KEY_TOO_LONG, key, limit=MAX_NAMED_KEY)
    for field in ("choices", "conditions", "powers", "fields"):
        distinct(_spellings(_placed(field, getattr(game, field))))
    for key, skill in skills:
        known(f"{key}.opposed_by", skill.opposed_by, game.skills)
        known(f"{key}.base", [skill.base], game.skills)
        if skill.base == skill.key:
            raise GameError(Cause.CIRCULAR, f"{key}.base", detail=skill.name.pt)


def _check_scales(game: Game) -> None:
    sheet = game.sheet
    in_order("sheet.levels", sheet.levels)
    in_order("sheet.npc_levels", sheet.stated_npc_levels)
    _check_scale("sheet", sheet.scale)
    within("sheet.npc_level", [sheet.npc_level], sheet.stated_npc_levels or sheet.levels)
    for key, group in _placed("groups", game.groups):
        in_order(f"{key}.levels", group.levels)
        _check_scale(key, game.scale(group))


def _check_scale(key: str, scale: Scale) -> None:
    within(f"{key}.start", [scale.start], (scale.lowest, scale.highest))
    key, steps = f"{key}.costs", scale.highest - scale.lowest
    is_one_formula = len(scale.costs) == 1 and isinstance(scale.costs[0], str)
    if scale.costs and not is_one_formula and len(scale.costs) != steps:
        raise GameError(Cause.COSTS, key, limit=steps)
    costs = scale.costs * steps if is_one_formula else scale.costs
    for level, cost in zip(span(scale.lowest + 1, scale.highest), costs, strict=False):
        if isinstance(cost, str):
            with formula_at(key, cost):
                price, _ = span_without_dice(key, cost_formula(cost), {"level": (level, level)})
            if not 0 <= price <= MOST_POINTS:
                raise GameError(Cause.PRICE, key, detail=str(level), limit=MOST_POINTS)


def _check_references(game: Game) -> None:
    known("sheet.noticing", [game.sheet.noticing], game.skills)
    known("sheet.defence", [game.sheet.defence], {*game.sheet_names.values()})
    powers = {power.key for power in game.powers}
    for at, choice in _placed("choices", game.choices):
        for key, option in _placed(f"{at}.options", choice.options):
            known(f"{key}.powers", option.powers, powers)
    options = {key for test in game.tests for key in test.options}
    for key, condition in _placed("conditions", game.conditions):
        known(f"{key}.skills", condition.skills, game.tested)
        known(f"{key}.option", [condition.option], options)


def spans_of(game: Game) -> dict[str, Span]:
    """Returns the lowest and highest of each name in formulas, and refuses circular ones."""
    spans = {
        skill.key: game.scale(group).any_levels for group in game.groups for skill in group.skills
    }
    for choice in game.choices:
        numbers = [option.numbers for option in choice.options]
        for name in {name for each in numbers for name in each}:
            ends = [0, *(each.get(name, 0) for each in numbers)]  # An NPC may take no option.
            low, high = spans.get(name, (0, 0))
            spans[name] = low + min(ends), high + max(ends)
    sources = {v.key: (f"{key}.formula", v.formula) for key, v in _placed("values", game.values)}
    sources |= {pool.key: (f"{key}.max", pool.max) for key, pool in _placed("pools", game.pools)}
    sources[HIT_POINTS] = "sheet.hit_points", game.hit_points.max
    formulas = {}
    for name, (key, source) in sources.items():
        with formula_at(key, source):
            formulas[name] = game.formula(source)
    try:
        order = [*TopologicalSorter({k: f.names for k, f in formulas.items()}).static_order()]
    except CycleError as error:
        name, dependant = error.args[1][:2]
        typed = formulas[dependant].typed_for(name)
        raise GameError(Cause.CIRCULAR, sources[dependant][0], detail=typed) from error
    pools = {pool.key for pool in game.pools}
    for name in filter(sources.__contains__, order):
        with formula_at(*sources[name]):
            spans[name] = span_without_dice(sources[name][0], formulas[name], spans)
        if name == HIT_POINTS and game.format > 1:
            spans[name] = -MOST_HIT_POINTS, MOST_HIT_POINTS
        elif name in pools:
            spans[name] = 0, min(max(spans[name][1], 0), MOST_IN_A_POOL)
    return spans


def check_power(game: Game, power: Power, spans: Mapping[str, Span], key: str = "power") -> None:
    """Checks one of the game's powers, or one that a player proposes."""
    known(f"{key}.cost", power.cost, {HIT_POINTS, *(pool.key for pool in game.pools)})
    known(f"{key}.skill", [power.skill], game.tested)
    known(f"{key}.gives", [power.gives], {condition.key for condition in game.conditions})
    level = {"level": spans[power.skill]} if power.skill else {}
    for field, source in (("damage", power.damage), ("heals", power.heals)):
        if source:
            with formula_at(f"{key}.{field}", source):
                span_of(f"{key}.{field}", game.formula(source), {**spans, **level})


def _check_armoury(game: Game, spans: Mapping[str, Span]) -> None:
    """Checks the armoury's names and damage.

    An item may name skills that only some campaigns add.
    """
    items = _placed("armoury", game.armoury)
    distinct((f"{key}.name", item.name.pt) for key, item in items)
    for key, item in items:
        if item.damage:
            with formula_at(f"{key}.damage", item.damage):
                span_of(f"{key}.damage", game.formula(item.damage), spans)


def _check_builds(game: Game) -> None:
    scales = {skill.key: game.scale(group) for group in game.groups for skill in group.skills}
    budgets: dict[str | None, int | None] = {group.id: group.points for group in game.groups}
    budgets[SHEET_BUDGET] = game.sheet.points
    for at, build in _placed("builds", game.builds):
        key, spent = f"{at}.levels", dict.fromkeys(budgets, 0)
        known(key, build.levels, game.skills)
        for skill, level in build.levels.items():
            scale = scales[skill]
            within(key, [level], (scale.lowest, scale.highest))
            if scale.is_priced:
                spent[scale.budget] += scale.price(level)
        for budget, points in budgets.items():
            if points is not None and spent[budget] > points:
                raise GameError(Cause.OVER_BUDGET, key, limit=points)
