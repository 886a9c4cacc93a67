"""Pages of the log, newest first. A cursor is the id of an entry that the viewer knows of."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.refusals import Invalid
from rolls import gate
from rolls.gate import Seen

PAGE_SIZE = 30
MAX_PAGE_SIZE = 200


@dataclass(frozen=True)
class Page:
    entries: list[Seen]
    next: str | None


def position_of(member: Member, cursor: str) -> int:
    known = gate.entries_known_to(member.viewer, member.campaign_id)
    try:
        position = known.filter(id=UUID(cursor)).values_list("position", flat=True).first()
    except ValueError:
        position = None
    if position is None:
        raise Invalid(_("The cursor is not the id of an entry that you know."), "cursor")
    return position


def page_of(member: Member, cursor: str = "", limit: int = PAGE_SIZE) -> Page:
    entries = gate.entries_known_to(member.viewer, member.campaign_id)
    if cursor:
        entries = entries.filter(position__lt=position_of(member, cursor))
    rows = list(entries.order_by("-position")[: limit + 1])
    following = str(rows[limit - 1].id) if len(rows) > limit else None
    return Page(gate.seen_all(member.viewer, rows[:limit]), following)
