"""The pages of the API's lists."""

from typing import Annotated, Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from ninja import Query

from campaigns.lib.refusals import Invalid

PAGE_LIMIT = 200
Limit = Annotated[int, Query(ge=1, le=PAGE_LIMIT)]


def oldest_first(rows: QuerySet[Any], cursor: str, limit: int) -> tuple[list[Any], str | None]:
    """Returns a page and the cursor of the next, which is the id of this page's last row."""
    if cursor:
        try:
            last = rows.get(id=UUID(cursor))
        except (ValueError, rows.model.DoesNotExist):
            raise Invalid(_("This cursor is not from this list."), "cursor") from None
        same_moment = Q(created_at=last.created_at, id__gt=last.id)
        rows = rows.filter(Q(created_at__gt=last.created_at) | same_moment)
    found = list(rows.order_by("created_at", "id")[: limit + 1])
    return found[:limit], str(found[limit - 1].id) if len(found) > limit else None
