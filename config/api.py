"""The API's root: its routers, and errors in the one documented shape."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from campaigns.refusals import Problem, Refusal
from characters.api import router as characters
from characters.transfer.api import router as transfer
from config import errors
from rolls.history.api import router as history
from rolls.table.api import router as table

api = NinjaAPI(title="Quartel", version="1", urls_namespace="api", docs_url=None)
for router in (characters, transfer, table, history):
    api.add_router("", router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return errors.failure(request, refusal.status, refusal.problems)


@api.exception_handler(Http404)
def missing(request: HttpRequest, error: Http404) -> HttpResponse:
    return errors.not_found(request, error)


@api.exception_handler(AuthenticationError)
def unauthenticated(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    message = _("Send a valid token in the header Authorization: Bearer TOKEN.")
    return errors.failure(request, 401, [Problem(None, message)])


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return errors.failure(request, 422, [Problem(None, _("The body is not valid JSON."))])


@api.exception_handler(ValidationError)
def misshapen(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = [
        Problem(".".join(map(str, each["loc"][2:] or each["loc"][1:])), each["msg"])
        for each in error.errors
    ]
    return errors.failure(request, 422, problems)
