"""Stores the read marks that a browser has not sent yet, before its next page is drawn.

A page sends its mark some seconds late, or as it is left, by which time the next page has been
drawn. So it also keeps the mark in a cookie, `read.SEAT.SCENE`, whose value is the entry's id.
SCENE is empty for the whole story.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse

from campaigns.access import seats_of, signed_in_user
from campaigns.models import Member
from rolls.story.unread import mark_read

Handler = Callable[[HttpRequest], HttpResponse]
MOST_AT_ONCE = 10
_NAME = re.compile(r"read\.[-0-9a-f]+\.[-0-9a-f]*")


def carried_marks(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        opens_a_page = "text/html" in request.headers.get("Accept", "")
        names = [name for name in request.COOKIES if opens_a_page and _NAME.fullmatch(name)]
        stored = [name for name in names[:MOST_AT_ONCE] if _is_dealt_with(request, name)]
        response = get_response(request)
        for name in stored:
            response.delete_cookie(name, samesite="Lax")
        return response

    return middleware


def _is_dealt_with(request: HttpRequest, name: str) -> bool:
    """Stores the mark, or drops one that is not this person's. A full disk leaves it for later."""
    try:
        with suppress(ValueError, Http404, Member.DoesNotExist):
            _prefix, seat_id, scene_id = name.split(".")
            seat = seats_of(signed_in_user(request)).get(id=UUID(seat_id))
            mark_read(by=seat, entry_id=UUID(request.COOKIES[name]), every_scene=not scene_id)
    except DatabaseError:
        return False
    return True
