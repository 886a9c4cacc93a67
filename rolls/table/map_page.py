"""A scene's map on a page of its own, where a GM lays it out before the scene opens."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token

from campaigns.models import Member
from campaigns.slices import state_of
from campaigns.web.pages import campaign_page, page
from rolls.maps.panels import ground_in, map_panels
from rolls.maps.seeing import scene_with
from rolls.table.table import TablePanels


@campaign_page
def map_page(request: HttpRequest, member: Member, scene_id: UUID) -> HttpResponse:
    state = state_of(member.campaign_id)
    scene = scene_with(state, member.seat, scene_id)
    panels = map_panels(state, member.seat, scene)
    token = "" if "drawing" in vars(request) else get_token(request)
    draw = TablePanels().drawer(member.campaign_id, token)
    return page(
        request,
        member,
        "rolls/maps/page.html",
        title=scene.name,
        scene={"id": scene.id, "name": scene.name, "status": scene.status},
        panels={name: draw(shown) for name, shown in panels.items()},
        has_map=bool(ground_in(panels)),
    )
