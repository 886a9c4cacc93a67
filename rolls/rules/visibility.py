"""How far someone sees and shoots."""

from enum import StrEnum

BLIND = "blind"  # the key of the condition that leaves a character no sight


class Condition(StrEnum):
    NORMAL = "normal"
    DIM_LIGHT = "dim_light"
    FOG = "fog"
    BLIZZARD = "blizzard"
    HEAVY_SMOKE = "heavy_smoke"
    SANDSTORM = "sandstorm"
    HEAVY_RAIN = "heavy_rain"
    DARKNESS = "darkness"


class Hindrance(StrEnum):
    """Why a ranged attack cannot be made."""

    BLIND = "blind"
    DARK = "dark"
    OUT_OF_SIGHT = "out_of_sight"
    OUT_OF_RANGE = "out_of_range"


def sight(condition: Condition, movement: int, *, blind: bool) -> int | None:
    """Returns how many metres a character can see, or None if nothing limits it."""
    if blind or condition == Condition.DARKNESS:
        return 0
    return None if condition == Condition.NORMAL else movement


def hindrance(
    condition: Condition, movement: int, *, blind: bool, distance: int, weapon_range: int | None
) -> Hindrance | None:
    if blind:
        return Hindrance.BLIND
    if condition == Condition.DARKNESS:
        return Hindrance.DARK
    if condition != Condition.NORMAL and distance > movement:
        return Hindrance.OUT_OF_SIGHT
    if weapon_range is not None and distance > weapon_range:
        return Hindrance.OUT_OF_RANGE
    return None
