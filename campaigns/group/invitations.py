"""Invitations, and the links that hand a seat to another account.

A link is the invitation's id, signed with the server's key. So the GM can show it again, and a
copy of the database opens no door.
"""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.accounts.links import DeadLink
from campaigns.accounts.models import User
from campaigns.accounts.passwords import identify
from campaigns.accounts.registration import NameTaken, account_named, draft_account, enrol
from campaigns.accounts.sessions import holding
from campaigns.accounts.throttles import HOUR, Throttle
from campaigns.actions import action, locked
from campaigns.group import seats
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_number
from campaigns.models import Invitation, Member, Role

DEFAULT_DAYS = 7
DAYS = range(1, 31)
INVITATION_LIMIT = 20
LINKS_MADE = Throttle("invitations of a campaign", 60, HOUR)
ARRIVALS = Throttle("arrivals by an invitation", 60, HOUR)


class WouldLoseSeat(Conflict):
    """A seat's link was used by someone who has another, and has not agreed to give it up."""

    def __init__(self, user: User) -> None:
        super().__init__(_("You already have a seat in this campaign."))
        self.user = user


def open_invitations() -> QuerySet[Invitation]:
    unexpired = Invitation.objects.filter(expires_at__gt=timezone.now())
    return unexpired.filter(campaign__deleted_at=None).select_related("campaign", "seat")


def path_of(invitation: Invitation) -> str:
    return reverse("campaigns:join", args=[_code(invitation.id)])


def invitation_behind(code: str) -> Invitation:
    try:
        claimed = UUID(code[:32])
    except ValueError:
        raise DeadLink from None
    is_signed = constant_time_compare(code, _code(claimed))
    if is_signed and (invitation := open_invitations().filter(id=claimed).first()):
        return invitation
    raise DeadLink


def _code(invitation_id: UUID) -> str:
    signature = salted_hmac("invitation", invitation_id.hex, algorithm="sha256").hexdigest()
    return invitation_id.hex + signature[:24]


@action
def invite(*, by: Member, role: str = Role.PLAYER, days: int = DEFAULT_DAYS) -> Invitation:
    require_gm(by)
    days = clean_number(days, field="days", label=_("Days"), allowed=DAYS)
    if open_invitations().filter(campaign=by.campaign, seat=None).count() >= INVITATION_LIMIT:
        message = _("A campaign can have %(limit)d open invitations. Revoke one first.")
        raise TooLarge(message % {"limit": INVITATION_LIMIT})
    return _issue(by, seats.clean_role(role), days)


@action
def offer_seat(*, by: Member, seat_id: UUID) -> Invitation:
    """Makes a link to a seat, replacing any earlier one. Its holder stays until it is used."""
    require_gm(by)
    seat = get_object_or_404(by.campaign.members, id=seat_id)
    if seat == by:
        raise Invalid(_("This seat is yours. To pass the campaign on, make someone else GM."))
    by.campaign.invitations.filter(seat=seat).delete()
    return _issue(by, seat.role, DEFAULT_DAYS, seat)


def _issue(by: Member, role: str, days: int, seat: Member | None = None) -> Invitation:
    LINKS_MADE.spend(by.campaign_id)
    expires_at = timezone.now() + timedelta(days=days)
    return by.campaign.invitations.create(role=role, seat=seat, expires_at=expires_at)


@action
def revoke(*, by: Member, invitation_id: UUID) -> None:
    require_gm(by)
    get_object_or_404(by.campaign.invitations, id=invitation_id).delete()


def accept(*, code: str, user: User, keep_seat: bool = False) -> Member:
    campaign = invitation_behind(code).campaign
    with holding(user), locked(campaign):
        invitation = invitation_behind(code)  # It may have been used while this one waited.
        seat = campaign.members.filter(user=user).first()
        if invitation.seat:
            if keep_seat and seat and seat != invitation.seat and not seat.is_gm:
                raise WouldLoseSeat(user)
            seats.hand_over(invitation.seat, user)
            return invitation.seat
        if seat:
            return seat
        ARRIVALS.spend(invitation.id)
        if invitation.works_once:
            invitation.delete()
        return seats.seat_user(campaign=campaign, user=user, role=invitation.role)


def accept_by_name(
    *, code: str, username: str, password: str, address: str, keep_seat: bool = False
) -> tuple[User, Member]:
    """Accepts an invitation by name and password, making the account if it is new."""
    if not account_named(username):
        ARRIVALS.require_unspent(invitation_behind(code).id)  # Before the password is hashed.
    try:
        draft = draft_account(username=username, password=password)
        with transaction.atomic():
            return draft, accept(code=code, user=enrol(draft))
    except NameTaken as taken:
        if user := identify(username=username, password=password, address=address):
            return user, accept(code=code, user=user, keep_seat=keep_seat)
        message = _("If that is you, check the password.")
        raise Invalid(f"{taken} {message}", "username") from taken


def forget_expired_invitations() -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
