"""A story for the secrecy comparison. Bia is in no whisper and no cast."""

from datetime import timedelta
from unittest import mock

from django.utils import timezone

from campaigns import missions
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from rolls.checks.free import roll_free
from rolls.log.places import in_scene
from rolls.notify.deadlines import keep_time
from rolls.obstacles import obstacles, rulings
from rolls.story import calls, pieces, posts, prepared_posts, scenes, unread
from rolls.story.drafts import announce_writing
from rolls.talk import chat
from rolls.talk.reactions import react
from tests.rolls.play import HIGH, LOW, WORST, ask, dice, marsh, try_it
from tests.rolls.story.telling import say, scene_for


def a_story_with_and_without_secrets(stage):
    cast, gm = stage.cast, stage.cast.gm
    mission = start_mission(by=gm, name="The bridge")
    road = scene_for(cast, name="The road", notes=stage.either("", "An ambush."))
    voice = npcs.create_npc(by=gm, name=stage.either("Farmer", "Sniper"), levels={}, hidden=True)
    call = say(gm, "Who goes there?", voice, road, calls=[cast.driver, cast.scout])
    react(by=cast.ana, post_id=call.id, emoji="👍")
    message = chat.send_message(by=gm, text="Back in five.")
    stage.glance()

    if stage.variant:
        chat.mark_read(by=cast.ana, message_id=message.id)
        _the_gm_prepares(cast, road)
        _ana_whispers(cast, road)
        _the_story_moves_out_of_sight(cast, road)
        _ana_goes_off_alone(cast)
        unread.mark_read_ahead(by=cast.ana, entry_ids=[call.id])
        unread.mark_read(by=cast.ana, entry_id=call.id)
    announce_writing(cast.ana, posts.Draft(text="", scene_id=road.id))
    stage.glance()
    calls.pass_call(by=cast.bia, character_id=cast.scout.id)
    private = [{"test": "free", "expression": "1d6", "visibility": "private"}]
    say(cast.ana, "- Friends!", cast.driver, road, rolls=stage.either([], private))
    stage.crawl(
        only="api|home|story:|talk:|table:table|history:(log|entry|stat|copy|recap|chronicle)"
    )

    close_mission(by=gm, mission_id=mission.id)
    stage.crawl(only="api:list_(scenes|calls)|home")


def _the_gm_prepares(cast, road):
    gm = cast.gm
    ambush = scene_for(cast, name="The ambush", notes="A sniper.", prepared=True)
    pieces.add_npcs(by=gm, scene_id=ambush.id, name="Sniper", levels={}, count=2)
    wire = obstacles.prepare(by=gm, name="The ambush", terms=marsh())
    pieces.add_piece(by=gm, scene_id=ambush.id, obstacle_id=wire.id)
    prepared_posts.prepare_post(by=gm, scene_id=road.id, text="An ambush!")
    scene_for(cast, prepared=True, mission_id=missions.prepare(by=gm, name="The ambush").id)
    npcs.edit_npc(by=gm, npc_id=cast.sentry.id, name="Sentinela", levels={}, notes="A sniper.")


def _ana_whispers(cast, road):
    announce_writing(cast.ana, posts.Draft(text="", scene_id=road.id, to=[]))
    whisper = say(cast.ana, "An ambush? [[1d6]]", cast.driver, road, to=[])
    answer = say(cast.gm, "A sniper.", reply_to_id=whisper.id, calls=[cast.driver])
    announce_writing(cast.gm, posts.Draft(text="", reply_to_id=whisper.id))
    react(by=cast.gm, post_id=whisper.id, emoji="😮")
    react(by=cast.ana, post_id=answer.id, emoji="😮")
    posts.edit_post(by=cast.ana, post_id=whisper.id, text="An ambush!")
    posts.withdraw_post(by=cast.gm, post_id=answer.id)


def _the_story_moves_out_of_sight(cast, road):
    """A call that runs late, a pass, a reply and mentions of Bia's character."""
    her, due_at = [cast.driver], timezone.now() + timedelta(days=1)
    call = say(cast.gm, "An ambush, @Tião?", None, road, her, her, due_at=due_at)
    with mock.patch.object(timezone, "now", return_value=due_at):
        keep_time()
    calls.pass_call(by=cast.ana, character_id=cast.driver.id)
    say(cast.ana, "@bia is the sniper.", cast.driver, reply_to_id=call.id)


def _ana_goes_off_alone(cast):
    gm, ana, driver = cast.gm, cast.ana, cast.driver
    cellar = scene_for(cast, driver, name="The ambush")
    (guard,) = pieces.add_npcs(by=gm, scene_id=cellar.id, name="Sniper", levels={})
    announce_writing(gm, posts.Draft(text="", scene_id=cellar.id))
    seen = say(gm, "An ambush.", guard, cellar)
    react(by=ana, post_id=say(ana, "An ambush!", reply_to_id=seen.id).id, emoji="😂")
    with in_scene(gm, cellar.id):
        door = ask(cast, marsh(), driver, name="The ambush").request.obstacle
        blind = roll_free(by=gm, expression="1d6", visibility="blind")
    try_it(ana, door, driver, WORST, LOW)
    obstacles.lift_lock(by=gm, obstacle_id=door.id)
    rulings.reveal(by=gm, entry_id=blind.id)
    rulings.void(by=gm, entry_id=blind.id)
    with dice(HIGH, LOW):
        say(
            ana,
            "I look.",
            driver,
            cellar,
            rolls=[{"test": "goal", "skill": "atencao", "difficulty": 1}],
        )
    scenes.close_scene(by=gm, scene_id=cellar.id)
    with in_scene(gm, scene_for(cast, driver, name="The sniper").id):
        ask(cast, marsh(), driver, name="The sniper")
