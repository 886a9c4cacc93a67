"""Who is asking, and whether they may. An outsider learns nothing: it is always a 404."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from campaigns.accounts.models import User
from campaigns.lib.refusals import Forbidden
from campaigns.models import Member


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def live_seats() -> QuerySet[Member]:
    return Member.objects.filter(campaign__deleted_at=None).select_related("campaign")


def seats_of(user: User) -> QuerySet[Member]:
    return live_seats().filter(user=user)


def seat_or_404(user: User, campaign_id: UUID) -> Member:
    for member in seats_of(user).filter(campaign_id=campaign_id).order_by():
        return member
    raise Http404


def require_gm(member: Member) -> None:
    if not member.is_gm:
        raise Forbidden(_("Only the GM can do this."))


def require_player(member: Member) -> None:
    if not member.plays:
        raise Forbidden(_("A spectator watches, and cannot act."))
