"""Which of the dying, visibility and scenery rules a campaign plays with."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _

from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign
from campaigns.state import CampaignState


@dataclass(frozen=True)
class InForce:
    dying: bool
    visibility: bool
    scenery: bool
    are_house_rules: bool  # If true, hit points are a house rule too.


def in_force(campaign: Campaign | CampaignState) -> InForce:
    own = campaign.game.own_rules
    return InForce(
        "dying" in own or campaign.borrows_dying,
        "visibility" in own or campaign.borrows_visibility,
        "scenery" in own or campaign.borrows_scenery,
        are_house_rules=campaign.game.may_borrow,
    )


def require_rule(campaign: Campaign, rule: Literal["dying", "visibility", "scenery"]) -> None:
    if not getattr(in_force(campaign), rule):
        name = {"dying": _("Dying"), "visibility": _("Visibility"), "scenery": _("Scenery")}[rule]
        message = _("This campaign does not use “%(rule)s”. Switch it on in the house rules.")
        raise Invalid(message % {"rule": name})
