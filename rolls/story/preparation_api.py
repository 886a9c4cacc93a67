"""The bestiary, progress clocks and lists to roll on, over the API."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Router, Schema
from pydantic import StrictBool, StrictInt

from campaigns.lib.prose.blocks import blocks_of
from campaigns.state import state_for
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.sheets.bestiary import bestiary_of
from rolls.display.payloads import EntryOut, entry_json
from rolls.log import gate
from rolls.obstacles.schemas import Made
from rolls.story import list_rolls, progress_clocks
from rolls.story.bestiary import take_from_bestiary
from rolls.story.models import ProgressClock
from rolls.story.queries import gms_scene
from rolls.story.storyline import storyline_in

router = Router(auth=SeatAuth(), tags=["story"])
_SCENE = f"{CAMPAIGN}/scenes/{{uuid:scene_id}}"
_CLOCK = f"{CAMPAIGN}/clocks/{{uuid:clock_id}}"
Json = dict[str, Any]


class Named(Schema):
    id: UUID
    name: str


class NamedList(Schema):
    items: list[Named]
    next: None


class NpcKindOut(Named):
    skills: dict[str, int]
    items: list[Json]


class Bestiary(Schema):
    items: list[NpcKindOut]
    next: None


class TakeIn(Body):
    npc: UUID
    count: StrictInt = 1
    scene: UUID | None = None
    hidden: StrictBool = False


class ClockIn(Body):
    name: str
    size: StrictInt
    hidden: StrictBool = False


class ClockChange(Body):
    name: str | None = None
    size: StrictInt | None = None
    hidden: StrictBool | None = None


class TickIn(Body):
    steps: StrictInt = 1


class ClockOut(Named):
    size: int
    ticks: int
    hidden: bool


class ClockList(Schema):
    items: list[ClockOut]
    next: None


class ListOut(Schema):
    key: str
    title: str
    dice: str | None
    problem: str | None


class Lists(Schema):
    items: list[ListOut]
    next: None


class ListRollIn(Body):
    key: str
    secret: StrictBool = False


def _listed(items: list[Json]) -> Json:
    return {"items": items, "next": None}


@router.get(f"{CAMPAIGN}/bestiary", response={200: Bestiary, **REFUSALS})
def list_bestiary(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    """Lists each kind of NPC that the campaign has had, the latest used first."""
    kinds = [
        {"id": model.id, "name": name, "skills": levels, "items": list(map(asdict, gear))}
        for model, name, levels, gear in bestiary_of(seat(request))
    ]
    return JsonResponse(_listed(kinds))


@router.post(f"{CAMPAIGN}/bestiary", response={201: NamedList, **REFUSALS})
def take_npcs(request: HttpRequest, campaign_id: UUID, body: TakeIn) -> HttpResponse:
    """Brings in armed and unhurt copies of an NPC."""

    def take() -> Json:
        made = take_from_bestiary(
            by=seat(request),
            npc_id=body.npc,
            count=body.count,
            scene_id=body.scene,
            hidden=body.hidden,
        )
        return _listed([{"id": npc.id, "name": npc.name} for npc in made])

    return json_once(request, 201, take)


@router.get(f"{_SCENE}/clocks", response={200: ClockList, **REFUSALS})
def list_clocks(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    state = state_for(member := seat(request))
    if not (scene := storyline_in(state, member.seat).cards.get(scene_id)):
        raise Http404
    clocks = progress_clocks.progress_in(state, member.seat, scene)
    return JsonResponse(_listed([each._asdict() for each in clocks]))


def _clock_once(
    request: HttpRequest, status: int, act: Callable[[], ProgressClock]
) -> HttpResponse:
    def answer() -> Json:
        clock = act()
        return {name: getattr(clock, name) for name in progress_clocks.Progress._fields}

    return json_once(request, status, answer)


@router.post(f"{_SCENE}/clocks", response={201: ClockOut, **REFUSALS})
def add_clock(
    request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: ClockIn
) -> HttpResponse:
    given = {"by": seat(request), "scene_id": scene_id, **body.model_dump()}
    return _clock_once(request, 201, lambda: progress_clocks.add_clock(**given))


@router.post(_CLOCK, response={200: ClockOut, **REFUSALS})
def change_clock(
    request: HttpRequest, campaign_id: UUID, clock_id: UUID, body: ClockChange
) -> HttpResponse:
    given = {"by": seat(request), "clock_id": clock_id, **body.model_dump()}
    return _clock_once(request, 200, lambda: progress_clocks.change_clock(**given))


@router.post(f"{_CLOCK}/tick", response={200: ClockOut, **REFUSALS})
def tick_clock(
    request: HttpRequest, campaign_id: UUID, clock_id: UUID, body: TickIn
) -> HttpResponse:
    given = {"by": seat(request), "clock_id": clock_id, **body.model_dump()}
    return _clock_once(request, 200, lambda: progress_clocks.tick(**given))


@router.post(f"{_CLOCK}/remove", response={200: Made, **REFUSALS})
def remove_clock(request: HttpRequest, campaign_id: UUID, clock_id: UUID) -> HttpResponse:
    def remove() -> Json:
        progress_clocks.remove_clock(by=seat(request), clock_id=clock_id)
        return {"id": clock_id}

    return json_once(request, 200, remove)


@router.get(f"{_SCENE}/lists", response={200: Lists, **REFUSALS})
def list_lists(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    """Gives the lists in a scene's notes, each with its dice or with why it cannot be rolled."""
    items = [
        {
            "key": each.key,
            "title": each.title,
            "dice": each.results.dice.name if each.results else None,
            "problem": each.doubt or None,
        }
        for each in list_rolls.rollable_in(blocks_of(gms_scene(seat(request), scene_id).notes))
    ]
    return JsonResponse(_listed(items))


@router.post(f"{_SCENE}/lists", response={201: EntryOut, **REFUSALS})
def roll_on_list(
    request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: ListRollIn
) -> HttpResponse:
    by = seat(request)

    def roll() -> Json:
        entry = list_rolls.roll_on_notes(by=by, scene_id=scene_id, **body.model_dump())
        return entry_json(gate.seen_or_404(by.viewer, by.campaign_id, entry.id))

    return json_once(request, 201, roll)
