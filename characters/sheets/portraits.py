"""A character's portrait, which is known to whoever knows of the character."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from campaigns.access import require_gm
from campaigns.actions import action
from campaigns.models import Member
from campaigns.pictures.attaching import attachable
from campaigns.pictures.gate import shows_pictures
from campaigns.pictures.storing import delete_if_unused
from characters.models import Character
from characters.sheets.roster import characters_known_to, own_sheet


@shows_pictures("portrait")
def portraits_known_to(member: Member) -> QuerySet[Character]:
    return characters_known_to(member)


def portrayable(member: Member, character_id: UUID) -> Character:
    """Finds a character whose portrait this seat may set: their own or, for a GM, any."""
    character = get_object_or_404(characters_known_to(member), id=character_id)
    if not character.is_npc:
        return own_sheet(member, character_id)
    require_gm(member)
    return character


@action
def set_portrait(*, by: Member, character_id: UUID, picture_ids: Sequence[UUID]) -> None:
    """Sets one picture as the portrait or, with none, goes back to the initials."""
    character = portrayable(by, character_id)
    before = character.portrait_id
    character.portrait = next(iter(attachable(by, picture_ids, most=1)), None)
    character.save(update_fields=["portrait"])
    delete_if_unused([before])
