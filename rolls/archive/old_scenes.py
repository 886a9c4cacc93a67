"""Before version 3, the round was the campaign's, and casts and pieces were two tables."""

from typing import Any
from uuid import uuid4

from campaigns.lib.clock import distinct_now

_OF_THE_CLOCK = ("round", "rounds_before_mission")


def take_clock(campaign: dict[str, Any]) -> dict[str, Any]:
    """Takes the round out of the campaign's row, and gives it as a row of "clocks"."""
    counts = {name: campaign.pop(name) for name in _OF_THE_CLOCK if name in campaign}
    return {"id": str(uuid4()), "campaign": campaign.get("id"), **counts}


def as_placement(table: str, row: Any) -> tuple[str, Any]:
    """Turns a row of either old table into one of "placements", and leaves any other as it is."""
    if table not in ("casts", "scene_pieces") or not isinstance(row, dict):
        return table, row
    renamed = {"character" if name == "npc" else name: value for name, value in row.items()}
    return "placements", {"created_at": distinct_now().isoformat(), **renamed}
