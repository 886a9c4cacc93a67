"""What a game lets a player add to their own sheet, such as a spell, for the GM to approve."""

from dataclasses import replace
from uuid import UUID

from django.utils.translation import gettext as _

from campaigns.actions import action
from campaigns.lib.refusals import Invalid
from campaigns.lib.text import fold
from campaigns.models import Campaign, Member
from characters.points.evolution import Proposal, approve_purchase, propose_purchase
from characters.sheets.building import save_sheet, sheet_of
from characters.sheets.catalogue import groups_of, name_of
from characters.sheets.house_rules import append_skill
from characters.sheets.roster import own_sheet


def first_level(campaign: Campaign, group_key: str) -> int:
    """Returns the level at which something new in a group begins."""
    game = campaign.game
    scales = {group.id: game.scale(group) for group in game.groups}
    return scales.get(group_key, game.sheet.scale).start + 1


def open_groups(campaign: Campaign) -> list[tuple[str, str]]:
    """Returns the key and name of each group that players add to."""
    return [(group.id, name_of(group)) for group in campaign.game.groups if group.players_add]


@action
def add_trait(
    *, by: Member, character_id: UUID, name: str, group: str, level: int, reason: str = ""
) -> None:
    """Adds a spell or the like: at once on a draft, and as a purchase on an approved sheet."""
    character = own_sheet(by, character_id)
    if group not in dict(open_groups(by.campaign)):
        raise Invalid(_("Choose one of this game’s groups."), "group")
    key = _known(by.campaign, name) or append_skill(by.campaign, name, group)
    if not character.is_enlisted:
        sheet = sheet_of(character, by)
        sheet = replace(sheet, skills={**sheet.skills, key: level})
        save_sheet(by=by, character_id=character.id, revision=character.revision, sheet=sheet)
        return
    proposal = Proposal(key, level, reason)
    purchase = propose_purchase(by=by, character_id=character.id, proposal=proposal)
    if by.is_gm and purchase.state == purchase.State.PROPOSED:
        approve_purchase(by=by, purchase_id=purchase.id)


def _known(campaign: Campaign, name: str) -> str:
    """Returns the key of the trait with this name, or "". Characters who have it share that key."""
    for group in groups_of(campaign):
        for skill in group.skills:
            if group.players_add and fold(name.strip()) in map(fold, skill.name.pair):
                return skill.key
    return ""
