"""The bestiary, progress clocks and rolls on lists, with and without what the GM keeps back."""

from characters.sheets import npcs
from rolls.story import list_rolls, progress_clocks, scenes
from rolls.story.bestiary import take_from_bestiary
from tests.campaigns.notebook.test_pages import written
from tests.rolls.play import dice
from tests.rolls.story.telling import scene_for
from tests.rolls.story.test_list_rolls import key_of


def with_and_without_secret_preparations(stage):
    cast, gm, either = stage.cast, stage.cast.gm, stage.either
    notes = either("Weather\n* Fog\n* Rain", "The ambush, d4\n1-3 A sniper\n4 Fog")
    road, mill = scene_for(cast, name="The road", notes=notes), scene_for(cast, cast.driver)
    dusk = progress_clocks.add_clock(by=gm, scene_id=road.id, name="Dusk", size=4)
    page = written(gm, either("Skies", "The ambush"), notes, is_shown=False)
    stage.glance()

    if stage.variant:
        _the_gm_plots(cast, road, mill)
        list_rolls.roll_on_page(by=gm, page_id=page.id, key=key_of(notes), secret=True)
    stage.glance()

    # The same row comes up, from another list and with another die.
    with dice(either((1, 1), (4, 4))):
        list_rolls.roll_on_notes(by=gm, scene_id=road.id, key=key_of(notes))
        list_rolls.roll_on_page(by=gm, page_id=page.id, key=key_of(notes))
    progress_clocks.tick(by=gm, clock_id=dusk.id)
    take_from_bestiary(by=gm, npc_id=cast.sentry.id, count=2, scene_id=road.id)
    stage.crawl(
        only=".*(clock|bestiary|list|npcs)|history:(log|export|statistics|entry)|table:table"
    )


def _the_gm_plots(cast, road, mill):
    gm, later = cast.gm, scene_for(cast, name="The ambush", prepared=True)
    npcs.create_npc(by=gm, name="Sniper", levels={}, hidden=True)
    for scene, hidden in ((road, True), (mill, False), (later, False)):
        where = {"by": gm, "scene_id": scene.id, "hidden": hidden}
        clock = progress_clocks.add_clock(name="The ambush", size=6, **where)
        progress_clocks.tick(by=gm, clock_id=clock.id, steps=2)
        take_from_bestiary(npc_id=cast.sentry.id, count=3, **where)
    take_from_bestiary(by=gm, npc_id=cast.sentry.id, count=2, hidden=True)
    notes = "* An ambush\n* A sniper"
    scenes.edit_scene(by=gm, scene_id=mill.id, name=mill.name, notes=notes)
    list_rolls.roll_on_notes(by=gm, scene_id=mill.id, key=key_of(notes))
