"""For most skills a squad needs one specialist and one backup."""

from collections.abc import Sequence
from enum import StrEnum


class Cover(StrEnum):
    SPECIALIST = "specialist"
    BACKUP = "backup"
    NONE = ""


def covers(levels: Sequence[int]) -> list[Cover]:
    """Returns each member's role in one skill. Equals at the top are both specialists."""
    best, second = [*sorted((level for level in levels if level > 0), reverse=True), None, None][:2]
    roles = {second: Cover.BACKUP, best: Cover.SPECIALIST}
    return [roles.get(level, Cover.NONE) for level in levels]
