"""A scene that is shared afterwards. Bia was not in it, and must not learn what stays secret."""

from characters.points.missions import start_mission
from rolls.checks.free import roll_free
from rolls.log.places import in_scene
from rolls.obstacles import rulings
from rolls.story import posts, scenes
from rolls.story.sharing import share_scene
from tests.rolls.history.saga import rolled
from tests.rolls.play import BEST, HIGH, LOW, WORST
from tests.rolls.story.telling import say, scene_for


def a_shared_scene_with_and_without_secrets(stage):
    cast, gm, ana = stage.cast, stage.cast.gm, stage.cast.ana
    start_mission(by=gm, name="The bridge")
    camp = scene_for(cast, name="The camp")
    say(gm, "You part.", scene=camp)
    mill = scene_for(cast, cast.driver, name="The mill", notes=stage.either("", "An ambush."))
    say(ana, "I climb.", cast.driver, mill)
    with in_scene(gm, mill.id):
        throws = stage.either((BEST, LOW), (WORST, HIGH))
        blind = rolled(ana, cast.driver, *throws, visibility="blind")
    if stage.variant:
        _what_stays_secret(cast, mill, blind)
    say(gm, "The wheel stops.", scene=mill)
    scenes.close_scene(by=gm, scene_id=mill.id)
    say(ana, "I am back.", cast.driver, camp)
    share_scene(by=gm, scene_id=mill.id)
    stage.glance()

    if stage.variant:
        scenes.open_scene(by=gm, scene_id=mill.id)
        say(ana, "An ambush, after all.", cast.driver, mill)
    stage.crawl(only="api|story:page|table:table|history:")


def _what_stays_secret(cast, mill, blind):
    gm, ana = cast.gm, cast.ana
    whisper = say(ana, "An ambush? [[1d6]]", cast.driver, mill, to=[])
    posts.edit_post(by=ana, post_id=whisper.id, text="An ambush!")
    rulings.overrule(by=gm, entry_id=blind.id, outcome="success", note="The ambush is sloppy.")
    with in_scene(gm, mill.id):
        roll_free(by=ana, expression="1d6 ambush", visibility="private")
        secret = roll_free(by=gm, expression="1d6 ambush", visibility="secret")
    rulings.reveal(by=gm, entry_id=secret.id)
    cellar = scene_for(cast, cast.driver, name="The ambush")
    say(ana, "A sniper.", cast.driver, cellar)
    scenes.close_scene(by=gm, scene_id=cellar.id)
