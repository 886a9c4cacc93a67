"""From the log to Discord's outbox, in order. A roll's own request never touches any of this."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import translation

from campaigns.actions import locked
from campaigns.models import Viewer
from rolls.display.markup import DISCORD
from rolls.history.forum import quote_entry, quote_request
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.models import KINDS_WITH_TEXT, Entry, Visibility
from rolls.notify.discord import webhook
from rolls.notify.discord.models import CORRECTIONS, Hook, HookMessage
from rolls.obstacles.kinds.post import ShownAsPost
from rolls.obstacles.models import Call, Request

BATCH = 50


def live_hooks() -> QuerySet[Hook]:
    return Hook.objects.filter(campaign__deleted_at=None)


def collect() -> None:
    """Puts in the outbox what has happened since the last time."""
    grown = Entry.objects.filter(campaign=OuterRef("campaign"), position__gt=OuterRef("position"))
    asking = _unposted_calls().filter(
        character__campaign=OuterRef("campaign"), request__at__gte=OuterRef("created_at")
    )
    for hook in live_hooks().filter(Exists(grown) | Exists(asking)).select_related("campaign"):
        while _collect_a_batch(hook):
            pass


def _unposted_calls() -> QuerySet[Call]:
    posted = HookMessage.objects.filter(request=OuterRef("request"))
    return Call.objects.filter(~Exists(posted), waiting=True)


def _collect_a_batch(stale: Hook) -> bool:
    """Collects a batch under the campaign's lock, so no roll or request slips between the reads."""
    with (
        locked(stale.campaign),
        translation.override(stale.language),
        stale.campaign.in_its_words(),
    ):
        if not (hook := Hook.objects.filter(id=stale.id).first()):
            return False
        later = stale.campaign.entries.filter(position__gt=hook.position).order_by("position")
        entries = list(later[:BATCH])
        calls = _unposted_calls().filter(character__campaign=hook.campaign_id)
        requests = Request.objects.filter(id__in=calls.values("request"), at__gte=hook.created_at)
        if has_more := len(entries) == BATCH:
            requests = requests.filter(at__lte=entries[-1].at)
        HookMessage.objects.bulk_create(_messages(hook, entries, list(requests.order_by("at"))))
        if entries:
            Hook.objects.filter(id=hook.id).update(position=entries[-1].position)
    return has_more


def _messages(hook: Hook, entries: list[Entry], requests: list[Request]) -> list[HookMessage]:
    messages = []
    for entry in entries:
        while requests and requests[0].at <= entry.at:
            messages.append(_for_request(hook, requests.pop(0)))
        if entry.visibility == Visibility.PUBLIC and (message := _for_entry(hook, entry)):
            messages.append(message)
    return [*messages, *(_for_request(hook, request) for request in requests)]


def _for_request(hook: Hook, request: Request) -> HookMessage:
    if not (request.is_public and hook.sends_rolls):
        # Marked as dealt with, or it would be looked at again every second.
        return HookMessage(hook=hook, request=request, waiting=False)
    content = webhook.fitted(quote_request(request, DISCORD, hook.link_root))
    return HookMessage(hook=hook, request=request, content=content)


def _for_entry(hook: Hook, entry: Entry) -> HookMessage | None:
    """Builds an entry's message.

    A correction goes even with posts off, as its post may be there.
    """
    if entry.kind in CORRECTIONS or (entry.kind in KINDS_WITH_TEXT and hook.sends_posts):
        return HookMessage(hook=hook, entry=entry)
    seen = _as_written(entry)
    if seen and (hook.sends_posts if isinstance(seen.content, ShownAsPost) else hook.sends_rolls):
        content = webhook.fitted(quote_entry(seen, DISCORD, hook.link_root))
        return HookMessage(hook=hook, content=content)
    return None


def _as_written(entry: Entry) -> Seen | None:
    """Returns an entry as the table saw it, without later rulings, which get their own posts."""
    if entry.subject_id:
        return gate.seen_all(Viewer(), [entry])[0]
    return gate.seen_by(Viewer(), entry)


def content_of(hook: Hook, message: HookMessage) -> str:
    """Returns a message's text. A post is read as it stands now, and is empty if withdrawn."""
    if not message.entry:
        return message.content
    (seen,) = gate.seen_all(Viewer(), [message.entry.subject or message.entry])
    if not seen.versions:
        return ""
    with translation.override(hook.language), hook.campaign.in_its_words():
        return webhook.fitted(quote_entry(seen, DISCORD, hook.link_root))


def close(messages: QuerySet[HookMessage]) -> None:
    """Takes messages out of the outbox, and keeps only the rows that are needed later."""
    messages.filter(request=None, path="").delete()
    messages.update(waiting=False, is_set_aside=False)
