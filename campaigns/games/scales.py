"""The levels that a skill can have, and what they cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from campaigns.games import formulas, names
from campaigns.games.formulas import Formula, FormulaError, bounds
from campaigns.games.sheets import ANY_LEVEL

SHEET_BUDGET = ""
MOST_POINTS = 999


@dataclass(frozen=True)
class Scale:
    """The sheet's rules for levels, with whatever a group states in their place."""

    lowest: int = 0
    highest: int = 0
    start: int = 0  # the level of a skill that a player's sheet leaves out
    costs: tuple[int | str, ...] = ()  # of each level above the lowest; the last goes on
    budget: str | None = None  # `SHEET_BUDGET`, a group's key, or None if levels are typed
    follows_cap: bool = False  # a campaign's cap takes the place of `highest`
    npc_level: int = 0
    npc_levels: range = range(1)

    @property
    def is_priced(self) -> bool:
        return self.budget is not None

    @property
    def any_levels(self) -> tuple[int, int]:
        """The lowest and highest that a player's character or an NPC can have."""
        return min(self.lowest, self.npc_levels.start), max(self.highest, self.npc_levels.stop - 1)

    @property
    def draft_levels(self) -> range:
        """The levels that a sheet can hold, even against the rules."""
        return span(min(ANY_LEVEL[0], self.lowest), max(ANY_LEVEL[-1], self.highest))

    @property
    def shows_bonuses(self) -> bool:
        """Whether levels are written with their sign."""
        return self.lowest < 0

    def unwritten_level(self, *, is_npc: bool) -> int:
        """Returns the level of a skill that a sheet leaves out."""
        return self.npc_level if is_npc else self.start

    def levels_up_to(self, cap: int) -> range:
        """Returns the levels that a player's character may have."""
        return span(self.lowest, cap if self.follows_cap else self.highest)

    def step(self, level: int) -> int:
        """Returns the points that take a skill to this level from the one below."""
        costs = self.costs or (1,)
        cost = costs[min(level - self.lowest, len(costs)) - 1]
        return cost if isinstance(cost, int) else _worked_out(cost, level)

    def cost(self, level: int) -> int:
        """Returns the points that take a skill from the lowest level to this one."""
        return sum(map(self.step, span(self.lowest + 1, level)))

    def price(self, level: int) -> int:
        """Returns the points that take a skill from `start` to this level, or 0 if unpriced."""
        return self.cost(level) - self.cost(self.start) if self.is_priced else 0


@dataclass(frozen=True)
class Scales:
    """The scale of every skill. One that is not listed has the sheet's."""

    by_skill: Mapping[str, Scale]
    otherwise: Scale

    def __getitem__(self, skill: str) -> Scale:
        return self.by_skill.get(skill, self.otherwise)

    def spent(self, levels: Mapping[str, int], budget: str = SHEET_BUDGET) -> int:
        """Returns what these levels take from one budget."""
        return sum(self[k].price(level) for k, level in levels.items() if self[k].budget == budget)

    def raised(self, levels: Mapping[str, int]) -> dict[str, int]:
        """Returns the levels that are not where a new sheet starts."""
        return {key: level for key, level in levels.items() if level != self[key].start}


def span(low: int, high: int) -> range:
    return range(low, high + 1)


def cost_formula(source: str) -> Formula:
    return formulas.parse(source, names.LEVEL)


@lru_cache(maxsize=4096)
def _worked_out(source: str, level: int) -> int:
    try:
        cost = bounds.constant(cost_formula(source).root, {"level": level})
    except FormulaError:  # at a level that the game was not made for
        return MOST_POINTS
    return min(max(cost, 0), MOST_POINTS)
