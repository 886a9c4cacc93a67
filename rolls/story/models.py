"""What the GM has ready for a scene, whose answer is awaited, and how far each person has read.

A scene itself and the text of a post are in `rolls.models`, since the log refers to them.
"""

from django.db import models
from django.db.models import Q

from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import NAME_LIMIT, Member
from campaigns.pictures.models import Attachment
from characters.models import Character
from rolls.combat.models import Prop
from rolls.models import Entry, Scene
from rolls.obstacles.models import Obstacle

CLOCK_SIZES = range(1, 25)
CLOCKS_IN_A_SCENE = 12


class Placement(Record):
    """Says that a player's character, an NPC, an obstacle or an object is in a scene."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="placements")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    obstacle = models.OneToOneField(Obstacle, models.CASCADE, null=True, related_name="+")
    prop = models.ForeignKey(Prop, models.CASCADE, null=True, related_name="+")
    stays_hidden = models.BooleanField(default=False, help_text="Until the GM reveals it.")
    has_left = models.BooleanField(default=False, help_text="Its player still knows of the scene.")
    known_name = models.CharField(
        max_length=NAME_LIMIT, blank=True, default="", help_text="If renamed since it left."
    )
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.CheckConstraint(
                condition=Q(character__isnull=False, obstacle=None, prop=None)
                | Q(character=None, obstacle__isnull=False, prop=None)
                | Q(character=None, obstacle=None, prop__isnull=False),
                name="places_one_thing",
            ),
            models.UniqueConstraint(fields=["scene", "character"], name="in_a_scene_once"),
            models.UniqueConstraint(fields=["scene", "prop"], name="prop_in_a_scene_once"),
        )

    def __str__(self) -> str:
        return str(self.character or self.obstacle or self.prop)


class PreparedPost(Record):
    """Narration, or an NPC's speech, that only GMs see until it is released."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="prepared_posts")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    calls_everyone = models.BooleanField(default=False)
    days_to_answer = models.PositiveSmallIntegerField(null=True, help_text="From its release.")
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)

    def __str__(self) -> str:
        return self.text[:40]


class PreparedPicture(Attachment):
    post = models.ForeignKey(PreparedPost, models.CASCADE, related_name="pictures")

    def __str__(self) -> str:
        return f"{self.picture_id} in {self.post_id}"


class PreparedCall(Record):
    post = models.ForeignKey(PreparedPost, models.CASCADE, related_name="calls")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.character} after {self.post_id}"


class ProgressClock(Record):
    """A named count on a scene, which the GM ticks until it is full."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="progress_clocks")
    name = models.CharField(max_length=NAME_LIMIT)
    size = models.PositiveSmallIntegerField()
    ticks = models.PositiveSmallIntegerField(default=0)
    hidden = models.BooleanField(default=False)
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.CheckConstraint(
                condition=Q(ticks__lte=models.F("size")), name="ticks_fit_the_clock"
            ),
        )

    def __str__(self) -> str:
        return self.name


class PostCall(Record):
    """A GM's post calls on a character, and waits for a post in that character, or a pass."""

    class Timing(models.TextChoices):
        IN_TIME = ""
        SOON = "soon"
        LATE = "late"

    post = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # This post ended the call for all who know of it. After a pass, it is the calling post.
    answer = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    # This answer is hidden from some who know of the call. To them, the call still waits.
    aside = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    passed_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    timing = models.CharField(max_length=4, choices=Timing, default="", blank=True)

    class Meta:
        indexes = (
            models.Index(fields=["character"], condition=Q(answer=None), name="post_calls_waiting"),
            models.Index(
                fields=["character", "passed_at"],
                condition=Q(passed_at__isnull=False),
                name="post_calls_passed",
            ),
        )
        constraints = (
            models.UniqueConstraint(fields=["post", "character"], name="called_once_in_a_post"),
        )

    def __str__(self) -> str:
        return f"{self.character} after {self.post_id}"


class Mention(Record):
    """A post names someone, or replies to them. It waits for them until they have read it."""

    post = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Member, models.CASCADE, related_name="+")
    is_a_reply = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.seat_id} in {self.post_id}"


class ReadMark(Record):
    """How far a seat has read in one scene or, with no scene, outside scenes."""

    seat = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    position = models.PositiveIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["seat", "scene"], name="one_mark_a_scene"),
            models.UniqueConstraint(
                fields=["seat"], condition=Q(scene=None), name="one_mark_outside_scenes"
            ),
        )

    def __str__(self) -> str:
        return f"{self.seat_id} at {self.position}"


class ReadAhead(Record):
    """An entry that a seat has read out of turn, such as a whisper. Its mark is still behind it."""

    seat = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["seat", "entry"], name="read_ahead_once"),)

    def __str__(self) -> str:
        return f"{self.seat_id} saw {self.entry_id}"
