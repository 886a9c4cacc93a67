"""The page of a character's powers: those it has, those that wait, and those on offer."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.models import Member
from campaigns.web.pages import campaign_form, done, link, page
from characters.models import Character, Status
from characters.sheets import powers
from characters.sheets.power_form import PowerForm
from characters.sheets.profile import described_powers
from characters.sheets.roster import is_privy
from characters.sheets.vitality import figure_of


def proposals_of(member: Member, character: Character) -> dict[str, Any]:
    """Returns the context of characters/power_proposals.html."""
    campaign = member.campaign
    lists = {"proposed": character.proposed_powers, "declined": character.declined_powers}
    is_shown = is_privy(member, character) and character.status == Status.APPROVED
    return {
        name: described_powers(campaign, powers.powers_in(campaign, tables))
        for name, tables in lists.items()
        if tables and is_shown
    }


@campaign_form
def choose(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    campaign, character = member.campaign, powers.holder_for(member, character_id)
    if request.method == "POST":
        return _change(request, member, character)
    held = figure_of(character).powers
    taken = {*held, *(table["key"] for table in character.proposed_powers)}
    offered = [power for key, power in campaign.rules.powers.items() if key not in taken]
    returned = [
        each for each in character.declined_powers if each["key"] not in campaign.rules.powers
    ]
    last_returned = next(iter(powers.powers_in(campaign, returned[-1:])), None)
    is_reviewed = character.status == Status.SUBMITTED and not member.is_gm
    return page(
        request,
        member,
        "characters/choose_powers.html",
        character=character,
        held=described_powers(campaign, held.values()),
        removable={*character.powers, *(table["key"] for table in character.own_powers)},
        offered=described_powers(campaign, offered),
        form=PowerForm(campaign, None, last_returned),
        may_change=not is_reviewed and character.status != Status.DEAD,
        proposes=character.is_enlisted and not member.is_gm,
        back=_back(member, character),
        **proposals_of(member, character),
    )


def _change(request: HttpRequest, member: Member, character: Character) -> HttpResponse:
    posted, who, waits = request.POST, character.id, False
    if "remove" in posted:
        powers.remove_power(by=member, character_id=who, key=posted["remove"])
    elif "approve" in posted or "decline" in posted:
        key = posted.get("approve") or posted.get("decline", "")
        powers.answer_power(by=member, character_id=who, key=key, approved="approve" in posted)
    elif "add" in posted:
        waits = powers.add_power(by=member, character_id=who, key=posted["add"])
    else:
        own = PowerForm(member.campaign, posted).table()
        waits = powers.add_power(by=member, character_id=who, own=own)
    return done(request, notice=_("Sent to the GM.") if waits else "")


def _back(member: Member, character: Character) -> str:
    if character.is_npc:
        return link("table:table", member)
    if character.status in (Status.DRAFT, Status.RETURNED):
        return link("characters:edit", member, character.id) + "#details"
    return link("characters:sheet", member, character.id)
