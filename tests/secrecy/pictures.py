"""A scripted game in which pictures are sent and placed out of Bia's sight."""

from campaigns import missions
from campaigns.notebook.pages import Contents, add_page
from campaigns.notebook.pictures import illustrate_page
from campaigns.pictures.places import illustrate_briefing, pin_picture
from characters.sheets import npcs
from characters.sheets.portraits import set_portrait
from tests.pictures.samples import stored
from tests.rolls.story.telling import say, scene_for


def with_and_without_secret_pictures(stage):
    cast, gm = stage.cast, stage.cast.gm
    pin_picture(by=gm, picture_ids=[stored(gm, "The bridge").id])
    set_portrait(by=cast.ana, character_id=cast.driver.id, picture_ids=[stored(cast.ana).id])
    say(cast.ana, character=cast.driver, picture_ids=[stored(cast.ana).id])
    stage.glance()
    if stage.variant:
        stored(cast.ana, "An ambush, never posted")
        sniper = npcs.create_npc(by=gm, name="Sniper", levels={}, hidden=True)
        set_portrait(by=gm, character_id=sniper.id, picture_ids=[stored(gm, "The sniper").id])
        mission = missions.prepare(by=gm, name="The ambush")
        illustrate_briefing(by=gm, mission_id=mission.id, picture_ids=[stored(gm, "Ambush").id])
        page = add_page(by=gm, contents=Contents("The ambush"), is_shown=False)
        illustrate_page(by=gm, page_id=page.id, picture_ids=[stored(gm, "Ambush").id])
        say(cast.ana, to=[], picture_ids=[stored(cast.ana, "Ambush").id])
        say(gm, scene=scene_for(cast, cast.driver), picture_ids=[stored(gm, "Ambush").id])
    stage.crawl(
        only="api:(export|list_posts)|characters:(list|missions|portrait)|pictures|notebook:(list|page)"
    )
