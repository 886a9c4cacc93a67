"""The rolls that bear on a purchase, as far as the viewer may know them."""

from collections.abc import Iterable
from itertools import islice
from uuid import UUID

from campaigns.models import Member
from characters.models import Purchase
from rolls.history.filters import Filters, matching
from rolls.history.index.postings import newest_first
from rolls.history.paging import seen_at
from rolls.log.gate import entries_readable_by, seen_all
from rolls.log.kind import Seen

ROLLS_SHOWN = 20


def rolls_for(member: Member, purchase: Purchase) -> list[Seen]:
    """Returns the character's latest rolls with that skill in the mission, oldest first."""
    if not purchase.mission_id:
        return []
    used = Filters(
        mission=purchase.mission_id, character=purchase.character_id, skill=purchase.skill
    )
    latest = sorted(islice(newest_first(matching(member, used)), ROLLS_SHOWN))
    return [seen for seen in seen_at(member, latest) if not (seen.void or seen.subject_id)]


def cited_in(member: Member, purchases: Iterable[Purchase]) -> dict[str, Seen]:
    """Returns the rolls that purchases cite, by id and oldest first, if the viewer knows them."""
    ids = {UUID(roll) for purchase in purchases for roll in purchase.cited_rolls}
    rows = entries_readable_by(member.viewer, member.campaign_id).filter(id__in=ids)
    return {str(seen.id): seen for seen in seen_all(member.viewer, rows.order_by("position"))}
