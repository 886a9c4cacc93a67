"""The home page, which gathers from every app."""

from dataclasses import dataclass, field
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import seats_of, signed_in_user
from campaigns.accounts.models import User
from campaigns.live.tickets import home_stream_response
from campaigns.models import Member
from campaigns.web.pages import campaign_post, cleaned, done
from characters.models import Character
from characters.points import keeping
from characters.sheets.waiting import Waiting
from config.server.findings import findings
from rolls.archive.long_imports import has_failed_import
from rolls.notify.waiting import waits_for
from rolls.story.state import Unread
from rolls.story.storyline import total_of, unread_of


@dataclass(frozen=True)
class CampaignCard:
    seat: Member
    characters: list[Character]
    waiting: list[Waiting]
    unread: Unread = field(default_factory=Unread)

    @property
    def mission_name(self) -> str:
        campaign = self.seat.campaign
        with campaign.in_its_words():
            return campaign.mission.name if campaign.mission else _("Between missions")


@dataclass(frozen=True)
class Fault:
    """Something that went wrong outside any campaign, and the page that explains it."""

    text: str
    hint: str
    url: str


class KeepForm(forms.Form):
    up_to = forms.IntegerField(min_value=0)


@require_safe
@never_cache
@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    seats = seats_of(user).select_related("campaign__mission")
    tables = [
        CampaignCard(
            seat,
            list(seat.characters.all()),
            waits_for(seat),
            total_of(unread_of(seat)),
        )
        for seat in seats.prefetch_related("characters").order_by("-joined_at")
    ]
    waiting = [(table.seat.campaign, item) for table in tables for item in table.waiting]
    context = {"tables": tables, "waiting": waiting, "items": [item for _campaign, item in waiting]}
    return render(request, "home.html", context | {"faults": _faults(user)})


def _faults(user: User) -> list[Fault]:
    found = [each for each in findings() if each.is_wrong] if user.is_owner else []
    faults = [Fault(each.text, _("Server"), reverse("server:page")) for each in found]
    if has_failed_import(user):
        text = _("The campaign could not be imported.")
        faults.append(Fault(text, _("See why"), reverse("history:import")))
    return faults


@require_safe
@login_required
def home_stream(request: HttpRequest) -> HttpResponse:
    if request.method == "HEAD":
        return HttpResponse()
    campaigns = seats_of(signed_in_user(request)).values_list("campaign_id", flat=True)
    return home_stream_response(request, reverse("home"), campaigns)


@campaign_post
def keep_points(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    seen = cleaned(KeepForm(request.GET))["up_to"]
    keeping.keep_points(by=member, character_id=character_id, up_to_entry=seen)
    return done(request, notice=_("Points kept. You can still spend them between missions."))
