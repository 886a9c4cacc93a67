"""NPCs that differ only in the number after their name."""

import re
from collections.abc import Sequence
from typing import TypeVar

from characters.models import Character
from characters.sheets.state import Face

Named = TypeVar("Named", Character, Face)


def likeness(npc: Character | Face) -> str:
    """Returns an NPC's name without its number: “Sentry”, of “Sentry 4”."""
    return without_number(npc.name)


def without_number(name: str) -> str:
    return re.sub(r" \d+$", "", name)


def alike(characters: Sequence[Named]) -> list[list[Named]]:
    """Groups NPCs by name alone, since players see the groups and must learn nothing of levels."""
    groups: dict[object, list[Named]] = {}
    for each in characters:
        groups.setdefault(likeness(each) if each.is_npc else each.id, []).append(each)
    return list(groups.values())
