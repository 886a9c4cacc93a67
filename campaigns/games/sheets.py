"""A sheet, and what a game allows on one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, get_args

from campaigns.games import game as game_file
from campaigns.games.builds import Build
from campaigns.games.formulas import Formula, FormulaError, bounds
from campaigns.games.game import Game, TableRule
from campaigns.games.skills import Skill, SkillGroup

ANY_LEVEL = range(-20, 21)
STORED_LEVELS = range(-100, 101)
BASE_HIT_POINTS = 10
MOST_HIT_POINTS = 999
DEFAULT_MOVEMENT = 9


@dataclass(frozen=True)
class Sheet:
    """A character as a player writes it down. The mappings are by skill key.

    A skill is justified by a line in `justifications`, or by a passage of the backstory in
    `citations`. Hit points and movement are the game's defaults when they are None.
    """

    name: str = ""
    backstory: str = ""
    skills: Mapping[str, int] = field(default_factory=dict)
    justifications: Mapping[str, str] = field(default_factory=dict)
    specialties: Mapping[str, Sequence[str]] = field(default_factory=dict)
    citations: Mapping[str, str] = field(default_factory=dict)
    rank: str = ""
    nationality: str = ""
    equipment: str = ""
    notes: str = ""
    hit_points: int | None = None
    movement: int | None = None
    unspent: int = 0

    @property
    def name_with_rank(self) -> str:
        """`Cabo Zé`, whether or not the name already has the rank in it."""
        has_rank = f" {self.rank} ".casefold() in f" {self.name} ".casefold()
        return self.name if has_rank else f"{self.rank} {self.name}".strip()

    @property
    def spent(self) -> int:
        """At one point a level. `SheetRules.spent` knows a game's own prices."""
        return sum(max(level, 0) for level in self.skills.values())


@dataclass(frozen=True)
class SheetRules:
    """A skill that a player's sheet leaves out is at level `start`."""

    skills: tuple[Skill, ...]
    groups: tuple[str, ...]
    uses_points: bool
    npc_level: int  # of a skill that an NPC's sheet leaves out
    npc_levels: range
    builds: tuple[Build, ...] = ()
    may_borrow: bool = False  # lacks a dying, visibility or scenery rule of its own
    group_rules: Mapping[str, SkillGroup] = field(default_factory=dict)
    own_levels: range = ANY_LEVEL  # of a player's character, before any house rule
    start: int = 0
    costs: tuple[int, ...] = ()  # of each level above the lowest; the last goes on
    hit_points: Formula | None = None
    movement: int = DEFAULT_MOVEMENT
    justified: bool = False
    coverage: bool = False

    @classmethod
    def of(cls, game: Game) -> Self:
        sheet = game.sheet
        hit_points = game.formula(sheet.hit_points) if sheet.hit_points else None
        groups = {
            g.id: SkillGroup(g.id, g.name.pair, g.kind, g.training, g.players_add)
            for g in game.groups
        }
        return cls(
            skills=tuple(_skill(each, groups[g.id]) for g in game.groups for each in g.skills),
            groups=tuple(groups),
            uses_points=sheet.points is not None,
            npc_level=sheet.npc_default,
            npc_levels=_span(*(sheet.npc_levels or sheet.levels)),
            builds=tuple(Build(*build.name.pair, build.levels) for build in game.builds),
            may_borrow=len(set(game.own_rules)) < len(get_args(TableRule)),
            group_rules=groups,
            own_levels=_span(*sheet.levels),
            start=sheet.starting_level,
            costs=sheet.costs,
            hit_points=hit_points,
            movement=sheet.movement,
            justified=sheet.justified,
            coverage=sheet.coverage,
        )

    def levels(self, cap: int) -> range:
        """What a player's character may have."""
        return _span(self.own_levels[0], cap) if self.uses_points else self.own_levels

    @property
    def draft_levels(self) -> range:
        """What a sheet can hold, even against the rules."""
        ends = (*ANY_LEVEL, self.own_levels[0], self.own_levels[-1])
        return _span(min(ends), max(ends))

    @property
    def shows_bonuses(self) -> bool:
        """Whether levels are written with their sign."""
        return self.own_levels[0] < 0

    @property
    def has_specialties(self) -> bool:
        return any(skill.specialties is not None for skill in self.skills)

    @property
    def asks_reasons(self) -> bool:
        """Whether the builder has room for text under each skill."""
        return self.justified or self.has_specialties

    def price(self, level: int) -> int:
        """The points that take a skill from `start` to this level."""
        return self._cost(level) - self._cost(self.start)

    def _cost(self, level: int) -> int:
        steps, costs = max(level - self.own_levels[0], 0), self.costs or (1,)
        return sum(costs[:steps]) + max(steps - len(costs), 0) * costs[-1]

    def spent(self, sheet: Sheet) -> int:
        return sum(map(self.price, sheet.skills.values()))

    def hit_points_at(self, level_of: Callable[[str], int]) -> int:
        """The default, for a character with these levels."""
        if not self.hit_points:
            return BASE_HIT_POINTS
        levels = {key: level_of(key) for key in self.hit_points.names}
        try:
            return min(max(bounds.constant(self.hit_points.root, levels), 1), MOST_HIT_POINTS)
        except FormulaError:  # at a level that the game was not made for
            return BASE_HIT_POINTS


def _span(low: int, high: int) -> range:
    return range(low, high + 1)


def _skill(skill: game_file.Skill, group: SkillGroup) -> Skill:
    named = skill.specialties
    specialties = None if named is None else tuple(name.pair for name in named)
    hint = skill.hint.pair if skill.hint else ("", "")
    return Skill(skill.key, *skill.name.pair, group.key, skill.opposed_by, specialties, hint, group)
