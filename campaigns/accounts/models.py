import hashlib
import secrets
import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username = models.CharField(max_length=60, unique=True)
    is_owner = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects = BaseUserManager()


def digest_of(secret: str) -> str:
    """Secrets are long and random, so a fast hash protects them as well as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Token(models.Model):
    """An API token. Only its digest is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


def issue_token(*, user: User, name: str) -> str:
    secret = f"qtl_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(secret))
    return secret
