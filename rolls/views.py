from django.http import HttpRequest, HttpResponse

from campaigns.live.tickets import stream_response
from campaigns.models import Member
from campaigns.pages import campaign_page


@campaign_page
def stream(request: HttpRequest, member: Member) -> HttpResponse:
    return stream_response(member, member.viewer, 0, "html")
