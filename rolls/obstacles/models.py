"""What the GM sets before the squad: obstacles, attacks, attempts and requests."""

from dataclasses import fields

from django.db import models
from django.db.models import Q

from campaigns.games.playing import Rule
from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.models import NAME_LIMIT, Campaign, Member, Mission
from characters.models import Character, Item, Status
from rolls.checks.terms import SPECIALTY_LIMIT, Terms
from rolls.models import Entry, Scene, Visibility
from rolls.obstacles.values import ObstacleState


class Attack(Record):
    """Who attacks whom. Its `tests` decide who is hit, and are asked and ruled on like any other.

    A test against a difficulty is for every target, and an opposed one for the target who reacts.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="attacks")
    attacker = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # Its roll and its damage land there, whichever scene the GM has open by then.
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="+")
    at = MomentField()
    round = models.PositiveIntegerField(null=True, help_text="Of the turn that it was made on.")
    needs_sight = models.BooleanField(default=False, help_text="Darkness would call it off.")
    distance = models.PositiveSmallIntegerField(null=True)
    # These record the attack as declared. They are empty where the GM set the terms by hand.
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")
    weapon = models.CharField(max_length=NAME_LIMIT, blank=True, default="")
    skill = models.CharField(max_length=40, blank=True, default="")
    damage = models.CharField(max_length=200, blank=True, default="")
    option = models.CharField(max_length=40, blank=True, default="")
    modifier = models.SmallIntegerField(default=0)
    scenery = models.JSONField(default=list, help_text="Names of the objects that it is aimed at.")
    visibility = models.CharField(max_length=10, choices=Visibility, blank=True, default="")
    note = models.TextField(blank=True, default="")
    waits = models.BooleanField(default=False, help_text="For the GM's difficulty.")
    # Its damage, once that is rolled.
    rolled = models.PositiveSmallIntegerField(null=True)
    damage_entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = (
            models.Index(fields=["campaign"], condition=Q(waits=True), name="attacks_waiting"),
            models.Index(fields=["attacker", "round"], name="attacks_by_turn"),
        )

    def __str__(self) -> str:
        return f"Attack by {self.attacker}"


class AttackTarget(Record):
    attack = models.ForeignKey(Attack, models.CASCADE, related_name="targets")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    settled = models.BooleanField(default=False, help_text="Its damage was dealt, or waived.")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["attack", "character"], name="targeted_once"),
        )

    def __str__(self) -> str:
        return f"{self.attack} on {self.character}"


class Obstacle(Record):
    """A test that the GM set. One without a name serves a single request, and is never listed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="obstacles")
    name = models.CharField(max_length=NAME_LIMIT, blank=True)
    gm_notes = models.TextField(blank=True)
    created_at = MomentField()
    # False while it is prepared, and for as long as all its rolls are secret.
    revealed = models.BooleanField(default=False)
    # It leaves the table when this mission closes.
    mission = models.ForeignKey(Mission, models.CASCADE, null=True, related_name="+")
    # Only those who are in its scene know of it, and it leaves the table when that closes.
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="obstacles")
    closed = models.BooleanField(default=False)
    locked_for_all = models.BooleanField(default=False)
    attack = models.ForeignKey(Attack, models.CASCADE, null=True, related_name="tests")

    test = models.CharField(max_length=20)
    skill = models.CharField(max_length=40)
    difficulty = models.SmallIntegerField(null=True)
    bonus = models.PositiveSmallIntegerField(default=0)
    reactor = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    reactor_skill = models.CharField(max_length=40, blank=True)
    reactor_bonus = models.PositiveSmallIntegerField(default=0)
    passive = models.BooleanField(default=False)
    visibility = models.CharField(max_length=10, choices=Visibility, blank=True)
    concealed = models.BooleanField(null=True)
    marginal = models.BooleanField(null=True)
    specialty = models.CharField(max_length=SPECIALTY_LIMIT, blank=True)
    needs_specialty = models.BooleanField(default=False)
    option = models.CharField(max_length=40, blank=True, default="")
    modifier = models.SmallIntegerField(default=0)

    class Meta:
        ordering = ("created_at",)
        indexes = (models.Index(fields=["campaign", "mission"], name="obstacles_by_mission"),)
        constraints = (
            models.CheckConstraint(
                condition=Q(bonus__lte=5, reactor_bonus=0) | Q(bonus=0, reactor_bonus__lte=5),
                name="one_bonus_up_to_five",
            ),
        )

    def __str__(self) -> str:
        return self.name or self.skill

    @property
    def terms(self) -> Terms:
        return Terms(**{field.name: getattr(self, field.name) for field in fields(Terms)})

    @property
    def rule(self) -> Rule | None:
        """The rule of its test, or None if the game no longer has that test."""
        return self.campaign.rules.tests.get(self.test)

    @property
    def state(self) -> ObstacleState:
        """The obstacle as a value. Select its `reactor` and `scene`, or each costs a query."""
        return ObstacleState(
            self.id,
            self.name,
            self.revealed,
            self.closed,
            self.locked_for_all,
            self.mission_id,
            self.scene_id,
            self.attack_id,
            is_against_a_player=bool(self.reactor and not self.reactor.is_npc),
            has_lost_its_reactor=bool(self.reactor and self.reactor.status == Status.DEAD),
            is_apart=bool(self.scene and self.scene.has_cast),
            terms=self.terms,
        )


class Attempt(Record):
    """A character's standing at an obstacle after one roll. Rulings change it, never the entry."""

    obstacle = models.ForeignKey(Obstacle, models.CASCADE, related_name="attempts")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="+")
    round = models.PositiveIntegerField(help_text="As `Campaign.round` counts.")
    standing = models.CharField(max_length=10)
    void = models.BooleanField(default=False)
    awaits_ruling = models.BooleanField(default=False)
    # The call that it answered, which waits again if the roll is voided.
    call = models.ForeignKey("Call", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["obstacle", "character", "round"],
                condition=Q(void=False),
                name="one_attempt_a_round",
            ),
        )

    def __str__(self) -> str:
        return f"{self.character} at {self.obstacle}"


class Request(Record):
    obstacle = models.ForeignKey(Obstacle, models.CASCADE, related_name="requests")
    by = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    at = MomentField()
    rounds = models.PositiveSmallIntegerField(default=1)
    note = models.TextField(blank=True)
    is_a_challenge = models.BooleanField(default=False, help_text="A player made it, not a GM.")

    def __str__(self) -> str:
        return str(self.obstacle)

    @property
    def is_public(self) -> bool:
        """Whether the whole table may know that it was made."""
        return self.obstacle.state.is_for_all_to_see


class Call(Record):
    """One character's part in a request. In a contest it waits for both players' dice."""

    request = models.ForeignKey(Request, models.CASCADE, related_name="calls")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    waiting = models.BooleanField(default=True)
    rounds_left = models.PositiveSmallIntegerField()
    hands = models.JSONField(default=dict, help_text="Thrown and not yet shown, by side.")

    class Meta:
        indexes = (
            models.Index(fields=["character"], condition=Q(waiting=True), name="calls_waiting"),
        )
        constraints = (
            models.UniqueConstraint(fields=["request", "character"], name="called_once"),
        )

    def __str__(self) -> str:
        return f"{self.character}: {self.request}"
