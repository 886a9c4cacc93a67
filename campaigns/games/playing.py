"""A game made ready to play: what the table asks of it, worked out once and kept."""

import json
from collections.abc import Container, Iterable, Mapping
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from campaigns.games import deciding, formulas
from campaigns.games.checking_sheet import check_power, spans_of
from campaigns.games.deciding import Decision, Numbers, Stakes
from campaigns.games.dice import Outcome, Standing, Throw, Verdict
from campaigns.games.faults import GameError
from campaigns.games.files import BUILT_IN, shipped_game, stored_game
from campaigns.games.formulas import Formula, Result, bounds
from campaigns.games.formulas.odds import MEASURES, Budget
from campaigns.games.formulas.tree import Dice, Name, Number, Operation
from campaigns.games.game import Game, Test
from campaigns.games.look import query_of
from campaigns.games.parts import Power
from campaigns.games.scales import Scale, Scales, span
from campaigns.games.when import read_when
from campaigns.games.words import reword, words_of

MOST_OFFERED = 12  # difficulties on a screen
_PLAIN_INITIATIVE = "2d6 + level"
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}

_NO_THROW = 10**9  # higher than any dice go


class Rule:
    """One test of a game. A side adds its level with the GM's bonus, or else the difficulty."""

    def __init__(
        self, frozen: str, option: str = "", numbers: Numbers = (), other_numbers: Numbers = ()
    ) -> None:
        self.frozen, self.option = frozen, option
        self.numbers, self.other_numbers = numbers, other_numbers
        self.test = test = _test_in(frozen).with_option(option)
        self.key, self.name, self.is_opposed = test.key, test.name, test.is_opposed
        self.outcomes: tuple[str, ...] = tuple(
            _OUTCOMES.get(key, key) for key in deciding.outcomes(test)
        )
        self.formulas = (
            deciding.side_formula(test.own, test.sheet_names),
            deciding.side_formula(test.other, test.sheet_names),
        )
        self.has_criticals = test.criticals is not None
        self.marginal_outcome = test.marginal.outcome if test.marginal else None
        self.allows_marginal = test.marginal is not None
        low, high = test.difficulties or (0, -1)
        self.difficulties = range(low, high + 1)
        self.usual_difficulties = _round_numbers(test.usual)
        self.can_lock = any(line.then == "locked" for line in test.outcomes)
        self.bonuses = range(test.bonus + 1)
        self.modifiers = span(*(test.modifiers or (0, 0)))

    def given(self, option: str = "", numbers: Numbers = (), other_numbers: Numbers = ()) -> "Rule":
        """Returns the test with an option's dice, and with the numbers from each side's sheet."""
        wanted = option, numbers, other_numbers
        is_so = wanted == (self.option, self.numbers, self.other_numbers)
        return self if is_so else _given(self.frozen, *wanted)

    def sheet_names(self, option: str = "") -> tuple[str, ...]:
        """Returns the keys that its formulas read from a sheet, with `base` among them."""
        return self.given(option)._sheet_names

    @cached_property
    def _sheet_names(self) -> tuple[str, ...]:
        test = self.test
        whens = (sorted(read_when(line.when, test.sheet_names).names) for line in test.outcomes)
        used = (key for keys in (*(f.names for f in self.formulas), *whens) for key in keys)
        on_a_sheet = {"base", *(key for _written, key in test.sheet_names)}
        return tuple(key for key in dict.fromkeys(used) if key in on_a_sheet)

    @property
    def is_built_in(self) -> bool:
        """Whether this is a built-in test, which an entry need only name."""
        built_in = built_in_rules().get(self.key)
        return built_in is not None and built_in.frozen == self.frozen

    @cached_property
    def dice(self) -> tuple[int | None, ...]:
        """How many d6 each side throws. None for a side that throws anything else."""
        return tuple(map(plain_d6, self.formulas))

    @cached_property
    def has_a_target(self) -> bool:
        """Whether any outcome looks at the other side's total."""
        whens = (read_when(line.when, self.test.sheet_names) for line in self.test.outcomes)
        return any("other.total" in when.names for when in whens)

    @cached_property
    def may_throw_again(self) -> bool:
        return any(line.then == "again" for line in self.test.outcomes)

    @cached_property
    def losses(self) -> frozenset[str]:
        """The outcomes in which the character on the other side wins."""
        if Outcome.REACTOR in self.outcomes:
            return frozenset({Outcome.REACTOR})
        ended = (Standing.CLOSED, Standing.LOCKED)
        return frozenset(key for key in self.outcomes if self.ruled(key).standing in ended)

    def stakes(self, own: int, other: int, passive: bool = False) -> Stakes:
        against = (other, 0, passive) if self.is_opposed else (0, other, False)
        return Stakes(own, *against, self.numbers, self.other_numbers).at(self.test)

    def number_to_stay_under(self, own: int, difficulty: int, target: int) -> int | None:
        """Returns the highest throw that passes, or None if this test is not rolled under."""
        test, values = self.test, self.stakes(own, difficulty).of_outcomes()
        values |= {f"other.{measure}": target for measure in MEASURES}
        whens = [(read_when(each.when, test.sheet_names), each.then) for each in test.outcomes]
        passing = [when.ceiling(values) for when, then in whens if then == "past"]
        limit = max((each for each in passing if each is not None), default=None)
        far_above = values | {f"own.{measure}": _NO_THROW for measure in MEASURES}
        is_under = next(then for when, then in whens if when.holds(far_above)) != "past"
        return limit if is_under else None

    def values(self, place: int, own: int, other: int) -> dict[str, int]:
        """Returns the values of the names in one side's formula."""
        return self.stakes(own, other).of_side("other" if place else "own")

    def results(self, own: Throw, other: Throw) -> list[Result]:
        values = partial(self.values, own=own.modifier, other=other.modifier)
        return [
            formulas.roll_entered(self.formulas[place], throw.faces, values(place))[0]
            for place, throw in enumerate((own, other))
        ]

    def judge(self, own: Result, other: Result, stakes: Stakes) -> Verdict | None:
        """Returns the verdict on two results, or None if both sides throw again."""
        decision = deciding.decide(self.test, own, other, stakes)
        return None if decision.then == "again" else self._verdict(decision)

    def decide(self, own: Throw, other: Throw, passive: bool = False) -> Verdict:
        """Returns the verdict on two throws. One that must be thrown again reads as a tie."""
        first, second = self.results(own, other)
        stakes = self.stakes(own.modifier, other.modifier, passive)
        return self.judge(first, second, stakes) or Verdict(Outcome.TIE, Standing.CLOSED)

    def ruled(self, outcome: str, passive: bool = False) -> Verdict:
        """Returns the verdict for an outcome that the GM imposes."""
        return self._verdict(deciding.ruled(self.test, outcome, passive=passive))

    def chances(
        self, own: int, other: int, passive: bool, budget: Budget | None = None
    ) -> Mapping[Verdict, Fraction]:
        """Returns each verdict's chance. Raises `GameError` if too costly, or if it cannot end."""
        found = deciding.chances(self.test, self.stakes(own, other, passive), budget)
        return {self._verdict(decision): chance for decision, chance in found.items()}

    def critical(self, result: Result) -> int | None:
        criticals, natural = self.test.criticals, sum(result.kept)
        return natural if criticals and natural in (criticals.best, criticals.worst) else None

    def _verdict(self, decision: Decision) -> Verdict:
        # The entries of a built-in test against a difficulty never held their meaning.
        meanings = decision.meanings if self.is_opposed or not self.is_built_in else ()
        standing = Standing.TRYING if decision.then == "again" else Standing(decision.then)
        outcome = _OUTCOMES.get(decision.outcome, decision.outcome)
        return Verdict(outcome, standing, " ".join(meanings))


def _round_numbers(numbers: range) -> range:
    """Picks few enough round numbers to offer: of 5 to 30, those are 5, 10, 15…"""
    ways = (numbers[-numbers.start % step :: step] for step in (1, 2, 5, 10, 20))
    return next(offered for offered in ways if len(offered) <= MOST_OFFERED)


def plain_d6(formula: Formula, skill: str = "") -> int | None:
    """Counts the d6 of a formula that is only d6, a level (or `skill`), or both. Else None."""
    if not set(formula.names) <= {"level", "difficulty", skill}:
        return None
    match formula.root:
        case Name():
            return 0
        case (Dice() as dice) | Operation("+", Dice() as dice, Name()):
            is_fancy = dice.selection or dice.reroll or dice.explodes or dice.counts
            if isinstance(dice.count, Number) and dice.faces == range(1, 7) and not is_fancy:
                return dice.count.value
    return None


@lru_cache(maxsize=512)
def thawed(frozen: str) -> Rule:
    """Rebuilds a rule from its `Rule.frozen` text."""
    return Rule(frozen)


@lru_cache(maxsize=512)
def _test_in(frozen: str) -> Test:
    return Test.model_validate(json.loads(frozen))


@lru_cache(maxsize=2048)
def _given(frozen: str, option: str, numbers: Numbers, other_numbers: Numbers) -> Rule:
    return Rule(frozen, option, numbers, other_numbers)


@cache
def built_in_rules() -> dict[str, Rule]:
    return {test.key: Rule(test.frozen) for key in BUILT_IN for test in shipped_game(key).tests}


class Rules:
    """A whole game. It may lack a test against a difficulty, or one against a character."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.sheet = game.sheet
        self.bases = {skill.key: skill.base for skill in game.skills.values() if skill.base}
        self.choices = {choice.key: choice for choice in game.choices}
        self.settings = {key for c in game.choices for each in c.options for key in each.numbers}
        self.values = {value.key: game.formula(value.formula) for value in game.values}
        self.pools = {pool.key: pool for pool in (game.hit_points, *game.pools)}
        self.maxima = {key: game.formula(pool.max) for key, pool in self.pools.items()}
        self.conditions = {condition.key: condition for condition in game.conditions}
        self.powers = {power.key: power for power in game.powers}
        self.fields = {each.key: each for each in game.fields}
        self._scales = {s.key: game.scale(group) for group in game.groups for s in group.skills}
        self._group_scales = {group.id: game.scale(group) for group in game.groups}
        named = (*game.skills.values(), *game.values, *self.pools.values())
        self._labels = {each.key: each.name.pair for each in named}
        self.tests = {test.key: thawed(test.frozen) for test in game.tests}
        self.solo = next((rule for rule in self.tests.values() if not rule.is_opposed), None)
        self.opposed = next((rule for rule in self.tests.values() if rule.is_opposed), None)
        self.main = self.solo or next(iter(self.tests.values()))
        self.noticing_skill = game.sheet.noticing or next(iter(game.skills))
        self.initiative_source = game.sheet.initiative or _PLAIN_INITIATIVE
        self.initiative = game.formula(self.initiative_source)
        self.look = query_of(game.look)
        self.words = words_of(game)
        self.rewording = partial(reword, self.words) if self.words else None

    def scale_of(self, skill: str) -> Scale:
        """Returns the scale of one of the game's skills, or the sheet's for any other."""
        return self._scales.get(skill) or self.sheet.scale

    def scales_with(self, own_skills: Iterable[Mapping[str, str]]) -> Scales:
        """Returns the scales with a campaign's own skills, each on the scale of its group."""
        own = {each["key"]: self._group_scales[each["group"]] for each in own_skills}
        return Scales(self._scales | own if own else self._scales, self.sheet.scale)

    def check_power(self, power: Power, skills: Container[str] = ()) -> None:
        """Raises `GameError` unless this game can play it. It may test any of `skills`."""
        if power.skill not in self._spans and power.skill in skills:
            power = power.model_copy(update={"skill": next(iter(self._scales))})
        check_power(self.game, power, self._spans)

    def own_power(self, table: Mapping[str, Any], skills: Container[str] = ()) -> Power:
        """Reads a sheet's own power. One that this game cannot play keeps its name and text."""
        power = Power.model_validate(table)
        try:
            self.check_power(power, skills)
        except GameError:
            return Power(name=power.name, key=power.key, text=power.text)
        return power

    @cached_property
    def _spans(self) -> dict[str, bounds.Span]:
        return spans_of(self.game)

    def label(self, key: str) -> tuple[str, str]:
        """Returns the Portuguese and English names of a skill, a value or a pool."""
        return self._labels.get(key, (key, key))

    @property
    def middling_difficulty(self) -> int:
        middling = self.main.test.middling
        return min(self.main.usual_difficulties or [0], key=lambda each: abs(each - middling))

    @property
    def bonuses(self) -> range:
        """The bonuses that the GM may give in some contest."""
        opposed = (rule.bonuses for rule in self.tests.values() if rule.is_opposed)
        return max(opposed, key=len, default=range(1))

    @property
    def offered_difficulties(self) -> list[int]:
        """The usual difficulties of all its tests."""
        return sorted({n for rule in self.tests.values() for n in rule.usual_difficulties})

    @property
    def has_other_difficulties(self) -> bool:
        offered = set(self.offered_difficulties)
        return any(not offered.issuperset(rule.difficulties) for rule in self.tests.values())

    @property
    def allows_marginal(self) -> bool:
        return any(rule.allows_marginal for rule in self.tests.values())

    @property
    def gm_picks_initiative(self) -> bool:
        return "level" in self.initiative.names

    @property
    def initiative_skill(self) -> str:
        """The skill that initiative adds, if the game names just one."""
        names = list(self.initiative.names)
        return names[0] if len(names) == 1 and names[0] in self._scales else ""

    @cached_property
    def die_sizes(self) -> list[int]:
        """The sizes of its tests' dice, those of the main test first."""
        sides = (side for rule in (self.main, *self.tests.values()) for side in rule.formulas)
        dice = (node for side in sides for node in side.nodes if isinstance(node, Dice))
        return list(dict.fromkeys(len(each.faces) for each in dice))

    @cached_property
    def d6_only(self) -> bool:
        sides = (side for rule in self.tests.values() for side in rule.formulas)
        nodes = (node for formula in (*sides, self.initiative) for node in formula.nodes)
        return all(node.faces == range(1, 7) for node in nodes if isinstance(node, Dice))


@lru_cache(maxsize=128)
def rules_of(ruleset: str, file: str = "") -> Rules:
    """Returns the rules of a stored game's file or, with none, of a shipped game."""
    return Rules(stored_game(file) if file else shipped_game(ruleset))
