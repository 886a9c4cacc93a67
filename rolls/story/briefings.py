"""The missions' briefings and epilogues, which stand in the story between its entries."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from campaigns.models import Mission
from campaigns.pictures.models import BriefingPicture
from campaigns.pictures.state import PictureState, frozen_picture
from campaigns.slices import state_slice
from rolls.log.kind import Seen
from rolls.story.reading import StoryPage


class Briefing(NamedTuple):
    """How a mission opens or, as its epilogue, how it ends. The whole table knows both."""

    mission_id: UUID
    at: datetime
    name: str
    text: str
    pictures: tuple[PictureState, ...] = ()
    is_epilogue: bool = False


class Briefings(NamedTuple):
    in_order: tuple[Briefing, ...] = ()
    mark: int = 0  # changes with what they show, so that an open story is fetched again

    def among(self, page: StoryPage) -> Iterator[tuple[list[Briefing], Seen | None]]:
        """Yields each of a page's entries with the briefings before it, and then the rest."""
        since, until = page.span
        left = [
            each
            for each in self.in_order
            if (not since or since < each.at) and (not until or each.at <= until)
        ]
        for entry in page.entries:
            before = [each for each in left if each.at <= entry.at]
            left = left[len(before) :]
            yield before, entry
        yield left, None


@state_slice("campaigns.Mission pictures.Picture pictures.BriefingPicture")
def briefings_slice(campaign_id: UUID) -> Briefings:
    missions = list(Mission.objects.filter(campaign=campaign_id, started_at__isnull=False))
    pictures = defaultdict(list)
    for row in BriefingPicture.objects.filter(mission__in=missions).select_related("picture"):
        pictures[row.mission_id].append(frozen_picture(row.picture))
    found = []
    for each in missions:
        assert each.started_at
        shown = tuple(pictures[each.id])
        found.append(Briefing(each.id, each.started_at, each.name, each.briefing, shown))
        if each.closed_at:
            found.append(Briefing(each.id, each.closed_at, each.name, each.epilogue, (), True))
    found.sort(key=lambda each: each.at)
    # A picture goes by all but its id and its address.
    looks = [(each.name, each.text, [picture[2:] for picture in each.pictures]) for each in found]
    return Briefings(tuple(found), zlib.crc32(repr(looks).encode()))
