"""A character's sheet as one value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

ANY_LEVEL = range(-20, 21)
STORED_LEVELS = range(-100, 101)
BASE_HIT_POINTS = 10
MOST_HIT_POINTS = 999
DEFAULT_MOVEMENT = 9


@dataclass(frozen=True)
class Sheet:
    """A character as a player writes it down. Its mappings are by key.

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
    choices: Mapping[str, str] = field(default_factory=dict)  # the option taken in each
    fields: Mapping[str, str] = field(default_factory=dict)
    powers: Sequence[str] = ()  # of the game's, besides those that its choices give
    own_powers: Sequence[Mapping[str, Any]] = ()  # each as `Power.as_table` gives it

    @property
    def name_with_rank(self) -> str:
        """The rank and the name, as in `Cabo Zé`, without repeating a rank that the name has."""
        has_rank = f" {self.rank} ".casefold() in f" {self.name} ".casefold()
        return self.name if has_rank else f"{self.rank} {self.name}".strip()

    @property
    def spent(self) -> int:
        """The points spent, at one a level. `Scales.spent` knows a game's own prices."""
        return sum(max(level, 0) for level in self.skills.values())
