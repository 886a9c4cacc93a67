"""Characters, purchases and missions over the API."""

from dataclasses import asdict
from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import Field, StrictInt

from campaigns.games.names import HIT_POINTS
from campaigns.games.sheets import Sheet
from campaigns.lib.listing import PAGE_LIMIT, Limit, oldest_first
from campaigns.missions import missions_known_to
from campaigns.models import Member, Mission
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.models import Character, Purchase, Status
from characters.points import evolution, missions
from characters.sheets import building, review
from characters.sheets.in_play import as_json, figure_known_to
from characters.sheets.ledger import with_banks
from characters.sheets.partings import as_last_seen, hide_unknown_deaths
from characters.sheets.roster import sheets_known_to

router = Router(auth=SeatAuth(), tags=["characters"])


class SheetIn(Body):
    name: str
    backstory: str = ""
    skills: dict[str, StrictInt]
    justifications: dict[str, str] = Field(default_factory=dict)
    specialties: dict[str, list[str]] = Field(default_factory=dict)
    citations: dict[str, str] = Field(default_factory=dict, description="Backstory passages.")
    rank: str = ""
    nationality: str = ""
    equipment: str = ""
    notes: str = ""
    hit_points: StrictInt | None = None
    movement: StrictInt | None = None
    unspent: StrictInt = Field(0, description="Approval banks what is left of the budget instead.")
    choices: dict[str, str] = Field(default_factory=dict, description="The option of each.")
    fields: dict[str, str] = Field(default_factory=dict)
    powers: list[str] = Field(default_factory=list, description="Keys of the game's powers.")
    own_powers: list[dict[str, Any]] = Field(
        default_factory=list, description="Each as a game's file gives a power."
    )
    # The id is accepted so that a character read from one campaign can be sent to another.
    id: UUID | None = Field(None, exclude=True, description="Ignored.")
    status: Status | None = Field(None, exclude=True, description="Ignored.")
    values: dict[str, Any] | None = Field(None, exclude=True, description="Ignored.")
    pools: dict[str, Any] | None = Field(None, exclude=True, description="Ignored.")
    conditions: list[str] | None = Field(None, exclude=True, description="Ignored.")


class CharacterOut(Schema):
    id: UUID
    status: Status
    unspent: int = Field(description="Banked points. There are none before approval.")
    name: str
    backstory: str
    skills: dict[str, int]
    justifications: dict[str, str]
    specialties: dict[str, list[str]]
    citations: dict[str, str]
    rank: str
    nationality: str
    equipment: str
    notes: str = Field(description="Empty for all but the character's player and the GM.")
    hit_points: int
    movement: int
    choices: dict[str, str]
    fields: dict[str, str]
    values: dict[str, int]
    pools: dict[str, dict[str, int]] = Field(description="The `now` and the `max` of each.")
    conditions: list[str]
    powers: list[str] = Field(description="All that it has, with its choices' and its own.")
    own_powers: list[dict[str, Any]]


class CharacterPage(Schema):
    items: list[CharacterOut]
    next: str | None


class PurchaseIn(Body):
    skill: str
    level: StrictInt = Field(description="The level to reach.")
    justification: str
    specialties: list[str] = Field(default_factory=list)
    teacher: UUID | None = None
    course: str = ""


class PurchaseOut(Schema):
    id: UUID
    skill: str
    level: int
    cost: int
    state: Purchase.State


class MissionIn(Body):
    name: str


class ClosingIn(Body):
    dead: list[UUID] = Field(default_factory=list, max_length=1000)


class MissionOut(Schema):
    id: UUID
    name: str
    started_at: datetime | None
    closed_at: datetime | None
    characters: list[UUID]
    dead: list[UUID]


class MissionPage(Schema):
    items: list[MissionOut]
    next: str | None


def _character(character: Character, viewer: Member) -> dict[str, Any]:
    as_last_seen(viewer, [character])
    known = {"id": character.id, "status": character.status}
    sheet = building.sheet_of(character, viewer)
    sheet = building.with_every_start(viewer.campaign, sheet)
    figure = figure_known_to(viewer, character)
    return known | asdict(sheet) | as_json(figure) | {"hit_points": figure.maximum(HIT_POINTS)}


def _purchase(purchase: Purchase) -> dict[str, Any]:
    return PurchaseOut.from_orm(purchase).model_dump()


def _mission(mission: Mission) -> dict[str, Any]:
    parts = mission.participations.all()
    return {
        "id": mission.id,
        "name": mission.name,
        "started_at": mission.started_at,
        "closed_at": mission.closed_at,
        "characters": [part.character_id for part in parts],
        "dead": [part.character_id for part in parts if part.fell],
    }


@router.get(CAMPAIGN + "/characters", response={200: CharacterPage} | REFUSALS)
def list_characters(
    request: HttpRequest, campaign_id: UUID, cursor: str = "", limit: Limit = PAGE_LIMIT
) -> dict[str, Any]:
    """Lists the players' characters. Only its player and the GM see an unapproved sheet."""
    member = seat(request)
    known = with_banks(sheets_known_to(member)).prefetch_related("skills")
    characters, after = oldest_first(known, cursor, limit)
    return {"items": [_character(each, member) for each in characters], "next": after}


@router.post(CAMPAIGN + "/characters", response={201: CharacterOut} | REFUSALS)
def submit_character(request: HttpRequest, campaign_id: UUID, body: SheetIn) -> HttpResponse:
    """Sends a finished sheet for the GM's approval."""
    by, sheet = seat(request), Sheet(**body.model_dump())
    return json_once(
        request, 201, lambda: _character(building.submit_sheet(by=by, sheet=sheet), by)
    )


@router.get(CAMPAIGN + "/characters/{uuid:character_id}", response={200: CharacterOut} | REFUSALS)
def get_character(request: HttpRequest, campaign_id: UUID, character_id: UUID) -> dict[str, Any]:
    member = seat(request)
    return _character(get_object_or_404(sheets_known_to(member), id=character_id), member)


@router.post(
    CAMPAIGN + "/characters/{uuid:character_id}/approve", response={200: CharacterOut} | REFUSALS
)
def approve_character(request: HttpRequest, campaign_id: UUID, character_id: UUID) -> HttpResponse:
    by = seat(request)
    return json_once(
        request, 200, lambda: _character(review.approve(by=by, character_id=character_id), by)
    )


@router.post(
    CAMPAIGN + "/characters/{uuid:character_id}/purchases", response={201: PurchaseOut} | REFUSALS
)
def propose_purchase(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, body: PurchaseIn
) -> HttpResponse:
    """Spends banked points, between missions."""
    proposal = evolution.Proposal(teacher_id=body.teacher, **body.model_dump(exclude={"teacher"}))

    def propose() -> dict[str, Any]:
        by = seat(request)
        return _purchase(
            evolution.propose_purchase(by=by, character_id=character_id, proposal=proposal)
        )

    return json_once(request, 201, propose)


@router.post(
    CAMPAIGN + "/purchases/{uuid:purchase_id}/approve", response={200: PurchaseOut} | REFUSALS
)
def approve_purchase(request: HttpRequest, campaign_id: UUID, purchase_id: UUID) -> HttpResponse:
    by = seat(request)
    return json_once(
        request, 200, lambda: _purchase(evolution.approve_purchase(by=by, purchase_id=purchase_id))
    )


@router.get(CAMPAIGN + "/missions", response={200: MissionPage} | REFUSALS, tags=["missions"])
def list_missions(
    request: HttpRequest, campaign_id: UUID, cursor: str = "", limit: Limit = PAGE_LIMIT
) -> dict[str, Any]:
    """Lists the missions. A prepared one has no `started_at`, and only the GM sees it."""
    known = missions_known_to(seat(request)).prefetch_related("participations")
    found, after = oldest_first(known, cursor, limit)
    hide_unknown_deaths(seat(request), (p for each in found for p in each.participations.all()))
    return {"items": [_mission(each) for each in found], "next": after}


@router.post(CAMPAIGN + "/missions", response={201: MissionOut} | REFUSALS, tags=["missions"])
def start_mission(request: HttpRequest, campaign_id: UUID, body: MissionIn) -> HttpResponse:
    """Starts a mission with every living, approved character."""
    by = seat(request)
    return json_once(request, 201, lambda: _mission(missions.start_mission(by=by, name=body.name)))


@router.post(
    CAMPAIGN + "/missions/{uuid:mission_id}/close",
    response={200: MissionOut} | REFUSALS,
    tags=["missions"],
)
def close_mission(
    request: HttpRequest, campaign_id: UUID, mission_id: UUID, body: ClosingIn
) -> HttpResponse:
    """Records the dead and awards the survivors."""

    def close() -> dict[str, Any]:
        by = seat(request)
        return _mission(missions.close_mission(by=by, mission_id=mission_id, dead=body.dead))

    return json_once(request, 200, close)
