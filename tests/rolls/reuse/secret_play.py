"""The GM copies and imports while a mission is played. Bia must learn nothing of it."""

from characters.points.missions import start_mission
from rolls.combat import props, sight
from rolls.maps import editing, moving
from rolls.obstacles import obstacles
from rolls.reuse.copying import copy_mission, copy_scene
from rolls.story import pieces, prepared_posts, progress_clocks, scenes
from tests.pictures.samples import stored
from tests.rolls.combat.skirmish import borrow
from tests.rolls.play import marsh
from tests.rolls.reuse.raid import file_of, upload
from tests.rolls.story.telling import say, scene_for


def with_and_without_copies_and_a_file(stage):
    cast, gm = stage.cast, stage.cast.gm
    borrow(cast)
    mission = start_mission(by=gm, name="The bridge")
    road = scene_for(cast, name="The road", prepared=True)
    here = {"by": gm, "scene_id": road.id}
    (guard,) = pieces.add_npcs(**here, name="Guarda", levels={"atencao": 3})
    pieces.add_piece(**here, obstacle_id=obstacles.prepare(by=gm, name="Wire", terms=marsh()).id)
    truck = props.make_prop(by=gm, design=props.Design(name="Truck", dno=9), hidden=True)
    pieces.add_piece(**here, prop_id=truck.id)
    prepared_posts.prepare_post(**here, text="An ambush!", picture_ids=[stored(gm, "A sniper").id])
    progress_clocks.add_clock(**here, name="The alarm", size=4, hidden=False)
    sight.prepare_light(road, "dim_light")
    editing.set_map(**here, picture_id=None)
    moving.move(**here, thing_id=guard.id, x=1, y=1)
    scenes.open_scene(**here)
    stage.glance()

    if stage.variant:
        copy_scene(**here, name="The ambush")
        copy_mission(by=gm, mission_id=mission.id, name="The ambush")
        assert upload(cast, file_of(cast, mission)).status_code == 302
    say(gm, "The road is quiet.", scene=road)
    stage.crawl(
        only="api|home|reuse:|maps:|pictures:|table:table|characters:(list|missions)|story:scene"
    )
