"""A double tap, a second tab or a retry takes effect once and gets the first answer."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.http import HttpResponse
from django.utils import timezone

from campaigns.actions import locked
from campaigns.models import Member, Receipt

KEPT_FOR = timedelta(days=7)


def answer_once(member: Member, key: str, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """A refusal leaves no receipt, so its key can be used again."""
    with locked(member.campaign):
        if not key:
            return respond()
        digest = hashlib.sha256(f"{member.id} {key}".encode(errors="replace")).hexdigest()
        if first := Receipt.objects.filter(key=digest).first():
            return HttpResponse(first.body, status=first.status, headers=first.headers)
        response = respond()
        # A page that shows a secret once must not leave a copy in the database.
        if response.status_code < 400 and "no-store" not in response.get("Cache-Control", ""):
            Receipt.objects.create(
                key=digest,
                status=response.status_code,
                headers=dict(response.headers),
                body=response.content.decode(),
            )
        return response


def forget_old_receipts() -> None:
    Receipt.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
