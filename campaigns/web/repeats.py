"""A double tap, a second tab or a retry takes effect once and gets the first answer."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from django.http import HttpResponse
from django.utils import timezone

from campaigns.actions import seated
from campaigns.lib import rows
from campaigns.models import Member, Receipt

KEPT_FOR = timedelta(days=7)


def answer_once(member: Member, key: str, respond: Callable[[], HttpResponse]) -> HttpResponse:
    with seated(member):
        return answer_once_in_lock(member, key, respond)


def answer_once_in_lock(
    member: Member, key: str, respond: Callable[[], HttpResponse]
) -> HttpResponse:
    """Calls `respond` once for a key, and replays its answer. A refusal leaves the key unused."""
    if not key:
        return respond()
    digest = hashlib.sha256(f"{member.id} {key}".encode(errors="replace")).hexdigest()
    for first in rows.select(Receipt, "receipt.key = %(key)s", key=digest):
        return HttpResponse(first.body, status=first.status, headers=first.headers)
    response = respond()
    # An answer with a secret, or with text that can be erased, must not leave a copy here.
    if response.status_code < 400 and "no-store" not in response.get("Cache-Control", ""):
        headers, body = dict(response.headers), response.content.decode()
        rows.insert(Receipt(key=digest, status=response.status_code, headers=headers, body=body))
    return response


def forget_old_receipts() -> None:
    Receipt.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
