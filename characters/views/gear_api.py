"""Items and the armoury over the API."""

from dataclasses import asdict
from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Schema
from pydantic import Field, StrictBool, StrictInt

from campaigns.access import require_gm
from campaigns.models import Member
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.gear import armoury, items
from characters.models import Item
from characters.sheets.item_designs import ItemDesign
from characters.sheets.partings import items_known_to
from characters.sheets.roster import characters_known_to

router = Router(auth=SeatAuth(), tags=["characters"])
ITEMS = CAMPAIGN + "/characters/{uuid:character_id}/items"


class ItemIn(Body):
    name: str
    quantity: StrictInt = 1
    skill: str | None = None
    damage: str | None = Field(None, description="In dice notation.")
    range: StrictInt | None = None
    ammunition: StrictInt | None = Field(None, description="Shots left.")
    capacity: StrictInt | None = Field(None, description="A full load. By default, `ammunition`.")
    armour: StrictInt | None = None
    expendable: StrictBool = Field(False, description="Each attack uses one up.")

    def design(self) -> ItemDesign:
        return ItemDesign(**self.model_dump(exclude_none=True))


class ChangeIn(Body):
    change: Literal["give", "drop", "use", "reload"]
    quantity: StrictInt = 1
    to: UUID | None = None


class ItemOut(Schema):
    """An item. Of an NPC's, all but a GM get only `id` and `name`."""

    id: UUID
    name: str
    quantity: int | None = None
    skill: str | None = None
    damage: str | None = None
    range: int | None = None
    ammunition: int | None = None
    capacity: int | None = None
    armour: int | None = None
    expendable: bool | None = None


class ItemList(Schema):
    items: list[ItemOut]
    next: str | None


def _item_json(item: Item) -> dict[str, Any]:
    return {"id": item.id} | asdict(ItemDesign.of(item))


def _carried_json(member: Member, character_id: UUID) -> dict[str, Any]:
    character = get_object_or_404(characters_known_to(member), id=character_id)
    is_concealed = character.is_npc and not member.is_gm
    found = [
        {"id": item_id} | ({"name": design.name} if is_concealed else asdict(design))
        for item_id, design in items_known_to(member, character)
    ]
    return {"items": found, "next": None}


@router.get(ITEMS, response={200: ItemList} | REFUSALS)
def list_items(request: HttpRequest, campaign_id: UUID, character_id: UUID) -> HttpResponse:
    return JsonResponse(_carried_json(seat(request), character_id))


@router.post(ITEMS, response={201: ItemOut} | REFUSALS)
def add_item(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, body: ItemIn
) -> HttpResponse:
    def add() -> dict[str, Any]:
        by = seat(request)
        return _item_json(items.add_item(by=by, character_id=character_id, design=body.design()))

    return json_once(request, 201, add)


@router.post(ITEMS + "/{uuid:item_id}", response={200: ItemList} | REFUSALS)
def change_item(
    request: HttpRequest, campaign_id: UUID, character_id: UUID, item_id: UUID, body: ChangeIn
) -> HttpResponse:
    """Gives, drops, uses or reloads an item, and lists what the character then carries."""

    def change() -> dict[str, Any]:
        by = seat(request)
        items.apply(
            by, character_id, item_id, change=body.change, quantity=body.quantity, to_id=body.to
        )
        return _carried_json(by, character_id)

    return json_once(request, 200, change)


@router.get(CAMPAIGN + "/armoury", response={200: ItemList} | REFUSALS)
def list_armoury(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    require_gm(seat(request))
    stocked = armoury.armoury_of(seat(request).campaign)
    return JsonResponse({"items": [_item_json(item) for item in stocked], "next": None})
