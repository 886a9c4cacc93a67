"""The shape of the files in `stories/`. A player is a number from 1, in the troupe's order."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field

from campaigns.games.texts import Text, Value
from campaigns.notebook.models import Section
from config.demo.pencil import Point
from rolls.maps.editing import Edges

STORIES = Path(__file__).with_name("stories")


class Player(Value):
    gear: tuple[str, ...]  # from the game's armoury, by their Portuguese names


class Hero(Value):
    name: str
    backstory: Text
    levels: dict[str, int]
    choices: dict[str, str]


class Npc(Value):
    name: Text
    levels: dict[str, int]


class Obstacle(Value):
    name: Text
    skill: str
    is_a_contest: bool = False  # against the rival


class Mission(Value):
    name: Text
    obstacles: tuple[Obstacle, ...]


class Cast(Value):
    """The characters and missions of a game that has none in `troupes.py`."""

    heroes: tuple[Hero, ...]
    rival: Npc
    hidden: Npc
    past: Mission
    next: Mission


class Guide(Value):
    """The NPC who speaks in the open scene."""

    name: Text
    levels: dict[str, int] = Field(default_factory=dict)
    notes: Text


class Sketch(Value):
    """What the sketch calls each of its places."""

    description: Text
    start: Text
    marsh: Text
    gate: Text
    bridge: Text
    goal: Text


class Roll(Value):
    """A roll in the story.

    Left empty, it is the character's best skill at a middling difficulty.
    """

    skill: str = ""
    difficulty: int | None = None


class Deed(Value):
    """What follows a post: a player uses a power, or the GM changes a pool or sets a condition."""

    of: int
    power: str = ""
    targets: tuple[int, ...] = ()
    pools: dict[str, int] = Field(default_factory=dict)
    condition: str = ""


class Post(Value):
    by: int | Literal["narrator", "guide"] = "narrator"
    text: Text
    # The dice are real, so the GM has an answer for either way that the last roll falls.
    after_a_failure: Text | None = None
    shows_sketch: bool = False
    roll: Roll | None = None
    to: tuple[int, ...] = ()  # a whisper
    calls: tuple[int, ...] = ()
    deed: Deed | None = None
    attacks: int | None = None  # one of the fight's foes, from 1; the post also ends the turn
    reactions: dict[str, tuple[int, ...]] = Field(default_factory=dict)  # players, by emoji


class Message(Value):
    """A message in the chat."""

    by: int | None = None  # None is the GM
    text: Text
    is_a_reply: bool = False  # to the one before
    reactions: dict[str, tuple[int, ...]] = Field(default_factory=dict)


class Clock(Value):
    name: Text
    size: int
    ticks: int


class Scene(Value):
    name: Text
    notes: Text | None = None
    clock: Clock | None = None
    narration: tuple[Text, ...] = ()  # prepared, and not yet released


class Apart(Value):
    """The scene to which some players leave with the guide."""

    players: tuple[int, ...]
    scene: Scene
    posts: tuple[Post, ...]


class Foes(Value):
    name: Text
    levels: dict[str, int]
    weapon: str
    at: tuple[Point, ...]  # a place for each of them


class Lurker(Value):
    """The part that the troupe's hidden NPC has in the fight."""

    weapon: str
    at: Point


class Fight(Value):
    """How the first scene goes on. Places are in metres, on the picture of `ground.py`."""

    ground: Text  # the picture's description
    covered: Edges
    difficulty: int
    players_at: dict[int, Point]
    foes: Foes
    lurker: Lurker
    posts: tuple[Post, ...]


class Page(Value):
    by: int | None = None  # None is the GM, who has not shown it yet
    section: Section
    title: Text
    text: Text


class Script(Value):
    epilogue: Text  # of the finished mission
    briefing: Text
    cast: Cast | None = None
    players: tuple[Player, ...] = ()
    guide: Guide
    sketch: Sketch
    scene: Scene
    posts: tuple[Post, ...]
    apart: Apart | None = None
    fight: Fight | None = None
    chat: tuple[Message, ...]
    next_scene: Scene
    pages: tuple[Page, ...]


def has_a_story(game: str) -> bool:
    return (STORIES / f"{game}.toml").exists()


def read_script(name: str) -> Script:
    return Script.model_validate(tomllib.loads((STORIES / f"{name}.toml").read_text("utf-8")))
