"""What every API route shares: tokens, repeats and the shapes of lists and errors."""

from collections.abc import Callable
from typing import Any, cast
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import Schema
from ninja.security import HttpBearer
from pydantic import ConfigDict

from campaigns.access import live_seats
from campaigns.accounts.models import User, digest_of
from campaigns.models import Member
from campaigns.web.repeats import answer_once

CAMPAIGN = "/campaigns/{uuid:campaign_id}"


class TokenAuth(HttpBearer):
    """Finds a token's user, for routes outside a campaign."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return User.objects.filter(tokens__digest=digest_of(token)).first()


class SeatAuth(HttpBearer):
    """Finds a token's seat in a campaign before the body is read, so an outsider gets a 404."""

    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        assert request.resolver_match
        campaign_id = UUID(request.resolver_match.kwargs["campaign_id"])
        # A stream checks it again for as long as it is open.
        digest = vars(request)["token_digest"] = digest_of(token)
        for member in _seats(digest, campaign_id):
            return member
        if TokenAuth().authenticate(request, token):
            raise Http404
        return None


def _seats(digest: str, campaign_id: UUID) -> QuerySet[Member]:
    return live_seats().filter(user__tokens__digest=digest, campaign_id=campaign_id).order_by()


def seat(request: HttpRequest) -> Member:
    return cast(Member, vars(request)["auth"])


def respond_once(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """Answers a POST, honouring `Idempotency-Key`."""
    key = request.headers.get("Idempotency-Key", "")
    return answer_once(seat(request), key and f"{key} {request.path}", respond)


def json_once(request: HttpRequest, status: int, perform: Callable[[], Any]) -> HttpResponse:
    return respond_once(request, lambda: JsonResponse(perform(), status=status))


class Body(Schema):
    """A request's body, in which a misspelt field is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")


class ErrorItem(Schema):
    field: str | None
    message: str


class Errors(Schema):
    errors: list[ErrorItem]


REFUSALS = dict.fromkeys((400, 401, 403, 404, 409, 413, 422, 429), Errors)
