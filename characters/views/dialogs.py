"""What the small forms that open in a dialog share."""

from uuid import UUID

from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def parse_id(text: str, field: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Invalid(_("Choose one from the list."), field) from None


def posted_count(request: HttpRequest, field: str) -> int:
    """Reads the hidden counter that shows a page to be stale. A missing or bad one gives -1."""
    text = request.POST.get(field, "")
    return int(text) if text.isdecimal() and len(text) < 10 else -1
