"""A game as one value. Its fields are the keys of a game file; `files` reads and checks one."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from campaigns.games import formulas, names
from campaigns.games.formulas import Formula, fold_name
from campaigns.games.parts import MAX_POWERS, Choice, Condition, Derived, Pool, Power, TextField
from campaigns.games.scales import SHEET_BUDGET, Scale, Scales, span
from campaigns.games.sheets import BASE_HIT_POINTS, DEFAULT_MOVEMENT
from campaigns.games.skills import MAX_SKILLS, Group, Skill
from campaigns.games.texts import (
    Costs,
    Key,
    Keyed,
    Level,
    Name,
    Points,
    Short,
    Source,
    Text,
    Value,
    Word,
)

Natural = Annotated[int, Field(strict=True, ge=-1000, le=1000)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
Then = Literal["past", "trying", "closed", "locked", "again"]
TableRule = Literal["dying", "visibility", "scenery"]
WordKey = Literal[
    "squad", "mission", "skill", "rank", "gm", "hit_points",
    "enlistment", "service_record", "origin", "dossier", "barracks", "recruit",
]  # fmt: skip
Paint = Literal[
    "desk", "paper", "paper_shade", "field", "ink", "ink_soft", "line", "line_strong",
    "accent", "accent_wash", "on_accent", "bar", "on_bar",
]  # fmt: skip

PLAIN_WORDS: Mapping[WordKey, Word] = {
    "squad": Word(pt="Grupo", en="Party"),
    "mission": Word(pt="Aventura", en="Adventure"),
    "skill": Word(pt="Habilidade", en="Skill"),
    "rank": Word(pt="Título", en="Title"),
    "gm": Word(pt="Mestre", en="GM"),
    "hit_points": Word(pt="Pontos de vida", en="Hit points"),
    "enlistment": Word(pt="Criação de personagem", en="Character creation"),
    "service_record": Word(pt="Trajetória", en="Record", gender="f"),
    "origin": Word(pt="Origem", en="Origin"),
    "dossier": Word(pt="Ficha de personagem", en="Character sheet"),
    "barracks": Word(pt="Base", en="Base", gender="f"),
    "recruit": Word(pt="Novato", en="Newcomer"),
}


class SheetRules(Value):
    """What a game allows on a sheet. A field that is `stated` has a default in its property."""

    model_config = ConfigDict(serialize_by_alias=True)

    levels: tuple[Level, Level]
    stated_start: Level | None = Field(default=None, alias="start")
    points: Points | None = None  # with none, levels are typed
    costs: Costs = ()
    award: Points = 0
    hit_points: Source | None = None
    initiative: Source | None = None  # `level` in it is that of a skill which the GM picks
    defence: Short | None = None  # the value that is an attack's difficulty
    movement: Points = DEFAULT_MOVEMENT
    noticing: Short | None = None  # the skill that the GM tests in secret for everyone
    stated_npc_level: Level | None = Field(default=None, alias="npc_level")
    stated_npc_levels: tuple[Level, Level] | None = Field(default=None, alias="npc_levels")
    justified: StrictBool = False  # the backstory must account for each skill bought
    coverage: StrictBool = False  # advise one specialist and one backup for each skill

    @property
    def start(self) -> int:
        """The level of a skill that a player's sheet leaves out."""
        return self.levels[0] if self.stated_start is None else self.stated_start

    @property
    def npc_level(self) -> int:
        """The level of a skill that an NPC's sheet leaves out."""
        return self.start if self.stated_npc_level is None else self.stated_npc_level

    @property
    def scale(self) -> Scale:
        """The scale of the groups that have none of their own."""
        return Scale(
            *self.levels,
            start=self.start,
            costs=self.costs,
            budget=SHEET_BUDGET if self.uses_points else None,
            follows_cap=self.uses_points,
            npc_level=self.npc_level,
            npc_levels=span(*(self.stated_npc_levels or self.levels)),
        )

    @property
    def npc_levels(self) -> range:
        return self.scale.npc_levels

    @property
    def any_levels(self) -> tuple[int, int]:
        return self.scale.any_levels

    @property
    def uses_points(self) -> bool:
        return self.points is not None

    @property
    def shows_bonuses(self) -> bool:
        return self.scale.shows_bonuses

    def levels_up_to(self, cap: int) -> range:
        return self.scale.levels_up_to(cap)

    def price(self, level: int) -> int:
        return self.scale.price(level)


class Build(Value):
    name: Name
    levels: dict[Short, Level] = Field(max_length=MAX_SKILLS)  # the most important skill first

    @model_validator(mode="before")
    @classmethod
    def _from_pairs(cls, given: Any) -> Any:
        pairs = given.get("levels") if isinstance(given, dict) else None
        is_pairs = isinstance(pairs, list) and all(
            isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs
        )
        return given | {"levels": dict(given["levels"])} if is_pairs else given

    @model_serializer(mode="wrap")
    def _as_pairs(self, as_table: Any, info: Any) -> Any:
        """Writes the levels as pairs, since PostgreSQL does not keep a JSON object's order."""
        table = as_table(self)
        pairs = [list(pair) for pair in self.levels.items()]
        return table | {"levels": pairs} if info.mode_is_json() else table

    def fitted(self, budget: int, cap: int, scales: Scales) -> dict[str, int]:
        """Fits the levels to a budget and a cap. The least important skills give way first."""
        levels: dict[str, int] = {}
        for key, level in self.levels.items():
            scale, left = scales[key], budget - scales.spent(levels)
            level = min(level, scale.levels_up_to(cap)[-1])
            while level > scale.start and scales.spent({key: level}) > left:
                level -= 1
            levels[key] = level
        return scales.raised(levels)


class StockItem(Value):
    """An item that a campaign's armoury starts with."""

    name: Name
    skills: tuple[Short, ...] = Field(default=(), max_length=5)  # the first that a campaign has
    damage: Source = ""
    range: Annotated[int, Field(strict=True, ge=1, le=9999)] | None = None
    ammunition: Annotated[int, Field(strict=True, ge=1, le=999)] | None = None
    armour: Annotated[int, Field(strict=True, ge=0, le=99)] = 0
    expendable: StrictBool = False


class IfPassive(Value):
    then: Then
    meanings: tuple[Key, ...] = Field(default=(), max_length=4)


class Line(Value):
    """A case of a test's outcome. Of those that share a `key`, the GM's ruling means the last."""

    when: Source = ""
    key: Key
    name: Name | None = None  # one line with this key has it
    then: Then
    meanings: tuple[Key, ...] = Field(default=(), max_length=4)
    if_passive: IfPassive | None = None  # instead, when the other side is unaware
    mark: Literal["star", "check", "equal", "cross", "burst"] | None = None


class Situation(Value):
    """Other words for a contest's meanings, when these two skills meet."""

    skills: tuple[Short, Short]
    meanings: dict[Key, Text] = Field(max_length=30)


class Criticals(Value):
    """The sums of kept faces that a character's dice are flagged for."""

    best: Natural
    worst: Natural


class Marginal(Value):
    """An outcome that the GM may let pass as a success."""

    outcome: Key
    granted: Text | None = None
    denied: Text | None = None


class Switch(Value):
    """An option at a roll, such as advantage, which throws other dice."""

    name: Name
    own: Source


class Test(Value):
    __test__ = False  # This stops pytest from collecting the class.

    key: Key
    name: Name
    own: Source
    other: Source
    difficulties: tuple[Level, Level] | None = None  # with none, it is against a character
    usual_difficulties: tuple[Level, Level] | None = None
    middling_difficulty: Level | None = None
    bonus: Annotated[int, Field(strict=True, ge=0, le=5)] = 5  # the most that the GM may give
    modifiers: tuple[Level, Level] | None = None  # the least and most that a roll adds to its level
    options: dict[Key, Switch] = Field(default={}, max_length=4)
    criticals: Criticals | None = None
    marginal: Marginal | None = None
    outcomes: tuple[Line, ...] = Field(min_length=1, max_length=20)
    meanings: dict[Key, Text] = Field(default={}, max_length=30)  # may name {agent} and {reactor}
    situations: tuple[Situation, ...] = Field(default=(), max_length=10)
    # What its formulas may name on a sheet: each way to write it, with its key. The game fills
    # this in, so that a roll's copy of the test can be read when the game has changed.
    sheet_names: tuple[tuple[str, str], ...] = Field(default=(), exclude=True)

    @property
    def frozen(self) -> str:
        """The test as JSON, as an entry of the log keeps it."""
        table = self.model_dump(mode="json", exclude_defaults=True)
        table |= {"sheet_names": self.sheet_names} if self.sheet_names else {}
        return json.dumps(table, ensure_ascii=False, separators=(",", ":"), sort_keys=True)

    def with_option(self, key: str) -> "Test":
        """Returns the test with an option's dice. An empty key changes nothing."""
        return self.model_copy(update={"own": self.options[key].own}) if key else self

    def knowing(self, sheet_names: Mapping[str, str]) -> "Test":
        """Returns the test with those of the sheet's names that occur in its formulas."""
        sources = [self.own, self.other, *(option.own for option in self.options.values())]
        text = fold_name(" ".join([*sources, *(line.when for line in self.outcomes)]))
        found = {fold_name(name): key for name, key in sheet_names.items()}
        kept = tuple(sorted(pair for pair in found.items() if pair[0] in text))
        return self.model_copy(update={"sheet_names": kept})

    @property
    def is_opposed(self) -> bool:
        return self.difficulties is None

    @property
    def usual(self) -> range:
        """The difficulties that a screen offers first."""
        low, high = self.usual_difficulties or self.difficulties or (0, -1)
        return range(low, high + 1)

    @property
    def middling(self) -> int:
        if self.middling_difficulty is not None:
            return self.middling_difficulty
        return (self.usual.start + self.usual.stop) // 2

    @property
    def outcome_names(self) -> dict[str, Name]:
        return {line.key: line.name for line in self.outcomes if line.name}

    def meaning(self, key: str, skills: tuple[str, str] | None = None) -> Text:
        """Returns a meaning's text. `skills` are the keys of the agent's and the reactor's."""
        special = next((each.meanings for each in self.situations if each.skills == skills), {})
        return special.get(key) or self.meanings[key]


class Paragraph(Value):
    text: Text  # may name the campaign's {points}, {cap} and {award}
    case: Text | None = None  # makes it a row of a table, with this heading
    standing: Literal["rule", "reading", "house"] = "rule"
    unless: TableRule | None = None  # left out of a campaign that plays with that rule


class Section(Value):
    title: Name
    shows: Literal["odds", "skills"] | None = None  # a table made from the game, before the text
    paragraphs: tuple[Paragraph, ...] = Field(default=(), max_length=40)


class Look(Value):
    heading: Literal["typewriter", "serif", "sans"] = "sans"
    light: dict[Paint, Colour] = Field(default={})
    dark: dict[Paint, Colour] = Field(default={})


class Game(Value):
    format: Literal[1, 2]
    name: Name
    credit: Text | None = None
    summary: Text | None = None
    own_rules: tuple[TableRule, ...] = Field(
        default=(), max_length=3
    )  # a campaign may borrow the others
    words: dict[WordKey, Word] = Field(default={})
    sheet: SheetRules
    groups: tuple[Group, ...] = Field(min_length=1, max_length=12)
    choices: tuple[Choice, ...] = Field(default=(), max_length=8)
    values: tuple[Derived, ...] = Field(default=(), max_length=30)
    pools: tuple[Pool, ...] = Field(default=(), max_length=8)
    conditions: tuple[Condition, ...] = Field(default=(), max_length=50)
    powers: tuple[Power, ...] = Field(default=(), max_length=MAX_POWERS)
    fields: tuple[TextField, ...] = Field(default=(), max_length=20)
    tests: tuple[Test, ...] = Field(min_length=1, max_length=6)  # in a file, a table by key
    builds: tuple[Build, ...] = Field(default=(), max_length=20)
    armoury: tuple[StockItem, ...] = Field(default=(), max_length=50)
    look: Look = Look()
    rules: tuple[Section, ...] = Field(default=(), max_length=30)

    @field_validator("tests")
    @classmethod
    def _knowing_the_sheet(cls, tests: tuple[Test, ...], info: ValidationInfo) -> tuple[Test, ...]:
        """Gives each test the sheet's names. Format 1 has none, so `4d6-h` never means a skill."""
        parts = (info.data.get(key, ()) for key in ("groups", "choices", "values", "pools"))
        known = _sheet_names(*parts) | names.OF_HIT_POINTS if info.data.get("format") == 2 else {}
        return tuple(test.knowing(known) for test in tests)

    def as_json(self) -> dict[str, Any]:
        """Returns the game as JSON data, from which `Game.model_validate` makes the same game."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def word(self, key: WordKey) -> Word:
        return self.words.get(key) or PLAIN_WORDS[key]

    def test(self, key: str) -> Test:
        return {test.key: test for test in self.tests}[key]

    @property
    def skills(self) -> dict[str, Skill]:
        return {skill.key: skill for group in self.groups for skill in group.skills}

    @property
    def group_keys(self) -> list[str]:
        return [group.id for group in self.groups]

    @property
    def may_borrow(self) -> bool:
        """Whether it lacks a dying, visibility or scenery rule of its own."""
        return len(set(self.own_rules)) < len(get_args(TableRule))

    @property
    def has_specialties(self) -> bool:
        return any(skill.specialties is not None for skill in self.skills.values())

    @property
    def asks_reasons(self) -> bool:
        """Whether the builder has room for text under each skill."""
        return self.sheet.justified or self.has_specialties

    @property
    def offers(self) -> dict[str, tuple[Skill, Group]]:
        """The skills that a new campaign may add, by key."""
        return {skill.key: (skill, group) for group in self.groups for skill in group.offers}

    @property
    def hit_points(self) -> Pool:
        """The pool that every game has."""
        name = Name(pt=self.word("hit_points").pt, en=self.word("hit_points").en)
        stated = self.sheet.hit_points
        most = str(BASE_HIT_POINTS) if stated is None else stated
        return Pool(name=name, key=names.HIT_POINTS, max=most)

    @property
    def takes_powers(self) -> bool:
        """Whether a sheet may have powers: the game's, or some that its player writes."""
        return self.format > 1 or any(group.players_add for group in self.groups)

    @property
    def tested(self) -> dict[str, Keyed]:
        """What a test can be of: the skills, and the pools that are rolled."""
        return {**self.skills, **{pool.key: pool for pool in self.pools if pool.rolled}}

    def scale(self, group: Group) -> Scale:
        scale = self.sheet.scale
        if group.levels:
            low, high = group.levels
            scale = Scale(low, high, low, npc_level=low, npc_levels=span(low, high))
        if group.start is not None:
            scale = replace(scale, start=group.start, npc_level=group.start)
        if group.points is not None:
            scale = replace(scale, budget=group.id)
        return replace(scale, costs=group.costs or scale.costs)

    @property
    def any_levels(self) -> tuple[int, int]:
        """The lowest and highest level that any skill can have."""
        ends = [end for group in self.groups for end in self.scale(group).any_levels]
        return min(ends), max(ends)

    @property
    def sheet_names(self) -> dict[str, str]:
        """Each way to write what a formula may name on a sheet, with its key."""
        own = _sheet_names(self.groups, self.choices, self.values, self.pools)
        return own | names.OF_HIT_POINTS if self.format > 1 else own

    def formula(self, source: str) -> Formula:
        """Reads a formula of the sheet, of a power or of an item."""
        return formulas.parse(source, names.LEVEL | self.sheet_names | {"level": "level"})

    @property
    def format_2_key(self) -> str | None:
        """The first key in use that format 1 does not have."""
        lists = ("choices", "values", "pools", "conditions", "powers", "fields")
        used: dict[str, object] = {key: getattr(self, key) for key in lists}
        used["sheet.defence"] = self.sheet.defence
        for n, group in enumerate(self.groups, 1):
            for key in ("levels", "start", "points", "costs"):
                used[f"groups.{n}.{key}"] = getattr(group, key) not in (None, ())
            used[f"groups.{n}.skills"] = any(s.base for s in (*group.skills, *group.offers))
        for test in self.tests:
            used[f"tests.{test.key}.modifiers"] = test.modifiers
            used[f"tests.{test.key}.options"] = test.options
        return next((key for key, is_used in used.items() if is_used), None)


def _sheet_names(
    groups: Iterable[Group],
    choices: Iterable[Choice],
    values: Iterable[Derived],
    pools: Iterable[Pool],
) -> dict[str, str]:
    parts: list[Keyed] = [*(skill for group in groups for skill in group.skills), *values, *pools]
    settings = (key for choice in choices for option in choice.options for key in option.numbers)
    return {key: key for key in settings} | {
        written: part.key for part in parts for written in (part.name.en, part.name.pt, part.key)
    }
