"""An invitation from both ends: the GM who shows it, and the person who opens it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.accounts import sessions
from campaigns.accounts.entrance import door, form_page
from campaigns.accounts.forms import NewAccountForm
from campaigns.accounts.models import User
from campaigns.accounts.throttles import address_of
from campaigns.group import front_page, invitations, seats
from campaigns.group.forms import InvitationForm
from campaigns.lib.addresses import SharedLink, absolute
from campaigns.models import Member, Role
from campaigns.web.pages import campaign_page, campaign_post, cleaned, done, link, page


@campaign_post
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    require_gm(member)
    invitation = invitations.invite(by=member, **cleaned(InvitationForm(request.POST)))
    return done(request, to=link("campaigns:invitation", member, invitation.id))


@campaign_post
def invite_players(request: HttpRequest, member: Member) -> HttpResponse:
    """Leads to the players' open invitation, and makes one if there is none."""
    require_gm(member)
    ours = invitations.open_invitations().filter(campaign=member.campaign)
    invitation = ours.filter(role=Role.PLAYER, seat=None).last() or invitations.invite(by=member)
    return done(request, to=link("campaigns:invitation", member, invitation.id))


@campaign_post
def offer_seat(request: HttpRequest, member: Member, seat_id: UUID) -> HttpResponse:
    invitation = invitations.offer_seat(by=member, seat_id=seat_id)
    return done(request, to=link("campaigns:invitation", member, invitation.id))


@campaign_page
def invitation(request: HttpRequest, member: Member, invitation_id: UUID) -> HttpResponse:
    """Shows an invitation. The page stays up while people arrive, even if the invitation ends."""
    require_gm(member)
    ours = invitations.open_invitations().filter(campaign=member.campaign)
    invitation = ours.filter(id=invitation_id).first()
    is_still_up = "X-Live" in request.headers or request.method == "HEAD"
    return page(
        request,
        member,
        "campaigns/invitation.html",
        200 if invitation or is_still_up else 404,
        invitation=invitation,
        shared=invitation and SharedLink(absolute(request, invitations.path_of(invitation))),
        present=seats.occupied(member.campaign),
    )


@campaign_post
def revoke(request: HttpRequest, member: Member, invitation_id: UUID) -> HttpResponse:
    invitations.revoke(by=member, invitation_id=invitation_id)
    return done(request, notice=_("Link revoked."))


@door
def join(request: HttpRequest, code: str) -> HttpResponse:
    def submit(username: str, password: str) -> HttpResponse:
        try:
            user, seat = invitations.accept_by_name(
                code=code,
                username=username,
                password=password,
                address=address_of(request),
                keep_seat=True,
            )
        except invitations.WouldLoseSeat as unasked:
            sessions.enter(request, unasked.user)
            return redirect(request.path)
        sessions.enter(request, user)
        return _welcome(request, seat)

    invitation = invitations.invitation_behind(code)
    user = request.user
    if not isinstance(user, User) or "switch" in request.GET:
        return form_page(
            request, NewAccountForm, "campaigns/join.html", submit, invitation=invitation
        )
    if request.method == "POST":
        keep_seat = "give_up_seat" not in request.POST
        try:
            return _welcome(request, invitations.accept(code=code, user=user, keep_seat=keep_seat))
        except invitations.WouldLoseSeat:
            return redirect(request.path)
    own_seat = invitation.campaign.members.filter(user=user).first()
    return render(request, "campaigns/join.html", {"invitation": invitation, "own_seat": own_seat})


def _welcome(request: HttpRequest, seat: Member) -> HttpResponse:
    notice = _("You are in “%(name)s”.") % {"name": seat.campaign.name}
    if seat.name != request.user.get_username():
        renamed = _("Here you are “%(name)s”. You can change that in the Group tab.")
        notice += " " + renamed % {"name": seat.name}
    messages.success(request, notice)
    is_written = front_page.has_front_page(seat.campaign)
    return redirect(link("campaigns:front_page" if is_written else "table:table", seat))
