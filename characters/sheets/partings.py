"""Shows characters in other scenes as the reader last saw them, on pages that read rows."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from django.db.models import Q

from campaigns.models import Member
from characters.models import Character, Item, Participation, Status
from characters.sheets.item_designs import ItemDesign
from characters.sheets.state import Memory, roster_of


def memories_of(member: Member) -> Mapping[UUID, Memory]:
    """Returns how this seat last saw each character who is now apart from it."""
    return {} if member.is_gm else roster_of(member.campaign_id).seen_by(member.seat).remembered


def memory_of(member: Member, character: Character) -> Memory | None:
    return memories_of(member).get(character.id) if character.apart_in else None


def as_last_seen(member: Member, characters: Iterable[Character]) -> list[Character]:
    """Sets the rows to how this seat last saw them. They must never be saved afterwards."""
    rows = list(characters)
    memories = memories_of(member) if any(each.apart_in for each in rows) else {}
    for row in rows:
        if memory := memories.get(row.id):
            row.status, row.hidden, row.equipment = memory.status, memory.hidden, memory.equipment
    return rows


def believed_alive(member: Member) -> set[UUID]:
    """Returns those who were alive when they parted from this seat, whatever happened since."""
    return {who for who, memory in memories_of(member).items() if memory.status != Status.DEAD}


def hide_unknown_deaths(member: Member, parts: Iterable[Participation]) -> None:
    """Clears, in unsaved rows, the deaths that this seat does not know of."""
    fallen = [part for part in parts if part.fell]
    alive = believed_alive(member) if fallen else set()
    for part in fallen:
        part.fell = part.character_id not in alive


def ledger_known_to(member: Member) -> Q:
    """Leaves out the lines of a service record that were written after a parting."""
    known = Q()
    for who, memory in memories_of(member).items():
        known &= ~Q(character=who, number__gt=memory.ledger_lines)
    return known


def items_known_to(member: Member, character: Character) -> list[tuple[UUID, ItemDesign]]:
    """Returns the items that a seat knows of.

    Of an NPC, players know weapons and armour by name.
    """
    if memory := memory_of(member, character):
        items = [Item(**{**columns, "id": UUID(columns["id"])}) for columns in memory.items]
    else:
        items = list(character.items.filter(quantity__gt=0))
    if member.is_gm or not character.is_npc:
        return [(item.id, ItemDesign.of(item)) for item in items]
    return [(item.id, ItemDesign(name=item.name)) for item in items if item.is_in_plain_sight]
