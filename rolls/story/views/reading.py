"""Receives a page's report of how far its reader has read."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy

from campaigns.models import Member
from campaigns.web.pages import campaign_post, cleaned
from rolls.obstacles.forms import IdList
from rolls.story import unread


class ReadAheadForm(forms.Form):
    entries = IdList(label=gettext_lazy("The story"), coerce=UUID, required=False)


@campaign_post
def mark_read(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    unread.mark_read(by=member, entry_id=entry_id, every_scene="every_scene" in request.POST)
    return HttpResponse(status=204)


@campaign_post
def mark_read_ahead(request: HttpRequest, member: Member) -> HttpResponse:
    unread.mark_read_ahead(by=member, entry_ids=cleaned(ReadAheadForm(request.POST))["entries"])
    return HttpResponse(status=204)
