"""The scenes' slice of the state, and what a seat knows of a scene."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F

from campaigns.models import Seat
from campaigns.slices import state_slice
from rolls.models import Scene


class SceneState(NamedTuple):
    id: UUID
    name: str
    status: str
    mission_id: UUID | None
    notes: str
    was_for_all: bool
    cast: tuple[UUID, ...] | None  # the characters in it now; None is the whole table
    seats: frozenset[UUID]  # the players of its cast
    past_seats: frozenset[UUID]  # the players of all who were ever in its cast
    former_names: Mapping[UUID | None, str]  # by seat, for those who left; None is the table

    def is_known_to(self, seat: Seat) -> bool:
        """Whether a seat knows of the scene, as someone who has left it still does."""
        was_there = self.was_for_all or seat.id in self.past_seats
        return seat.is_gm or (was_there and self.status != Scene.Status.PREPARED)

    def includes(self, seat: Seat) -> bool:
        return seat.is_gm or self.cast is None or seat.id in self.seats

    def name_for(self, seat: Seat) -> str:
        """Returns the scene's name or, for someone who has left, the name that it had then."""
        if self.includes(seat):
            return self.name
        return self.former_names.get(seat.id if seat.id in self.past_seats else None) or self.name

    def status_for(self, seat: Seat) -> str:
        """Returns the scene's status. To someone who has left, it is closed."""
        return self.status if self.includes(seat) else Scene.Status.CLOSED


@dataclass(frozen=True, eq=False)
class Scenes:
    by_id: Mapping[UUID | None, SceneState]  # in the order of opening, with prepared scenes last
    # The NPCs, obstacles and objects that belong to some scene, but to no open one.
    off_stage: frozenset[UUID]

    def stage_of(self, scene_id: UUID | None) -> UUID | None:
        """Returns a scene's stage: its own id if it has a cast, and otherwise None, the table."""
        scene = self.by_id.get(scene_id)
        return scene.id if scene and scene.cast is not None else None

    def scene_of(self, stage_id: UUID | None) -> UUID | None:
        """Returns a stage's scene. For the table, it is the last opened scene with no cast."""
        return stage_id or self._on_the_table

    @cached_property
    def _on_the_table(self) -> UUID | None:
        for_all = (each for each in reversed(list(self.by_id.values())) if each.cast is None)
        return next((each.id for each in for_all if each.status == Scene.Status.OPEN), None)


@state_slice("rolls.Scene story.Placement characters.Character")
def scenes_slice(campaign_id: UUID) -> Scenes:
    rows = Scene.objects.filter(campaign=campaign_id)
    if not (scenes := list(rows.order_by(F("opened_at").asc(nulls_last=True), "created_at", "id"))):
        return Scenes({}, frozenset())
    casts: defaultdict[UUID, list[Any]] = defaultdict(list)
    names = {row.id: dict[UUID | None, str]({None: row.name_for_all}) for row in scenes}
    waiting, present = set[UUID](), set[UUID]()
    columns = "character__player", "has_left", "known_name", "character", "obstacle", "prop"
    placed = rows.filter(placements__isnull=False).order_by("placements__character")
    for scene_id, status, seat_id, has_left, known_name, *ids in placed.values_list(
        "id", "status", *(f"placements__{column}" for column in columns)
    ):
        if not seat_id:
            (present if status == Scene.Status.OPEN else waiting).update(filter(None, ids))
            continue
        casts[scene_id].append((ids[0], seat_id, has_left))
        if known_name:
            names[scene_id][seat_id] = known_name

    def frozen(row: Scene) -> SceneState:
        staying = [(who, seat) for who, seat, has_left in casts[row.id] if not has_left]
        return SceneState(
            row.id,
            row.name,
            row.status,
            row.mission_id,
            row.notes,
            row.was_for_all,
            cast=tuple(who for who, _seat in staying) if row.has_cast else None,
            seats=frozenset(seat for _who, seat in staying if seat),
            past_seats=frozenset(seat for _who, seat, _has_left in casts[row.id] if seat),
            former_names=names[row.id],
        )

    return Scenes({row.id: frozen(row) for row in scenes}, frozenset(waiting - present))
