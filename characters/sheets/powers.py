"""Adding powers to a sheet. On an approved one, a player proposes and the GM answers."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.games.parts import Power
from campaigns.lib.refusals import Conflict, Invalid
from campaigns.models import Campaign, Member
from characters.models import Character, Status
from characters.sheets.building import sheet_of
from characters.sheets.catalogue import name_of, skills_of
from characters.sheets.checking_parts import clean_own_power, clean_powers, require_room_for_powers
from characters.sheets.edits import record_edits
from characters.sheets.roster import characters_known_to, own_sheet
from characters.sheets.vitality import figure_of

Table = Mapping[str, Any]


def holder_for(by: Member, character_id: UUID) -> Character:
    """Finds a sheet whose powers this seat may change: their own or, for a GM, any."""
    if by.is_gm:
        return get_object_or_404(characters_known_to(by), id=character_id)
    return own_sheet(by, character_id)


def powers_in(campaign: Campaign, tables: Iterable[Table]) -> list[Power]:
    """Reads proposals. One for a power of the game shows that power as it is today."""
    rules, skills = campaign.rules, skills_of(campaign)
    return [rules.powers.get(table["key"]) or rules.own_power(table, skills) for table in tables]


@action
def add_power(*, by: Member, character_id: UUID, key: str = "", own: Table | None = None) -> bool:
    """Adds the game's power of that `key`, or an `own` one. Returns whether it waits for the GM."""
    character, campaign = _changeable(by, character_id), by.campaign
    if not campaign.game.takes_powers:
        raise Invalid(_("This game has no powers."))
    if own is None:
        power = campaign.rules.powers[clean_powers(campaign, [key])[0]]
    else:
        power = clean_own_power(campaign, own)
    waits = character.is_enlisted and not by.is_gm
    is_proposed = any(each["key"] == power.key for each in character.proposed_powers)
    if power.key in figure_of(character).powers or (waits and is_proposed):
        raise Conflict(_("“%(name)s” is already on the list.") % {"name": name_of(power)}, "name")
    _drop_proposal(character, power.key)
    held = character.powers, character.own_powers, character.proposed_powers
    require_room_for_powers(sum(map(len, (*held, character.declined_powers))) + 1)
    if waits:
        character.proposed_powers.append(power.as_table())
        character.save()
    else:
        _grant(by, character, power.as_table())
    return waits


@action
def answer_power(*, by: Member, character_id: UUID, key: str, approved: bool) -> None:
    """Approves or returns a proposed power. A returned one stays for its player to read."""
    character = _changeable(by, character_id)
    require_gm(by)
    table = next((each for each in character.proposed_powers if each["key"] == key), None)
    if table is None:
        raise Conflict(_("This power no longer waits for an answer."))
    _drop_proposal(character, key)
    if approved:
        _grant(by, character, table)
    else:
        character.declined_powers.append(table)
        character.save()


@action
def remove_power(*, by: Member, character_id: UUID, key: str) -> None:
    """Takes a power off the sheet, or withdraws its proposal."""
    character = _changeable(by, character_id)
    _drop_proposal(character, key)
    learnt = [each for each in character.powers if each != key]
    _store(by, character, learnt, _without(character.own_powers, key))


def _changeable(by: Member, character_id: UUID) -> Character:
    character = holder_for(by, character_id)
    if character.status == Status.SUBMITTED and not by.is_gm:
        raise Conflict(_("The GM is reviewing this sheet. Take it back to edit it."))
    if character.status == Status.DEAD:
        raise Conflict(_("%(name)s is not in play.") % {"name": character})
    return character


def _without(tables: Iterable[Table], key: str) -> list[Table]:
    return [table for table in tables if table["key"] != key]


def _drop_proposal(character: Character, key: str) -> None:
    character.proposed_powers = _without(character.proposed_powers, key)
    character.declined_powers = _without(character.declined_powers, key)


def _grant(by: Member, character: Character, table: Table) -> None:
    if table["key"] in by.campaign.rules.powers:
        _store(by, character, [*character.powers, table["key"]], character.own_powers)
    else:
        _store(by, character, character.powers, [*character.own_powers, table])


def _store(by: Member, character: Character, learnt: list[str], own: list[Table]) -> None:
    before = sheet_of(character, by)
    character.powers, character.own_powers = learnt, own
    character.revision += 1
    character.save()
    if character.is_enlisted and not character.is_npc:
        record_edits(by, character, before, sheet_of(character, by))
