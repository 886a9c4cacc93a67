"""Saving points for later, which silences the reminder to spend them until more are earned."""

from uuid import UUID

from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.models import Member
from characters.sheets.roster import sheets_known_to


@action
def keep_points(*, by: Member, character_id: UUID, up_to_entry: int) -> None:
    """Silences the reminder for the points gained up to the ledger's line `up_to_entry`."""
    character = get_object_or_404(sheets_known_to(by), id=character_id)
    seat = get_object_or_404(by.campaign.members, id=character.player_id)
    if seat != by:
        require_gm(by)
    seat.kept_points[str(character.id)] = min(up_to_entry, character.ledger.count())
    seat.save(update_fields=["kept_points"])
