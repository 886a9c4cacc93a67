"""Where a fight stands. How it came to that is in the log."""

from typing import Any, Self
from uuid import UUID

from django.db import models
from django.db.models import Q

from campaigns.games.names import HIT_POINTS
from campaigns.lib import rows
from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import NAME_LIMIT, Campaign
from characters.models import Character
from characters.sheets.vitality import max_hit_points
from rolls.models import Entry, Scene
from rolls.obstacles.models import Attack, Obstacle
from rolls.rules.dying import Change
from rolls.rules.initiative import Initiative
from rolls.rules.pools import lasting
from rolls.rules.scenery import Build, as_made
from rolls.rules.visibility import BLIND, Condition


class Surroundings(Record):
    """A scene's light and weather.

    The row with no scene serves any scene that has none, and keeps what the GM's dialogs remember.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    scene = models.OneToOneField(Scene, models.CASCADE, null=True, related_name="+")
    condition = models.CharField(max_length=20, default=Condition.NORMAL.value)
    initiative_skill = models.CharField(max_length=40, blank=True)
    attack_skill = models.CharField(max_length=40, blank=True)
    attack_is_opposed = models.BooleanField(default=False)
    attack_difficulty = models.SmallIntegerField(null=True)
    defence_skill = models.CharField(max_length=40, blank=True)

    class Meta:
        db_table = "combat_scene"
        constraints = (
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(scene=None), name="one_light_outside_scenes"
            ),
        )

    def __str__(self) -> str:
        return self.condition


class Vitals(Record):
    """A character's pools and conditions. One with no row is as its sheet has it."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="vitals")
    lost = models.PositiveIntegerField(default=0, help_text="Hit points below the maximum.")
    shown = models.BooleanField(default=False, help_text="Players see this NPC's hit points.")
    pools = models.JSONField(default=dict, help_text="How far each other pool is from its start.")
    conditions = models.JSONField(default=dict, help_text="The rounds left of each, or null.")
    fate = models.CharField(max_length=10, blank=True, help_text="What the dying roll gave.")
    fate_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")
    wakes_in = models.PositiveSmallIntegerField(default=0, help_text="Rounds, or else hours.")
    attack_skill = models.CharField(max_length=40, blank=True)
    left_after_round = models.PositiveIntegerField(
        null=True, help_text="The last round that they had played on leaving the fight under way."
    )

    def __str__(self) -> str:
        return f"{self.character} −{self.lost}"

    @property
    def hit_points(self) -> int:
        return max_hit_points(self.character) - self.lost

    @property
    def is_down(self) -> bool:
        return bool(self.lost) and self.hit_points <= 0

    @property
    def is_open_to_players(self) -> bool:
        return self.shown or not self.character.is_npc

    @property
    def blind(self) -> bool:
        return BLIND in lasting(self.conditions)

    def forget_fate(self) -> None:
        self.fate, self.fate_entry, self.wakes_in = "", None, 0


class Fight(Record):
    """What a stage's fight keeps beside its combatants. With no row, the defaults hold."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    scene = models.OneToOneField(Scene, models.CASCADE, null=True, related_name="+")
    difficulty = models.SmallIntegerField(null=True, help_text="Of any attack that names none.")
    applies_damage = models.BooleanField(default=False, help_text="Without waiting for the GM.")
    by_sides = models.BooleanField(default=False, help_text="A whole side has the turn at once.")
    steps = models.JSONField(default=list, help_text="The turns that Back can take back.")
    countdowns = models.JSONField(default=list, help_text="What their rounds did to sleepers.")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["campaign"], condition=Q(scene=None), name="one_fight_at_the_table"
            ),
        )

    def __str__(self) -> str:
        return f"Fight in {self.campaign}"


class Combatant(Record):
    """A place in the turn order of its character's stage. A fight lasts while it has any."""

    class Turn(models.TextChoices):
        WAITING = ""
        NOW = "now"

    character = models.OneToOneField(Character, models.CASCADE, related_name="combatant")
    place = models.PositiveSmallIntegerField()
    total = models.SmallIntegerField()
    bonus = models.SmallIntegerField()
    turn = models.CharField(max_length=3, choices=Turn, blank=True)
    # `turn_order.Place` explains these three.
    owed = models.PositiveSmallIntegerField(default=1)
    missed = models.BooleanField(default=False)
    group = models.CharField(max_length=36, blank=True, default="")
    turned_at = models.DateTimeField(null=True, help_text="When its turn last began or ended.")

    class Meta:
        ordering = ("place",)

    def __str__(self) -> str:
        return f"{self.character}: {self.total}"

    @property
    def initiative(self) -> Initiative:
        return Initiative(self.total, self.bonus, self.character.is_npc, self.character.hidden)


class Prop(Record):
    """A piece of scenery that can be broken."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="props")
    name = models.CharField(max_length=NAME_LIMIT)
    hidden = models.BooleanField(default=False)
    apart_in = models.UUIDField(null=True)  # the scene with a cast where it is; None is the table
    dno = models.PositiveSmallIntegerField()
    ip = models.PositiveSmallIntegerField(default=0)
    maker = models.SmallIntegerField(default=0, help_text="Added to both DNO and IP.")
    vulnerable_to = models.JSONField(default=list, help_text="Kinds of blow.")
    weakness = models.CharField(max_length=NAME_LIMIT, blank=True, help_text="Such as fire.")
    lost = models.PositiveIntegerField(default=0)
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)

    def __str__(self) -> str:
        return self.name

    @property
    def build(self) -> Build:
        return as_made(self.dno, self.ip, self.maker)

    @property
    def dno_left(self) -> int:
        return max(self.build.dno - self.lost, 0)


class PropTarget(Record):
    """An object that an attack is aimed at, as `AttackTarget` is a character."""

    attack = models.ForeignKey(Attack, models.CASCADE, related_name="prop_targets")
    prop = models.ForeignKey(Prop, models.CASCADE, related_name="+")
    settled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.attack} on {self.prop}"


class Blast(Record):
    """The circle that an attack is aimed at, which awaits its damage as a target does.

    It waits even if it is empty, so the attack's player cannot tell whether it caught anyone.
    """

    attack = models.OneToOneField(Attack, models.CASCADE, related_name="blast")
    caught = models.JSONField(
        default=list, help_text="The ids of those in it who are no targets, such as the unseen."
    )
    settled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Blast of {self.attack}"


class Harm(Record):
    """What an entry did to a character or a prop, kept for as long as it can be undone."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="harms")
    prop = models.ForeignKey(Prop, models.CASCADE, null=True, related_name="harms")
    # The attack's test that it answered, which offers its damage again after Undo.
    hit = models.ForeignKey(Obstacle, models.SET_NULL, null=True, default=None, related_name="+")
    key = models.CharField(max_length=80, default=HIT_POINTS, help_text="A pool, or a condition.")
    change = models.CharField(max_length=10)
    condition_before = models.JSONField(default=dict, help_text="Its part of `Vitals.conditions`.")
    amount = models.PositiveIntegerField(default=0)
    fate_before = models.CharField(max_length=10, blank=True)
    fate_entry_before = models.ForeignKey(
        Entry, models.SET_NULL, null=True, default=None, related_name="+"
    )
    wakes_in_before = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=Q(character=None, prop__isnull=False)
                | Q(character__isnull=False, prop=None),
                name="harms_one_thing",
            ),
        )

    def __str__(self) -> str:
        return f"{self.change} {self.amount}"

    @classmethod
    def upon(cls, vitals: Vitals, change: str, **fields: Any) -> Self:
        """Builds an unsaved record. Call it before the change, as it keeps the fate for an undo."""
        return cls(
            character=vitals.character,
            change=change,
            fate_before=vitals.fate,
            fate_entry_before_id=vitals.fate_entry_id,
            wakes_in_before=vitals.wakes_in,
            **fields,
        )


def surroundings_of(campaign: Campaign, scene_id: UUID | None = None) -> Surroundings:
    of_scene = "campaign_id = %(id)s AND COALESCE(scene_id, campaign_id) = %(scene)s"
    found = rows.select(Surroundings, of_scene, id=campaign.id, scene=scene_id or campaign.id)
    return next(iter(found), None) or Surroundings(campaign_id=campaign.id, scene_id=scene_id)


def fight_of(campaign: Campaign, stage_id: UUID | None) -> Fight:
    found = Fight.objects.filter(campaign=campaign, scene=stage_id)
    return next(iter(found), None) or Fight(campaign=campaign, scene_id=stage_id)


def combatants_on(campaign: Campaign, stage_id: UUID | None) -> "models.QuerySet[Combatant]":
    return Combatant.objects.filter(character__campaign=campaign, character__apart_in=stage_id)


def vitals_of(character: Character) -> Vitals:
    """Gives the stored row, or a new one. Use `select_related("vitals")` for many characters."""
    return getattr(character, "vitals", None) or Vitals(character=character)


def harms_to(character: Character, pool: str = HIT_POINTS) -> "models.QuerySet[Harm]":
    """Returns the changes to one pool that can still be undone, oldest first."""
    harms = character.harms.filter(key=pool).exclude(change=Change.CONDITION)
    return harms.order_by("entry__position", "change")  # One entry's damage precedes its healing.
