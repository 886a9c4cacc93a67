"""The API's root: its routers, and errors in the one documented shape."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from ninja.errors import AuthenticationError, HttpError, ValidationError

from campaigns.lib.refusals import Problem, Refusal
from campaigns.pictures.api import router as pictures
from characters.transfer.api import router as transfer
from characters.views.api import router as characters
from characters.views.gear_api import router as gear
from characters.views.npc_api import router as npcs
from config.http import errors
from config.http.guards.json_bodies import StrictParser, problems_of
from config.http.openapi import DocumentedAPI
from rolls.archive.mission_api import router as mission_files
from rolls.combat.api import router as fights
from rolls.maps.api import router as maps
from rolls.notify.api import router as waiting
from rolls.obstacles.api import router as table
from rolls.routes.history_api import router as history
from rolls.routes.odds_api import router as odds
from rolls.routes.posts_api import router as posts
from rolls.story.api import router as story
from rolls.story.preparation_api import router as preparation

api = DocumentedAPI(
    title="Quartel",
    version="1",
    urls_namespace="api",
    docs_url=None,
    docs_decorator=require_safe,
    parser=StrictParser(),
)
for router in (
    characters,
    npcs,
    gear,
    transfer,
    pictures,
    table,
    posts,
    story,
    preparation,
    maps,
    fights,
    history,
    mission_files,
    waiting,
    odds,
):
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
    response = errors.failure(request, 401, [Problem(None, message)])
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    """Answers a body that could not be parsed, unwrapping the refusal from django-ninja's error."""
    if isinstance(error.__cause__, Refusal):
        return errors.failure(request, error.__cause__.status, error.__cause__.problems)
    return errors.failure(request, error.status_code, [Problem(None, error.message)])


@api.exception_handler(ValidationError)
def misshapen(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return errors.failure(request, 422, problems_of(error.errors))
