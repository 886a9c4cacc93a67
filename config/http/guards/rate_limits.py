"""How fast one account, token or visitor may work, so that a runaway cannot starve the others."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from math import ceil
from time import monotonic
from typing import cast

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _

from campaigns.accounts.throttles import MINUTE, Counted, Throttle, address_of
from campaigns.lib.refusals import Problem, Throttled
from campaigns.web.rest import TokenAuth
from config.http.errors import failure, is_api
from config.http.middleware import Handler

CHANGES_PER_MINUTE = 1200
SLOW_SECONDS = 2
SLOW_FILES = Throttle("slow files", 20, 5 * MINUTE)
# The routes whose work grows with a file, read or written.
FILE_ROUTES = {
    "api:parse_sheets",
    "api:rolls_as_csv",
    "api:export_campaign",
    "transfer:import",
    "history:csv",
    "history:export",
}


class RateLimits:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        pace, visitor = _pace_of(request), f"address {address_of(request)}"
        asker = _account_or_token(request) or visitor
        # Asking whether a token is real costs a query, so only a spent address is asked.
        if is_api(request) and pace.is_spent(visitor) and not TokenAuth()(request):
            asker = visitor
        try:
            pace.spend(asker)
        except Throttled:
            return _refusal(request, pace.time_left(asker))
        started = monotonic()
        response = self._get_response(request)
        if is_api(request) and asker != visitor and not getattr(request, "auth", None):
            with suppress(Throttled):  # No route took the token, which may be made up.
                pace.spend(visitor)
        if _is_file_work(request):
            if isinstance(response, StreamingHttpResponse):
                chunks = cast(Iterable[bytes], response.streaming_content)
                response.streaming_content = _timed(chunks, asker, started)
            elif response.status_code < 500:
                _note_time(asker, started)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if _is_file_work(request) and (wait := SLOW_FILES.time_left(_account_or_token(request))):
            return _refusal(request, wait)
        return None


def _pace_of(request: HttpRequest) -> Throttle:
    if request.method in ("GET", "HEAD"):
        return Throttle("reads", settings.READS_PER_MINUTE, MINUTE, Counted.IN_MEMORY)
    limit = max(CHANGES_PER_MINUTE, 2 * settings.ROLLS_PER_MINUTE)
    return Throttle("changes", limit, MINUTE, Counted.IN_BATCHES)


def _refusal(request: HttpRequest, wait: timedelta) -> HttpResponse:
    seconds = max(ceil(wait.total_seconds()), 1)
    message = _("Too much at once. Try again in %(seconds)d s.") % {"seconds": seconds}
    response = failure(request, 429, [Problem(None, message)])
    response["Retry-After"] = str(seconds)
    return response


def _timed(chunks: Iterable[bytes], asker: str, started: float) -> Iterator[bytes]:
    try:
        yield from chunks
    finally:
        _note_time(asker, started)


def _note_time(asker: str, started: float) -> None:
    if monotonic() - started > SLOW_SECONDS:
        with suppress(Throttled):
            SLOW_FILES.spend(asker)


def _is_file_work(request: HttpRequest) -> bool:
    return bool(request.resolver_match and request.resolver_match.view_name in FILE_ROUTES)


def _account_or_token(request: HttpRequest) -> str:
    if is_api(request):
        token = request.headers.get("Authorization", "").partition(" ")[2]
        return token and f"token {token}"
    return str(request.user.pk or "")
