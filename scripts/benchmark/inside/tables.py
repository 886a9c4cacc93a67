"""Campaigns in mid-mission, made by the product's own actions. Only a long story is in bulk."""

import secrets
from dataclasses import replace
from datetime import timedelta
from itertools import cycle, islice

from django.db import transaction
from django.utils import timezone

from campaigns.accounts.models import User
from campaigns.game_sessions import open_session
from campaigns.group.founding import found_campaign
from campaigns.group.seats import seat_user
from campaigns.models import Campaign, Member
from characters.gear.items import add_item
from characters.points.missions import start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.house_rules import add_skill
from characters.sheets.item_designs import ItemDesign
from characters.sheets.npcs import create_npc
from characters.sheets.review import approve
from config.demo.troupes import vingador
from rolls import log
from rolls.checks.free import roll_free
from rolls.checks.terms import Terms
from rolls.history.index.indexing import VERSION
from rolls.history.models import Bookmark
from rolls.log import chain
from rolls.models import Entry, EntryText
from rolls.obstacles import obstacles
from rolls.story.kinds.posts import Post
from rolls.story.posts import Draft, write_post
from rolls.story.unread import mark_read
from scripts.benchmark.people import POST_TEXT

RIFLE = ItemDesign(name="Fuzil", skill="atencao", damage="1d6")
TERMS = Terms(test="goal", skill="atencao", difficulty=3)


def ordinary_table() -> Campaign:
    """Makes five players and three NPCs, armed and hard to kill, with a little play behind them."""
    gm = _table(players=5, characters=5, npcs=3, in_the_way=2, own_skills=0)
    for character in gm.campaign.characters.all():
        add_item(by=gm, character_id=character.id, design=RIFLE)
    gm.campaign.characters.update(max_hit_points=999)
    seats = list(gm.campaign.members.all())
    for seat in seats:
        last = write_post(by=seat, draft=Draft(text=POST_TEXT))
        roll_free(by=seat, expression="3d6")
    for seat in seats:
        mark_read(by=seat, entry_id=last.id)
    return gm.campaign


def large_table(tenths: int) -> Campaign:
    """Makes a large table. Ten `tenths` are the most that the limits allow."""
    characters = 4 * tenths
    gm = _table(characters * 9 // 10, characters, 30 * tenths, 10 * tenths, 6 * tenths)
    for seat in islice(cycle(gm.campaign.members.all()), 40):
        roll_free(by=seat, expression="3d6")
    return gm.campaign


def full_table(seats: int) -> Campaign:
    """Makes an ordinary table, and fills the seats left with players who have no character."""
    campaign = ordinary_table()
    for _ in range(seats - campaign.members.count()):
        seat_user(campaign=campaign, user=new_user())
    return campaign


def new_user() -> User:
    return User.objects.create(username=secrets.token_hex(6))


def _table(players: int, characters: int, npcs: int, in_the_way: int, own_skills: int) -> Member:
    gm = found_campaign(user=new_user(), name="Benchmark", ruleset="vingador")
    campaign, sheets = gm.campaign, cycle(vingador().sheets)
    group = campaign.game.groups[0].id
    for number in range(own_skills):
        add_skill(by=gm, name=f"Ofício {number}", group=group)
    seats = [seat_user(campaign=campaign, user=new_user()) for _ in range(players)]
    for number, seat in enumerate(islice(cycle(seats), characters)):
        sheet = replace(next(sheets), name=f"Soldado {number}")
        approve(by=gm, character_id=submit_sheet(by=seat, sheet=sheet).id)
    start_mission(by=gm, name="A ponte")
    open_session(by=gm)
    for number in range(npcs):
        create_npc(by=gm, name=f"Sentinela {number}", levels={"atencao": 3}, hidden=number % 4 == 3)
    for number in range(in_the_way):
        obstacle = obstacles.prepare(by=gm, name=f"Posto {number}", terms=TERMS)
        if number % 2 == 0:
            obstacles.reveal(by=gm, obstacle_id=obstacle.id)
    return gm


def tell_a_story(campaign: Campaign, posts: int) -> None:
    """Writes a story of which the first player has read all, and the second half."""
    seats = list(campaign.members.all())
    heads, start = log.heads_of(campaign.id, True), timezone.now() - timedelta(minutes=posts)
    entries, texts = [], []
    with transaction.atomic():
        for number, seat in enumerate(islice(cycle(seats), posts)):
            salt, text = secrets.token_hex(16), f"{POST_TEXT} {number}"
            voice = "narration" if seat.is_gm else "out_of_character"
            digest = chain.text_digest(salt, text)
            content = Post(author=str(seat.id), voice=voice, text_digest=digest)
            at = start + timedelta(minutes=number)
            entries.append(post := log.chained(seat, log.NewEntry.of(content), at, heads))
            texts.append(EntryText(entry=post, post=post, salt=salt, text=text))
        Entry.objects.bulk_create(entries)
        EntryText.objects.bulk_create(texts)
    middle = Entry.objects.get(campaign=campaign, position=heads.position - posts // 2)
    mark_read(by=seats[1], entry_id=post.id)
    mark_read(by=seats[2], entry_id=middle.id)
    # The story never reads the history's index, so these are passed over rather than filed.
    filed = {"position": heads.position, "version": VERSION}
    Bookmark.objects.update_or_create(campaign=campaign, defaults=filed)
