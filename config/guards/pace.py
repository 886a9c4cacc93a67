"""How fast one account or token may work, so that a runaway script cannot starve the others.

Each server process counts in its own memory, which costs a roll no query.
"""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from math import ceil
from time import monotonic
from typing import cast

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _

from campaigns.refusals import Problem
from config.errors import failure, is_api
from config.middleware import Handler

CHANGES_PER_MINUTE = 1200
SLOW_SECONDS = 2
SLOW_FILES = 20
# The routes whose work grows with a file, read or written.
FILE_ROUTES = {
    "api:parse_sheets",
    "api:rolls_as_csv",
    "api:export_campaign",
    "transfer:import",
    "history:csv",
    "history:export",
}


class Window:
    """Counts for everyone, and forgets them all together, so that it never grows for long."""

    def __init__(self, seconds: int) -> None:
        self._seconds, self._ends = seconds, 0.0
        self._counts: Counter[int] = Counter()
        self._lock = threading.Lock()

    def count(self, asker: int, more: int = 0) -> int:
        with self._lock:
            if (now := monotonic()) >= self._ends:
                self._counts.clear()
                self._ends = now + self._seconds
            self._counts[asker] += more
            return self._counts[asker]

    def refusal(self, request: HttpRequest) -> HttpResponse:
        seconds = max(ceil(self._ends - monotonic()), 1)
        message = _("Too much at once. Try again in %(seconds)d s.") % {"seconds": seconds}
        response = failure(request, 429, [Problem(None, message)])
        response["Retry-After"] = str(seconds)
        return response


class Pace:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._changes, self._slow_files = Window(60), Window(5 * 60)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = monotonic()
        response = self._get_response(request)
        if _is_file_work(request) and (asker := _asker(request)):
            if isinstance(response, StreamingHttpResponse):
                chunks = cast(Iterable[bytes], response.streaming_content)
                response.streaming_content = self._timed(chunks, asker, started)
            else:
                self._note_time(asker, started)
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if request.method == "POST" and (asker := _asker(request)):
            # Never below what the host allows in rolls.
            limit = max(CHANGES_PER_MINUTE, 2 * settings.ROLLS_PER_MINUTE)
            if self._changes.count(asker, 1) > limit:
                return self._changes.refusal(request)
        if _is_file_work(request) and self._slow_files.count(_asker(request)) >= SLOW_FILES:
            return self._slow_files.refusal(request)
        return None

    def _timed(self, chunks: Iterable[bytes], asker: int, started: float) -> Iterator[bytes]:
        try:
            yield from chunks
        finally:
            self._note_time(asker, started)

    def _note_time(self, asker: int, started: float) -> None:
        self._slow_files.count(asker, monotonic() - started > SLOW_SECONDS)


def _is_file_work(request: HttpRequest) -> bool:
    return bool(request.resolver_match and request.resolver_match.view_name in FILE_ROUTES)


def _asker(request: HttpRequest) -> int:
    """0 for a stranger. The few doors that are open to strangers have throttles of their own."""
    if is_api(request):
        return hash(request.headers.get("Authorization", "").partition(" ")[2])
    return hash(request.user.pk or "")
