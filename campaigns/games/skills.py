"""A game's skills, and the groups that they are listed in."""

from typing import Any, Literal, Self

from pydantic import Field, StrictBool, model_serializer, model_validator

from campaigns.games.formulas import fold_name
from campaigns.games.texts import Key, Name, Short, Value

MAX_SKILLS = 200


class Skill(Value):
    """Written as its name alone, or as a table with a `name`."""

    name: Name
    key: Short  # by default its Portuguese name, in lower case and without accents
    hint: Name | None = None  # what it is for, as the builder shows it
    opposed_by: tuple[Short, ...] = Field(default=(), max_length=10)
    # If it has this list, each level brings one specialty, and these are suggested.
    specialties: tuple[Name, ...] | None = Field(default=None, max_length=50)

    @classmethod
    def named(cls, key: str, portuguese: str, english: str) -> Self:
        """Makes a skill that is in no game's file, such as a campaign's own. Nothing is checked."""
        return cls.model_construct(key=key, name=Name.model_construct(pt=portuguese, en=english))

    @model_validator(mode="before")
    @classmethod
    def _with_key(cls, given: Any) -> Any:
        if isinstance(given, str) or (isinstance(given, dict) and given.keys() & {"pt", "en"}):
            given = {"name": given}
        if not isinstance(given, dict) or "key" in given:
            return given
        name = given.get("name")
        if isinstance(name, dict):
            name = name.get("pt") or name.get("en")
        name = name.pt if isinstance(name, Name) else name
        return given | {"key": fold_name(name[:200])} if isinstance(name, str) else given

    @model_serializer(mode="wrap")
    def _shortest(self, as_table: Any) -> Any:
        table = as_table(self)
        if self.key == fold_name(self.name.pt):
            del table["key"]
        return table["name"] if len(table) == 1 else table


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

    @property
    def id(self) -> str:
        return self.key or fold_name(self.name.pt)
