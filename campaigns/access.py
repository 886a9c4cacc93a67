"""Who is asking, and whether they may. An outsider learns nothing: it is always a 404."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from campaigns.accounts.models import User
from campaigns.lib import rows
from campaigns.lib.refusals import Forbidden
from campaigns.models import Member

OF_USER = "member.user_id = %(user)s AND member.campaign_id = %(campaign)s"


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def live_seats() -> QuerySet[Member]:
    return Member.objects.filter(campaign__deleted_at=None).select_related("campaign")


def seats_of(user: User) -> QuerySet[Member]:
    return live_seats().filter(user=user)


def seat_or_404(user: User, campaign_id: UUID) -> Member:
    return seat_where(OF_USER, user=user.id, campaign=campaign_id)


def seat_where(condition: str, **values: object) -> Member:
    """Reads a seat with its campaign. One that was left, or whose campaign is deleted, is a 404."""
    standing = "member.left_at IS NULL AND campaign.deleted_at IS NULL"
    for member in rows.select(Member, f"{standing} AND {condition}", "campaign", **values):
        return member
    raise Http404


def require_gm(member: Member) -> None:
    if not member.is_gm:
        raise Forbidden(_("Only the GM can do this."))


def require_player(member: Member) -> None:
    if not member.plays:
        raise Forbidden(_("A spectator watches, and cannot act."))
