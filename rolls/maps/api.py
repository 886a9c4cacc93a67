"""A scene's map over the API. Every length is in metres, and places count from the top left."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Router, Schema
from pydantic import StrictBool, StrictFloat

from campaigns.models import Member
from campaigns.slices import state_of
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from rolls.maps import editing, moving
from rolls.maps.panels import shown_ground
from rolls.maps.seeing import scene_with, survey_of

router = Router(auth=SeatAuth(), tags=["maps"])
_SCENE = f"{CAMPAIGN}/scenes/{{uuid:scene_id}}"
Json = dict[str, Any]


class MapIn(Body):
    picture: UUID | None = Field(None, description="With none, the map is a blank ground.")
    width: StrictFloat
    height: StrictFloat | None = Field(None, description="Only of a blank ground.")
    covered: StrictBool = Field(False, description="Covers the whole map.")


class PositionIn(Body):
    character: UUID = Field(description="An object's id serves too.")
    x: StrictFloat
    y: StrictFloat


class PositionOut(Schema):
    character: UUID
    x: float
    y: float


class ObjectOut(Schema):
    object: UUID
    x: float
    y: float


class MapOut(Schema):
    picture: UUID | None
    url: str | None = Field(description="The picture with this map's covers. It takes a token too.")
    width: float
    height: float
    covers: list[list[float]] = Field(description="The left, top, right and bottom of each.")
    positions: list[PositionOut]
    objects: list[ObjectOut]


def _map_json(member: Member, scene_id: UUID) -> Json:
    state = state_of(member.campaign_id)
    survey, spots = survey_of(state, member.seat, scene_with(state, member.seat, scene_id))
    if not survey:
        raise Http404
    shown = shown_ground(member.campaign_id, survey.ground, is_for_gm=member.is_gm)
    placed: dict[str, list[Json]] = {"character": [], "object": []}
    for who, point in spots.items():
        x, y = survey.ground.extent.in_metres(point)
        kind = "character" if survey.tokens[who].face else "object"
        placed[kind].append({kind: who, "x": x, "y": y})
    return {
        "picture": survey.ground.picture_id,
        "url": shown.picture or None,
        "width": shown.width,
        "height": shown.height,
        "covers": shown.covers,
        "positions": placed["character"],
        "objects": placed["object"],
    }


@router.get(f"{_SCENE}/map", response={200: MapOut, **REFUSALS})
def read_map(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    """Gives a scene's map, with the positions that you can see."""
    return JsonResponse(_map_json(seat(request), scene_id))


@router.post(f"{_SCENE}/map", response={200: MapOut, **REFUSALS})
def set_map(request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: MapIn) -> HttpResponse:
    """Gives a scene a map. Those on an earlier one keep their places, and its covers stay."""

    def set_it() -> Json:
        size = body.model_dump(exclude={"picture"})
        editing.set_map(by=seat(request), scene_id=scene_id, picture_id=body.picture, **size)
        return _map_json(seat(request), scene_id)

    return json_once(request, 200, set_it)


@router.post(f"{_SCENE}/positions", response={200: PositionOut, **REFUSALS})
def move(request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: PositionIn) -> HttpResponse:
    """Puts a character on the map, or moves it."""

    def move_it() -> Json:
        who = body.character
        x, y = moving.move(by=seat(request), scene_id=scene_id, thing_id=who, x=body.x, y=body.y)
        return {"character": who, "x": x, "y": y}

    return json_once(request, 200, move_it)
