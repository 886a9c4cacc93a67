"""Reads the API's JSON strictly, and says in the asker's language what is wrong with its shape."""

import json
import math
from typing import Any, NoReturn

from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from ninja.parser import Parser

from campaigns.lib.refusals import Invalid, Problem
from config.http.guards.requests import require_text

DEEPEST = 20
MOST_DIGITS = 18  # Both engines hold 64 bits.
MOST_PROBLEMS = 50

_OBJECT = gettext_lazy("must be an object")
# By pydantic's type of error, or by the first word of it.
_COMPLAINTS = {
    "missing": gettext_lazy("is required"),
    "extra_forbidden": gettext_lazy("is not a known field"),
    "literal_error": gettext_lazy("must be one of %(expected)s"),
    "enum": gettext_lazy("must be one of %(expected)s"),
    "union_tag_invalid": gettext_lazy("must be one of %(expected)s"),
    "union_tag_not_found": gettext_lazy("is required"),
    "greater_than": gettext_lazy("must be more than %(gt)s"),
    "greater_than_equal": gettext_lazy("must be at least %(ge)s"),
    "less_than": gettext_lazy("must be less than %(lt)s"),
    "less_than_equal": gettext_lazy("must be at most %(le)s"),
    "string_too_short": gettext_lazy("is too short: the least is %(min_length)s"),
    "too_short": gettext_lazy("is too short: the least is %(min_length)s"),
    "string_too_long": gettext_lazy("is too long: the most is %(max_length)s"),
    "too_long": gettext_lazy("is too long: the most is %(max_length)s"),
    "string_type": gettext_lazy("must be text"),
    "int": gettext_lazy("must be a whole number"),
    "float": gettext_lazy("must be a number"),
    "bool": gettext_lazy("must be true or false"),
    "uuid": gettext_lazy("must be an id"),
    "date": gettext_lazy("must be a date, such as 1944-11-29"),
    "list": gettext_lazy("must be a list"),
    "tuple": gettext_lazy("must be a list"),
    "dict": _OBJECT,
    "model": _OBJECT,
}


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        try:
            text = request.body.decode("utf-8-sig")
            body = json.loads(text, parse_int=_whole, parse_float=_finite, parse_constant=_finite)
        except UnicodeDecodeError:
            raise Invalid(_("The body must be in UTF-8.")) from None
        except json.JSONDecodeError as error:
            place = {"line": error.lineno, "column": error.colno}
            message = _("The body is not valid JSON, at line %(line)d, column %(column)d.")
            raise Invalid(message % place) from None
        except RecursionError:
            _too_deep()
        if not isinstance(body, dict):
            raise Invalid(_("The body must be a JSON object."))
        _check(body, ())
        return body

    def parse_querydict(
        self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        """Takes an empty parameter, such as `?limit=`, as one that was left out."""
        given = super().parse_querydict(data, list_fields, request)
        return {name: value for name, value in given.items() if value != ""}


def _whole(digits: str) -> int:
    if len(digits.lstrip("-")) > MOST_DIGITS:
        _too_big()
    return int(digits)


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)) or abs(number) >= 10**MOST_DIGITS:
        _too_big()
    return number


def _too_big() -> NoReturn:
    raise Invalid(_("A number in the body must have at most %d digits.") % MOST_DIGITS)


def _too_deep() -> NoReturn:
    raise Invalid(_("The body is nested too deeply. The limit is %d levels.") % DEEPEST)


def _check(value: object, path: tuple[object, ...]) -> None:
    if len(path) > DEEPEST:
        _too_deep()
    if isinstance(value, dict):
        for key, item in value.items():
            _check(key, (*path, key))
            _check(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check(item, (*path, index))
    elif isinstance(value, str) and not value.isprintable():
        require_text(value, ".".join(str(part)[:100] for part in path))


def problems_of(errors: list[dict[str, Any]]) -> list[Problem]:
    """Turns pydantic's errors, whose own messages are English, into translated problems."""
    return list(dict.fromkeys(map(_problem, errors[:MOST_PROBLEMS])))


def _problem(error: dict[str, Any]) -> Problem:
    source, *path = error["loc"]
    if source == "body":
        del path[:1]  # The name of the route's parameter means nothing to its caller.
    context = dict(error.get("ctx", {}))
    if discriminator := context.get("discriminator"):
        path.append(discriminator.strip("'"))
    if choices := context.get("expected") or context.get("expected_tags"):
        context["expected"] = choices.replace(" or ", ", ")
    kind = error["type"]
    complaint = _COMPLAINTS.get(kind) or _COMPLAINTS.get(kind.split("_")[0]) or _("is not valid")
    field = ".".join(map(str, path))[:100] or None
    return Problem(field, f"{field or _('The body')}: {str(complaint) % context}.")
