"""Every failure in the form its asker reads: JSON for the API, a fragment for HTMX, or a page."""

import logging
import sys
from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from campaigns.lib.outages import explain_outage
from campaigns.lib.refusals import Problem, Refusal, TooLarge
from campaigns.lib.uploads import UploadLimit

logger = logging.getLogger(__name__)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def failure(request: HttpRequest, status: int, problems: Sequence[Problem]) -> HttpResponse:
    if is_api(request):
        errors = [{"field": each.field, "message": each.message} for each in problems]
        return JsonResponse({"errors": errors}, status=status)
    template = "errors/problems.html" if "HX-Request" in request.headers else "errors/page.html"
    return render(request, template, {"problems": problems, "status": status}, status=status)


def _plain_failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return failure(request, status, [Problem(None, message)])


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """Answers an outage with a 503, whose page needs no database. Other errors give None."""
    if not (message := explain_outage(error)):
        return None
    logger.error("The database or the disk failed: %s", error)
    response = _plain_failure(request, 503, message)
    response["Retry-After"] = "5"
    return response


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return failure(request, error.status, error.problems)
        return _outage(request, error)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return failure(request, 413, TooLarge(UploadLimit(settings.BODY_LIMIT).refusal).problems)
    message = _("The server could not read this request.")
    if isinstance(exception, DisallowedHost):
        message = _(
            "Quartel does not answer to this address. Whoever runs it should start it with "
            "--lan, or set QUARTEL_URL."
        )
    # Django calls it a bad request when a session cannot be saved.
    return _outage(request, exception) or _plain_failure(request, 400, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_failure(request, 403, _("You may not do this."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This page is out of date. Copy what you typed, reload it and try again.")
    return _plain_failure(request, 403, message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_failure(request, 404, _("There is nothing here, or it is not yours to see."))


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("Something broke on the server. Try again.")
    return _outage(request, sys.exception()) or _plain_failure(request, 500, message)
