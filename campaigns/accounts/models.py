import hashlib
import secrets
import unicodedata
import uuid
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q

from campaigns.lib.clock import MomentField
from campaigns.lib.text import fold

USERNAME_LIMIT = 60
TOKEN_NAME_LIMIT = 60


def handle_of(username: str) -> str:
    """Folds a name for comparison: accents, case, spacing and invisible marks do not count."""
    visible = "".join(char for char in fold(username) if unicodedata.category(char) != "Cf")
    return " ".join(visible.split())


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(max_length=USERNAME_LIMIT, unique=True)
    # Folded here, because the two engines disagree on the case of accented letters.
    handle = models.TextField(unique=True, editable=False)
    is_owner = models.BooleanField(default=False)
    admits_strangers = models.BooleanField(default=False, help_text="Only the owner's counts.")
    created_at = MomentField()
    recovery_digest = models.CharField(max_length=64, blank=True, default="")
    recovered_with = models.TextField(
        blank=True, default="", help_text="The GMs whose links set the present password."
    )

    USERNAME_FIELD = "username"
    objects = BaseUserManager()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["is_owner"], condition=Q(is_owner=True), name="one_owner"
            ),
        )

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.handle = handle_of(self.username)
        super().save(*args, **kwargs)


def digest_of(secret: str) -> str:
    """Hashes a secret. It is long and random, so a fast hash protects it as well as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    """An API token. Only its digest is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=TOKEN_NAME_LIMIT)
    digest = models.CharField(max_length=64, unique=True)
    created_at = MomentField()

    def __str__(self) -> str:
        return self.name


def issue_token(*, user: User, name: str) -> str:
    secret = f"qtl_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(secret))
    return secret


class OneTimeLink(models.Model):
    """Signs its user in or, with no user, makes the owner's account. Only its digest is stored."""

    digest = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest


class PasswordLink(models.Model):
    """One GM's consent to a new password for an account. Only its digest is stored."""

    digest = models.CharField(primary_key=True, max_length=64)
    user = models.ForeignKey(User, models.CASCADE, related_name="password_links")
    made_by = models.ForeignKey(User, models.CASCADE, related_name="password_links_made")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest


class ThrottleCount(models.Model):
    """How often something was tried, until the count starts again."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField()

    class Meta:
        db_table = "accounts_tally"

    def __str__(self) -> str:
        return self.key
