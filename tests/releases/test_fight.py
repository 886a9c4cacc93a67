"""A fight that release 0.1.0 stored goes on: its attacks, its waiting requests and its open hit."""

import io
import json
import sys

import pytest

from campaigns.lib.refusals import Invalid
from campaigns.models import Member
from rolls.archive.importing import import_campaign
from rolls.combat.wounds import settle_hit
from rolls.obstacles import requests
from rolls.obstacles.board import board_of
from tests.installation import ROOT
from tests.releases.store import HERE
from tests.seeing import open_hits

FIGHT = HERE / "fight"


def expect_the_fight_to_go_on(gm):
    def hits():
        return [(hit.attacker.name, hit.targets[0].name) for hit in open_hits(gm)]

    assert [
        (attack.attacker.name, target.character.name, target.settled)
        for attack in gm.campaign.attacks.order_by("at")
        for target in attack.targets.all()
    ] == [
        ("Tião", "Sentinela", True),
        ("Sentinela", "Tião", False),
        ("Conceição", "Sentinela", False),
        ("Sentinela", "Conceição", False),
    ]
    assert hits() == [("Sentinela", "Tião")]
    settle_hit(by=gm, hit_id=open_hits(gm)[0].first_hit[0])
    cards = board_of(gm).calls
    titles = ["Attack on Sentinela", "Sentinela attacks Conceição", "The GM asks"]
    assert [card.title for card in cards] == titles
    for card in cards:
        requests.answer(by=gm, request_id=card.request_id, dice=[(5, 6, 6), (1, 2, 2)])
    assert hits() == [("Sentinela", "Conceição"), ("Conceição", "Sentinela")]


def expect_the_restored_fight_to_go_on():
    expect_the_fight_to_go_on(Member.objects.get(name="gm"))


@pytest.mark.once
@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_its_backup_is_migrated(install, engine):
    installation = install(engine, PYTHONPATH=str(ROOT), DJANGO_SETTINGS_MODULE="config.settings")
    installation.run("restore", FIGHT / "backup.quartel")
    installation.program = [sys.executable, "-c"]
    installation.run(
        "import django; django.setup(); from django.utils.translation import activate; "
        f"activate('en'); import {__name__} as test; test.expect_the_restored_fight_to_go_on()"
    )


def bring_in(cast, document):
    return import_campaign(user=cast.outsider.user, file=io.BytesIO(json.dumps(document).encode()))


@pytest.fixture
def document():
    return json.loads((FIGHT / "campaign.json").read_bytes())


@pytest.mark.parametrize("is_reversed", [False, True])
def test_its_export_imports_with_its_tables_in_any_order(cast, document, is_reversed):
    tables = dict(sorted(document.items(), reverse=is_reversed))
    expect_the_fight_to_go_on(bring_in(cast, tables))


def test_an_export_whose_target_is_no_id_is_refused(cast, document):
    document["obstacles"][0]["target"] = ["nobody"]
    with pytest.raises(Invalid, match="“target”"):
        bring_in(cast, document)
