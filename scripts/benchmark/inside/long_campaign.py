"""A campaign after months of play, with one of everything that a route can name.

Its scenes' posts and rolls are written in bulk, and all the rest by the product's own actions.
"""

import secrets
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from io import BytesIO
from itertools import accumulate, cycle, islice, product
from math import sqrt
from random import Random
from unittest.mock import patch

from django.utils import timezone
from PIL import Image

from campaigns import missions
from campaigns.game_sessions import close_session, open_session
from campaigns.group import invitations
from campaigns.models import Campaign
from campaigns.notebook.pages import Contents, add_page
from campaigns.pictures.converting import Converted
from campaigns.pictures.storing import store_picture
from characters.gear.armoury import stock
from characters.points.missions import close_mission, start_mission
from characters.sheets.building import sheet_of, submit_sheet
from characters.sheets.house_rules import set_borrowing
from characters.sheets.npcs import retire_npc
from characters.sheets.state import roster_of
from rolls import log
from rolls.checks import recording
from rolls.checks.terms import matchup
from rolls.combat import acting, props, turns
from rolls.log import chain
from rolls.maps.editing import set_map
from rolls.maps.moving import move
from rolls.models import Entry, EntryText, Scene
from rolls.obstacles import obstacles, requests
from rolls.story import pieces, scenes
from rolls.story.kinds.posts import Post, Speaker
from rolls.story.posts import Draft, write_post
from rolls.story.prepared_posts import prepare_post
from rolls.story.progress_clocks import add_clock
from rolls.story.unread import mark_read
from rolls.talk.chat import send_message
from scripts.benchmark.inside.tables import RIFLE, TERMS, ordinary_table
from scripts.benchmark.people import POST_TEXT, RARE_WORD

# Of a usual campaign. It has half as many rolls as posts.
POSTS, SCENES, PICTURES, MISSIONS, NOTEBOOK_PAGES = 2000, 30, 40, 3, 20
SCENES_A_SESSION = 2
WORDS_A_POST, WORDS_A_PAGE = 50, 200
# What decides the state of the table is given its dice, so that every size ends alike.
_SUCCESS = [[6, 6, 5], [1, 1, 2]]
_SYLLABLES = ["".join(pair) for pair in product("bcdfglmnprstv", ("a", "e", "i", "o", "ão"))]
_WORDS = [f"{first}{second}ra" for first, second in product(_SYLLABLES, repeat=2)]
# As in a language, the nth commonest word is n times rarer than the first.
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


class LongCampaign:
    """Seeds a campaign. `tenths` is 10 for a usual one; more gives more and longer missions."""

    def __init__(self, tenths: int) -> None:
        self.campaign: Campaign = ordinary_table()
        self.things: dict[str, object] = {"campaign_id": self.campaign.id, "test": TERMS.test}
        self._gm, *self._players = self.campaign.members.select_related("campaign")
        self._heroes = [seat.characters.get() for seat in self._players]
        self._random = Random(1)
        self._tenths = tenths
        set_borrowing(by=self._gm, dying=True, visibility=True, scenery=True)
        self._write_the_notebook()
        self._play_missions()
        self._set_the_table()

    def _scaled(self, usual: int) -> int:
        return usual * self._tenths // 10

    def _name(self, **things: object) -> None:
        self.things |= {f"{name}_id": getattr(each, "id", each) for name, each in things.items()}

    def _prose(self, length: int) -> str:
        words = self._random.choices(_WORDS, cum_weights=_WEIGHTS, k=length)
        return f"{POST_TEXT}\n\n{' '.join(words)}."

    def _write_the_notebook(self) -> None:
        for number in range(self._scaled(NOTEBOOK_PAGES)):
            contents = Contents(f"Página {number}", self._prose(WORDS_A_PAGE))
            self._name(page=add_page(by=self._players[0], contents=contents))

    def _play_missions(self) -> None:
        gm, count = self._gm, self._scaled(SCENES)
        a_mission = count // max(round(MISSIONS * sqrt(self._tenths / 10)), 2)
        for number in range(count):
            if number and number % a_mission == 0 and number + a_mission <= count:
                self._next_mission()
            elif number % SCENES_A_SESSION == 0:
                close_session(by=gm)
                open_session(by=gm)
            pictures = (number + 1) * PICTURES // SCENES - number * PICTURES // SCENES
            scene = self._play_a_scene(f"Cena {number}", pictures, is_split=number % 5 == 1)
            if number < count - 1:
                scenes.close_scene(by=gm, scene_id=scene.id)

    def _next_mission(self) -> None:
        gm = self._gm
        assert gm.campaign.mission_id
        self._name(mission=gm.campaign.mission_id, session=gm.campaign.session_id)
        close_mission(by=gm, mission_id=gm.campaign.mission_id)
        following = missions.prepare(by=gm, name="A colina", briefing=self._prose(WORDS_A_PAGE))
        start_mission(by=gm, mission_id=following.id)
        open_session(by=gm)

    def _play_a_scene(self, name: str, pictures: int, *, is_split: bool) -> Scene:
        """Plays a scene with an obstacle, a whisper and an NPC, who stays only if `is_split`."""
        gm, player, hero = self._gm, self._players[0], self._heroes[0]
        scene = scenes.make_scene(by=gm, name=name)
        (npc,) = pieces.add_npcs(by=gm, scene_id=scene.id, name=f"Vigia da {name}", levels={})
        obstacle = obstacles.prepare(by=gm, name=f"Posto da {name}", terms=TERMS)
        pieces.add_piece(by=gm, scene_id=scene.id, obstacle_id=obstacle.id)
        asking = requests.Asking(character_ids=[hero.id], roll_now=True, dice=_SUCCESS)
        requests.ask(by=gm, obstacle_id=obstacle.id, asking=asking)
        obstacles.close(by=gm, obstacle_id=obstacle.id)
        self._write_in_bulk(scene, POSTS // SCENES - 1)
        if is_split:
            scenes.set_cast(by=gm, scene_id=scene.id, character_ids=[hero.id])
        shown = [store_picture(by=gm, converted=_PICTURE).id for _ in range(pictures)]
        draft = Draft(text=POST_TEXT, scene_id=scene.id)
        write_post(by=gm, draft=replace(draft, picture_ids=shown))
        whisper = write_post(by=player, draft=replace(draft, to=[]))
        for seat in (gm, player):
            mark_read(by=seat, entry_id=whisper.id)
        if not is_split:
            retire_npc(by=gm, npc_id=npc.id)
        set_map(by=gm, scene_id=scene.id, picture_id=shown[0], width=40)
        move(by=gm, scene_id=scene.id, thing_id=hero.id, x=5, y=1)
        self._name(scene=scene, picture=shown[0], post=whisper)
        return scene

    @cached_property
    def _rolls(self) -> list[log.NewEntry]:
        """The rolls of a scene's posts. All scenes have the same, so their recaps are alike."""
        matches = cycle(
            matchup(roster_of(hero.campaign_id), TERMS, hero.id) for hero in self._heroes
        )
        with patch("secrets.randbelow", Random(1).randrange):
            return [
                recording.decide(match, [], note="", self_set=False)[0]
                for match in islice(matches, POSTS // SCENES)
            ]

    def _write_in_bulk(self, scene: Scene, posts: int) -> None:
        """Writes a scene's posts. The players take turns, and every other post has a roll."""
        heads, entries, texts = log.heads_of(self.campaign.id, True), [], []
        at = timezone.now() - timedelta(minutes=2)  # or the limit on rolls a minute would count it
        turns_to_post = cycle(zip(self._players, self._heroes, strict=True))
        for number, (seat, hero) in zip(range(posts), turns_to_post, strict=False):
            seat.campaign = self._gm.campaign
            salt, text = secrets.token_hex(16), self._prose(WORDS_A_POST)
            post = Post(
                author=str(seat.id),
                voice="character",
                speaker=Speaker(character=str(hero.id), name=hero.name),
                text_digest=chain.text_digest(salt, text),
            )
            drafts = [log.NewEntry.of(post)]
            if number % 2:
                drafts.append(self._rolls[number])
            made = [log.chained(seat, replace(d, scene_id=scene.id), at, heads) for d in drafts]
            entries += made
            texts.append(EntryText(entry=made[0], post=made[0], salt=salt, text=text))
        Entry.objects.bulk_create(entries)
        EntryText.objects.bulk_create(texts)
        self._name(entry=next(each for each in entries if each.kind == TERMS.test))

    def _set_the_table(self) -> None:
        """Leaves a fight under way, with a hit and a request that wait, and more prepared."""
        gm, player, hero = self._gm, self._players[0], self._heroes[0]
        npc = self.campaign.characters.filter(player=None, hidden=False).earliest("created_at")
        dice = {each.id: [6 - place] * 3 for place, each in enumerate((npc, *self._heroes))}
        turns.roll_initiative(by=gm, character_ids=list(dice), dice=dice)
        aim = acting.Aim(target_ids=[npc.id])
        obstacle = obstacles.prepare(by=gm, name="O pântano", terms=TERMS)
        obstacles.reveal(by=gm, obstacle_id=obstacle.id)
        asking = requests.Asking(character_ids=[hero.id])
        ahead = scenes.make_scene(by=gm, name="O porão", prepared=True)
        invitation = invitations.invite(by=gm)
        write_post(by=gm, draft=Draft(text=f"{POST_TEXT} {RARE_WORD}", calls=[hero.id]))
        self.things["code"] = invitations.path_of(invitation).split("/")[-2]
        self._name(
            seat=player,
            character=hero,
            sent_sheet=submit_sheet(
                by=player, sheet=replace(sheet_of(hero, player), name="Recruta")
            ),
            award=hero.ledger.latest("number"),
            npc=npc,
            item=hero.items.get(),
            stock=stock(by=gm, design=replace(RIFLE, name="Carabina")),
            attack=acting.attack_with(by=gm, character_id=hero.id, aim=aim, dice=_SUCCESS).attack,
            prop=props.make_prop(by=gm, design=props.Design(name="Porta", dno=20)),
            obstacle=obstacle,
            request=requests.ask(by=gm, obstacle_id=obstacle.id, asking=asking).request,
            message=send_message(by=gm, text=POST_TEXT),
            prepared=prepare_post(by=gm, scene_id=ahead.id, text=POST_TEXT),
            clock=add_clock(by=gm, scene_id=ahead.id, name="O alarme", size=6),
            next_mission=missions.prepare(by=gm, name="O vale", briefing=POST_TEXT),
            invitation=invitation,
        )


def _a_picture() -> Converted:
    file, size = BytesIO(), (320, 240)
    Image.effect_noise(size, 20).save(file, "WEBP")
    return Converted(*size, dict.fromkeys(("full", "square"), file.getvalue()))


_PICTURE = _a_picture()
