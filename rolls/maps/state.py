"""The maps' slices of the state. They hold the open scenes, and any other is read when wanted."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from campaigns.lib import sql
from campaigns.slices import State, state_slice
from rolls.log.state import SceneState
from rolls.maps.models import Map, Spot
from rolls.models import Scene
from rolls.rules.ground import Area, Extent, Point
from rolls.story.models import Placement

Spots = Mapping[UUID, Point]  # by character or object


@dataclass(frozen=True, eq=False)
class Ground:
    """A map, without those who stand on it."""

    id: UUID
    scene_id: UUID
    picture_id: UUID | None
    description: str
    extent: Extent
    covers: tuple[Area, ...]
    pieces: Mapping[UUID, bool]  # its scene's characters and objects, and whether each stays hidden

    def hides(self, point: Point) -> bool:
        return any(each.holds(point) for each in self.covers)


def _grounds(maps: QuerySet[Map]) -> dict[UUID, Ground]:
    if not (rows := list(maps.select_related("picture"))):
        return {}
    pieces: defaultdict[UUID, dict[UUID, bool]] = defaultdict(dict)
    placed = Placement.objects.filter(scene__in=[row.scene_id for row in rows], has_left=False)
    for scene_id, hidden, *ids in placed.values_list("scene", "stays_hidden", "character", "prop"):
        pieces[scene_id].update(dict.fromkeys(filter(None, ids), hidden))
    return {
        row.scene_id: Ground(
            row.id,
            row.scene_id,
            row.picture_id,
            row.picture.description if row.picture else "",
            Extent(row.width, row.height),
            tuple(Area(*each) for each in row.covers),
            pieces[row.scene_id],
        )
        for row in rows
    }


@state_slice("maps.Map rolls.Scene story.Placement pictures.Picture")
def grounds_slice(campaign_id: UUID) -> Mapping[UUID, Ground]:
    """Reads the maps of the open scenes, by scene."""
    maps = Map.objects.filter(scene__campaign=campaign_id, scene__status=Scene.Status.OPEN)
    return _grounds(maps)


@state_slice("maps.Spot maps.Map rolls.Scene")
def spots_slice(campaign_id: UUID) -> Mapping[UUID, Spots]:
    """Reads who stands where in the open scenes, by scene."""
    query = """
        SELECT scene_id, COALESCE(character_id, prop_id), x, y FROM rolls_scene scene
        JOIN maps_map map ON scene_id = scene.id JOIN maps_spot ON map_id = map.id
        WHERE campaign_id = %(campaign)s AND status = 'open'"""
    spots: defaultdict[UUID, dict[UUID, Point]] = defaultdict(dict)
    for scene_id, who, x, y in sql.select(tuple[UUID, UUID, int, int], query, campaign=campaign_id):
        spots[scene_id][who] = Point(x, y)
    return dict(spots)


def ground_of(state: State, scene: SceneState) -> Ground | None:
    if scene.status == Scene.Status.OPEN:
        return state[grounds_slice].get(scene.id)
    return _grounds(Map.objects.filter(scene=scene.id)).get(scene.id)


def spots_of(state: State, scene: SceneState) -> Spots:
    if scene.status == Scene.Status.OPEN:
        return state[spots_slice].get(scene.id, {})
    rows = Spot.objects.filter(map__scene=scene.id).values_list("character", "prop", "x", "y")
    return {character or prop: Point(x, y) for character, prop, x, y in rows}
