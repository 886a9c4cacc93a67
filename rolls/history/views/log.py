from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.pages import campaign_page, page
from rolls import gate
from rolls.history.paging import page_of


@campaign_page
def log(request: HttpRequest, member: Member) -> HttpResponse:
    found = page_of(member, request.GET.get("cursor", ""))
    return page(request, member, "rolls/history/log.html", found=found)


@campaign_page
def entry(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    seen = gate.seen_or_404(member.viewer, member.campaign_id, entry_id)
    return page(request, member, "rolls/history/permalink.html", entry=seen)
