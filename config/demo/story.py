"""Gives a demo its story in progress, through the actions that a table would use."""

from typing import Any
from uuid import UUID

from django.utils.translation import get_language

from campaigns import missions
from campaigns.game_sessions import open_session
from campaigns.games.texts import Text
from campaigns.models import Member, Role
from campaigns.notebook.pages import Contents, add_page
from campaigns.pictures.converting import convert
from campaigns.pictures.storing import store_picture
from characters.gear.armoury import armoury_of
from characters.gear.items import hand_out
from characters.models import Character
from characters.points.missions import start_mission
from characters.sheets import npcs
from config.demo import script
from config.demo.campaign import Demo
from config.demo.sketch import sketch
from rolls.checks.kinds.game_test import GameTest
from rolls.combat.conditions import set_condition
from rolls.combat.pools import change_pool
from rolls.combat.powers import Use, use_power
from rolls.log import gate
from rolls.models import Entry, Scene
from rolls.obstacles.schemas import ReactorIn, RollIn
from rolls.story import pieces
from rolls.story.posts import Draft, write_post
from rolls.story.prepared_posts import prepare_post
from rolls.story.scenes import make_scene
from rolls.story.unread import mark_read


def tell_story(demo: Demo, *, starts_mission: bool = True) -> None:
    """Plays its file of `stories/`, up to a call that waits for the first player.

    A program expects to start a mission of its own, and to use the prepared obstacles at once.
    Without `starts_mission`, the scene is played between missions and those stay as they are.
    """
    telling = _Telling(demo, script.read_script(demo.story))
    gm, story = telling.gm, telling.story
    past = gm.campaign.missions.get(closed_at__isnull=False)
    missions.write_epilogue(by=gm, mission_id=past.id, epilogue=_said(story.epilogue))
    mission = gm.campaign.missions.get(started_at=None)
    missions.rewrite(
        by=gm, mission_id=mission.id, name=mission.name, briefing=_said(story.briefing)
    )
    telling.hand_out_gear()
    telling.read_so_far(telling.gm, *telling.seats.values())
    ahead = make_scene(by=gm, **_heading(story.next_scene), prepared=True, mission_id=mission.id)
    for text in story.next_scene.narration:
        prepare_post(by=gm, scene_id=ahead.id, text=_said(text))
    if starts_mission:
        _set_stage(gm, ahead)
        start_mission(by=gm, mission_id=mission.id)
        open_session(by=gm)
    telling.play_scene()
    telling.write_notebook()


def _said(text: Text | None) -> str:
    return text.in_language(get_language()) if text else ""


def _heading(scene: script.Scene) -> dict[str, Any]:
    return {"name": _said(scene.name), "notes": _said(scene.notes)}


def _set_stage(gm: Member, scene: Scene) -> None:
    """Puts all that the demo has prepared in the scene, and takes past NPCs off the table."""
    campaign = gm.campaign
    obstacles = list(campaign.obstacles.all())
    opponents = {obstacle.reactor_id for obstacle in obstacles}
    for npc in campaign.characters.filter(player=None):
        if npc.hidden or npc.id in opponents:
            pieces.add_piece(by=gm, scene_id=scene.id, npc_id=npc.id, stays_hidden=npc.hidden)
        npcs.set_hidden(by=gm, npc_id=npc.id, hidden=True)
    for obstacle in obstacles:
        pieces.add_piece(by=gm, scene_id=scene.id, obstacle_id=obstacle.id)
    for prop in campaign.props.all():
        pieces.add_piece(by=gm, scene_id=scene.id, prop_id=prop.id)


class _Telling:
    def __init__(self, demo: Demo, story: script.Script) -> None:
        self.story = story
        self.gm = demo.campaign.members.get(role=Role.GM)
        seats = {seat.user_id: seat for seat in demo.campaign.members.all()}
        self.seats = {n: seats[person.user.id] for n, person in enumerate(demo.players, 1)}
        self.heroes = {n: seat.characters.get() for n, seat in self.seats.items()}

    def hand_out_gear(self) -> None:
        campaign = self.gm.campaign
        stock = zip(campaign.game.armoury, armoury_of(campaign), strict=True)
        items = {described.name.pt: item for described, item in stock}
        for hero, player in zip(self.heroes.values(), self.story.players, strict=False):
            for name in player.gear:
                hand_out(by=self.gm, item_id=items[name].id, character_ids=[hero.id])

    def play_scene(self) -> None:
        scene, described = make_scene(by=self.gm, **_heading(self.story.scene)), self.story.guide
        (guide,) = pieces.add_npcs(
            by=self.gm,
            scene_id=scene.id,
            name=_said(described.name),
            levels=described.levels,
            notes=_said(described.notes),
        )
        has_failed = False
        for post in self.story.posts:
            text = post.after_a_failure if has_failed and post.after_a_failure else post.text
            entry = self._post(post, _said(text), scene, guide)
            has_failed = not self._won(entry) if post.roll else has_failed
            if post.deed:
                self._do(post.deed)
        # The first player is the visitor, who has it all still to read.
        self.read_so_far(self.gm, *list(self.seats.values())[1:])

    def read_so_far(self, *seats: Member) -> None:
        for seat in seats:
            readable = gate.entries_readable_by(seat.viewer, seat.campaign_id)
            mark_read(by=seat, entry_id=readable.latest("position").id, every_scene=True)

    def write_notebook(self) -> None:
        for page in self.story.pages:
            add_page(
                by=self.seats[page.by] if page.by else self.gm,
                contents=Contents(_said(page.title), _said(page.text), page.section),
                is_shown=bool(page.by),
            )

    def _post(self, post: script.Post, text: str, scene: Scene, guide: Character) -> Entry:
        if isinstance(post.by, int):
            seat, speaker = self.seats[post.by], self.heroes[post.by]
        else:
            seat, speaker = self.gm, guide
        is_spoken = post.by != "narrator" and not post.out_of_character
        draft = Draft(
            text=text,
            scene_id=scene.id,
            character_id=speaker.id if is_spoken else None,
            out_of_character=post.out_of_character,
            to=[self.heroes[number].id for number in post.to] or None,
            calls=[self.heroes[number].id for number in post.calls],
            rolls=[self._roll(post.roll, speaker, guide)] if post.roll else [],
            picture_ids=[self._map()] if post.shows_map else [],
        )
        return write_post(by=seat, draft=draft)

    def _do(self, deed: script.Deed) -> None:
        hero = self.heroes[deed.of]
        if deed.power:
            use = Use(target_ids=[self.heroes[number].id for number in deed.targets])
            use_power(by=self.seats[deed.of], character_id=hero.id, key=deed.power, use=use)
        for pool, change in deed.pools.items():
            change_pool(by=self.gm, character_id=hero.id, pool=pool, change=change)
        if deed.condition:
            set_condition(by=self.gm, character_id=hero.id, condition=deed.condition)

    def _roll(self, roll: script.Roll, hero: Character, guide: Character) -> RollIn:
        rules = self.gm.campaign.rules
        best = hero.skills.order_by("-level", "key").values_list("key", flat=True).first()
        skill = roll.skill or best or next(iter(rules.game.skills))
        if not rules.solo:
            return RollIn(test=rules.main.key, skill=skill, reactor=ReactorIn(character=guide.id))
        difficulty = rules.middling_difficulty if roll.difficulty is None else roll.difficulty
        return RollIn(test=rules.solo.key, skill=skill, difficulty=difficulty)

    def _won(self, post: Entry) -> bool:
        rolled = gate.seen_by_author(self.gm, self.gm.campaign.entries.get(post=post)).content
        assert isinstance(rolled, GameTest)
        return rolled.is_a_win

    def _map(self) -> UUID:
        names = self.story.map
        drawn = convert(sketch(names, get_language()))
        return store_picture(by=self.gm, converted=drawn, description=_said(names.description)).id
