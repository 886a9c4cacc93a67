"""The log, for scripts and bots."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from ninja import Router, Schema

from campaigns.rest import CAMPAIGN, REFUSALS, SeatAuth, seat
from campaigns.text import clean_number
from rolls.history.paging import MAX_PAGE_SIZE, page_of
from rolls.payloads import EntryOut, entry_json
from rolls.table.api import router as table

router = Router(auth=SeatAuth(), tags=["history"])


class EntryList(Schema):
    items: list[EntryOut]
    next: str | None


# One path belongs to one router, and the table's takes the POST.
@table.get(f"{CAMPAIGN}/rolls", response={200: EntryList, **REFUSALS}, tags=["history"])
def list_rolls(
    request: HttpRequest, campaign_id: UUID, cursor: str = "", limit: int = 50
) -> HttpResponse:
    """Newest first."""
    clean_number(limit, field="limit", label=_("Limit"), allowed=range(1, MAX_PAGE_SIZE + 1))
    found = page_of(seat(request), cursor, limit)
    return JsonResponse({"items": list(map(entry_json, found.entries)), "next": found.next})
