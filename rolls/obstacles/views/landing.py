"""What is asked or rolled from the table lands in the scene that the table shows."""

from contextlib import nullcontext
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.web.pages import View, id_in
from rolls.log.places import in_scene, scenes_known_to
from rolls.models import Scene


def lands_in_scene(view: View) -> View:
    """Goes under `@campaign_form`. static/rolls/frame.js adds `scene` to each of its requests."""

    @wraps(view)
    def placed(request: HttpRequest, member: Member, **ids: Any) -> HttpResponse:
        scene_id = id_in(request.POST, "scene")
        with in_scene(member, scene_id) if scene_id else nullcontext():
            return view(request, member, **ids)

    return placed


def scene_apart(request: HttpRequest, member: Member) -> Scene | None:
    """The scene that a dialog was opened from, if it has a cast."""
    scene_id = id_in(request.GET, "scene")
    return scenes_known_to(member).filter(id=scene_id, has_cast=True).first() if scene_id else None
