"""The scenes' slice of the state, and what a seat knows of a scene."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F

from campaigns.models import Seat
from campaigns.slices import state_slice
from rolls.models import CastMember, Scene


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
    named_npcs: frozenset[UUID]  # those that it brings in openly

    def is_known_to(self, seat: Seat) -> bool:
        """Someone who has left a scene still knows of it."""
        was_there = self.was_for_all or seat.id in self.past_seats
        return seat.is_gm or (was_there and self.status != Scene.Status.PREPARED)

    def includes(self, seat: Seat) -> bool:
        return seat.is_gm or self.cast is None or seat.id in self.seats

    def status_for(self, seat: Seat) -> str:
        """To whoever has left a scene, it is closed."""
        return self.status if self.includes(seat) else Scene.Status.CLOSED


@dataclass(frozen=True, eq=False)
class Scenes:
    by_id: Mapping[UUID | None, SceneState]  # in the order of opening, and then the prepared
    # The NPCs, obstacles and objects that belong to some scene, but to no open one.
    off_stage: frozenset[UUID]

    def names_npc(self, npc_id: UUID, scene_id: UUID | None, reader: Seat | None = None) -> bool:
        """Whether a hidden NPC goes by its name here, as it does for the cast of its own scene."""
        scene = self.by_id.get(scene_id)
        if not scene or scene.cast is None or (reader and not scene.includes(reader)):
            return False
        return npc_id in scene.named_npcs


@state_slice("rolls.Scene rolls.CastMember story.ScenePiece characters.Character")
def scenes_slice(campaign_id: UUID) -> Scenes:
    rows = Scene.objects.filter(campaign=campaign_id)
    if not (scenes := list(rows.order_by(F("opened_at").asc(nulls_last=True), "created_at", "id"))):
        return Scenes({}, frozenset())
    casts: defaultdict[UUID, list[Any]] = defaultdict(list)
    named: defaultdict[UUID, set[UUID]] = defaultdict(set)
    members = CastMember.objects.filter(scene__campaign=campaign_id).order_by("character")
    for scene_id, *member in members.values_list(
        "scene", "character", "character__player", "has_left"
    ):
        casts[scene_id].append(member)
    waiting, present = set[UUID](), set[UUID]()
    for scene_id, status, stays_hidden, *ids in rows.filter(pieces__isnull=False).values_list(
        "id", "status", "pieces__stays_hidden", "pieces__npc", "pieces__obstacle", "pieces__prop"
    ):
        (present if status == Scene.Status.OPEN else waiting).update(filter(None, ids))
        if not stays_hidden:
            named[scene_id].update(filter(None, ids))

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
            named_npcs=frozenset(named[row.id]),
        )

    return Scenes({row.id: frozen(row) for row in scenes}, frozenset(waiting - present))
