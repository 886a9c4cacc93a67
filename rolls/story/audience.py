"""Decides when a GM must say where a post goes, so that none reaches everyone by default."""

from campaigns.models import Seat
from rolls.log.state import Scenes
from rolls.models import Scene


def must_choose_a_place(scenes: Scenes, seat: Seat) -> bool:
    """Whether this seat must pick a scene for each post, as a GM must while the party is split."""
    return seat.is_gm and any(
        scene.status == Scene.Status.OPEN and scene.cast is not None
        for scene in scenes.by_id.values()
    )
