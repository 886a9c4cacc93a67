"""A request whose body is a picture, from a page or from the API."""

import json
from typing import Any

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from campaigns.pictures.converting import convert
from campaigns.pictures.gate import pictures_known_to
from campaigns.pictures.models import Picture
from campaigns.pictures.storing import clean_description, require_room, store_picture
from campaigns.web.repeats import answer_once

UPLOADS = Throttle("pictures sent by a seat", 300, HOUR)


def picture_json(picture: Picture) -> dict[str, Any]:
    names = ("id", "url", "width", "height", "description")
    return {name: getattr(picture, name) for name in names}


def take_upload(request: HttpRequest, member: Member, description: str = "") -> HttpResponse:
    """Receives and converts a picture.

    Only the last step, storing it, takes the campaign's lock.
    """
    require_player(member)
    description = clean_description(description)
    UPLOADS.spend(member.id)
    require_room(member.campaign)
    if not connection.in_atomic_block:
        connection.close()  # Play may need it while a slow phone sends.
    converted = convert(_body(request))

    def store() -> HttpResponse:
        picture = store_picture(by=member, converted=converted, description=description)
        return JsonResponse({"id": picture.id}, status=201)

    # Only the id is kept for a repeat, so that no description outlives its picture.
    key = request.headers.get("Idempotency-Key", "")
    kept = json.loads(answer_once(member, key and f"{key} {request.path}", store).content)
    picture = get_object_or_404(pictures_known_to(member), id=kept["id"])
    return JsonResponse(picture_json(picture), status=201)


def _body(request: HttpRequest) -> bytes:
    try:
        return request.read(settings.PICTURE_BYTES)
    except UnreadablePostError:
        raise Invalid(_("The server could not read this request."), "file") from None
