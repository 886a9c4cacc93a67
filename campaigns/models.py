"""The rows of campaigns, their seats, invitations and missions."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from campaigns.games import game as games
from campaigns.games.playing import Rules, rules_of
from campaigns.lib.clock import MomentField
from campaigns.lib.records import Record
from campaigns.lib.rewording import reworded

NAME_LIMIT = 80
PREMISE_LIMIT = 10_000


class Ruleset(models.TextChoices):
    """Where a campaign's game comes from."""

    VINGADOR = "vingador", "Vingador Negro"
    MHANAN = "mhanan", "Planeta Mhanan"
    FILE = "file", "A file of its own"


class Pace(models.TextChoices):
    """How often the group expects to play."""

    LIVE = "live", _("Live, with everyone there at once")
    DAILY = "daily", _("By post, every day")
    FEW_A_WEEK = "few_a_week", _("By post, a few times a week")
    WEEKLY = "weekly", _("By post, once a week")


class Campaign(Record):
    name = models.CharField(max_length=NAME_LIMIT)
    ruleset = models.CharField(max_length=20, choices=Ruleset, default=Ruleset.VINGADOR)
    game_file = models.TextField(blank=True, default="", help_text="TOML; empty if built in.")
    created_at = MomentField()
    deleted_at = models.DateTimeField(null=True, blank=True)

    # The front page.
    premise = models.TextField(blank=True, default="")
    pace = models.CharField(max_length=20, choices=Pace, blank=True, default="")

    first_steps = models.JSONField(default=list, help_text="See `campaigns.group.first_steps`.")

    # Where play stands. Every roll needs it, so it lives on the row that every roll locks.
    mission = models.ForeignKey("Mission", models.SET_NULL, null=True, related_name="+")
    session = models.ForeignKey("GameSession", models.SET_NULL, null=True, related_name="+")

    # House rules.
    budget = models.PositiveSmallIntegerField(default=32)
    cap = models.PositiveSmallIntegerField(default=10)
    award = models.PositiveSmallIntegerField(default=4)
    moved_skills = models.JSONField(default=dict, help_text="{skill key: group}")
    own_skills = models.JSONField(default=list, help_text="[{key, name, group}]")
    removed_skills = models.JSONField(default=list, help_text="As `own_skills`, for old records.")
    trusts_purchases = models.BooleanField(default=False)
    players_enter_dice = models.BooleanField(default=False)
    borrows_dying = models.BooleanField(default=False)
    borrows_visibility = models.BooleanField(default=False)
    borrows_scenery = models.BooleanField(default=False)
    open_permalinks = models.BooleanField(default=False)

    versions = models.JSONField(default=dict, help_text="See `campaigns.versions`.")

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> Rules:
        """The campaign's game, ready to play. Each process reads a game's file once."""
        return rules_of(self.ruleset, self.game_file)

    @property
    def game(self) -> games.Game:
        return self.rules.game

    @property
    def game_name(self) -> str:
        return self.game.name.in_language(get_language() or "")

    @property
    def plays_by_post(self) -> bool:
        return self.pace not in ("", Pace.LIVE)

    def in_its_words(self) -> AbstractContextManager[None]:
        """Inside this block, every translated message uses the game's words."""
        return reworded(self.rules.rewording)


class Role(models.TextChoices):
    GM = "gm", _("GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")


@dataclass(frozen=True)
class Viewer:
    """All that decides what someone may know. A visitor without an account has no seat."""

    seat_id: UUID | None = None
    is_gm: bool = False


class Seat(NamedTuple):
    """A `Member` as a frozen value."""

    id: UUID
    campaign_id: UUID
    name: str
    role: str

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    @property
    def plays(self) -> bool:
        return self.role != Role.SPECTATOR


class Member(Record):
    """A seat at a table. Characters and the log refer to it, so it outlives its account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats"
    )
    name = models.CharField(max_length=NAME_LIMIT)
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    joined_at = MomentField()
    # With neither this nor a user, the seat came with an import and waits for its person.
    left_at = models.DateTimeField(null=True, blank=True)
    # This is the person who left the seat. They get it back on joining again.
    former_user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="former_seats"
    )
    kept_points = models.JSONField(
        default=dict, help_text="{character id: the last ledger entry that needs no reminder}"
    )

    class Meta:
        ordering = ("joined_at",)
        constraints = (
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_per_person"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="known_role"),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM

    @property
    def plays(self) -> bool:
        return self.role != Role.SPECTATOR

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.id, self.is_gm)

    @property
    def seat(self) -> Seat:
        return Seat(self.id, self.campaign_id, self.name, self.role)


class Invitation(Record):
    """Offers a new seat or, with `seat`, one that exists. Its link is signed, never stored."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role, default=Role.PLAYER)
    seat = models.OneToOneField(Member, models.CASCADE, null=True, related_name="handover")
    created_at = MomentField()
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ("created_at",)

    def __str__(self) -> str:
        return f"{self.role} in {self.campaign}"

    @property
    def works_once(self) -> bool:
        """Whether the link expires on use, since it gives a GM's role or a person's seat."""
        return self.role == Role.GM or self.seat_id is not None


class Mission(Record):
    """A mission. Until it has `started_at` it is only prepared, and only GMs see it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="missions")
    name = models.CharField(max_length=NAME_LIMIT)
    briefing = models.TextField(blank=True)
    epilogue = models.TextField(blank=True, default="", help_text="Empty until it is closed.")
    created_at = MomentField()
    # This gives the order of play, even if the clock is set back. It is 0 for a prepared mission,
    # and for one from release 0.1.0, which is ordered by `started_at`.
    number = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(null=True, blank=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ("created_at",)
        constraints = (
            models.UniqueConstraint(
                fields=["campaign"],
                condition=Q(started_at__isnull=False, closed_at__isnull=True),
                name="one_running_mission",
            ),
        )

    def __str__(self) -> str:
        return self.name

    def later_missions(self) -> "models.QuerySet[Mission]":
        """Returns the missions that started after this one."""
        is_later = Q(number__gt=self.number) | Q(number=self.number, started_at__gt=self.started_at)
        return Mission.objects.filter(is_later, campaign=self.campaign_id)


class GameSession(Record):
    mission = models.ForeignKey(Mission, models.CASCADE, related_name="sessions")
    number = models.PositiveIntegerField()
    opened_at = MomentField()
    closed_at = models.DateTimeField(null=True, blank=True)
    gm_notes = models.TextField(blank=True)

    class Meta:
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(fields=["mission", "number"], name="sessions_count_up"),
        )

    def __str__(self) -> str:
        return f"{self.mission} #{self.number}"


class Receipt(models.Model):
    """The first answer to a request, kept so that a repeat gets it again and does nothing."""

    key = models.CharField(primary_key=True, max_length=64)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField()
    body = models.TextField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.key


class Presence(models.Model):
    """A seat with a stream open on one server process."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="presences")
    worker = models.UUIDField()
    seen_at = models.DateTimeField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["worker", "member"], name="present_once_per_worker"),
        )

    def __str__(self) -> str:
        return f"{self.member_id} at {self.worker}"
