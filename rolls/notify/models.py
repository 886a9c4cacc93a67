"""How each person wants to be called, and the outbox of notifications."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models

from campaigns.lib.records import Record
from campaigns.models import Member
from rolls.notify.discord import models as discord_models  # noqa: F401 (Django finds them here)


class Preferences(models.Model):
    """A person's choices of notifications. The row is made when they first save one."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="notifications"
    )
    muted = models.JSONField(default=list, help_text="The subjects that do not call them.")
    quiet_from = models.TimeField(null=True)
    quiet_until = models.TimeField(null=True)
    zone = models.CharField(max_length=64, default="UTC")
    language = models.CharField(max_length=10, default="pt-br")
    discord_id = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"preferences of {self.user_id}"

    def end_of_quiet(self, now: datetime) -> datetime | None:
        """Returns when the quiet hours end, or None outside them. They may span midnight."""
        start, end = self.quiet_from, self.quiet_until
        if start is None or end is None:
            return None
        local = now.astimezone(ZoneInfo(self.zone))
        hour = local.time()
        if not (start <= hour < end if start <= end else not end <= hour < start):
            return None
        day = local.date() + timedelta(days=hour >= end)
        return datetime.combine(day, end.replace(fold=local.fold), local.tzinfo)


class PushKey(models.Model):
    """The one key pair by which push services know this server, in URL-safe Base64."""

    private = models.CharField(max_length=100)
    public = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.public


class Subscription(models.Model):
    """One browser's address at its push service. It holds for as long as its sign-in does."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="subscriptions")
    session_key = models.CharField(max_length=40, unique=True)
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    site = models.CharField(max_length=300, help_text="Where the browser reached this server.")
    has_ended = models.BooleanField(default=False, help_text="Its push service dropped it.")

    def __str__(self) -> str:
        return f"a device of {self.user_id}"


class Watch(models.Model):
    """What was waiting for a seat at the last look, so that each thing calls once."""

    seat = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    marks = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"watch on {self.seat_id}"


class Absence(Record):
    """A seat is not waited for, or called, until a day. The row goes when that day begins."""

    seat = models.OneToOneField(Member, models.CASCADE, related_name="+")
    until = models.DateField()
    ends_at = models.DateTimeField(help_text="When that day begins for its person.")

    def __str__(self) -> str:
        return f"{self.seat_id} until {self.until}"


class Notification(models.Model):
    """A row of the outbox. Its text is written only as it leaves, from what still waits."""

    seat = models.ForeignKey(Member, models.CASCADE, related_name="+")
    # Who held the seat then. Its next holder inherits no notification.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    channel = models.CharField(max_length=20)
    subscription = models.ForeignKey(Subscription, models.CASCADE, null=True, related_name="+")
    marks = models.JSONField()
    is_nudge = models.BooleanField(default=False)
    # By the database's clock, which all hosts share. A courier moves it on to hold the row.
    due_at = models.DateTimeField(db_index=True)
    courier = models.UUIDField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.channel} to {self.seat_id}"
