"""Keeps each side's dice while the sides of a test roll apart, perhaps days apart."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rolls.checks.recording import hand_of
from rolls.checks.rolling import SIDES
from rolls.checks.terms import Matchup
from rolls.checks.throwing import Hand

Kept = Mapping[str, Any]  # as in `Call.hands`


def to_keep(hands: Sequence[Hand | None], note: str) -> dict[str, Any]:
    """Returns thrown hands as they are stored. The note goes with the first of them."""
    kept = {}
    for side, hand in zip(SIDES, hands, strict=True):
        if hand:
            kept[side], note = asdict(hand) | {"note": note}, ""
    return kept


def kept_hands(kept: Kept, match: Matchup) -> list[Hand]:
    """Returns the stored hands, and throws for any side that no player rolls."""
    return [
        Hand(tuple(hand["faces"]), hand["physical"], hand["by_gm"])
        if (hand := kept.get(side))
        else hand_of(match, place)
        for place, side in enumerate(SIDES)
    ]


def kept_notes(kept: Kept) -> list[str]:
    return [kept.get(side, {}).get("note", "") for side in SIDES]
