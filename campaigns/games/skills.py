"""A game's skills, and the groups that they are listed in."""

from typing import Literal, Self

from pydantic import Field, StrictBool

from campaigns.games.formulas import fold_name
from campaigns.games.texts import Costs, Key, Keyed, Level, Name, Points, Short, Value

MAX_SKILLS = 200


class Skill(Keyed):
    base: Short | None = None  # the skill that it rests on, such as its attribute
    hint: Name | None = None  # what it is for, as the builder shows it
    opposed_by: tuple[Short, ...] = Field(default=(), max_length=10)
    # If it has this list, each level brings one specialty, and these are suggested.
    specialties: tuple[Name, ...] | None = Field(default=None, max_length=50)

    @classmethod
    def named(cls, key: str, portuguese: str, english: str) -> Self:
        """Makes a skill that is in no game's file, such as a campaign's own. Nothing is checked."""
        return cls.model_construct(key=key, name=Name.model_construct(pt=portuguese, en=english))


class Group(Value):
    name: Name
    key: Key | None = None
    kind: Literal["attributes", "skills", "spells", "traits"] = "skills"
    training: StrictBool = False  # raising one of its skills needs a teacher or a course
    players_add: StrictBool = False  # to their own sheets, for the GM to approve
    skills: tuple[Skill, ...] = Field(default=(), max_length=MAX_SKILLS)
    offers: tuple[Skill, ...] = Field(
        default=(), max_length=10
    )  # a new campaign may take these too
    # Its own range and budget, in place of the sheet's.
    levels: tuple[Level, Level] | None = None
    start: Level | None = None
    points: Points | None = None
    costs: Costs = ()

    @property
    def id(self) -> str:
        return self.key or fold_name(self.name.pt)
