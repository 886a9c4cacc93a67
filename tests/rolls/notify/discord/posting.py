"""Short ways to do by hand what a running server does for Discord."""

import re
from datetime import timedelta

from django.utils import timezone

from rolls.notify.discord import courier, hooks, outbox
from rolls.notify.discord.models import Hook, HookMessage
from tests.releases.narration import narrate
from tests.rolls.notify.discord.mock_discord import ADDRESS


def hook_up(cast, address=ADDRESS):
    """With its greeting out of the way."""
    hooks.save_hook(by=cast.gm, address=address, site="http://hq.test")
    HookMessage.objects.filter(content__contains="will appear here").delete()


def flush():
    outbox.collect()
    while due := list(courier.due_hooks()):
        courier.deliver(due[0].id)


def time_passes():
    Hook.objects.update(due_at=timezone.now() - timedelta(hours=1))


def wait_asked():
    return (Hook.objects.get().due_at - timezone.now()).total_seconds()


def notes(discord):
    """The first word of each note and each narration."""
    return re.findall(r"(?m)^(?:> |\*\*Narration\*\*  \n)(\w+)", "\n".join(discord.posted))


def say(cast, *words):
    for word in words:
        narrate(by=cast.gm, note=word)
