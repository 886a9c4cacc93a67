"""Every failure in the form its asker reads: JSON for the API, a fragment for HTMX, or a page."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from campaigns.refusals import Problem, Refusal


def failure(request: HttpRequest, status: int, problems: Sequence[Problem]) -> HttpResponse:
    if request.path.startswith("/api/"):
        errors = [{"field": each.field, "message": each.message} for each in problems]
        return JsonResponse({"errors": errors}, status=status)
    template = "errors/problems.html" if "HX-Request" in request.headers else "errors/page.html"
    return render(request, template, {"problems": problems, "status": status}, status=status)


def _plain_failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return failure(request, status, [Problem(None, message)])


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return failure(request, error.status, error.problems)
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_failure(request, 400, _("The server could not read this request."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_failure(request, 403, _("You may not do this."))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _("This page is out of date. Copy what you typed, reload it and try again.")
    return _plain_failure(request, 403, message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _plain_failure(request, 404, _("There is nothing here, or it is not yours to see."))


def server_error(request: HttpRequest) -> HttpResponse:
    return _plain_failure(request, 500, _("Something broke on the server. Try again."))
