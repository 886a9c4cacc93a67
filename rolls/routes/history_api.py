"""The log, for scripts and bots."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from campaigns.lib.listing import Limit
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, seat
from rolls.archive.downloads import csv_download, export_download
from rolls.display.payloads import EntryOut, entry_json
from rolls.history.forms import filters_in, in_zone
from rolls.history.paging import page_of
from rolls.log import gate
from rolls.obstacles.api import router as table

router = Router(auth=SeatAuth(), tags=["history"])


class EntryList(Schema):
    items: list[EntryOut]
    next: str | None


class ZoneIn(Schema):
    zone: str = Field(
        "", description="For days and times, such as America/Sao_Paulo. Default: UTC."
    )


class FiltersIn(ZoneIn):
    """Filters for the log, the same as on the history's page."""

    q: str = Field("", description="The starts of words; or #8, or a fingerprint.")
    mission: str = Field("", description="An id.")
    session: str = Field("", description="An id.")
    character: str = Field("", description="An id.")
    skill: str = Field("", description="A key, such as pilotagem.")
    outcome: str = Field(
        "",
        description="An outcome's key, marginal, natural_18, natural_3 or void.",
    )
    since: str = Field("", description="The first day, as YYYY-MM-DD.")
    until: str = Field("", description="The last day, as YYYY-MM-DD.")


class SpreadsheetIn(FiltersIn):
    separator: str = Field("", description="semicolon or comma. Default: by Accept-Language.")


def _file(content_type: str) -> dict[str, Any]:
    described: dict[str, Any] = {"responses": {200: {"content": {content_type: {}}}}}
    return {"response": {200: None, **REFUSALS}, "openapi_extra": described}


# One path belongs to one router, and the table's takes the POST.
@table.get(f"{CAMPAIGN}/rolls", response={200: EntryList, **REFUSALS}, tags=["history"])
def list_rolls(
    request: HttpRequest,
    campaign_id: UUID,
    query: Query[FiltersIn],
    cursor: str = "",
    limit: Limit = 50,
) -> HttpResponse:
    """Lists the log's entries, newest first."""
    with in_zone(query.zone):
        found = page_of(
            seat(request),
            filters_in(request.GET, seat(request).campaign),
            cursor,
            limit,
            as_written=True,
        )
    return JsonResponse({"items": list(map(entry_json, found.entries)), "next": found.next})


@router.get(f"{CAMPAIGN}/rolls/{{uuid:entry_id}}", response={200: EntryOut, **REFUSALS})
def get_roll(request: HttpRequest, campaign_id: UUID, entry_id: UUID) -> HttpResponse:
    return JsonResponse(entry_json(gate.seen_or_404(seat(request).viewer, campaign_id, entry_id)))


@router.get(f"{CAMPAIGN}/rolls.csv", **_file("text/csv"))
def rolls_as_csv(
    request: HttpRequest, campaign_id: UUID, query: Query[SpreadsheetIn]
) -> StreamingHttpResponse:
    """Downloads the log for a spreadsheet, oldest first."""
    return csv_download(seat(request), request.GET)


@router.get(f"{CAMPAIGN}/export", **_file("application/json"))
def export_campaign(
    request: HttpRequest, campaign_id: UUID, query: Query[ZoneIn]
) -> StreamingHttpResponse:
    """Exports all of the campaign that the token's owner may see. A GM's export can be imported."""
    return export_download(seat(request), request.GET)
