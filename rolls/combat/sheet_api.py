"""Pools, conditions, powers and rests over the API."""

from collections.abc import Callable
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from pydantic import StrictBool

from campaigns.models import Member
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.sheets.roster import characters_known_to
from rolls.combat import conditions, pools, powers
from rolls.combat.attack_api import Dice
from rolls.display.payloads import EntryOut, entry_json
from rolls.log.gate import seen_by_author
from rolls.models import Entry
from rolls.obstacles.schemas import Number

router = Router(auth=SeatAuth(), tags=["pools and powers"])
CHARACTER = CAMPAIGN + "/characters/{uuid:character_id}"
Ids = Annotated[list[UUID], Field(max_length=1000)]


class PoolIn(Body):
    pool: str
    change: Number
    note: str = ""


class ConditionIn(Body):
    condition: str = Field(description="A key of the game's conditions, or else a plain tag.")
    on: StrictBool = True
    rounds: Number | None = None


class PowerIn(Body):
    targets: Ids = Field(default=[])
    difficulty: Number | None = None
    option: str = ""
    modifier: Number = 0
    note: str = ""
    dice: Dice | None = None


class TreatmentIn(Body):
    target: UUID
    amount: str = Field(description="A number, or dice.")


class RestIn(Body):
    characters: Ids | None = Field(default=None, description="With none, the whole squad.")


class EntriesOut(Schema):
    entries: list[EntryOut]


def _seat_knowing(request: HttpRequest, character_id: UUID) -> Member:
    member = seat(request)
    get_object_or_404(characters_known_to(member), id=character_id)
    return member


def _json(by: Member, entry: Entry) -> dict[str, Any]:
    return entry_json(seen_by_author(by, entry))


def _one(request: HttpRequest, who: UUID, act: Callable[..., Entry], **given: Any) -> HttpResponse:
    by = _seat_knowing(request, who)
    return json_once(request, 201, lambda: _json(by, act(by=by, character_id=who, **given)))


def _several(request: HttpRequest, by: Member, act: Callable[[], list[Entry]]) -> HttpResponse:
    return json_once(request, 201, lambda: {"entries": [_json(by, each) for each in act()]})


@router.post(f"{CHARACTER}/pools", response={201: EntryOut, **REFUSALS})
def change_pool(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, body: PoolIn
) -> HttpResponse:
    return _one(request, character_id, pools.change_pool, **body.model_dump())


@router.post(f"{CHARACTER}/conditions", response={201: EntryOut, **REFUSALS})
def set_condition(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, body: ConditionIn
) -> HttpResponse:
    return _one(request, character_id, conditions.set_condition, **body.model_dump())


@router.post(f"{CHARACTER}/treatments", response={201: EntryOut, **REFUSALS})
def treat_wounds(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, body: TreatmentIn
) -> HttpResponse:
    return _one(request, character_id, powers.treat, target_id=body.target, amount=body.amount)


@router.post(f"{CHARACTER}/powers/{{path:key}}", response={201: EntriesOut, **REFUSALS})
def use_power(
    request: HttpRequest,
    campaign_id: UUID,
    character_id: UUID,
    key: str,
    body: PowerIn = PowerIn(),  # noqa: B008
) -> HttpResponse:
    by = _seat_knowing(request, character_id)
    use = powers.Use(target_ids=body.targets, **body.model_dump(exclude={"targets"}))
    return _several(
        request, by, lambda: powers.use_power(by=by, character_id=character_id, key=key, use=use)
    )


@router.post(f"{CAMPAIGN}/rests", response={201: EntriesOut, **REFUSALS})
def rest(request: HttpRequest, campaign_id: UUID, body: RestIn = RestIn()) -> HttpResponse:  # noqa: B008
    by = seat(request)
    return _several(request, by, lambda: pools.rest(by=by, character_ids=body.characters))
