"""The pictures of a briefing and of the front page, and the one that is pinned on the table."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.missions import missions_known_to
from campaigns.models import Campaign, Member
from campaigns.pictures.attaching import attach, attachable
from campaigns.pictures.gate import shows_pictures
from campaigns.pictures.models import BriefingPicture, FrontPicture, Picture, Pin
from campaigns.pictures.storing import delete_if_unused


@shows_pictures()
def briefing_pictures_known_to(member: Member) -> QuerySet[BriefingPicture]:
    return BriefingPicture.objects.filter(mission__in=missions_known_to(member))


@action
def illustrate_briefing(*, by: Member, mission_id: UUID, picture_ids: Sequence[UUID]) -> None:
    require_gm(by)
    attach(by, get_object_or_404(by.campaign.missions, id=mission_id).pictures, picture_ids)


@shows_pictures()
def front_pictures_known_to(member: Member) -> QuerySet[FrontPicture]:
    return FrontPicture.objects.filter(campaign=member.campaign_id)


@shows_pictures()
def pins_known_to(member: Member) -> QuerySet[Pin]:
    return Pin.objects.filter(campaign=member.campaign_id)


def pinned_picture(campaign: Campaign) -> Picture | None:
    pins = Pin.objects.filter(campaign=campaign).select_related("picture")
    return next((pin.picture for pin in pins), None)


@action
def pin_picture(*, by: Member, picture_ids: Sequence[UUID]) -> None:
    """Shows one picture to the whole table, whatever else shows it. With none, takes it down."""
    require_gm(by)
    pictures, pins = attachable(by, picture_ids, most=1), pins_known_to(by)
    before = list(pins.values_list("picture", flat=True))
    pins.delete()
    for picture in pictures:
        Pin.objects.create(campaign=by.campaign, picture=picture)
    delete_if_unused(before)
