"""Gives a demo its story in progress, through the actions that a table would use."""

from campaigns import missions
from campaigns.game_sessions import open_session
from campaigns.models import Member
from campaigns.notebook.pages import Contents, add_page
from characters.gear.items import hand_out
from characters.points.missions import start_mission
from characters.sheets import npcs
from config.demo import script
from config.demo.campaign import Demo
from config.demo.fight import play_fight, split_party
from config.demo.telling import Telling, said
from rolls.log import gate
from rolls.models import Scene
from rolls.story import pieces
from rolls.story.prepared_posts import prepare_post
from rolls.story.unread import mark_read
from rolls.talk.chat import send_message


def tell_story(demo: Demo, *, starts_mission: bool = True) -> None:
    """Plays its file of `stories/`, up to a call or a turn that waits for the first player.

    A program expects to start a mission of its own, and to use the prepared obstacles at once.
    Without `starts_mission`, the story is played between missions, and stops before the party
    splits or fights.
    """
    story = script.read_script(demo.story)
    telling = Telling(demo, story)
    gm, players = telling.gm, list(telling.seats.values())
    past = gm.campaign.missions.get(closed_at__isnull=False)
    missions.write_epilogue(by=gm, mission_id=past.id, epilogue=said(story.epilogue))
    mission = gm.campaign.missions.get(started_at=None)
    missions.rewrite(by=gm, mission_id=mission.id, name=mission.name, briefing=said(story.briefing))
    _hand_out_gear(telling)
    _read_so_far(gm, *players)
    ahead = telling.make_scene(story.next_scene, prepared=True, mission_id=mission.id)
    for text in story.next_scene.narration:
        prepare_post(by=gm, scene_id=ahead.id, text=said(text))
    if starts_mission:
        _set_stage(gm, ahead)
        start_mission(by=gm, mission_id=mission.id)
        open_session(by=gm)
    scene = telling.open_first_scene()
    telling.play(scene, story.posts)
    if starts_mission and story.apart:
        split_party(telling, story.apart)
    if starts_mission and story.fight:
        play_fight(telling, story.fight, scene, demo.hidden_npc)
    # The first player is the visitor, who has it all still to read.
    _read_so_far(gm, *players[1:])
    _chat(telling)
    _write_notebook(telling)


def _set_stage(gm: Member, scene: Scene) -> None:
    """Puts all that the demo has prepared in the scene, and so takes the NPCs off the table."""
    campaign = gm.campaign
    obstacles = list(campaign.obstacles.all())
    opponents = {obstacle.reactor_id for obstacle in obstacles}
    for npc in campaign.characters.filter(player=None):
        stays_hidden = npc.hidden or npc.id not in opponents
        pieces.add_piece(by=gm, scene_id=scene.id, npc_id=npc.id, stays_hidden=stays_hidden)
        npcs.set_hidden(by=gm, npc_id=npc.id, hidden=True)
    for obstacle in obstacles:
        pieces.add_piece(by=gm, scene_id=scene.id, obstacle_id=obstacle.id)
    for prop in campaign.props.all():
        pieces.add_piece(by=gm, scene_id=scene.id, prop_id=prop.id)


def _hand_out_gear(telling: Telling) -> None:
    for hero, player in zip(telling.heroes.values(), telling.story.players, strict=False):
        for name in player.gear:
            hand_out(by=telling.gm, item_id=telling.armoury[name].id, character_ids=[hero.id])


def _read_so_far(*seats: Member) -> None:
    for seat in seats:
        readable = gate.entries_readable_by(seat.viewer, seat.campaign_id)
        mark_read(by=seat, entry_id=readable.latest("position").id, every_scene=True)


def _chat(telling: Telling) -> None:
    last_id = None
    for message in telling.story.chat:
        last_id = send_message(
            by=telling.seat_of(message.by),
            text=said(message.text),
            reply_to_id=last_id if message.is_a_reply else None,
        ).id
        telling.react(last_id, message.reactions)


def _write_notebook(telling: Telling) -> None:
    for page in telling.story.pages:
        add_page(
            by=telling.seat_of(page.by),
            contents=Contents(said(page.title), said(page.text), page.section),
            is_shown=bool(page.by),
        )
