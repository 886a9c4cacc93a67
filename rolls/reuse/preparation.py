"""What a GM prepared, as one value with nothing of the group in it.

Copies, originals and a mission's file all hold this. It checks types and references alone, since
`writing.py` judges the contents as the GM's own forms would.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self, TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Strict

Id = Annotated[UUID, Strict(False)]


class Value(BaseModel):
    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", allow_inf_nan=False, defer_build=True
    )

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Identified(Value):
    """Something that others refer to. Its id is that of its row, and no copy reuses it."""

    id: Id


T = TypeVar("T", bound=Identified)


class Gear(Value):
    name: str
    quantity: int = 1
    skill: str = ""
    damage: str = ""
    range: int | None = None
    capacity: int | None = None
    armour: int = 0
    expendable: bool = False


class NamedRoll(Value):
    name: str
    dice: str


class Npc(Identified):
    name: str
    notes: str = ""
    portrait_id: Id | None = None
    max_hit_points: int | None = None
    movement: int
    levels: dict[str, int] = {}
    choices: dict[str, str] = {}
    powers: list[str] = []
    own_powers: list[dict[str, Any]] = []
    named_rolls: list[NamedRoll] = []
    gear: list[Gear] = []


class Prop(Identified):
    name: str
    dno: int
    ip: int = 0
    maker: int = 0
    vulnerable_to: list[str] = []
    weakness: str = ""


class Piece(Identified):
    """The part that one NPC or object has in a scene."""

    stays_hidden: bool = False


class Terms(Value):
    test: str
    skill: str
    difficulty: int | None = None
    bonus: int = 0
    reactor_id: Id | None = None
    reactor_skill: str = ""
    reactor_bonus: int = 0
    passive: bool = False
    visibility: str = ""
    concealed: bool | None = None
    marginal: bool | None = None
    specialty: str = ""
    needs_specialty: bool = False
    option: str = ""
    modifier: int = 0


class Obstacle(Piece):
    name: str
    gm_notes: str = ""
    terms: Terms


class Post(Identified):
    text: str = ""
    character_id: Id | None = None
    picture_ids: list[Id] = []
    calls_everyone: bool = False
    days_to_answer: int | None = None


class ProgressClock(Identified):
    name: str
    size: int
    ticks: int = 0
    hidden: bool = False


class Spot(Identified):
    """Where an NPC or an object stands, in millionths of the map from its top left."""

    x: int
    y: int


class Map(Value):
    picture_id: Id | None = None
    width: float
    height: float
    covers: list[list[int]] = []
    spots: list[Spot] = []


class Scene(Value):
    name: str
    notes: str = ""
    light: str = ""
    npcs: list[Piece] = []
    props: list[Piece] = []
    obstacles: list[Obstacle] = []
    posts: list[Post] = []
    clocks: list[ProgressClock] = []
    map: Map | None = None

    @property
    def is_blank(self) -> bool:
        return self == Scene(name=self.name, light=self.light)

    @property
    def speakers_and_reactors(self) -> list[UUID]:
        ids = [each.character_id for each in self.posts]
        ids += [each.terms.reactor_id for each in self.obstacles]
        return list(filter(None, ids))


class Preparation(Value):
    """Some scenes with their NPCs and objects, and the mission that they make if it has a name."""

    name: str = ""
    briefing: str = ""
    picture_ids: list[Id] = []
    npcs: list[Npc] = []
    props: list[Prop] = []
    scenes: list[Scene] = []

    @property
    def every_picture_id(self) -> list[UUID]:
        ids = [*self.picture_ids, *(npc.portrait_id for npc in self.npcs)]
        for scene in self.scenes:
            ids += [each for post in scene.posts for each in post.picture_ids]
            ids.append(scene.map.picture_id if scene.map else None)
        return list(dict.fromkeys(filter(None, ids)))

    @property
    def skills(self) -> list[str]:
        keys = [key for npc in self.npcs for key in npc.levels]
        keys += [item.skill for npc in self.npcs for item in npc.gear]
        for terms in (each.terms for scene in self.scenes for each in scene.obstacles):
            keys += terms.skill, terms.reactor_skill
        return list(dict.fromkeys(filter(None, keys)))

    def with_skills(self, new_keys: Mapping[str, str]) -> Self:
        """Returns the preparation with other keys for some of its skills."""

        def new(key: str) -> str:
            return new_keys.get(key, key)

        def of_npc(npc: Npc) -> Npc:
            levels = {new(key): level for key, level in npc.levels.items()}
            return npc.but(levels=levels, gear=[it.but(skill=new(it.skill)) for it in npc.gear])

        def of_obstacle(obstacle: Obstacle) -> Obstacle:
            was = obstacle.terms
            terms = was.but(skill=new(was.skill), reactor_skill=new(was.reactor_skill))
            return obstacle.but(terms=terms)

        scenes = [each.but(obstacles=[*map(of_obstacle, each.obstacles)]) for each in self.scenes]
        return self.but(npcs=[*map(of_npc, self.npcs)], scenes=scenes)

    @property
    def is_whole(self) -> bool:
        """Whether each reference to an NPC or an object leads to exactly one."""
        npcs, props = ids_of(self.npcs), ids_of(self.props)
        return _are_distinct([*self.npcs, *self.props]) and all(
            _are_distinct([*scene.npcs, *scene.props])
            and set(scene.speakers_and_reactors) <= ids_of(scene.npcs) <= npcs
            and ids_of(scene.props) <= props
            and _are_distinct(spots := scene.map.spots if scene.map else [])
            and ids_of(spots) <= ids_of([*scene.npcs, *scene.props])
            for scene in self.scenes
        )


def ids_of(things: Iterable[Identified]) -> set[UUID]:
    return {each.id for each in things}


def _are_distinct(things: list[Any]) -> bool:
    return len(ids_of(things)) == len(things)


def first_of_each(*lists: Iterable[T]) -> list[T]:
    """Joins lists. Where several things have one id, the first stays."""
    found: dict[UUID, T] = {}
    for things in lists:
        for each in things:
            found.setdefault(each.id, each)
    return list(found.values())


def of_scenes(scenes: list[Scene], sources: list[Preparation]) -> Preparation:
    """Gives scenes their NPCs and objects, each from the first of the sources that has it."""
    npcs = {each.id: each for source in reversed(sources) for each in source.npcs}
    props = {each.id: each for source in reversed(sources) for each in source.props}
    return Preparation(
        npcs=[npcs[piece.id] for piece in first_of_each(*(each.npcs for each in scenes))],
        props=[props[piece.id] for piece in first_of_each(*(each.props for each in scenes))],
        scenes=scenes,
    )
