"""A campaign's front page: its premise, a picture and the pace that the group expects."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import clean_text
from campaigns.models import PREMISE_LIMIT, Campaign, Member, Pace
from campaigns.pictures.attaching import attach


@action
def write_front_page(*, by: Member, premise: str, pace: str, picture_ids: Sequence[UUID]) -> None:
    require_gm(by)
    if pace and pace not in Pace.values:
        raise Invalid(_("Choose one of the paces."), "pace")
    campaign = by.campaign
    campaign.premise = clean_text(premise, field="premise", label=_("Premise"), limit=PREMISE_LIMIT)
    campaign.pace = pace
    campaign.save(update_fields=["premise", "pace"])
    attach(by, campaign.front_pictures, picture_ids, most=1)


def has_front_page(campaign: Campaign) -> bool:
    return bool(campaign.premise or campaign.pace) or campaign.front_pictures.exists()
