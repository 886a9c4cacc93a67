"""Bringing previewed sheets into a campaign: all of them, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.access import require_player
from campaigns.actions import action
from campaigns.games.sheets import Sheet
from campaigns.lib.refusals import Invalid
from campaigns.models import Campaign, Member
from characters.models import Character
from characters.sheets.building import send_for_approval, start_draft
from characters.sheets.catalogue import scales_of, skills_of
from characters.sheets.checking import budget_problems, require_finished
from characters.sheets.house_rules import append_skill
from characters.sheets.review import opening_points
from characters.transfer.belongings import Luggage, unpack


@dataclass(frozen=True)
class Arrival:
    sheet: Sheet
    player_id: UUID | None = None
    send: bool = False  # for the GM's approval, at once
    luggage: Luggage = field(default_factory=Luggage)


def is_veteran(campaign: Campaign, sheet: Sheet) -> bool:
    """Whether no recruit could have it: more points, another bank, or a level above the cap."""
    scales = scales_of(campaign)
    if any(scales[k].follows_cap and level > campaign.cap for k, level in sheet.skills.items()):
        return True
    has_other_points = opening_points(campaign, sheet) != campaign.budget
    is_over_budget = bool(budget_problems(campaign, sheet))
    return is_over_budget or (campaign.rules.sheet.uses_points and has_other_points)


def is_finished(campaign: Campaign, sheet: Sheet) -> bool:
    try:
        require_finished(campaign, sheet, veteran=is_veteran(campaign, sheet))
    except Invalid:
        return False
    return True


@action
def import_sheets(*, by: Member, arrivals: Sequence[Arrival]) -> list[Character]:
    require_player(by)
    if not arrivals:
        raise Invalid(_("Choose at least one sheet to import."))
    characters = []
    for arrival in arrivals:
        for own in arrival.luggage.own_skills:
            if own.key not in skills_of(by.campaign):
                append_skill(by.campaign, own.name, own.group, own.key)
        veteran = is_veteran(by.campaign, arrival.sheet)
        character = start_draft(
            by=by, sheet=arrival.sheet, player_id=arrival.player_id, veteran=veteran
        )
        unpack(by, character, arrival.luggage)
        if arrival.send:
            character = send_for_approval(by=by, character_id=character.id)
        characters.append(character)
    return characters
