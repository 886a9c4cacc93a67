"""The rolls that bear on a purchase, as far as the viewer may know them."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet

from campaigns.models import Member
from characters.models import Purchase
from rolls.checks.kinds.game_test import GameTest
from rolls.log.gate import REVEAL, entries_readable_by, seen_all
from rolls.log.kind import Seen
from rolls.models import Entry

ROLLS_SHOWN = 20


def _known_to(member: Member) -> QuerySet[Entry]:
    return entries_readable_by(member.viewer, member.campaign_id)


def rolls_for(member: Member, purchase: Purchase) -> list[Seen]:
    """Returns the character's latest rolls with that skill in the mission, oldest first."""
    if not purchase.mission_id:
        return []
    known = _known_to(member)
    # What is sealed must not even choose which rows are read, or their number would tell of it.
    unsealed = Q() if member.is_gm else Q(id__in=known.filter(kind=REVEAL).values("subject"))
    used = GameTest.using(purchase.character_id, purchase.skill, unsealed=unsealed)
    rows = known.filter(used, mission=purchase.mission_id, subject=None)
    latest = seen_all(member.viewer, rows.order_by("-position")[:ROLLS_SHOWN])
    return [seen for seen in reversed(latest) if not seen.void]


def cited_in(member: Member, purchases: Iterable[Purchase]) -> dict[str, Seen]:
    """Returns the rolls that purchases cite, by id and oldest first, if the viewer knows them."""
    ids = {UUID(roll) for purchase in purchases for roll in purchase.cited_rolls}
    rows = _known_to(member).filter(id__in=ids).order_by("position")
    return {str(seen.id): seen for seen in seen_all(member.viewer, rows)}
