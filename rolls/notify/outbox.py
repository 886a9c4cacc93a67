"""The stored outbox of notifications. No request sends one: `rolls.background` does.

A courier holds a row for the length of one sending, so any number of servers may deliver. One
that dies meanwhile loses its hold, and that notification may be sent twice.
"""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import uuid4

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from campaigns.models import Member
from characters.sheets.waiting import Waiting
from rolls.notify.channel import Channel, Message
from rolls.notify.discord.mention import DiscordMention
from rolls.notify.models import Absence, Notification, Preferences
from rolls.notify.preferences import calls, preferences_of
from rolls.notify.push.channel import WebPush
from rolls.notify.waiting import waits_for

CHANNELS: dict[str, Channel] = {"push": WebPush(), "discord": DiscordMention()}
TIME_TO_SEE = timedelta(minutes=1)
# An open page may take four minutes to say what it has shown, so unread posts are given longer.
TIME_TO_READ = timedelta(minutes=5)
HOLD = timedelta(minutes=2)
FIRST_BACKOFF_SECONDS = 15
LONGEST_BACKOFF_SECONDS = 3600
MOST_FAILURES = 30  # about a day


def enqueue(seat: Member, items: Sequence[Waiting], *, is_nudge: bool = False) -> bool:
    """Adds items to the seat's unsent notifications, and returns whether any channel took them.

    The caller holds the seat's `Watch`.
    """
    preferences, is_taken = preferences_of(seat), False
    for name, channel in CHANNELS.items():
        carried = _carried(items, channel, preferences, is_nudge)
        marks = [item.mark for item in carried]
        wait = TIME_TO_READ if all(item.kind == "news" for item in carried) else TIME_TO_SEE
        due_at = Now() + (timedelta() if is_nudge else wait)
        for subscription in channel.addresses(seat, preferences) if marks else ():
            to = {"seat": seat, "user": seat.user, "channel": name, "subscription": subscription}
            unsent = Notification.objects.filter(courier=None, is_nudge=is_nudge, **to)
            row = unsent.first()
            if row and unsent.filter(id=row.id).update(marks=sorted({*row.marks, *marks})):
                unsent.filter(id=row.id, failures=0, due_at__gt=due_at).update(due_at=due_at)
            else:
                Notification.objects.create(marks=marks, is_nudge=is_nudge, due_at=due_at, **to)
            is_taken = True
    return is_taken


def give_time_to_read(seat: Member) -> None:
    """Delays the notification of new posts for someone who has just read, and may see them."""
    unsent = Notification.objects.filter(seat=seat, courier=None, is_nudge=False)
    news = [item.mark for item in waits_for(seat) if item.kind == "news"]
    for row in unsent:
        if row.marks == news:
            later = Now() + TIME_TO_READ
            unsent.filter(id=row.id, due_at__lt=later).update(due_at=later)


def weigh_again(rows: QuerySet[Notification]) -> None:
    """Frees what was held back by quiet hours or an absence that have since changed."""
    rows.filter(courier=None, failures=0).update(due_at=Now() + TIME_TO_SEE)


def cancel(seat: Member, marks: Collection[str]) -> None:
    """Removes these marks from unsent notifications. The caller holds the seat's `Watch`."""
    for row in Notification.objects.filter(seat=seat):
        stored = Notification.objects.filter(id=row.id)
        if not (left := [mark for mark in row.marks if mark not in marks]):
            stored.delete()
        elif left != row.marks:
            stored.update(marks=left)


def due() -> QuerySet[Notification]:
    """Returns what is due, with failed rows last, so a hung service cannot take every courier."""
    return Notification.objects.filter(due_at__lte=Now()).order_by("failures", "due_at")


def deliver(row_id: int) -> None:
    courier = uuid4()
    due().filter(id=row_id).update(courier=courier, due_at=Now() + HOLD)
    held = Notification.objects.filter(id=row_id, courier=courier)
    if not (row := held.select_related("seat__campaign", "subscription__user").first()):
        return
    preferences, now = preferences_of(row.seat), timezone.now()
    back = Absence.objects.filter(seat=row.seat, ends_at__gt=now).values_list("ends_at", flat=True)
    if later := back.first() or preferences.end_of_quiet(now):
        held.update(courier=None, due_at=Now() + (later - now))
        return
    with (
        translation.override(preferences.language),
        timezone.override(preferences.zone),
        row.seat.campaign.in_its_words(),
    ):
        message = message_of(row, preferences)
    retry = CHANNELS[row.channel].send(row, preferences, message) if message else None
    if retry and (failures := row.failures + retry.was_tried) < MOST_FAILURES:
        backoff = min(FIRST_BACKOFF_SECONDS * 2**row.failures, LONGEST_BACKOFF_SECONDS)
        wait = timedelta(seconds=max(retry.seconds, backoff))
        held.update(courier=None, failures=failures, due_at=Now() + wait)
    else:
        held.delete()


def message_of(row: Notification, preferences: Preferences) -> Message | None:
    """Writes a notification from what waits now, so it is never stale and tells no secret."""
    seat = row.seat
    if seat.user_id != row.user_id or seat.campaign.deleted_at:
        return None
    still = [item for item in waits_for(seat) if item.mark in row.marks]
    if not (items := _carried(still, CHANNELS[row.channel], preferences, row.is_nudge)):
        return None
    items = [item for item in items if item.kind != "news"] or items
    text = items[0].text
    if len(items) > 1:
        text = _("%(first)s, and %(count)d more") % {"first": text, "count": len(items) - 1}
    if row.is_nudge:
        text = _("A nudge from the GM: %(text)s") % {"text": text}
    return Message(seat.campaign.name, text, items[0].url)


def _carried(
    items: Sequence[Waiting], channel: Channel, preferences: Preferences, is_nudge: bool
) -> list[Waiting]:
    return [
        item
        for item in items
        if calls(preferences, "nudge" if is_nudge else item.kind)
        and (item.is_public or not channel.is_public)
    ]
