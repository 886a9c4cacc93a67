"""The scene in whose story a fight's entries are written."""

from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.web.pages import View, id_in
from rolls.log.places import place_of, scenes_known_to
from rolls.obstacles.views.landing import lands_in_scene


def ids_in(request: HttpRequest, name: str) -> list[UUID]:
    """One value may hold several, with spaces between."""
    words = (word for value in request.POST.getlist(name) for word in value.split())
    return list(filter(None, (id_in({name: word}, name) for word in words)))


def lands_with_the_fighters(view: View) -> View:
    """In the scene that the table shows, unless its cast leaves out someone whom this concerns.

    That is the route's character, or else everyone in the fight. Damage that answers a hit lands
    where the hit did.
    """
    in_scene = lands_in_scene(view)

    @wraps(view)
    def placed(request: HttpRequest, member: Member, **ids: Any) -> HttpResponse:
        scene_id = id_in(request.POST, "scene")
        if not scene_id or request.POST.get("hit"):
            return view(request, member, **ids)
        if apart := scenes_known_to(member).filter(id=scene_id, has_cast=True).first():
            concerned = Q(combatant__isnull=False) | Q(id__in=ids_in(request, "characters"))
            if "character_id" in ids:
                concerned = Q(id=ids["character_id"])
            seats = member.campaign.characters.filter(concerned).values_list("player", flat=True)
            if not place_of(apart).includes(seats):
                return view(request, member, **ids)
        return in_scene(request, member, **ids)

    return placed
