"""What is asked or rolled from the table lands in the scene that the table shows."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.web.pages import View, id_in
from characters.sheets.state import roster_of
from rolls.log.places import in_scene, on_stage, scenes_known_to, stages_of
from rolls.models import Scene


def lands_in_scene(view: View) -> View:
    """Runs a view in the POST's `scene`, which frame.js adds. Put it under `@campaign_form`."""

    @wraps(view)
    def placed(request: HttpRequest, member: Member, **ids: Any) -> HttpResponse:
        scene_id = id_in(request.POST, "scene")
        with in_scene(member, scene_id) if scene_id else nullcontext():
            return view(request, member, **ids)

    return placed


def scene_apart(request: HttpRequest, member: Member, about: UUID | None = None) -> Scene | None:
    """Returns the scene with a cast that a dialog's form will land in, if any.

    That is where the character that it is `about` is, or else the scene that it was opened from.
    """
    stages = _stages_of(member, [about] if about else [])
    scene_id = stages.pop() if stages else id_in(request.GET, "scene")
    return scenes_known_to(member).filter(id=scene_id, has_cast=True).first() if scene_id else None


def where_they_are(member: Member, character_ids: Sequence[UUID]) -> AbstractContextManager[None]:
    """Moves a GM's request to its characters, if they are together somewhere else."""
    stages = _stages_of(member, character_ids)
    return on_stage(member.campaign_id, *stages) if len(stages) == 1 else nullcontext()


def _stages_of(member: Member, character_ids: Sequence[UUID]) -> set[UUID | None]:
    known = roster_of(member.campaign_id).seen_by(member.seat).characters if character_ids else {}
    return stages_of(known[who].face for who in character_ids if who in known)
