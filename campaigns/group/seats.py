"""Who sits at a table. A campaign always keeps a GM, and a seat outlives whoever sat in it."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_gm, seats_of
from campaigns.accounts.models import User, handle_of
from campaigns.accounts.sessions import holding
from campaigns.actions import action, locked
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_line
from campaigns.models import NAME_LIMIT, Campaign, Member, Role
from campaigns.notices import dismiss, dismiss_home

CAMPAIGN_LIMIT = 100
MEMBER_LIMIT = 100
# Counts those who left too, since their seats are never deleted.
SEAT_LIMIT = 500


def occupied(campaign: Campaign) -> QuerySet[Member]:
    return campaign.members.exclude(user=None)


def is_last_gm(seat: Member) -> bool:
    gms = occupied(seat.campaign).filter(role=Role.GM)
    return list(gms.values_list("id", flat=True)[:2]) == [seat.id]


def clean_role(role: str) -> Role:
    if role not in Role.values:
        raise Invalid(_("Choose GM, player or spectator."), "role")
    return Role(role)


def require_room_for_a_campaign(user: User) -> None:
    if seats_of(user).count() >= CAMPAIGN_LIMIT:
        message = _("One person can be in %(limit)d campaigns. Leave or delete one first.")
        raise TooLarge(message % {"limit": CAMPAIGN_LIMIT})


def seat_user(*, campaign: Campaign, user: User, role: str = Role.PLAYER) -> Member:
    """Seats a user; the caller checks who may. Someone already seated keeps their seat and role.

    Someone who left gets that seat back, in the role that is offered now.
    """
    with holding(user), locked(campaign):
        if seat := campaign.members.filter(user=user).first():
            return seat
        require_room_for_a_campaign(user)
        former = campaign.members.filter(former_user=user).order_by("left_at").last()
        lacks_a_seat = not former and campaign.members.count() >= SEAT_LIMIT
        if occupied(campaign).count() >= MEMBER_LIMIT or lacks_a_seat:
            message = _(
                "This campaign is full: it takes %(now)d people at once, and %(ever)d in all."
            )
            raise TooLarge(message % {"now": MEMBER_LIMIT, "ever": SEAT_LIMIT})
        dismiss_home(user.id)
        if not former:
            # An empty seat's name counts too: its person may come, and the history lists it.
            name = _distinct_name(user.username, campaign.members.all())
            return campaign.members.create(user=user, name=name, role=clean_role(role))
        if clean_role(role) != former.role:
            _withdraw(former)
            former.role = role
        _occupy(former, user)
        return former


def _occupy(seat: Member, user: User) -> None:
    seat.name = _distinct_name(seat.name, occupied(seat.campaign).exclude(id=seat.id))
    seat.user, seat.former_user, seat.left_at = user, None, None
    seat.save(update_fields=["name", "role", "user", "former_user", "left_at"])


def _distinct_name(wanted: str, others: QuerySet[Member]) -> str:
    taken = set(map(handle_of, others.values_list("name", flat=True)))
    name, number = wanted, 1
    while handle_of(name) in taken:
        number += 1
        suffix = f" ({number})"
        name = wanted[: NAME_LIMIT - len(suffix)] + suffix
    return name


@action
def rename_seat(*, by: Member, seat_id: UUID, name: str) -> None:
    seat = get_object_or_404(by.campaign.members, id=seat_id)
    if seat != by:
        require_gm(by)
    name = clean_line(name, field="name", label=_("Name"), limit=NAME_LIMIT, required=True)
    if name == seat.name:
        return
    others = occupied(by.campaign).exclude(id=seat.id).values_list("name", flat=True)
    if handle_of(name) in {"", *map(handle_of, others)}:
        raise Invalid(_("Choose a name that tells this person from the others."), "name")
    seat.name = name
    seat.save(update_fields=["name"])


@action
def change_role(*, by: Member, seat_id: UUID, role: str) -> None:
    require_gm(by)
    seat = get_object_or_404(by.campaign.members, id=seat_id)
    if clean_role(role) == seat.role:
        return
    _step_down(seat)
    seat.role = role
    seat.save(update_fields=["role"])


@action
def remove_member(*, by: Member, seat_id: UUID) -> None:
    require_gm(by)
    vacate(get_object_or_404(by.campaign.members, id=seat_id, left_at=None))
    _revoke_open_invitations(by.campaign)


@action
def leave_campaign(*, by: Member) -> None:
    vacate(get_object_or_404(by.campaign.members, id=by.id, user=by.user))


def vacate(seat: Member) -> None:
    """Empties a seat. The caller holds the campaign's lock."""
    _step_down(seat)
    seat.former_user, seat.user, seat.left_at = seat.user, None, timezone.now()
    seat.save(update_fields=["former_user", "user", "left_at"])


def hand_over(seat: Member, user: User) -> None:
    """Gives a seat to another account. The caller locks that account and the campaign."""
    current = seat.campaign.members.filter(user=user).first()
    if current == seat:
        return
    if current and current.is_gm:
        raise Conflict(_("You are a GM here. Send this link to the person who takes the seat."))
    if current:
        vacate(current)
    else:
        require_room_for_a_campaign(user)
    _withdraw(seat)
    if _displaces(seat, user):
        _revoke_open_invitations(seat.campaign)
    _occupy(seat, user)


def _displaces(seat: Member, user: User) -> bool:
    """Whether another account has this seat, or could return to it."""
    return (seat.user_id or seat.former_user_id) not in (None, user.id)


def _revoke_open_invitations(campaign: Campaign) -> None:
    """Revokes the open invitations, or whoever just lost a seat could rejoin by an old link."""
    campaign.invitations.filter(seat=None).delete()


def _step_down(seat: Member) -> None:
    if is_last_gm(seat) and not seat.campaign.deleted_at:
        raise Conflict(_("A campaign needs a GM. Make someone else GM first."))
    _withdraw(seat)


def _withdraw(seat: Member) -> None:
    """Ends what a seat's holder still has in hand: its streams, and links that give too much."""
    links = Q(seat=seat)
    if seat.is_gm and seat.user_id:
        links |= Q(role=Role.GM) | Q(seat__isnull=False)
    seat.campaign.invitations.filter(links).delete()
    dismiss(seat.campaign_id, seat.id)
