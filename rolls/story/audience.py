"""Nothing reaches a wider audience by default."""

from campaigns.models import Seat
from rolls.log.state import Scenes
from rolls.models import Scene


def must_choose_a_place(scenes: Scenes, seat: Seat) -> bool:
    """A GM reads every scene, so while one is apart no place is the usual one for their posts."""
    return seat.is_gm and any(
        scene.status == Scene.Status.OPEN and scene.cast is not None
        for scene in scenes.by_id.values()
    )
