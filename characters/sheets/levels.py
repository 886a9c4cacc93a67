"""A character's levels, as lists show them."""

from uuid import UUID

from campaigns.lib.text import signed
from characters.sheets.catalogue import name_of
from characters.sheets.state import Roster


def ranked_skills(roster: Roster, character_id: UUID) -> tuple[tuple[str, str, int], ...]:
    """Gives the key, the name and the level of every skill, the best first."""
    level = roster[character_id].level
    skills = ((key, name_of(skill), level(key)) for key, skill in roster.skills.items())
    return tuple(sorted(skills, key=lambda each: -each[2]))


def levels_in_words(roster: Roster, npc_id: UUID) -> str:
    """Lists the levels that set an NPC apart. Only a GM may read it."""
    levels = sorted(roster[npc_id].levels.items(), key=lambda each: (-each[1], each[0]))
    known = ((roster.skills[key], level) for key, level in levels if key in roster.skills)
    return ", ".join(f"{name_of(skill)} {signed(level)}" for skill, level in known)
