"""A map's two panels: all that outlasts a move, and the positions, which are a line each."""

from functools import lru_cache
from typing import NamedTuple, cast
from uuid import UUID

from campaigns.lib.routes import path_to
from campaigns.live.panels import Panel, Panels, panel, shortcut
from campaigns.models import Seat
from campaigns.pictures.covering import version_of
from campaigns.slices import State
from campaigns.state import group_slice
from rolls.combat.wording import CONDITION_NAMES
from rolls.log.state import SceneState, scenes_slice
from rolls.maps.models import Spot
from rolls.maps.seeing import Survey, survey_of
from rolls.maps.state import Ground
from rolls.rules.ground import Area, Extent, Point
from rolls.rules.visibility import Condition

_NO_MAP = {"map": panel("map", ground=None), "spots": panel("spots", lines="")}


class ShownGround(NamedTuple):
    scene_id: UUID
    picture: str  # its address, which changes with what it shows
    description: str
    width: float
    height: float
    covers: tuple[tuple[float, ...], ...]  # the left, top, right and bottom of each, in metres


def map_panels(state: State, seat: Seat, scene: SceneState | None) -> dict[str, Panel]:
    """Gives the panels of a scene that the seat is in. With no scene or no map, they are empty."""
    survey, spots = survey_of(state, seat, scene) if scene else (None, {})
    if not survey:
        return _NO_MAP
    lines = (_line(survey.ground.extent, who, point) for who, point in spots.items())
    return {
        "map": state.once(_map, state.campaign_id, survey),
        "spots": panel("spots", lines="\n".join(lines)),
    }


@shortcut(Spot)
def after_a_move(state: State, seat_id: UUID, shown: Panels) -> Panels:
    if not (ground := "map" in shown and ground_in(shown)):
        return {}
    scene = state[scenes_slice].by_id[ground.scene_id]
    return map_panels(state, state[group_slice].seats[seat_id], scene)


def ground_in(panels: Panels) -> ShownGround | None:
    return cast(ShownGround | None, panels["map"].context["ground"])


@lru_cache(maxsize=4096)
def _line(extent: Extent, who: UUID, point: Point) -> str:
    return "{} {:g} {:g}".format(who, *extent.in_metres(point))


def _map(campaign_id: UUID, survey: Survey) -> Panel:
    return panel(
        "map",
        ground=shown_ground(campaign_id, survey.ground, is_for_gm=survey.is_for_gm),
        is_gm=survey.is_for_gm,
        light="" if survey.light == Condition.NORMAL else str(CONDITION_NAMES[survey.light]),
        tokens=tuple(survey.tokens.values()),
    )


def shown_ground(campaign_id: UUID, ground: Ground, *, is_for_gm: bool) -> ShownGround:
    def edges(area: Area) -> tuple[float, ...]:
        corners = Point(area.left, area.top), Point(area.right, area.bottom)
        return tuple(each for corner in corners for each in ground.extent.in_metres(corner))

    address = ""
    if ground.picture_id:
        version = version_of(ground.picture_id, () if is_for_gm else ground.covers)
        address = f"{path_to('maps:picture', campaign_id, ground.scene_id)}?v={version}"
    covers = tuple(map(edges, ground.covers))
    return ShownGround(ground.scene_id, address, ground.description, *ground.extent, covers)
