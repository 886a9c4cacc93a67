"""What the includes in `templates/rolls/notify/` ask for."""

from collections.abc import Iterable
from uuid import UUID

from django import template
from django.db.models import QuerySet
from django.template import Context

from campaigns.accounts.models import User
from campaigns.lib.prepared import prepared
from campaigns.models import Member
from characters.sheets.waiting import Waiting
from rolls.notify.models import Preferences
from rolls.notify.preferences import reachable_seats, subject_of
from rolls.notify.waiting import SOURCES

register = template.Library()
register.filter("subject", subject_of)


@register.filter
def has_ended_device(user: User) -> bool:
    return user.subscriptions.filter(has_ended=True).exists()


@register.simple_tag
def waiting_sources() -> Iterable[str]:
    return SOURCES


@register.simple_tag
def waiting_in(source: str, seat: Member) -> list[Waiting]:
    with seat.campaign.in_its_words():
        return SOURCES[source](seat)


@register.simple_tag
def preferences_for(user: User) -> Preferences | None:
    return next(iter(_preferences(user.id)), None)


@prepared
def _preferences(user_id: UUID) -> QuerySet[Preferences]:
    return Preferences.objects.filter(user=user_id)


@prepared
def _reachable_beside(gm: Member) -> QuerySet[Member, UUID]:
    others = reachable_seats().filter(campaign=gm.campaign_id).exclude(id=gm.id)
    return others.values_list("id", flat=True)


@register.simple_tag(takes_context=True)
def can_be_nudged(context: Context, seat_id: UUID | None) -> bool:
    """One query for all the buttons of a page."""
    gm, kept = context["member"], vars(context["request"])
    if "nudgeable" not in kept:
        kept["nudgeable"] = set(_reachable_beside(gm)) if gm.is_gm else set()
    return seat_id in kept["nudgeable"]
