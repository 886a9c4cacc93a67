"""Fills an installation, and prints as JSON who may sign in to it."""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection, transaction
from django.test import Client

from campaigns.accounts.models import issue_token
from campaigns.models import Campaign, Member, Role
from config.backups.automatic import migrate_safely
from config.demo.campaign import make_demo
from config.demo.story import tell_story
from config.serving.assets import collect_static_files
from rolls.checks.free import roll_free
from rolls.history.index.indexing import catch_up
from rolls.history.paging import PAGE_SIZE
from scripts.benchmark.inside import tables
from scripts.benchmark.inside.floor import Mark
from scripts.benchmark.inside.long_campaign import LongCampaign
from scripts.benchmark.people import RARE_WORD, Person

SEATS_A_TABLE = 5


class Seed(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--migrate", action="store_true", help="make the tables")
        parser.add_argument("--demo", type=int, default=0, help="a demo with this many rolls")
        parser.add_argument("--story", action="store_true", help="with the demo's story")
        parser.add_argument("--tables", type=int, default=0, help="ordinary ones")
        parser.add_argument("--tenths", type=int, nargs="+", default=[], help="large tables")
        parser.add_argument("--seats", type=int, nargs="+", default=[], help="full tables")
        parser.add_argument("--campaign", type=int, default=0, help="tenths of a usual one")
        parser.add_argument("--posts", type=int, default=0, help="at the first table")
        parser.add_argument("--crowd", type=int, default=0, help="people at other, quiet tables")

    def handle(self, demo: int, posts: int, **options: Any) -> None:
        # Nobody signs in by password here, and real hashes would take minutes.
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
        if connection.vendor == "sqlite":  # Seeding has one connection, so nothing can race it.
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA wal_autocheckpoint=1000")
        if options["migrate"]:
            _install()
        campaigns = [_demo(demo, options["story"])] if demo else []
        with transaction.atomic():
            campaigns += [tables.ordinary_table() for _ in range(options["tables"])]
            campaigns += map(tables.large_table, options["tenths"])
            campaigns += map(tables.full_table, options["seats"])
            idle = [_signed_in(seat) for seat in _crowd(options["crowd"])]
        if posts:
            tables.tell_a_story(campaigns[0], posts)
        described = list(map(_described, campaigns))
        if options["campaign"]:
            described.append(_long_campaign(options["campaign"]))
        connection.close()  # SQLite then has everything in its one file.
        self.stdout.write(json.dumps({"tables": described, "crowd": idle}, default=str))


def _install() -> None:
    migrate_safely()
    collect_static_files()
    with connection.schema_editor() as editor:
        editor.create_model(Mark)


def _demo(rolls: int, has_a_story: bool) -> Campaign:
    demo = make_demo(rolls=rolls)
    campaign = demo.campaign
    if has_a_story:
        tell_story(demo)
    roll_free(by=campaign.members.filter(role=Role.PLAYER)[0], expression="1d6", note=RARE_WORD)
    return campaign


def _long_campaign(tenths: int) -> dict[str, Any]:
    settings.ROLLS_PER_MINUTE = 1_000_000  # Months of play take seconds here.
    with transaction.atomic():
        played = LongCampaign(tenths)
    return _described(played.campaign) | {"things": played.things}


def _described(campaign: Campaign) -> dict[str, Any]:
    catch_up(campaign.id)
    oldest = campaign.entries.filter(known=True, link=PAGE_SIZE + 1).first()
    return {
        "people": [_signed_in(seat) for seat in campaign.members.all()],
        "last_page": oldest.id if oldest else "",
        "npcs": [npc.id for npc in campaign.characters.filter(player=None, hidden=False)],
    }


def _crowd(size: int) -> list[Member]:
    seats = []
    for number in range(size):
        if is_gm := number % SEATS_A_TABLE == 0:
            campaign = Campaign.objects.create(name="A quiet table")
        user = tables.new_user()
        role = Role.GM if is_gm else Role.PLAYER
        seats.append(campaign.members.create(user=user, name=user.username, role=role))
    return seats


def _signed_in(seat: Member) -> dict[str, str]:
    assert seat.user
    browser, character = Client(), seat.characters.first()
    browser.force_login(seat.user)
    person = Person(
        campaign=str(seat.campaign_id),
        session=browser.cookies[settings.SESSION_COOKIE_NAME].value,
        token=issue_token(user=seat.user, name="benchmark"),
        role=seat.role,
        character=str(character.id) if character else "",
    )
    return asdict(person)
