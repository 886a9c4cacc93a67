"""Rolls, events and the GM's table, through the same actions as the pages."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from ninja import Router

from campaigns.lib.refusals import Invalid
from campaigns.live.tickets import stream_response
from campaigns.models import Member
from campaigns.slices import state_of
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, json_once, respond_once, seat
from rolls.display.feed import position_after
from rolls.display.payloads import EntryOut, entry_json
from rolls.log.gate import seen_by_author
from rolls.log.places import in_scene
from rolls.models import Entry
from rolls.obstacles import obstacles, requests, rulings, schemas
from rolls.obstacles.board import board_in
from rolls.obstacles.dispatch import refuse_other_fields, roll_from
from rolls.obstacles.requests import Asking
from rolls.obstacles.state import obstacles_slice
from rolls.obstacles.values import ObstacleState

router = Router(auth=SeatAuth(), tags=["table"])
_EVENT_STREAM: dict[str, Any] = {"responses": {200: {"content": {"text/event-stream": {}}}}}


@router.post(f"{CAMPAIGN}/rolls", response={201: EntryOut, 202: schemas.Waiting, **REFUSALS})
def make_roll(request: HttpRequest, campaign_id: UUID, body: schemas.RollIn) -> HttpResponse:
    """Makes a roll. Gives its last entry, or 202 while a contest waits for the other player."""
    member = seat(request)

    def respond() -> HttpResponse:
        if entries := roll_from(member, body):
            return JsonResponse(_json(member, entries[-1]), status=201)
        return JsonResponse({"waiting": True}, status=202)

    return respond_once(request, respond)


def _json(member: Member, entry: Entry) -> dict[str, Any]:
    return entry_json(seen_by_author(member, entry))


@router.get(f"{CAMPAIGN}/events", response={200: None, **REFUSALS}, openapi_extra=_EVENT_STREAM)
def events(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    """Streams server-sent events.

    `event: roll` has an entry; `Last-Event-ID` replays missed ones.
    """
    member = seat(request)
    position = position_after(member, request.headers.get("Last-Event-ID", ""))
    if position is None:
        raise Invalid(_("Last-Event-ID is not the id of an entry that you know."), "Last-Event-ID")
    return stream_response(request, member, member.viewer, position, "json")


@router.post(f"{CAMPAIGN}/rolls/{{uuid:entry_id}}/rulings", response={201: EntryOut, **REFUSALS})
def make_ruling(
    request: HttpRequest, campaign_id: UUID, entry_id: UUID, body: schemas.RulingIn
) -> HttpResponse:
    member = seat(request)

    def rule() -> dict[str, Any]:
        entry = rulings.apply(by=member, entry_id=entry_id, **body.model_dump())
        return _json(member, entry)

    return json_once(request, 201, rule)


@router.get(f"{CAMPAIGN}/obstacles", response={200: schemas.ObstacleList, **REFUSALS})
def list_obstacles(request: HttpRequest, campaign_id: UUID) -> dict[str, Any]:
    member = seat(request)
    state = state_of(member.campaign_id)
    known = filter(board_in(state, member.seat).knows_of, state[obstacles_slice].named)
    return {"items": [_obstacle_json(obstacle) for obstacle in known], "next": None}


def _obstacle_json(obstacle: ObstacleState) -> dict[str, Any]:
    terms = obstacle.terms
    return {"id": obstacle.id, "name": obstacle.name, "test": terms.test, "skill": terms.skill}


@router.post(f"{CAMPAIGN}/obstacles", response={201: schemas.Made, **REFUSALS})
def make_obstacle(
    request: HttpRequest, campaign_id: UUID, body: schemas.ObstacleIn
) -> HttpResponse:
    by = seat(request)

    def make() -> dict[str, Any]:
        terms = body.terms(body.test)
        obstacle = obstacles.prepare(by=by, name=body.name, terms=terms, gm_notes=body.gm_notes)
        if body.revealed:
            obstacles.reveal(by=by, obstacle_id=obstacle.id)
        return {"id": obstacle.id}

    return json_once(request, 201, make)


@router.get(f"{CAMPAIGN}/requests", response={200: schemas.RequestList, **REFUSALS})
def list_requests(request: HttpRequest, campaign_id: UUID) -> dict[str, Any]:
    """Lists the rolls that wait for the token's owner or, for a GM, for anyone."""
    member = seat(request)
    state = state_of(member.campaign_id)
    items = [
        _obstacle_json(state[obstacles_slice].by_id[card.obstacle_id])
        | {"id": card.request_id, "note": card.note}
        | {"character": card.character.id, "skill": card.skill_key}
        for card in board_in(state, member.seat).calls
    ]
    return {"items": items, "next": None}


@router.post(f"{CAMPAIGN}/requests", response={201: schemas.Made, **REFUSALS})
def make_request(request: HttpRequest, campaign_id: UUID, body: schemas.RequestIn) -> HttpResponse:
    """Asks for rolls. The id is null when no player has anything to roll, as in a secret test."""
    by = seat(request)
    asking = Asking(character_ids=body.characters, rounds=body.rounds, note=body.note)

    @in_scene(by, body.scene)
    def ask() -> dict[str, Any]:
        if body.obstacle:
            refuse_other_fields(by, body, {"obstacle", "characters", "rounds", "note", "scene"})
            asked = requests.ask(by=by, obstacle_id=body.obstacle, asking=asking)
        else:
            terms = body.terms(body.test or "")
            asked = requests.ask_anew(by=by, terms=terms, asking=asking, name=body.name)
        return {"id": asked.request and asked.request.id}

    return json_once(request, 201, ask)
