"""Who they play."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaigns.models import NAME_LIMIT, Campaign, Member, Mission
from campaigns.records import Record
from characters.rules.sheets import SHEET_RULES


class Status(models.TextChoices):
    DRAFT = "draft", _("Draft")
    SUBMITTED = "submitted", _("Under review")
    RETURNED = "returned", _("Returned")
    APPROVED = "approved", _("Approved")
    DEAD = "dead", _("Fallen")


class Character(Record):
    """A player's character or, with no player, an NPC."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    player = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="characters")
    name = models.CharField(max_length=NAME_LIMIT)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    hidden = models.BooleanField(default=False)
    backstory = models.TextField(blank=True)
    max_hit_points = models.PositiveSmallIntegerField(null=True, help_text="Null: the default.")
    movement = models.PositiveSmallIntegerField(default=9)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.CheckConstraint(
                condition=Q(hidden=False) | Q(player=None), name="only_npcs_hide"
            ),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_npc(self) -> bool:
        return self.player_id is None

    def level(self, key: str) -> int:
        """Reads `skills.all()`, so prefetch it for many characters."""
        default = SHEET_RULES[self.campaign.ruleset].npc_level if self.is_npc else 0
        return next((skill.level for skill in self.skills.all() if skill.key == key), default)


class CharacterSkill(Record):
    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    key = models.CharField(max_length=40)
    level = models.SmallIntegerField()
    justification = models.TextField(blank=True)
    specialties = models.JSONField(default=list)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["character", "key"], name="each_skill_once"),
            models.CheckConstraint(condition=Q(level__range=(-20, 20)), name="level_in_range"),
        )

    def __str__(self) -> str:
        return f"{self.key} {self.level}"


class Participation(Record):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="participations")
    character = models.ForeignKey(Character, models.CASCADE, related_name="participations")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["mission", "character"], name="takes_part_once"),
        )

    def __str__(self) -> str:
        return f"{self.character} in {self.mission}"
