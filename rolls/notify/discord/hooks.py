"""What the GM does to the campaign's webhook."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.models import Member
from rolls.display.markup import DISCORD
from rolls.log import last_position
from rolls.notify.discord import outbox
from rolls.notify.discord.models import CORRECTIONS, Hook, HookMessage
from rolls.notify.discord.webhook import path_in


@action
def save_hook(*, by: Member, address: str, site: str) -> Hook:
    """Saves the webhook, which posts from now on. A new address takes over what waited."""
    require_gm(by)
    settings = {"path": path_in(address), "site": site, "language": get_language()}
    hook, is_new = Hook.objects.get_or_create(
        campaign=by.campaign, defaults=settings | {"position": last_position(by.campaign_id)}
    )
    if not is_new:
        Hook.objects.filter(id=hook.id).update(**settings)
        _restart(hook)
    greeting = _("What the whole table sees in %(campaign)s will appear here.")
    hook.messages.create(content=greeting % {"campaign": DISCORD.in_bold(by.campaign.name)})
    return hook


@action
def choose_what_goes(*, by: Member, sends_posts: bool, sends_rolls: bool) -> None:
    Hook.objects.filter(id=_gms_hook(by).id).update(
        sends_posts=sends_posts, sends_rolls=sends_rolls
    )


@action
def try_again(*, by: Member) -> None:
    """Restarts a stopped hook, and sends again whatever was set aside."""
    hook = _gms_hook(by)
    hook.messages.filter(is_set_aside=True).update(waiting=True, is_set_aside=False)
    _restart(hook)


@action
def discard_waiting(*, by: Member) -> None:
    """Drops the waiting messages, except edits and withdrawals of posts already in the channel."""
    outbox.close(_gms_hook(by).messages.filter(waiting=True).exclude(entry__kind__in=CORRECTIONS))


@action
def skip_message(*, by: Member, message_id: int) -> None:
    """Skips the message that the GM was shown, so that a second tap skips no other."""
    hook = _gms_hook(by)
    shown = hook.messages.filter(id=message_id)
    if shown.filter(waiting=True).exists():
        _restart(hook)
    outbox.close(shown)


@action
def remove_hook(*, by: Member) -> None:
    _gms_hook(by).delete()


def is_failing(campaign_id: UUID) -> bool:
    set_aside = HookMessage.objects.filter(hook=OuterRef("pk"), is_set_aside=True)
    failing = Hook.objects.filter(Q(failures__gt=0) | Exists(set_aside))
    return failing.filter(campaign=campaign_id).exists()


def _gms_hook(by: Member) -> Hook:
    require_gm(by)
    return get_object_or_404(Hook.objects.select_for_update(), campaign=by.campaign_id)


def _restart(hook: Hook) -> None:
    """Ends the wait after a failure, but not one that Discord asked for, nor a courier's hold."""
    Hook.objects.filter(id=hook.id).update(failures=0, trouble="", stopped=False)
    if hook.failures:
        Hook.objects.filter(id=hook.id, courier=None).update(due_at=None)
