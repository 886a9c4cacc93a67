"""The pictures that the whole table has at hand: the briefing's, and the pinned one."""

from typing import NamedTuple
from uuid import UUID

from campaigns.pictures.models import BriefingPicture, Picture, Pin
from campaigns.slices import state_slice


class PictureState(NamedTuple):
    id: UUID
    url: str
    description: str
    width: int
    height: int


class TablePictures(NamedTuple):
    briefing: tuple[PictureState, ...]
    pinned: PictureState | None


@state_slice("pictures.Picture pictures.BriefingPicture pictures.Pin campaigns.Mission")
def pictures_slice(campaign_id: UUID) -> TablePictures:
    running = BriefingPicture.objects.filter(
        mission__campaign=campaign_id, mission__started_at__isnull=False, mission__closed_at=None
    )
    pins = Pin.objects.filter(campaign=campaign_id).select_related("picture")
    return TablePictures(
        tuple(frozen_picture(each.picture) for each in running.select_related("picture")),
        next((frozen_picture(each.picture) for each in pins), None),
    )


def frozen_picture(row: Picture) -> PictureState:
    return PictureState(row.id, row.url, row.description, row.width, row.height)
