"""The GM mends an approved sheet, always by a new ledger entry."""

from collections.abc import Mapping
from itertools import accumulate
from operator import sub
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from campaigns.lib.text import clean_number, fold
from campaigns.models import Member
from characters.models import Character, LedgerEntry, Purchase
from characters.points.deaths import undo_death
from characters.sheets.catalogue import name_of, scales_of, skill_or_refuse
from characters.sheets.checking import BANKED_POINTS, clean_reason
from characters.sheets.ledger import Kind, banked, change_level, take_back_award, write_entry
from characters.sheets.roster import own_sheet

UNDOABLE = (Kind.PURCHASE, Kind.AWARD, Kind.DEATH)
# This limits only corrections, since a full record must not keep a mission from closing.
RECORD_LIMIT = 5_000


def _mendable(by: Member, character_id: UUID) -> Character:
    character = own_sheet(by, character_id)
    if character.ledger.count() >= RECORD_LIMIT:
        message = _("A service record with %(limit)d lines takes no more corrections.")
        raise TooLarge(message % {"limit": RECORD_LIMIT})
    return character


@action
def undo_entry(*, by: Member, entry_id: UUID, reason: str = "") -> None:
    require_gm(by)
    entry = get_object_or_404(LedgerEntry, id=entry_id, character__campaign=by.campaign)
    character, reason = _mendable(by, entry.character_id), clean_reason(reason)
    if entry.kind not in UNDOABLE:
        raise Invalid(_("Only a purchase, an award or a death can be undone. Correct the sheet."))
    if character.ledger.filter(undoes=entry).exists():
        raise Conflict(_("This was already undone."))
    if entry.purchase:
        _refund(by, character, entry.purchase, reason)
    elif entry.kind == Kind.DEATH:
        undo_death(by=by, character_id=character.id, reason=reason)
    else:
        take_back_award(by, character, entry, reason)


def _refund(by: Member, character: Character, purchase: Purchase, reason: str) -> None:
    if character.level(purchase.skill) != purchase.level:
        raise Invalid(_("This skill has changed since. Undo the later change first."))
    row = character.skills.get(key=purchase.skill)
    bought = set(map(fold, purchase.specialties))
    row.specialties = [each for each in row.specialties if fold(each) not in bought]
    row.spare_specialties = [each for each in row.spare_specialties if fold(each) not in bought]
    row.save()
    change_level(
        by,
        character,
        Kind.UNDO,
        skill=purchase.skill,
        levels=-purchase.steps,
        points=purchase.cost,
        undoes=purchase.entry,
        reason=reason,
    )
    purchase.state = Purchase.State.UNDONE
    purchase.save()


@action
def correct_sheet(
    *,
    by: Member,
    character_id: UUID,
    levels: Mapping[str, int],
    unspent: int | None = None,
    reason: str = "",
    entries_seen: int | None = None,
) -> None:
    """Sets levels and the bank. With `entries_seen`, refuses if the ledger has grown since."""
    require_gm(by)
    character, rules = _mendable(by, character_id), by.campaign.rules.sheet
    if not character.is_enlisted:
        raise Conflict(_("%(name)s is not in play.") % {"name": character})
    if entries_seen not in (None, character.ledger.count()):
        raise Conflict(_("This sheet changed while you were reading. Read it again."))
    changed = {key: level for key, level in levels.items() if level != character.level(key)}
    points = 0
    if rules.uses_points and unspent is not None and unspent != banked(character):
        clean_number(unspent, field="unspent", label=_("Banked points"), allowed=BANKED_POINTS)
        points = unspent - banked(character)
    if not changed and not points:
        raise Invalid(_("Nothing was changed."))
    reason = clean_reason(reason, required=rules.uses_points)
    for key, level in changed.items():
        name = name_of(skill_or_refuse(by.campaign, key))
        scale = scales_of(by.campaign)[key]
        allowed = scale.levels_up_to(max(by.campaign.cap, _highest_held(character, key)))
        clean_number(level, field=f"skills.{key}", label=name, allowed=allowed)
        held = character.level(key)
        change: dict[str, Any] = {
            "levels": level - held,
            "price": scale.price(level) - scale.price(held),
        }
        change_level(by, character, Kind.CORRECTION, skill=key, reason=reason, **change)
    if points:
        write_entry(by, character, Kind.CORRECTION, points=points, reason=reason)


def _highest_held(character: Character, key: str) -> int:
    """Returns the highest level ever held, which a correction may restore despite a lower cap."""
    steps = character.ledger.filter(skill=key).values_list("levels", flat=True)
    return max(accumulate(steps.reverse(), sub, initial=character.level(key)))
