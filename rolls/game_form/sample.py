"""The character beside the form, whose sheet and odds follow the game as it is typed."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from campaigns.games import deciding
from campaigns.games.faults import GameError
from campaigns.games.figures import Figure, rule_for
from campaigns.games.formulas.odds import Budget
from campaigns.games.game import Game
from campaigns.games.playing import Rule, Rules
from campaigns.games.scales import SHEET_BUDGET
from campaigns.lib.refusals import Invalid
from rolls.game_form.fields import Row


@dataclass(frozen=True)
class Tested:
    """A line of the sample's sheet. A pool that is rolled has no `field`, as it is not typed."""

    name: str
    level: int
    chance: Fraction | None  # of getting past
    field: str = ""
    typed: str = ""


@dataclass(frozen=True)
class Sample:
    choices: list[tuple[str, str, list[tuple[str, str, bool]]]]  # field, name, options
    numbers: list[tuple[str, int]]
    tested: list[Tested]
    powers: list[str]
    test: str
    against: int


def figure_for(game: Game, row: Row) -> Figure:
    """Builds the sample character from `row`, with first options and even levels by default."""
    rules, levels = Rules(game), _evenly_spent(game)
    for key in game.skills:
        scale = rules.scale_of(key)
        with suppress(Invalid):  # A level that is half typed must not hide the odds.
            if (typed := row["levels"][_step(key)].number()) is not None:
                levels[key] = min(max(typed, scale.lowest), scale.highest)
    choices = {
        choice.key: (
            choice.option(row["choices"][_step(choice.key)].value) or choice.options[0]
        ).key
        for choice in game.choices
    }
    return Figure(rules, levels, choices)


def _step(key: str) -> str:
    """Turns a key into one step of a field's name."""
    return key.replace(".", "_")


def _evenly_spent(game: Game) -> dict[str, int]:
    scales = {skill.key: game.scale(group) for group in game.groups for skill in group.skills}
    left = Counter[str | None]({group.id: group.points or 0 for group in game.groups})
    left[SHEET_BUDGET] = game.sheet.points or 0
    levels = {key: scale.start for key, scale in scales.items()}
    rising = [key for key, scale in scales.items() if scale.is_priced]
    while rising:
        key = rising.pop(0)
        scale = scales[key]
        if levels[key] < scale.highest and scale.step(levels[key] + 1) <= left[scale.budget]:
            levels[key] += 1
            left[scale.budget] -= scale.step(levels[key])
            rising.append(key)
    return levels


def sample_of(figure: Figure, row: Row, against: int) -> Sample:
    """Describes the sample, with its odds in the main test `against` a difficulty or a level."""
    rules, language, budget = figure.rules, row.language, Budget()
    game = rules.game

    @cache
    def chance(rule: Rule, level: int) -> Fraction | None:
        try:
            chances = deciding.chances(rule.test, rule.stakes(level, against), budget)
        except GameError:
            return None
        return sum((p for ending, p in chances.items() if ending.then == "past"), Fraction())

    tested = []
    for key, part in game.tested.items():
        footing, field = figure.footing(rules.main, key), row["levels"][_step(key)]
        odds = chance(rule_for(rules.main, footing, footing), footing.level)
        typed = (field.path, field.value) if key not in rules.pools else ()
        tested.append(Tested(part.name.in_language(language), footing.level, odds, *typed))
    return Sample(
        choices=[
            (
                row["choices"][_step(choice.key)].path,
                choice.name.in_language(language),
                [
                    (each.key, each.name.in_language(language), each is figure.options[choice.key])
                    for each in choice.options
                ],
            )
            for choice in game.choices
        ],
        numbers=[
            *((p.name.in_language(language), figure.maximum(k)) for k, p in rules.pools.items()),
            *((v.name.in_language(language), figure.number(v.key)) for v in game.values),
        ],
        tested=tested,
        powers=[power.name.in_language(language) for power in figure.powers.values()],
        test=rules.main.name.in_language(language),
        against=against,
    )
