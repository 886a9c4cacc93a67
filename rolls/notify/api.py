from typing import cast
from uuid import UUID

from django.http import HttpRequest
from ninja import Router, Schema

from campaigns.access import seats_of
from campaigns.accounts.models import User
from campaigns.web.rest import REFUSALS, TokenAuth
from rolls.notify.waiting import waits_for

router = Router(auth=TokenAuth())


class WaitingItem(Schema):
    campaign: UUID
    kind: str
    text: str
    url: str


class WaitingList(Schema):
    items: list[WaitingItem]
    next: str | None


@router.get("/waiting", response={200: WaitingList, **REFUSALS})
def list_waiting(request: HttpRequest) -> WaitingList:
    """Lists what waits for you, in every campaign."""
    items = [
        WaitingItem(campaign=seat.campaign_id, kind=item.kind, text=item.text, url=item.url)
        for seat in seats_of(cast(User, vars(request)["auth"])).order_by("-joined_at")
        for item in waits_for(seat)
    ]
    return WaitingList(items=items, next=None)
