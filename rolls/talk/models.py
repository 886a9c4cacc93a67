"""The rows of the chat and reactions. By `changed_at`, a page fetches only what is new."""

from django.db import models
from django.db.models import Q

from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import Campaign, Member
from campaigns.pictures.models import Attachment
from rolls.models import Entry

EMOJI = ("👍", "❤️", "😂", "😮")


class ChatMessage(Record):
    """A message that every member reads. A withdrawal empties it, and an edit replaces its text."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    reply_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replies")
    text = models.TextField(blank=True)
    edits = models.PositiveIntegerField(default=0)
    is_withdrawn = models.BooleanField(default=False)
    at = MomentField()
    changed_at = MomentField()

    class Meta:
        indexes = (
            models.Index(fields=["campaign", "at"], name="chat_in_order"),
            models.Index(fields=["campaign", "changed_at"], name="chat_by_change"),
        )

    def __str__(self) -> str:
        return self.text[:40]


class ChatPicture(Attachment):
    message = models.ForeignKey(ChatMessage, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.message_id}"


class ChatMark(Record):
    """A seat has read the chat up to the message of this time."""

    seat = models.OneToOneField(Member, models.CASCADE, related_name="+")
    up_to = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.seat_id} at {self.up_to}"


class Reaction(Record):
    """An emoji on a post or a message. One taken back keeps its row, so open pages learn of it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    message = models.ForeignKey(ChatMessage, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    emoji = models.CharField(max_length=8)
    is_on = models.BooleanField(default=True)
    changed_at = MomentField()

    class Meta:
        indexes = (models.Index(fields=["campaign", "changed_at"], name="reactions_by_change"),)
        constraints = (
            models.CheckConstraint(
                condition=Q(post=None, message__isnull=False) | Q(post__isnull=False, message=None),
                name="a_reaction_is_to_one_thing",
            ),
            models.UniqueConstraint(fields=["post", "by", "emoji"], name="once_to_a_post"),
            models.UniqueConstraint(fields=["message", "by", "emoji"], name="once_to_a_message"),
        )

    def __str__(self) -> str:
        return self.emoji
