"""The slices of the state that say who can be called, who is away, and if Discord answers."""

from collections.abc import Mapping
from datetime import date
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from campaigns.access import live_seats
from campaigns.notices import changed
from campaigns.slices import state_slice
from rolls.notify.discord.hooks import is_failing
from rolls.notify.models import Absence, Preferences, Subscription
from rolls.notify.preferences import reachable_seats


class Reach(NamedTuple):
    seats: frozenset[UUID]
    is_discord_failing: bool


@state_slice(
    "notify.Hook notify.HookMessage notify.Subscription notify.Preferences campaigns.Member"
    " campaigns.Campaign accounts.User"
)
def reach_slice(campaign_id: UUID) -> Reach:
    seats = reachable_seats().filter(campaign=campaign_id).values_list("id", flat=True)
    return Reach(frozenset(seats), is_failing(campaign_id))


@state_slice("notify.Absence campaigns.Member")
def away_slice(campaign_id: UUID) -> Mapping[UUID | None, date]:
    """Reads the day on which each seat that is away comes back."""
    return dict(Absence.objects.filter(seat__campaign=campaign_id).values_list("seat", "until"))


@receiver([post_save, post_delete], sender=Subscription)
@receiver([post_save, post_delete], sender=Preferences)
def announce_a_change_of_reach(instance: Subscription | Preferences, **signal: Any) -> None:
    """Tells a person's campaigns of a change to their channels, which no campaign's lock covers."""
    seats = live_seats().filter(user=instance.user_id)
    for campaign_id in seats.values_list("campaign", flat=True):
        transaction.on_commit(partial(changed, campaign_id, Subscription))
