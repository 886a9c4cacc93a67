"""The log, its scenes and its texts.

The log only grows, and only `rolls.log.gate` may turn an entry into something to show.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaigns.lib.clock import MomentField
from campaigns.lib.records import AppendOnly, Record
from campaigns.models import NAME_LIMIT, Campaign, GameSession, Member, Mission
from campaigns.pictures.models import Attachment, Picture


class Visibility(models.TextChoices):
    PUBLIC = "public", _("Public")
    PRIVATE = "private", _("Private")
    BLIND = "blind", _("Blind")
    SECRET = "secret", _("Secret")


KNOWN_TO_ALL = (Visibility.PUBLIC, Visibility.BLIND)

POST, WHISPER, EDIT, WITHDRAWAL = "post", "whisper", "edit", "withdrawal"
KINDS_WITH_TEXT = (POST, WHISPER)
# A narration and a note are shown as posts too, but their text is in the chain.
POST_KINDS = (POST, WHISPER, "narration", "note")
WHISPER_KINDS = (WHISPER, "note")


class Scene(Record):
    """A stretch of the story, for the whole table or for a cast."""

    class Status(models.TextChoices):
        PREPARED = "prepared", pgettext_lazy("scene", "Prepared")
        OPEN = "open", pgettext_lazy("scene", "Open")
        CLOSED = "closed", pgettext_lazy("scene", "Closed")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    mission = models.ForeignKey(Mission, models.SET_NULL, null=True, related_name="scenes")
    name = models.CharField(max_length=NAME_LIMIT)
    notes = models.TextField(blank=True, help_text="For GMs alone.")
    revision = models.PositiveIntegerField(default=1, help_text="Tells a stale save.")
    status = models.CharField(max_length=10, choices=Status, default=Status.PREPARED)
    has_cast = models.BooleanField(default=False)
    was_for_all = models.BooleanField(default=False, help_text="So everyone knows of it.")
    name_for_all = models.CharField(
        max_length=NAME_LIMIT, blank=True, default="", help_text="If renamed since it got a cast."
    )
    created_at = MomentField()
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_on_the_table(self) -> bool:
        return self.status == self.Status.OPEN and not self.has_cast

    @property
    def is_apart(self) -> bool:
        return self.status == self.Status.OPEN and self.has_cast


class Clock(Record):
    """The round of a scene apart or, with no scene, of the table. With no row it is round 1.

    It is a row of its own so that a new round reloads nothing else of the state.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="clocks")
    scene = models.OneToOneField(Scene, models.CASCADE, null=True, related_name="+")
    # Counts on across missions, so "once a round" never meets the same number twice.
    round = models.PositiveIntegerField(default=1)
    rounds_before_mission = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(scene=None), name="one_clock_at_the_table"
            ),
        )

    def __str__(self) -> str:
        return f"Round {self.round}"


class Version(NamedTuple):
    """A post's text, as it was written or edited. A `Seen` has the text of only its latest."""

    at: datetime
    text: str


class Portrayed(NamedTuple):
    """What decides whether a post shows its speaker's portrait."""

    id: UUID
    portrait_id: UUID | None
    colour: int | None
    apart_in: UUID | None
    hidden: bool
    hidden_elsewhere: bool  # as the table last saw it


def _seat(*, null: bool) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(Member, models.RESTRICT, null=null, related_name="+", db_index=False)


class Entry(AppendOnly):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    # Only a GM is ever shown this, since its gaps would betray secret entries.
    position = models.PositiveIntegerField()
    # Entries that the whole table knows of form one chain, and the rest another.
    known = models.BooleanField()
    link = models.PositiveIntegerField(help_text="Its place in its chain, from 1.")
    at = models.DateTimeField()
    kind = models.CharField(max_length=20)
    visibility = models.CharField(max_length=10, choices=Visibility)
    by = _seat(null=False)
    # The seats that may see a private entry.
    player = _seat(null=True)
    other_player = _seat(null=True)
    mission = models.ForeignKey(
        Mission, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    session = models.ForeignKey(
        GameSession, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    round = models.PositiveIntegerField(help_text="As the table counts it.")
    subject = models.ForeignKey("self", models.RESTRICT, null=True, related_name="rulings")
    # These three copy facts from the parts below, so that queries can filter by them.
    scene = models.ForeignKey(Scene, models.RESTRICT, null=True, related_name="+", db_index=False)
    post = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+", db_index=False)
    # The ids of any number of seats that may see it. Null if `player` and `other_player` say it.
    readers = models.TextField(null=True)  # noqa: DJ001

    facts = models.JSONField(help_text="For whoever may know of the entry.")
    sealed = models.JSONField(help_text="For the GM, until it is revealed.")
    gm_only = models.JSONField(help_text="For the GM, for good.")
    sealed_salt = models.CharField(max_length=32)
    gm_only_salt = models.CharField(max_length=32)
    digest = models.CharField(max_length=64)

    shared_at: int | None = None  # the position of its scene's sharing, after `gate.load_shares`
    versions: tuple[Version, ...] | None = None  # `gate.load_texts` sets this and the next ones.
    shown_pictures: tuple[Picture, ...] = ()
    speaker: Portrayed | None = None
    quoted: "Entry | None" = None

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["campaign", "position"], name="one_entry_per_position"),
            models.UniqueConstraint(fields=["campaign", "known", "link"], name="chains_never_fork"),
        )
        # An ordinary roll is in only the first of these indexes.
        indexes = (
            models.Index(fields=["by", "at"], name="entries_by_seat"),
            models.Index(fields=["post"], condition=Q(post__isnull=False), name="rolls_in_posts"),
            models.Index(
                fields=["scene", "campaign", "position"],
                condition=Q(scene__isnull=False),
                name="entries_by_scene",
            ),
            models.Index(
                fields=["campaign", "position"], condition=Q(kind__in=POST_KINDS), name="all_posts"
            ),
            models.Index(
                fields=["campaign", "scene", "position"],
                condition=Q(kind__in=POST_KINDS),
                name="posts_by_scene",
            ),
            models.Index(
                fields=["campaign", "scene", "position"],
                condition=Q(kind__in=WHISPER_KINDS),
                name="whispers_by_scene",
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    @property
    def seats(self) -> tuple[UUID, ...]:
        """The seats that know of the entry beside the GMs, if the whole table does not."""
        if self.readers:
            return tuple(map(UUID, self.readers.split()))
        return tuple(seat for seat in (self.player_id, self.other_player_id) if seat)

    def record(self) -> dict[str, Any]:
        """Returns the fields that the chain hashes. Changing their shape would break digests."""
        return {
            "id": self.id,
            "link": self.link,
            "at": self.at.astimezone(UTC).isoformat(timespec="microseconds"),
            "kind": self.kind,
            "visibility": self.visibility,
            "by": self.by_id,
            "player": self.player_id,
            "other_player": self.other_player_id,
            "mission": self.mission_id,
            "session": self.session_id,
            "round": self.round,
            "subject": self.subject_id,
            "facts": self.facts,
        }


class SharedEntry(Record):
    """An entry written for a scene's cast, which the GM has since let the whole table read."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="+")
    share = models.ForeignKey(
        Entry, models.CASCADE, related_name="+", help_text="The entry that told the table so."
    )

    def __str__(self) -> str:
        return f"{self.entry_id} by {self.share_id}"


class PostPicture(Attachment):
    """A picture in a post. It is outside the chain, so that a withdrawal can erase it."""

    post = models.ForeignKey(Entry, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.post_id}"


class EntryText(AppendOnly):
    """One version of a post. The chain has only its salted digest, so it can be erased."""

    entry = models.OneToOneField(
        Entry, models.CASCADE, related_name="+", help_text="The post, or an edit of it."
    )
    post = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    salt = models.CharField(max_length=32)
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:40]
