"""The map of the open scene where a seat plays."""

from campaigns.live.panels import Panel
from rolls.log.state import SceneState, scenes_slice
from rolls.maps.panels import map_panels
from rolls.models import Scene
from rolls.table.panels.outlook import Outlook


def panels(look: Outlook) -> dict[str, Panel]:
    return map_panels(look.state, look.seat, mapped_scene(look))


def mapped_scene(look: Outlook) -> SceneState | None:
    scenes = look.state[scenes_slice]
    here = look.here if look.is_open and look.here and look.here.cast is None else None
    scene = scenes.by_id.get(look.battle.stage_id or (here.id if here else scenes.scene_of(None)))
    is_there = scene and scene.status == Scene.Status.OPEN and scene.includes(look.seat)
    return scene if is_there else None
