"""How a pool moves, and how long a condition lasts."""

from collections.abc import Iterable, Mapping

from campaigns.games.figures import Figure
from rolls.rules.dying import Change
from rolls.rules.turn_order import STEPS_KEPT

# The rounds left of each condition, or None for one that lasts until it is removed. One that has
# run out stays at 0 or below for a while, so that Turn back can bring it back.
Conditions = Mapping[str, int | None]


def moved(figure: Figure, pool: str, changes: Iterable[tuple[Change, int]], so_far: int = 0) -> int:
    """Returns how far from its start these changes leave a pool, within 0 and its maximum."""
    start, maximum = figure.in_play({**figure.changes, pool: 0}).pool(pool)
    now = min(max(start + so_far, 0), maximum)
    for change, amount in changes:
        if change == Change.REFILL:
            now = start
        else:
            now = max(now - amount, 0) if change == Change.DAMAGE else min(now + amount, maximum)
    return now - start


def lasting(conditions: Conditions) -> dict[str, int | None]:
    return {key: left for key, left in sorted(conditions.items()) if left is None or left > 0}


def after_rounds(conditions: Conditions, rounds: int) -> dict[str, int | None]:
    """Counts conditions down by `rounds`, which is negative when rounds are taken back."""
    counted = {key: left if left is None else left - rounds for key, left in conditions.items()}
    return {key: left for key, left in counted.items() if left is None or left > -STEPS_KEPT}
