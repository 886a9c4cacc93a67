"""A mission's file over the API."""

from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from django.http import (
    HttpRequest,
    HttpResponse,
    JsonResponse,
    StreamingHttpResponse,
    UnreadablePostError,
)
from django.utils.translation import gettext as _
from ninja import Router

from campaigns.access import require_gm
from campaigns.lib.refusals import Invalid
from campaigns.web.rest import CAMPAIGN, REFUSALS, SeatAuth, seat
from rolls.archive.mission_file import mission_download
from rolls.archive.mission_import import import_mission
from rolls.obstacles.schemas import Made
from rolls.reuse.copying import gms_mission

router = Router(auth=SeatAuth(), tags=["missions"])

_OUT: dict[str, Any] = {"responses": {200: {"content": {"application/json": {}}}}}
_IN = {
    "requestBody": {
        "required": True,
        "description": "A mission's file, as it was downloaded.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@router.get(
    f"{CAMPAIGN}/missions/{{uuid:mission_id}}/file",
    response={200: None, **REFUSALS},
    openapi_extra=_OUT,
)
def download_mission(
    request: HttpRequest, campaign_id: UUID, mission_id: UUID
) -> StreamingHttpResponse:
    """Downloads a mission as it was prepared, with nothing of the group's play."""
    return mission_download(gms_mission(seat(request), mission_id))


@router.post(f"{CAMPAIGN}/missions/import", response={201: Made, **REFUSALS}, openapi_extra=_IN)
def upload_mission(request: HttpRequest, campaign_id: UUID) -> HttpResponse:
    """Adds the file's mission to the prepared ones."""
    require_gm(by := seat(request))
    key = request.headers.get("Idempotency-Key", "")
    with TemporaryFile() as file, by.campaign.in_its_words():
        try:
            copyfileobj(request, file)
        except UnreadablePostError:
            raise Invalid(_("The server could not read this request."), "file") from None
        return import_mission(
            by,
            file,
            key and f"{key} {request.path}",
            lambda mission: JsonResponse({"id": mission.id}, status=201),
        )
