"""Scenes and calls over the API."""

from collections.abc import Callable, Mapping
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router

from campaigns.slices import state_of
from campaigns.state import state_for
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, json_once, seat
from rolls.combat import sight
from rolls.log.places import in_scene
from rolls.models import Scene
from rolls.obstacles.schemas import Made
from rolls.story import calls, pieces, scenes, schemas, sharing
from rolls.story.queries import gms_scene
from rolls.story.state import Unread
from rolls.story.storyline import SceneCard, call_progress, calls_on, storyline_in, unread_of

router = Router(auth=SeatAuth(), tags=["story"])
_SCENE = f"{CAMPAIGN}/scenes/{{uuid:scene_id}}"
Json = dict[str, Any]


@router.get(f"{CAMPAIGN}/calls", response={200: schemas.CallList, **REFUSALS})
def list_calls(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    """Lists the posts that wait for your answer or, for a GM, for anyone's."""
    member = seat(request)
    state = state_of(member.campaign_id)
    items: list[Json] = [
        {
            "post": each.post_id,
            "since": each.since.isoformat(),
            "due": each.due_at,
            "silent": [character.id for character in each.silent],
            "answered": [character.id for character in each.answered],
        }
        for each in call_progress(state, member.seat)
    ] or [
        {
            "post": post.id,
            "since": post.at.isoformat(),
            "due": post.due_at,
            "silent": [character.id],
        }
        for character, post in calls_on(state, member.seat)
    ]
    return JsonResponse({"items": items, "next": None})


@router.post(f"{CAMPAIGN}/calls/pass", response={200: Made, **REFUSALS})
def pass_call(request: HttpRequest, campaign_id: UUID, body: schemas.PassIn) -> HttpResponse:
    """Ends the calls on that character, with no post."""

    def pass_it() -> Json:
        calls.pass_call(by=seat(request), character_id=body.character)
        return {"id": body.character}

    return json_once(request, 200, pass_it)


def _unread_json(left: Unread) -> Json:
    return {"unread": left.count, "unread_whisper": left.has_whisper}


def _scene_json(card: SceneCard, left: Mapping[UUID | None, Unread]) -> Json:
    return {
        "id": card.id,
        "name": card.name,
        "status": card.status,
        "mission": card.mission_id,
        "characters": None if card.cast is None else [each.id for each in card.cast],
        **_unread_json(left.get(card.id, Unread())),
        **({} if card.notes is None else {"notes": card.notes}),
    }


def _scene_once(request: HttpRequest, status: int, perform: Callable[[], Scene]) -> HttpResponse:
    def answer() -> Json:
        scene_id, member = perform().id, seat(request)
        card = storyline_in(state_of(member.campaign_id), member.seat).cards[scene_id]
        return _scene_json(card, unread_of(member))

    return json_once(request, status, answer)


@router.get(f"{CAMPAIGN}/scenes", response={200: schemas.SceneList, **REFUSALS})
def list_scenes(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    member = seat(request)
    cards, left = storyline_in(state_for(member), member.seat).cards, unread_of(member)
    items, outside = [_scene_json(card, left) for card in cards.values()], left.get(None, Unread())
    return JsonResponse({"items": items, "next": None, "outside_scenes": _unread_json(outside)})


@router.post(f"{CAMPAIGN}/scenes", response={201: schemas.SceneOut, **REFUSALS})
def make_scene(request: HttpRequest, campaign_id: UUID, body: schemas.SceneIn) -> HttpResponse:
    def make() -> Scene:
        return scenes.make_scene(
            by=seat(request),
            name=body.name,
            character_ids=body.characters,
            notes=body.notes,
            prepared=body.prepared,
            mission_id=body.mission,
        )

    return _scene_once(request, 201, make)


@router.post(f"{_SCENE}/open", response={200: schemas.SceneOut, **REFUSALS})
def open_scene(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    return _scene_once(request, 200, lambda: scenes.open_scene(by=seat(request), scene_id=scene_id))


@router.post(f"{_SCENE}/close", response={200: schemas.SceneOut, **REFUSALS})
def close_scene(
    request: HttpRequest,
    campaign_id: UUID,
    scene_id: UUID,
    body: schemas.CloseIn = schemas.CloseIn(),  # noqa: B008
) -> HttpResponse:
    def close() -> Scene:
        return scenes.close_scene(by=seat(request), scene_id=scene_id, end_fight=body.end_fight)

    return _scene_once(request, 200, close)


@router.post(f"{_SCENE}/light", response={200: schemas.SceneOut, **REFUSALS})
def set_light(
    request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: schemas.LightIn
) -> HttpResponse:
    def change() -> Scene:
        scene = gms_scene(by := seat(request), scene_id)
        with in_scene(by, scene_id):
            sight.set_condition(by=by, condition=body.condition)
        return scene

    return _scene_once(request, 200, change)


@router.post(f"{_SCENE}/share", response={200: schemas.SceneOut, **REFUSALS})
def share_scene(request: HttpRequest, campaign_id: UUID, scene_id: UUID) -> HttpResponse:
    """Lets the whole table read a closed scene that had a cast."""
    by = seat(request)
    return _scene_once(request, 200, lambda: sharing.share_scene(by=by, scene_id=scene_id))


@router.post(f"{_SCENE}/cast", response={200: schemas.SceneOut, **REFUSALS})
def set_cast(
    request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: schemas.CastIn
) -> HttpResponse:
    def change() -> Scene:
        place = scenes.gather if body.move else scenes.set_cast
        return place(by=seat(request), scene_id=scene_id, character_ids=body.characters)

    return _scene_once(request, 200, change)


@router.post(f"{_SCENE}/pieces", response={201: Made, **REFUSALS})
def add_piece(
    request: HttpRequest, campaign_id: UUID, scene_id: UUID, body: schemas.PieceIn
) -> HttpResponse:
    """Adds an NPC or an obstacle, which the scene brings in and clears away."""

    def add() -> Json:
        piece = pieces.add_piece(
            by=seat(request),
            scene_id=scene_id,
            npc_id=body.npc,
            obstacle_id=body.obstacle,
            stays_hidden=body.stays_hidden,
        )
        return {"id": piece.id}

    return json_once(request, 201, add)
