"""What a sheet may have besides its skills: choices, values, pools, conditions, powers, fields."""

from typing import Annotated, Any, Literal

from pydantic import Field, StrictBool

from campaigns.games.formulas import fold_name
from campaigns.games.texts import Key, Keyed, Level, Short, Source, Text

MAX_POWERS = 500
MOST_IN_A_POOL = 999

Amount = Annotated[int, Field(strict=True, ge=1, le=MOST_IN_A_POOL)]
Setting = Annotated[int, Field(strict=True, ge=-999, le=999)]


class Option(Keyed):
    """One of the answers to a `Choice`, such as a class."""

    text: Text | None = None
    sets: dict[Short, Setting] = Field(default={}, max_length=12)
    powers: tuple[Short, ...] = Field(default=(), max_length=50)

    @property
    def numbers(self) -> dict[str, int]:
        """What it `sets`, by the keys that formulas use."""
        return {fold_name(name): number for name, number in self.sets.items()}


class Choice(Keyed):
    """A question on a sheet, such as its class, which takes one of the options."""

    options: tuple[Option, ...] = Field(min_length=1, max_length=50)

    def option(self, key: str | None) -> Option | None:
        return next((option for option in self.options if option.key == key), None)


class Derived(Keyed):
    """A number that follows from the rest of a sheet. A file lists these as `values`."""

    formula: Source


class Pool(Keyed):
    """Points that are spent and regained in play."""

    max: Source
    starts: Literal["full", "empty"] = "full"
    refills: Literal["rest", "scene", "mission", "never"] = "mission"
    rolled: StrictBool = False  # it can be tested as a skill is, at its present amount

    def refills_at(self, moment: Literal["rest", "scene", "mission"]) -> bool:
        """Whether the pool refills at that moment. A mission's end is also a rest."""
        lengths = ("scene", "rest", "mission", "never")
        return lengths.index(self.refills) <= lengths.index(moment)


class Condition(Keyed):
    text: Text | None = None
    modifier: Level = 0
    skills: tuple[Short, ...] = Field(default=(), max_length=50)  # with none, it bears on all
    option: Key | None = None  # forced in the tests that have it
    rounds: Annotated[int, Field(strict=True, ge=1, le=99)] | None = None
    cannot_act: StrictBool = False

    def bears_on(self, skill: str) -> bool:
        return not self.skills or skill in self.skills


class Power(Keyed):
    """A spell, a move or a feat: a cost, a test and an effect, each of which may be missing."""

    text: Text | None = None
    cost: dict[Short, Amount] = Field(default={}, max_length=4)  # by pool
    skill: Short | None = None
    damage: Source = ""
    heals: Source = ""
    gives: Short | None = None  # a condition

    @property
    def has_targets(self) -> bool:
        return bool(self.damage or self.heals or self.gives)

    def as_table(self) -> dict[str, Any]:
        """Returns the power as a sheet stores it: always a table, and always with its key."""
        table = self.model_dump(mode="json", exclude_defaults=True)
        is_only_a_name = not isinstance(table, dict) or "name" not in table
        return ({"name": table} if is_only_a_name else table) | {"key": self.key}


class TextField(Keyed):
    """A text that a sheet has room for, such as an age."""

    long: StrictBool = False
