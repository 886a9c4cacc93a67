"""NPCs over the API. A contest names its reactor by id."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router, Schema
from pydantic import Field, StrictBool, StrictInt

from campaigns.lib.listing import PAGE_LIMIT, Limit, oldest_first
from campaigns.models import Member
from campaigns.web.rest import CAMPAIGN, REFUSALS, Body, SeatAuth, json_once, seat
from characters.models import Character
from characters.sheets.catalogue import skills_of
from characters.sheets.in_play import as_json, figure_known_to
from characters.sheets.npcs import create_npc, npcs_known_to

router = Router(auth=SeatAuth(), tags=["characters"])


class NpcIn(Body):
    name: str
    skills: dict[str, StrictInt] = Field(default_factory=dict)
    hidden: StrictBool = False
    notes: str = ""
    choices: dict[str, str] = Field(default_factory=dict)
    powers: list[str] = Field(default_factory=list)


class NpcOut(Schema):
    id: UUID
    name: str
    hidden: bool | None = Field(None, description="From the whole table. For a GM only.")
    skills: dict[str, int] | None = Field(None, description="Every level. For a GM only.")
    notes: str | None = Field(None, description="For a GM only.")
    choices: dict[str, str] | None = Field(None, description="For a GM only.")
    values: dict[str, int] | None = Field(None, description="For a GM only.")
    pools: dict[str, dict[str, int]] | None = Field(None, description="For a GM only.")
    conditions: list[str] | None = Field(None, description="For a GM only.")
    powers: list[str] | None = Field(None, description="For a GM only.")


class NpcPage(Schema):
    items: list[NpcOut]
    next: str | None


def _npc(npc: Character, viewer: Member) -> dict[str, Any]:
    known: dict[str, Any] = {"id": npc.id, "name": npc.name}
    if not viewer.is_gm:
        return known
    figure = figure_known_to(viewer, npc)
    known |= {"choices": npc.choices} | as_json(figure)
    levels = {key: figure.level(key) for key in skills_of(viewer.campaign)}
    return known | {"hidden": npc.is_hidden_in(None), "skills": levels, "notes": npc.notes}


@router.get(CAMPAIGN + "/npcs", response={200: NpcPage} | REFUSALS)
def list_npcs(
    request: HttpRequest, campaign_id: UUID, cursor: str = "", limit: Limit = PAGE_LIMIT
) -> HttpResponse:
    """Lists the NPCs in play. All but a GM get only the names of the revealed ones."""
    member = seat(request)
    npcs, after = oldest_first(npcs_known_to(member).prefetch_related("skills"), cursor, limit)
    return JsonResponse({"items": [_npc(npc, member) for npc in npcs], "next": after})


@router.post(CAMPAIGN + "/npcs", response={201: NpcOut} | REFUSALS)
def make_npc(request: HttpRequest, campaign_id: UUID, body: NpcIn) -> HttpResponse:
    by = seat(request)

    def make() -> dict[str, Any]:
        npc = create_npc(by=by, levels=body.skills, **body.model_dump(exclude={"skills"}))
        return _npc(npc, by)

    return json_once(request, 201, make)
