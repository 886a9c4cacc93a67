"""Stores what the passing of time has changed, since the state reads no clock."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.actions import locked
from campaigns.models import Campaign
from rolls.notify.models import Absence
from rolls.story.models import PostCall

# The reminder comes this long before a call is due, or halfway if that is later.
REMINDER = timedelta(days=1)


def keep_time() -> None:
    now = timezone.now()
    ended = Absence.objects.filter(ends_at__lte=now)
    timed = PostCall.objects.filter(answer=None, aside=None, due_at__lte=now + REMINDER)
    timed = timed.exclude(timing=PostCall.Timing.LATE).select_related("post")
    campaign_ids = {call.post.campaign_id for call in timed if _timing(call, now) != call.timing}
    campaign_ids.update(ended.values_list("seat__campaign", flat=True))
    for campaign in Campaign.objects.filter(id__in=campaign_ids):
        with locked(campaign):
            ended.filter(seat__campaign=campaign).delete()
            _move_on(timed.filter(post__campaign=campaign), now)


def _move_on(calls: QuerySet[PostCall], now: datetime) -> None:
    for call in calls:
        call.timing = _timing(call, now)
        call.save(update_fields=["timing"])


def _timing(call: PostCall, now: datetime) -> str:
    assert call.due_at
    if now >= call.due_at:
        return PostCall.Timing.LATE
    warning = min(REMINDER, (call.due_at - call.post.at) / 2)
    return PostCall.Timing.SOON if now >= call.due_at - warning else call.timing
