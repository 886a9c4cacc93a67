"""What the writing box asks before its post is sent."""

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.web.pages import campaign_aside
from rolls.story import drafts
from rolls.story.views.addressing import is_unaddressed
from rolls.story.views.posts import draft_in


@campaign_aside
def preview(request: HttpRequest, member: Member) -> HttpResponse:
    return HttpResponse(drafts.preview_of(member, draft_in(request, member)))


@campaign_aside
def writing(request: HttpRequest, member: Member) -> HttpResponse:
    if not is_unaddressed(request, member, draft := draft_in(request, member)):
        drafts.announce_writing(member, draft)
    return HttpResponse(status=204)
