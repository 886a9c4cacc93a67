"""Taking a picture in, within the campaign's room, and deleting those that nothing shows."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action, locked
from campaigns.lib.disk import require_disk_room
from campaigns.lib.refusals import TooLarge
from campaigns.lib.text import clean_line
from campaigns.lib.uploads import MEGABYTE
from campaigns.models import Campaign, Member
from campaigns.pictures.converting import Converted
from campaigns.pictures.gate import is_unused
from campaigns.pictures.models import DESCRIPTION_LIMIT, Picture, PictureFile

# As base64 this leaves an export room for its log, under the limit of an import.
CAMPAIGN_BYTES = 250 * MEGABYTE
PICTURE_LIMIT = 10_000
# An unsent post may wait some days with its pictures, unless their room is needed.
UNUSED_KEPT_FOR, UNUSED_KEPT_WHEN_FULL = timedelta(days=7), timedelta(hours=1)


def clean_description(text: str) -> str:
    return clean_line(text, field="description", label=_("Description"), limit=DESCRIPTION_LIMIT)


@action
def store_picture(*, by: Member, converted: Converted, description: str = "") -> Picture:
    require_player(by)
    require_room(by.campaign, sum(map(len, converted.files.values())))
    picture = by.campaign.pictures.create(
        by=by,
        description=clean_description(description),
        width=converted.width,
        height=converted.height,
    )
    for size, data in converted.files.items():
        picture.files.create(size=size, data=data)
    return picture


def require_room(campaign: Campaign, needed: int = 1) -> None:
    """Refuses a picture that does not fit, without the total, which would count secret ones."""
    require_disk_room(stored=needed)
    if not _has_room(campaign, needed):
        _sweep(campaign, UNUSED_KEPT_WHEN_FULL)
        if not _has_room(campaign, needed):
            message = _(
                "A campaign keeps at most %(count)d pictures in %(size)d MB. "
                "Ask the GM to remove some."
            )
            limits = {"count": PICTURE_LIMIT, "size": CAMPAIGN_BYTES // MEGABYTE}
            raise TooLarge(message % limits, "file")


def _has_room(campaign: Campaign, needed: int) -> bool:
    files = PictureFile.objects.filter(picture__campaign=campaign)
    taken: int = files.aggregate(bytes=Sum(Length("data"), default=0))["bytes"]
    return taken + needed <= CAMPAIGN_BYTES and campaign.pictures.count() < PICTURE_LIMIT


def delete_if_unused(picture_ids: Iterable[UUID | None]) -> None:
    """Deletes those of these pictures that nothing shows. Call it under the campaign's lock."""
    if ids := set(filter(None, picture_ids)):
        Picture.objects.filter(is_unused(), id__in=ids).delete()


def sweep_unused_pictures() -> None:
    old = Picture.objects.filter(is_unused(), created_at__lt=timezone.now() - UNUSED_KEPT_FOR)
    for campaign in Campaign.objects.filter(id__in=old.values("campaign"), deleted_at=None):
        _sweep(campaign, UNUSED_KEPT_FOR)


def _sweep(campaign: Campaign, age: timedelta) -> None:
    with locked(campaign):
        campaign.pictures.filter(is_unused(), created_at__lt=timezone.now() - age).delete()
