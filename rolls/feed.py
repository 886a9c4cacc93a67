from collections.abc import Collection
from uuid import UUID

from campaigns.live.hub import Batch
from campaigns.live.tickets import Lens


def read_after(campaign_id: UUID, position: int, lenses: Collection[Lens]) -> Batch:
    return Batch(position, dict.fromkeys(lenses, b""), has_more=False)
