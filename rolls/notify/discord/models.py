"""A campaign's Discord webhook, and the messages that go through it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.lib.records import Record
from campaigns.models import Campaign
from rolls.models import EDIT, WITHDRAWAL, Entry
from rolls.obstacles.models import Request

CORRECTIONS = (EDIT, WITHDRAWAL)


class Hook(Record):
    """A campaign's Discord webhook. Only its path is kept, so it can lead to no other host."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    path = models.CharField(max_length=300)
    site = models.CharField(max_length=300, help_text="Where the links in its posts lead.")
    language = models.CharField(max_length=10)
    created_at = models.DateTimeField(default=timezone.now)
    position = models.PositiveIntegerField(help_text="The log is in the outbox up to here.")
    sends_posts = models.BooleanField(default=True)
    sends_rolls = models.BooleanField(default=True, help_text="With requests and rulings.")

    # By the database's clock, which all hosts share. A courier moves it on to hold the hook.
    due_at = models.DateTimeField(null=True)
    courier = models.UUIDField(null=True)
    delivered_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    trouble = models.CharField(max_length=20, blank=True)
    stopped = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"hook of {self.campaign_id}"

    @property
    def link_root(self) -> str:
        return settings.PUBLIC_URL or self.site


class HookMessage(models.Model):
    """A row of the outbox, which is sent in the order of its id.

    Once sent, a request's row stays so that it is not sent again, and a post's row stays so that
    an edit or a withdrawal can find its message.
    """

    hook = models.ForeignKey(Hook, models.CASCADE, related_name="messages", db_index=False)
    request = models.OneToOneField(Request, models.SET_NULL, null=True, related_name="+")
    content = models.TextField()
    # A post, an edit or a withdrawal has this in place of `content`, so its text is never copied.
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    waiting = models.BooleanField(default=True)
    is_set_aside = models.BooleanField(default=False, help_text="Until the GM says what to do.")
    path = models.CharField(max_length=350, blank=True, help_text="Where Discord keeps the post.")

    class Meta:
        indexes = (
            models.Index(fields=["hook", "waiting", "id"], name="posts_in_order"),
            models.Index(
                fields=["hook"], condition=models.Q(is_set_aside=True), name="messages_set_aside"
            ),
        )

    def __str__(self) -> str:
        return self.content

    @property
    def is_correction(self) -> bool:
        """Whether it changes or deletes a message that was sent before."""
        return bool(self.entry and self.entry.kind in CORRECTIONS)
