"""Breaking things. DNO is an object's hit points, and IP what it takes off each hit."""

from dataclasses import dataclass
from enum import StrEnum


class Blow(StrEnum):
    PHYSICAL = "physical"
    MAGICAL = "magical"
    COLLISION = "collision"


@dataclass(frozen=True)
class Build:
    dno: int
    ip: int


def as_made(dno: int, ip: int, maker: int) -> Build:
    """Applies a maker's modifier to an object. Its DNO is at least 1, and its IP at least 0."""
    return Build(max(dno + maker, 1), max(ip + maker, 0))


def damage_through(amount: int, ip: int, *, vulnerable: bool) -> int:
    return max(amount * (2 if vulnerable else 1) - ip, 0)
