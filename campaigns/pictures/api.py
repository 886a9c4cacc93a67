"""Sending a picture over the API."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Field, Router, Schema

from campaigns.pictures.uploads import take_upload
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, seat

router = Router(auth=SeatAuth(), tags=["pictures"])

_A_PICTURE = {
    "requestBody": {
        "required": True,
        "description": "JPEG, PNG, WebP, GIF, AVIF or HEIC. The type is ignored.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class PictureOut(Schema):
    id: UUID
    url: str = Field(description="A path that takes a token too, and `?size=page` or `square`.")
    width: int
    height: int
    description: str


@router.post(
    f"{CAMPAIGN}/pictures", response={201: PictureOut} | REFUSALS, openapi_extra=_A_PICTURE
)
def send_picture(request: HttpRequest, campaign_id: UUID, description: str = "") -> HttpResponse:
    """Uploads a picture. Only you and the GMs see it until something shows it."""
    return take_upload(request, seat(request), description)
