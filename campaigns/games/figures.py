"""A character as it stands: its levels, values, pools, powers, and what it brings to a test."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, Self

from campaigns.games import deciding
from campaigns.games.deciding import Numbers
from campaigns.games.formulas import Formula, FormulaError, bounds
from campaigns.games.names import HIT_POINTS
from campaigns.games.parts import MOST_IN_A_POOL, Condition, Option, Power
from campaigns.games.playing import Rule, Rules
from campaigns.games.sheets import BASE_HIT_POINTS, MOST_HIT_POINTS


class Gauge(NamedTuple):
    """How much one character has in a pool."""

    now: int
    max: int


class Contribution(NamedTuple):
    """Where one number of a test came from. `names` are empty for a modifier or a bonus."""

    kind: Literal["skill", "modifier", "bonus", "condition", "base", "named"]
    key: str
    names: tuple[str, str]
    amount: int


@dataclass(frozen=True)
class Footing:
    """All that one character brings to a test."""

    level: int  # with the roll's modifier, the GM's bonus and the conditions' modifiers
    numbers: Numbers = ()  # of `base`, and of what the test's formulas name on the sheet
    option: str = ""
    forced_by: str = ""  # the condition that chose the option
    contributions: tuple[Contribution, ...] = ()


@dataclass(frozen=True, eq=False)
class Figure:
    """A character as the rules see it. `in_play` adds `changes` and `conditions` to its sheet."""

    rules: Rules = field(repr=False)
    levels: Mapping[str, int] = field(default_factory=dict)
    choices: Mapping[str, str] = field(default_factory=dict)
    learnt: tuple[str, ...] = ()  # the game's powers that it has besides those of its choices
    own_powers: tuple[Power, ...] = ()
    stated_hit_points: int | None = None  # in place of the game's formula
    is_npc: bool = False
    changes: Mapping[str, int] = field(default_factory=dict)  # to each pool, since it started
    conditions: tuple[str, ...] = ()  # those that the game lacks are plain tags

    def in_play(self, changes: Mapping[str, int], conditions: tuple[str, ...] = ()) -> Self:
        return replace(self, changes=changes, conditions=conditions)

    def level(self, key: str) -> int:
        if key in self.levels:
            return self.levels[key]
        return self.rules.scale_of(key).unwritten_level(is_npc=self.is_npc)

    def number(self, key: str) -> int:
        """Returns the number that a name stands for: a level, a value, a pool or a setting."""
        if key in self.rules.pools:
            return self.pool(key).now
        if key in self.rules.values:
            return self._worked_out(key, self.rules.values[key], 0)
        if key in self.rules.settings:
            return sum(option.numbers.get(key, 0) for option in self.options.values())
        return self.level(key)

    def numbers_in(self, formula: Formula, level: int = 0) -> dict[str, int]:
        """Returns the values to roll a formula with, such as a power's damage."""
        return {key: level if key == "level" else self.number(key) for key in formula.names}

    @cached_property
    def options(self) -> dict[str, Option]:
        """The option taken in each choice that the character has made, by the choice's key."""
        taken = ((c.key, c.option(self.choices.get(c.key))) for c in self.rules.game.choices)
        return {key: option for key, option in taken if option}

    @property
    def values(self) -> dict[str, int]:
        return {key: self.number(key) for key in self.rules.values}

    @property
    def defence(self) -> int | None:
        """An attack's difficulty against it, in a game that has one."""
        key = self.rules.sheet.defence
        return self.number(key) if key else None

    def maximum(self, pool: str) -> int:
        formula = self.rules.maxima[pool]
        if pool != HIT_POINTS:
            return min(max(self._worked_out(pool, formula, 0), 0), MOST_IN_A_POOL)
        if self.stated_hit_points is not None:
            return self.stated_hit_points
        return min(max(self._worked_out(pool, formula, BASE_HIT_POINTS), 1), MOST_HIT_POINTS)

    def pool(self, key: str) -> Gauge:
        """Returns a pool's present amount and maximum. Only hit points can fall below 0."""
        most = self.maximum(key)
        start = most if self.rules.pools[key].starts == "full" else 0
        now = min(start + self.changes.get(key, 0), most)
        return Gauge(now if key == HIT_POINTS else max(now, 0), most)

    @property
    def pools(self) -> dict[str, Gauge]:
        return {key: self.pool(key) for key in self.rules.pools}

    @cached_property
    def powers(self) -> dict[str, Power]:
        """The powers that its choices give, those that it learnt, and then its own."""
        given = (key for option in self.options.values() for key in option.powers)
        known = self.rules.powers
        of_the_game = {key: known[key] for key in (*given, *self.learnt) if key in known}
        return of_the_game | {power.key: power for power in self.own_powers}

    def lacks_for(self, power: Power) -> list[str]:
        """Returns the pools that have too little to pay for a power."""
        pools = self.pools
        return [
            key for key, cost in power.cost.items() if key not in pools or pools[key].now < cost
        ]

    @property
    def stopped_by(self) -> Condition | None:
        """A condition under which it cannot act."""
        return next((each for each in self._conditions if each.cannot_act), None)

    def footing(
        self, rule: Rule, skill: str, *, option: str = "", modifier: int = 0, bonus: int = 0
    ) -> Footing:
        """Works out what it brings to a test. An option that a condition forces beats `option`."""
        label = self.rules.label
        bearing = [each for each in self._conditions if each.bears_on(skill)]
        extras = [
            Contribution("modifier", "", ("", ""), modifier),
            Contribution("bonus", "", ("", ""), bonus),
            *(Contribution("condition", c.key, c.name.pair, c.modifier) for c in bearing),
        ]
        added = [Contribution("skill", skill, label(skill), self.number(skill))]
        added += [each for each in extras if each.amount]
        forcing = next((each for each in bearing if each.option in rule.test.options), None)
        option = str(forcing.option) if forcing else option
        base = self.rules.bases.get(skill)
        numbers, named = {}, []
        for key in rule.sheet_names(option):
            if key != "base":
                numbers[key] = self.number(key)
                named.append(Contribution("named", key, label(key), numbers[key]))
            elif base:
                numbers[key] = self.number(base)
                named.append(Contribution("base", base, label(base), numbers[key]))
        return Footing(
            level=sum(each.amount for each in added),
            numbers=tuple(numbers.items()),
            option=option,
            forced_by=forcing.key if forcing else "",
            contributions=(*added, *named),
        )

    @property
    def _conditions(self) -> list[Condition]:
        known = self.rules.conditions
        return [known[key] for key in dict.fromkeys(self.conditions) if key in known]

    @cached_property
    def _results(self) -> dict[str, int]:
        return {}

    def _worked_out(self, key: str, formula: Formula, otherwise: int) -> int:
        """Evaluates a formula once, however many others name it."""
        if key not in self._results:
            try:
                self._results[key] = bounds.constant(formula.root, self.numbers_in(formula))
            except FormulaError:  # at a level that the game was not made for
                self._results[key] = otherwise
        return self._results[key]


def rule_for(rule: Rule, own: Footing, other: Footing | None = None) -> Rule:
    """Returns the test with these characters' option and numbers, to roll or to take odds from."""
    return rule.given(own.option, own.numbers, other.numbers if other else ())


def odds_for(rule: Rule, own: Footing, against: int | Footing) -> dict[str, Fraction]:
    """Returns each outcome's chance against a difficulty or a character. Raises `GameError`."""
    other, number = (None, against) if isinstance(against, int) else (against, against.level)
    given = rule_for(rule, own, other)
    return deciding.odds(given.test, given.stakes(own.level, number))
