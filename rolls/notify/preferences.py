"""What each person chooses to be called for, and who can be called at all."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from campaigns.access import live_seats
from campaigns.models import Member
from rolls.notify.discord.models import Hook
from rolls.notify.models import Preferences, Subscription

# What a person can switch off.
SUBJECTS = {
    "request": _("The GM asks me for a roll"),
    "turn": _("It is my turn in a fight"),
    "call": _("The GM waits for my post"),
    "whisper": _("Someone whispers to me"),
    "mention": _("Someone mentions me, or replies to me"),
    "news": _("There are posts that I have not read"),
    "sheet": _("A sheet, a purchase or points wait for me"),
    "nudge": _("The GM nudges me"),
    "ruling": _("As GM, the table waits for me"),
}
_SUBJECT_OF_KIND = {"purchase": "sheet", "points": "sheet", "discord": "ruling", "move": "ruling"}


def preferences_of(seat: Member) -> Preferences:
    return Preferences.objects.filter(user=seat.user_id).first() or Preferences()


def subject_of(kind: str) -> str:
    """Returns the switch that covers a kind of waiting, or "" if that kind never notifies."""
    return kind if kind in SUBJECTS else _SUBJECT_OF_KIND.get(kind, "")


def calls(preferences: Preferences, kind: str) -> bool:
    return subject_of(kind) not in ("", *preferences.muted)


def reachable_seats() -> QuerySet[Member]:
    has_device = Exists(Subscription.objects.filter(user=OuterRef("user"), has_ended=False))
    has_hook = Exists(Hook.objects.filter(campaign=OuterRef("campaign")))
    return live_seats().filter(has_device | (Q(user__notifications__discord_id__gt="") & has_hook))
