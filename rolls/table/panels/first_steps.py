"""The one next step of a new campaign's GM."""

from campaigns.group.first_steps import FirstStep
from campaigns.live.panels import Panel, panel
from campaigns.state import group_slice
from characters.models import Status
from characters.sheets.waiting import sheets_slice
from rolls.table.panels.outlook import Outlook
from rolls.table.panels.story import prepared_scenes


def first_steps(look: Outlook) -> Panel:
    if not look.campaign.first_steps:
        return panel("first_steps", step="")
    sent = [each for each in look.state[sheets_slice].everyones if each.status == Status.SUBMITTED]
    is_due = _which_are_due(look, has_sheets_to_review=bool(sent))
    return panel(
        "first_steps",
        step=next((step for step in look.campaign.first_steps if is_due[step]), ""),
        to_review=next(((each.id, each.name) for each in sent), None),
        prepared=next(((card.id, card.name) for card in prepared_scenes(look)), None),
    )


def _which_are_due(look: Outlook, *, has_sheets_to_review: bool) -> dict[str, bool]:
    has_scene = bool(look.story.open or look.story.closed)
    has_begun = has_scene or bool(look.campaign.mission)
    has_squad = bool(look.board.squad or look.board.absent)
    has_players = look.state[group_slice].playing_ids > look.state[group_slice].gm_ids
    return {
        FirstStep.PREMISE: not (look.campaign.has_premise or has_begun),
        FirstStep.INVITATION: not (has_players or has_squad),
        FirstStep.SHEETS: not has_squad or (has_sheets_to_review and not has_begun),
        FirstStep.MISSION: not has_begun,
        FirstStep.SCENE: not has_scene,
        FirstStep.REQUEST: bool(look.board.squad),
    }
