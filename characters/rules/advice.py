"""The game's advice on a sheet: specialise, and give the squad a specialist and a backup."""

from collections.abc import Iterable, Mapping, Sequence

from campaigns.games.sheets import Sheet
from campaigns.games.skills import Skill

LOW_LEVEL = 2
MANY = 4


def scattered_skills(levels: Mapping[str, int]) -> list[str]:
    """Returns the low skills, when there are too many of them."""
    low = [key for key, level in levels.items() if 0 < level <= LOW_LEVEL]
    return low if len(low) >= MANY else []


def covered_by(count: int, keys: Iterable[str], squad: Sequence[Mapping[str, int]]) -> list[str]:
    """Returns the skills that exactly `count` members have above a low level."""
    return [key for key in keys if sum(each.get(key, 0) > LOW_LEVEL for each in squad) == count]


def unnamed_specialties(sheet: Sheet, skills: Iterable[Skill]) -> dict[str, int]:
    keys = [skill.key for skill in skills if skill.specialties is not None]
    slots = {key: sheet.skills.get(key, 0) - len(sheet.specialties.get(key, ())) for key in keys}
    return {key: count for key, count in slots.items() if count > 0}
