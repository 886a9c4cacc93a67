"""What no view should have to think of: a request that is too large, or is not text."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from campaigns.lib.disk import require_disk_room
from campaigns.lib.refusals import Invalid, Problem, Refusal, TooLarge
from campaigns.lib.uploads import upload_limit
from config.http.errors import failure, is_api
from config.http.guards.outsiders import unless_outsider
from config.http.middleware import Handler

LONGEST_ADDRESS = 8192
# PostgreSQL stores neither NUL nor half a character, which is how bad UTF-8 is decoded here.
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


def guard_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            _check_size(request)
            _check_address(request)
            _check_headers(request)
            if request.method == "POST" and not is_api(request):
                _check_form(request)
        except Refusal as refusal:
            return unless_outsider(request, failure(request, refusal.status, refusal.problems))
        response = get_response(request)
        if response.status_code == 405:
            response = _wrong_method(request, response)
        # A stale form, a wrong method and too fast a pace are all found before the seat is.
        if response.status_code in (403, 405, 429):
            return unless_outsider(request, response)
        return response

    return middleware


def require_text(value: str, field: str) -> None:
    if _NOT_TEXT.search(value) or _NOT_TEXT.search(field):
        name = _NOT_TEXT.sub("?", field)[:100]
        message = _("%(label)s: remove the characters that are not text.")
        raise Invalid(message % {"label": name}, name)


def _check_size(request: HttpRequest) -> None:
    length = int(request.META.get("CONTENT_LENGTH") or 0)
    if length > settings.BODY_LIMIT:
        if length > (limit := upload_limit(request, _larger_limit(request))).bytes:
            raise TooLarge(limit.refusal)
        require_disk_room(temporary=length)


def _larger_limit(request: HttpRequest) -> int:
    """Returns a body's limit. Some routes allow more, to a user who states the length."""
    try:
        name = resolve(request.path_info).view_name
    except Resolver404:
        name = ""
    is_stated = "Transfer-Encoding" not in request.headers
    is_known = name in settings.LARGER_BODIES and (is_api(request) or request.user.is_authenticated)
    return settings.LARGER_BODIES[name] if is_stated and is_known else settings.BODY_LIMIT


def _check_address(request: HttpRequest) -> None:
    query = request.META.get("QUERY_STRING", "")
    if len(request.path) + len(query) > LONGEST_ADDRESS:
        raise TooLarge(_("The address is too long. The limit is %d characters.") % LONGEST_ADDRESS)
    # By now the server has put U+FFFD for each byte of the path that was not UTF-8.
    if _NOT_TEXT.search(request.path) or "\ufffd" in request.path:
        raise Invalid(_("The address has characters that are not text."))
    _require_all_text(_fields_of(query))


def _check_headers(request: HttpRequest) -> None:
    for name, value in request.headers.items():
        # Other programs on this host set cookies too, in any encoding.
        if name != "Cookie" and not (value.isascii() and "\x00" not in value):
            require_text(_decoded(value.encode("latin-1", "replace")), name)
    require_text(request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""), "Cookie")


def _check_form(request: HttpRequest) -> None:
    if request.content_type == "application/x-www-form-urlencoded":
        _require_all_text(_fields_of(_decoded(request.body)))
        return
    try:
        fields = [(name, value) for name, values in request.POST.lists() for value in values]
    except TooManyFieldsSent:
        raise _too_many_fields() from None
    except TooManyFilesSent:
        message = _("Too many files. The limit is %d at a time.")
        raise TooLarge(message % settings.DATA_UPLOAD_MAX_NUMBER_FILES) from None
    except (MultiPartParserError, LookupError, ValueError):
        raise Invalid(_("The server could not read this request.")) from None
    _require_all_text(fields)
    _require_all_text(
        (name, upload.name or "") for name, uploads in request.FILES.lists() for upload in uploads
    )


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _fields_of(encoded: str) -> list[tuple[str, str]]:
    most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    try:
        return parse_qsl(encoded, True, errors="surrogateescape", max_num_fields=most)
    except ValueError:
        raise _too_many_fields() from None


def _require_all_text(fields: Iterable[tuple[str, str]]) -> None:
    for name, value in fields:
        require_text(value, name)


def _too_many_fields() -> TooLarge:
    message = _("Too many fields. The limit is %d.")
    return TooLarge(message % settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)


def _wrong_method(request: HttpRequest, bare: HttpResponse) -> HttpResponse:
    allowed = bare.get("Allow", "")
    if request.method == "GET" and not is_api(request):
        message = _(
            "This address belongs to a button, and is not a page. Go back and use it there."
        )
    else:
        message = _("This address takes only %s.") % allowed
    response = failure(request, 405, [Problem(None, message)])
    response["Allow"] = allowed
    return response
