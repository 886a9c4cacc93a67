"""The steps that lead a new campaign's GM to the first roll.

A campaign stores those that were not passed over. Whether a step is done follows from the state.
"""

from enum import StrEnum

from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Member


class FirstStep(StrEnum):
    PREMISE = "premise"
    INVITATION = "invitation"
    SHEETS = "sheets"
    MISSION = "mission"
    SCENE = "scene"
    REQUEST = "request"


@action
def begin(*, by: Member) -> None:
    require_gm(by)
    _keep(by.campaign, list(FirstStep))


@action
def pass_over(*, by: Member, step: str) -> None:
    require_gm(by)
    if step not in list(FirstStep):
        raise Invalid(_("There is no such step."), "step")
    left = [each for each in by.campaign.first_steps if each != step]
    _keep(by.campaign, [] if step == FirstStep.REQUEST else left)


def end(campaign: Campaign) -> None:
    """Ends the steps for good. The caller holds the campaign's lock."""
    _keep(campaign, [])


def _keep(campaign: Campaign, steps: list[str]) -> None:
    if campaign.first_steps != steps:
        campaign.first_steps = steps
        campaign.save(update_fields=["first_steps"])
