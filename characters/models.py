"""The rows of characters, their skills, their items and their ledger of points."""

from uuid import UUID

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaigns.games.sheets import DEFAULT_MOVEMENT
from campaigns.lib.clock import MomentField
from campaigns.lib.personal_names import SHORT_NAME_LIMIT
from campaigns.lib.records import AppendOnly, Record
from campaigns.models import NAME_LIMIT, Campaign, GameSession, Member, Mission


class Status(models.TextChoices):
    DRAFT = "draft", pgettext_lazy("sheet", "Draft")
    SUBMITTED = "submitted", pgettext_lazy("sheet", "Under review")
    RETURNED = "returned", pgettext_lazy("sheet", "Returned")
    APPROVED = "approved", pgettext_lazy("sheet", "Approved")
    DEAD = "dead", pgettext_lazy("sheet", "Fallen")


class Character(Record):
    """A player's character or, with no player, an NPC."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    player = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="characters")
    name = models.CharField(max_length=NAME_LIMIT)
    short_name = models.CharField(max_length=SHORT_NAME_LIMIT, blank=True, default="")
    colour = models.PositiveSmallIntegerField(null=True, default=None)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    hidden = models.BooleanField(default=False)
    # The scene with a cast where it is now. Only `rolls.story.whereabouts` writes it.
    apart_in = models.UUIDField(null=True)
    portrait = models.ForeignKey("pictures.Picture", models.SET_NULL, null=True, related_name="+")
    backstory = models.TextField(blank=True)
    max_hit_points = models.PositiveSmallIntegerField(null=True, help_text="Null: the default.")
    movement = models.PositiveSmallIntegerField(default=DEFAULT_MOVEMENT)
    created_at = MomentField()

    rank = models.CharField(max_length=NAME_LIMIT, blank=True)
    nationality = models.CharField(max_length=NAME_LIMIT, blank=True)
    equipment = models.TextField(blank=True)
    notes = models.TextField(blank=True, help_text="For the player and the GM alone.")
    review_comment = models.TextField(blank=True)
    veteran = models.BooleanField(default=False, help_text="May come in above the budget.")
    carried_points = models.PositiveSmallIntegerField(default=0, help_text="Banked elsewhere.")
    imported_levels = models.JSONField(default=dict, help_text="As a veteran came: {key: level}")
    named_rolls = models.JSONField(default=list, help_text="[{name, dice}]")
    choices = models.JSONField(default=dict, help_text="{choice key: option key}")
    fields = models.JSONField(default=dict, help_text="{field key: text}")
    powers = models.JSONField(default=list, help_text="Keys of the game's powers.")
    own_powers = models.JSONField(default=list, help_text="Each as a game's file has one.")
    proposed_powers = models.JSONField(default=list, help_text="These wait for the GM.")
    declined_powers = models.JSONField(default=list, help_text="The GM returned these.")
    revision = models.PositiveIntegerField(default=1, help_text="Tells a stale save.")

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.CheckConstraint(
                condition=Q(hidden=False) | Q(player=None), name="only_npcs_hide"
            ),
        )

    def __str__(self) -> str:
        return self.name or str(_("Unnamed"))

    @property
    def name_in_short(self) -> str:
        """The name for grids and lists. An NPC has no short name, and goes by its full one."""
        return self.short_name or self.name

    @property
    def is_npc(self) -> bool:
        return self.player_id is None

    def is_hidden_in(self, scene_id: UUID | None) -> bool:
        """Whether the character is nameless in a scene, as an NPC is outside its own scene."""
        return self.hidden or (self.is_npc and self.apart_in not in (None, scene_id))

    @property
    def player_left(self) -> bool:
        return bool(self.player and self.player.left_at)

    @property
    def is_enlisted(self) -> bool:
        """Whether it was ever approved, after which its levels change only through the ledger."""
        return self.status in (Status.APPROVED, Status.DEAD)

    def level(self, key: str) -> int:
        """Returns the level in a skill. It makes one query, unless `skills` is prefetched."""
        scale = self.campaign.rules.scales_with(self.campaign.own_skills)[key]
        default = scale.unwritten_level(is_npc=self.is_npc)
        return next((skill.level for skill in self.skills.all() if skill.key == key), default)


class CharacterSkill(Record):
    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    key = models.CharField(max_length=40)
    level = models.SmallIntegerField()
    justification = models.TextField(blank=True)
    specialties = models.JSONField(default=list)
    spare_specialties = models.JSONField(
        default=list, help_text="Lost with a level, till it returns."
    )
    citation = models.TextField(blank=True, help_text="A passage of the backstory.")
    review_comment = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["character", "key"], name="each_skill_once"),
            models.CheckConstraint(condition=Q(level__range=(-100, 100)), name="level_in_range"),
        )

    def __str__(self) -> str:
        return f"{self.key} {self.level}"


class Item(Record):
    """Something that a character carries or, with no character, that the armoury has.

    One whose quantity has come to 0 keeps its row, for Undo.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="items")
    name = models.CharField(max_length=NAME_LIMIT)
    quantity = models.PositiveSmallIntegerField(default=1)
    issued = models.PositiveSmallIntegerField(default=0, help_text="Before any was used or given.")
    skill = models.CharField(max_length=40, blank=True)
    damage = models.CharField(max_length=200, blank=True, help_text="In dice notation.")
    range = models.PositiveSmallIntegerField(null=True, help_text="Null: hand to hand.")
    capacity = models.PositiveSmallIntegerField(null=True, help_text="Shots in a full load.")
    ammunition = models.PositiveSmallIntegerField(null=True, help_text="Shots left.")
    armour = models.PositiveSmallIntegerField(default=0)
    expendable = models.BooleanField(default=False, help_text="Each attack uses one up.")
    created_at = MomentField()

    class Meta:
        ordering = ("created_at", "id")

    def __str__(self) -> str:
        return self.name

    @property
    def is_weapon(self) -> bool:
        return bool(self.damage or self.skill)

    @property
    def is_in_plain_sight(self) -> bool:
        return self.is_weapon or bool(self.armour)


class LastSeen(Record):
    """A character who is apart, as it was when it parted from the table or from one seat."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="last_seen")
    seat = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    status = models.CharField(max_length=10, choices=Status)
    hidden = models.BooleanField()
    equipment = models.TextField(blank=True)
    ledger_lines = models.PositiveIntegerField()
    vitals = models.JSONField(help_text="Its wounds, by the names of their columns.")
    items = models.JSONField(help_text="Each item's id and design.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["character", "seat"], name="last_seen_by_a_seat"),
            models.UniqueConstraint(
                fields=["character"], condition=Q(seat=None), name="last_seen_by_the_table"
            ),
        )

    def __str__(self) -> str:
        return f"{self.character} at the parting"


class SheetEdit(Record):
    """One change to what an approved sheet says. Its levels and points are the ledger's."""

    class Part(models.TextChoices):
        NAME = "name", _("Name")
        RANK = "rank", _("Rank")
        NATIONALITY = "nationality", _("Nationality")
        BACKSTORY = "backstory", _("Backstory")
        EQUIPMENT = "equipment", _("Equipment")
        HIT_POINTS = "hit_points", _("Hit points")
        MOVEMENT = "movement", _("Base movement")
        SPECIALTIES = "specialties", _("Specialties")
        JUSTIFICATIONS = "justifications", _("Justification")
        CITATIONS = "citations", _("Cited passage")
        CHOICES = "choices", _("Choice")
        FIELDS = "fields", _("Details")
        POWERS = "powers", _("Powers")

    character = models.ForeignKey(Character, models.CASCADE, related_name="edits")
    number = models.PositiveIntegerField()
    at = MomentField()
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    part = models.CharField(max_length=20, choices=Part)
    skill = models.CharField(max_length=40, blank=True)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    waits_for_gm = models.BooleanField(default=False)
    seen = models.BooleanField(default=False, help_text="By a GM, so it is no longer amended.")

    class Meta:
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(fields=["character", "number"], name="edits_count_up"),
        )

    def __str__(self) -> str:
        return f"{self.character}: {self.part}"


class Participation(Record):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="participations")
    character = models.ForeignKey(Character, models.CASCADE, related_name="participations")
    fell = models.BooleanField(default=False)
    award = models.PositiveSmallIntegerField(default=0, help_text="In force at the close.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["mission", "character"], name="takes_part_once"),
        )

    def __str__(self) -> str:
        return f"{self.character} in {self.mission}"


class Purchase(Record):
    """A player's proposal to raise a skill. It changes the sheet only through the ledger."""

    class State(models.TextChoices):
        PROPOSED = "proposed", pgettext_lazy("purchase", "Under review")
        APPROVED = "approved", pgettext_lazy("purchase", "Approved")
        RETURNED = "returned", pgettext_lazy("purchase", "Returned")
        WITHDRAWN = "withdrawn", pgettext_lazy("purchase", "Withdrawn")
        UNDONE = "undone", pgettext_lazy("purchase", "Undone")

    character = models.ForeignKey(Character, models.CASCADE, related_name="purchases")
    mission = models.ForeignKey(
        Mission, models.RESTRICT, null=True, related_name="purchases", help_text="Its debrief."
    )
    skill = models.CharField(max_length=40)
    from_level = models.SmallIntegerField()
    level = models.SmallIntegerField()
    price = models.PositiveIntegerField(null=True, help_text="Null: one point a level.")
    justification = models.TextField()
    specialties = models.JSONField(default=list)
    teacher = models.ForeignKey(Character, models.RESTRICT, null=True, related_name="lessons")
    course = models.CharField(max_length=NAME_LIMIT, blank=True)
    cited_rolls = models.JSONField(default=list, help_text="Ids, to be shown through the gate.")
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    withdrawn_by_death = models.BooleanField(default=False, help_text="Undoing it restores this.")
    review_comment = models.TextField(blank=True)
    created_at = MomentField()

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.UniqueConstraint(
                fields=["character", "skill"],
                condition=Q(state="proposed"),
                name="one_proposal_per_skill",
            ),
            models.CheckConstraint(condition=Q(level__gt=F("from_level")), name="purchases_raise"),
        )

    def __str__(self) -> str:
        return f"{self.character}: {self.skill} {self.level}"

    @property
    def steps(self) -> int:
        return self.level - self.from_level

    @property
    def cost(self) -> int:
        return self.steps if self.price is None else self.price


class LedgerEntry(AppendOnly):
    """One line of a service record. Banked points and levels are the sums of these lines."""

    class Kind(models.TextChoices):
        OPENING = "opening", _("Enlisted")
        VETERAN = "veteran", _("Enlisted as a veteran")
        CREATION = "creation", _("From the backstory")
        AWARD = "award", _("Mission award")
        PURCHASE = "purchase", _("Learnt")
        CORRECTION = "correction", _("Changed by the GM")
        DEATH = "death", _("Fell")
        UNDO = "undo", _("Undone by the GM")

    character = models.ForeignKey(Character, models.CASCADE, related_name="ledger")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    at = MomentField()
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    mission = models.ForeignKey(
        Mission, models.RESTRICT, null=True, related_name="+", help_text="During or after it."
    )
    session = models.ForeignKey(
        GameSession, models.RESTRICT, null=True, related_name="+", help_text="During or after it."
    )
    points = models.SmallIntegerField(default=0, help_text="Added to the bank.")
    skill = models.CharField(max_length=40, blank=True)
    levels = models.SmallIntegerField(default=0, help_text="Added to the skill.")
    start = models.SmallIntegerField(null=True, help_text="Of a skill's first line: its start.")
    price = models.IntegerField(null=True, help_text="Of a correction. Null: one point a level.")
    reason = models.TextField(blank=True)
    purchase = models.OneToOneField(Purchase, models.RESTRICT, null=True, related_name="entry")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")

    class Meta:
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(fields=["character", "number"], name="ledger_counts_up"),
            models.UniqueConstraint(
                fields=["character", "mission"],
                condition=Q(kind="award", undoes=None),
                name="one_award_per_mission",
            ),
        )

    def __str__(self) -> str:
        return f"{self.character} #{self.number}"

    @property
    def worth(self) -> int:
        """The points that this line put into a skill, at the prices of its day."""
        if not self.skill:
            return 0
        if self.kind == self.Kind.CORRECTION:
            return self.levels if self.price is None else self.price
        return -self.points
