"""From the outbox to Discord.

A courier holds a hook for the length of one message, so any number of processes on any number of
hosts may deliver. One that dies meanwhile loses its hold, and that message may be sent twice.
"""

from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from campaigns.notices import changed
from rolls.notify.channel import release_connection
from rolls.notify.discord import outbox, webhook
from rolls.notify.discord.models import Hook, HookMessage
from rolls.notify.discord.webhook import LASTING, Reply, Trouble

MESSAGES_A_TURN = 10
HOLD = timedelta(minutes=2)
LONGEST_BACKOFF_SECONDS = 600
# Discord bans an address that keeps sending what it rejects. The GM then mends it, or skips it.
REJECTIONS_TO_STOP = 3


def due_hooks() -> QuerySet[Hook]:
    waiting = HookMessage.objects.filter(hook=OuterRef("pk"), waiting__in=[True])
    return outbox.live_hooks().filter(is_due(), Exists(waiting))


def is_due() -> Q:
    return (Q(due_at=None) | Q(due_at__lte=Now())) & Q(stopped=False)


def deliver(hook_id: UUID) -> None:
    """Sends only a few messages, so that a long backlog keeps no other campaign waiting."""
    for _message in range(MESSAGES_A_TURN):
        if not _deliver_one(hook_id):
            return


def _deliver_one(hook_id: UUID) -> bool:
    """Delivers a hook's next message, and returns whether another may follow at once."""
    courier = uuid4()
    if not Hook.objects.filter(is_due(), id=hook_id).update(courier=courier, due_at=Now() + HOLD):
        return False
    held = Hook.objects.filter(id=hook_id, courier=courier)
    hook = held.first()
    message = hook and hook.messages.filter(waiting__in=[True]).order_by("id").first()
    if not (hook and message):
        held.update(courier=None, due_at=None)
        return False
    stored = hook.messages.filter(id=message.id)
    if not (reply := _send(hook, message)):
        outbox.close(stored)
        held.update(courier=None, due_at=None)
        return True
    with transaction.atomic():
        if needs_the_gm := _needs_the_gm(message, reply):
            stored.update(waiting=False, is_set_aside=True)
        elif not reply.trouble:
            if message.entry and not message.is_correction and reply.message_id:
                stored.update(path=webhook.message_path(hook.path, reply.message_id))
            outbox.close(stored)
        outcome = _pause(reply.wait) if needs_the_gm else _outcome(hook, reply)
        # What the old address answered says nothing of one that the GM has saved meanwhile.
        if not held.filter(path=hook.path).update(courier=None, **outcome):
            held.update(courier=None, due_at=None)
    changed(hook.campaign_id, Hook, HookMessage)
    return not (reply.trouble or reply.wait)


def _send(hook: Hook, message: HookMessage) -> Reply | None:
    """Sends a message, or returns None if there is nothing to send, as after a withdrawal."""
    content = outbox.content_of(hook, message)
    if not (message.entry and message.is_correction):
        release_connection()
        return webhook.send(hook.path, content) if content else None
    sent = hook.messages.filter(entry=message.entry.subject_id).exclude(path="").first()
    if not sent:
        return None
    release_connection()
    return webhook.edit(sent.path, content) if content else webhook.delete(sent.path)


def _needs_the_gm(message: HookMessage, reply: Reply) -> bool:
    """Whether the GM must step in: a message went unanswered, or a correction was refused."""
    if message.is_correction:
        return reply.trouble in (*LASTING, Trouble.REJECTED)
    return reply.trouble == Trouble.UNANSWERED


def _outcome(hook: Hook, reply: Reply) -> dict[str, object]:
    wait, trouble = reply.wait, reply.trouble
    if trouble == Trouble.NONE:
        return {"failures": 0, "trouble": "", "delivered_at": timezone.now()} | _pause(wait)
    if trouble == Trouble.RATE_LIMITED:
        return _pause(wait)
    failures = hook.failures + 1 if trouble == hook.trouble else 1
    stopped = trouble in LASTING or (trouble == Trouble.REJECTED and failures >= REJECTIONS_TO_STOP)
    wait = max(wait, min(2 ** min(failures, 10), LONGEST_BACKOFF_SECONDS))
    return {"failures": failures, "trouble": trouble, "stopped": stopped} | _pause(wait)


def _pause(seconds: float) -> dict[str, object]:
    return {"due_at": Now() + timedelta(seconds=seconds) if seconds else None}


def stop(hook: Hook, trouble: Trouble) -> None:
    """Stops the hook until the GM mends it, unless she has given it a new address meanwhile."""
    same = Hook.objects.filter(id=hook.id, path=hook.path)
    same.update(failures=1, trouble=trouble, stopped=True)
    changed(hook.campaign_id, Hook)
