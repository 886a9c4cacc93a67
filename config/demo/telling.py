"""Writes a script's scenes and posts, as its GM and its players."""

from typing import Any
from uuid import UUID

from django.utils.translation import get_language

from campaigns.games.texts import Text
from campaigns.models import Member, Role
from campaigns.pictures.converting import convert
from campaigns.pictures.storing import store_picture
from characters.gear.armoury import armoury_of
from characters.models import Character
from config.demo import script
from config.demo.campaign import Demo
from config.demo.sketch import sketch
from rolls.checks.kinds.game_test import GameTest
from rolls.combat.acting import Aim
from rolls.combat.conditions import set_condition
from rolls.combat.pools import change_pool
from rolls.combat.powers import Use, use_power
from rolls.log import gate
from rolls.models import Entry, Scene
from rolls.obstacles.rulings import decide_marginal
from rolls.obstacles.schemas import ReactorIn, RollIn
from rolls.story import pieces
from rolls.story.post_turns import NO_TURN, PlannedAttack, Turn
from rolls.story.posts import Draft, write_post
from rolls.story.progress_clocks import add_clock, tick
from rolls.story.scenes import make_scene
from rolls.talk.reactions import react


def said(text: Text | None) -> str:
    return text.in_language(get_language()) if text else ""


class Telling:
    def __init__(self, demo: Demo, story: script.Script) -> None:
        campaign = demo.campaign
        self.story = story
        self.gm = campaign.members.get(role=Role.GM)
        seats = {seat.user_id: seat for seat in campaign.members.all()}
        self.seats = {n: seats[person.user.id] for n, person in enumerate(demo.players, 1)}
        self.heroes = {n: seat.characters.get() for n, seat in self.seats.items()}
        stock = zip(campaign.game.armoury, armoury_of(campaign), strict=True)
        self.armoury = {described.name.pt: item for described, item in stock}
        self.guide: Character
        self.foes: list[Character] = []

    def seat_of(self, player: int | None) -> Member:
        return self.seats[player] if player else self.gm

    def make_scene(self, described: script.Scene, **options: Any) -> Scene:
        name, notes = said(described.name), said(described.notes)
        scene = make_scene(by=self.gm, name=name, notes=notes, **options)
        if clock := described.clock:
            made = add_clock(by=self.gm, scene_id=scene.id, name=said(clock.name), size=clock.size)
            tick(by=self.gm, clock_id=made.id, steps=clock.ticks)
        return scene

    def open_first_scene(self) -> Scene:
        scene, guide = self.make_scene(self.story.scene), self.story.guide
        (self.guide,) = pieces.add_npcs(
            by=self.gm,
            scene_id=scene.id,
            name=said(guide.name),
            levels=guide.levels,
            notes=said(guide.notes),
        )
        return scene

    def play(self, scene: Scene, posts: tuple[script.Post, ...]) -> None:
        has_failed = False
        for post in posts:
            text = post.after_a_failure if has_failed and post.after_a_failure else post.text
            entry = self._post(post, said(text), scene)
            if post.roll or post.attacks:
                has_failed = not self._settle(entry)
            if post.deed:
                self._do(post.deed)
            self.react(entry.id, post.reactions)

    def react(self, post_id: UUID, reactions: dict[str, tuple[int, ...]]) -> None:
        for emoji, players in reactions.items():
            for player in players:
                react(by=self.seats[player], post_id=post_id, emoji=emoji)

    def store(self, picture: bytes, description: Text) -> UUID:
        converted = convert(picture)
        return store_picture(by=self.gm, converted=converted, description=said(description)).id

    def _post(self, post: script.Post, text: str, scene: Scene) -> Entry:
        if isinstance(post.by, int):
            seat, speaker = self.seats[post.by], self.heroes[post.by]
        else:
            seat, speaker = self.gm, self.guide
        draft = Draft(
            text=text,
            scene_id=scene.id,
            character_id=None if post.by == "narrator" else speaker.id,
            to=[self.heroes[number].id for number in post.to] or None,
            calls=[self.heroes[number].id for number in post.calls],
            rolls=[self._roll(post.roll, speaker)] if post.roll else [],
            picture_ids=[self._sketch()] if post.shows_sketch else [],
            turn=self._turn(speaker, post.attacks) if post.attacks else NO_TURN,
        )
        return write_post(by=seat, draft=draft)

    def _turn(self, hero: Character, foe: int) -> Turn:
        attack = PlannedAttack(hero.id, Aim(target_ids=[self.foes[foe - 1].id]))
        return Turn(attacks=[attack], ends=True, character_id=hero.id)

    def _do(self, deed: script.Deed) -> None:
        hero = self.heroes[deed.of]
        if deed.power:
            use = Use(target_ids=[self.heroes[number].id for number in deed.targets])
            use_power(by=self.seats[deed.of], character_id=hero.id, key=deed.power, use=use)
        for pool, change in deed.pools.items():
            change_pool(by=self.gm, character_id=hero.id, pool=pool, change=change)
        if deed.condition:
            set_condition(by=self.gm, character_id=hero.id, condition=deed.condition)

    def _roll(self, roll: script.Roll, hero: Character) -> RollIn:
        rules = self.gm.campaign.rules
        best = hero.skills.order_by("-level", "key").values_list("key", flat=True).first()
        skill = roll.skill or best or next(iter(rules.game.skills))
        if not rules.solo:
            reactor = ReactorIn(character=self.guide.id)
            return RollIn(test=rules.main.key, skill=skill, reactor=reactor)
        difficulty = rules.middling_difficulty if roll.difficulty is None else roll.difficulty
        return RollIn(test=rules.solo.key, skill=skill, difficulty=difficulty)

    def _settle(self, post: Entry) -> bool:
        """Returns whether a post's roll won. The GM rules that a tie fails, so nothing waits."""
        entry = self.gm.campaign.entries.filter(post=post).earliest("position")
        seen = gate.seen_by_author(self.gm, entry)
        assert isinstance(seen.content, GameTest)
        if seen.content.awaits_marginal(seen):
            decide_marginal(by=self.gm, entry_id=entry.id, granted=False)
        return seen.content.is_a_win

    def _sketch(self) -> UUID:
        names = self.story.sketch
        return self.store(sketch(names, get_language()), names.description)
