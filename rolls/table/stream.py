from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.live.tickets import stream_response
from campaigns.models import Member, Role
from campaigns.web.pages import campaign_page, id_in
from rolls.display.feed import position_after
from rolls.log import last_position


def seat_looked_through(request: HttpRequest, member: Member) -> Member:
    """Returns the seat to draw for. With `?as=SEAT`, a GM sees exactly what that person sees."""
    if "as" not in request.GET:
        return member
    require_gm(member)
    others = member.campaign.members.exclude(role=Role.GM)
    return get_object_or_404(others, id=id_in(request.GET, "as"))


@campaign_page
def stream(request: HttpRequest, member: Member) -> HttpResponse:
    """Opens the table's event stream, or tells a page drawn for another `role` to reload.

    HEAD only asks whether the stream may be opened.
    """
    seat = seat_looked_through(request, member)
    has_same_role = request.GET.get("role", seat.role) == seat.role
    if request.method == "HEAD":
        return HttpResponse(status=200 if has_same_role else 403)
    if not has_same_role:
        return HttpResponse("event: reload\ndata:\n\n", content_type="text/event-stream")
    position = position_after(seat, request.GET.get("after", ""))
    if position is None:
        position = last_position(member.campaign_id)
    return stream_response(request, member, seat.viewer, position, "html")
