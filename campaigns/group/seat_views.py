"""The Group tab, and what is done to a seat from it."""

from uuid import UUID

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.access import require_gm, signed_in_user
from campaigns.group import seats
from campaigns.group.forms import InvitationForm, OwnSeatForm, SeatForm, SettingsForm
from campaigns.group.invitations import open_invitations
from campaigns.models import Member
from campaigns.web.pages import campaign_form, campaign_page, cleaned, done, is_htmx, link, page


@campaign_page
def people(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    everyone = list(campaign.members.all())
    return page(
        request,
        member,
        "campaigns/people.html",
        present=[seat for seat in everyone if seat.user_id],
        awaited=[seat for seat in everyone if not (seat.user_id or seat.left_at)],
        gone=[seat for seat in everyone if seat.left_at],
        invitations=open_invitations().filter(campaign=campaign) if member.is_gm else (),
        lacks_a_way_back=seats.is_last_gm(member) and not signed_in_user(request).recovery_digest,
        invitation_form=InvitationForm(auto_id="invitation_%s"),
        settings_form=SettingsForm(
            initial=model_to_dict(campaign, list(SettingsForm.base_fields)), auto_id="campaign_%s"
        ),
    )


@campaign_form
def seat(request: HttpRequest, member: Member, seat_id: UUID) -> HttpResponse:
    if seat_id != member.id:
        require_gm(member)
    seat = get_object_or_404(member.campaign.members, id=seat_id)
    if request.method != "POST":
        form_class = SeatForm if member.is_gm else OwnSeatForm
        form = form_class(initial={"name": seat.name, "role": seat.role})
        return page(request, member, "campaigns/seat.html", title=seat.name, seat=seat, form=form)
    name, sent = cleaned(OwnSeatForm(request.POST))["name"], SeatForm(request.POST)
    if not sent.is_untouched("name"):
        seats.rename_seat(by=member, seat_id=seat_id, name=name)
    if "role" in request.POST and not sent.is_untouched("role"):
        seats.change_role(by=member, seat_id=seat_id, role=request.POST["role"])
    return _back_to_group(request, member, _("Saved."))


@campaign_form
def remove(request: HttpRequest, member: Member, seat_id: UUID) -> HttpResponse:
    require_gm(member)
    seat = get_object_or_404(member.campaign.members, id=seat_id)
    if request.method != "POST":
        title = _("Remove %(name)s") % {"name": seat.name}
        return page(request, member, "campaigns/remove.html", title=title, seat=seat)
    seats.remove_member(by=member, seat_id=seat_id)
    if seat == member:
        return done(request, to=reverse("home"))
    return _back_to_group(request, member, _("%(name)s was removed.") % {"name": seat.name})


@campaign_form
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        title, is_last_gm = _("Leave this campaign"), seats.is_last_gm(member)
        return page(request, member, "campaigns/leave.html", title=title, is_impossible=is_last_gm)
    seats.leave_campaign(by=member)
    notice = _("You left “%(name)s”.") % {"name": member.campaign.name}
    return done(request, to=reverse("home"), notice=notice)


def _back_to_group(request: HttpRequest, member: Member, notice: str) -> HttpResponse:
    """Closes the dialog or, without JavaScript, goes back to the Group tab."""
    to = "" if is_htmx(request) else link("campaigns:people", member)
    return done(request, to=to, notice=notice)
