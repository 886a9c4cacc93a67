"""A fight that 0.1.0 stored while a hidden NPC was still due goes on, and so do short names."""

import json
import sqlite3
import sys

import pytest

from campaigns.models import Member
from rolls.combat import turns
from tests.installation import ROOT
from tests.releases.test_fight import FIGHT, bring_in
from tests.rolls.combat.skirmish import whose_turn


def expect_the_hidden_sentry_to_act_first(gm):
    """Conceição has acted, and the table's turn has passed the sentry and come to Tião."""
    names = []
    for _ in range(4):
        names.append(whose_turn(gm))
        turns.next_turn(by=gm)
    assert names == ["Sentinela", "Tião", "Conceição", "Sentinela"]
    squad = gm.campaign.characters.exclude(player=None)
    assert sorted(each.short_name for each in squad) == ["Conceição", "Tião"]


def expect_it_of_the_migrated_database():
    expect_the_hidden_sentry_to_act_first(Member.objects.get(name="gm"))


@pytest.mark.parametrize("owed", [{}, {"owed": None}])
def test_an_old_export_with_a_hidden_npc_still_due_imports(cast, owed):
    document = json.loads((FIGHT / "campaign.json").read_bytes())
    for row, turn in zip(document["combatants"], ("", "due", "now"), strict=True):
        row.update(turn=turn, **owed)
    document["combatants"].reverse()
    for row in document["characters"]:
        row["hidden"] = row["name"] == "Sentinela"
    expect_the_hidden_sentry_to_act_first(bring_in(cast, document))


@pytest.mark.once
def test_an_old_database_with_a_hidden_npc_still_due_is_migrated(install):
    installation = install("sqlite", PYTHONPATH=str(ROOT), DJANGO_SETTINGS_MODULE="config.settings")
    installation.run("restore", FIGHT / "backup.quartel")
    installation.run("migrate", "combat", "0005")
    database = sqlite3.connect(installation.data / "quartel.sqlite3")
    database.executescript("""
        UPDATE combat_combatant
        SET owed = NULL, turn = CASE place WHEN 1 THEN 'due' WHEN 2 THEN 'now' ELSE '' END;
        UPDATE characters_character SET hidden = (name = 'Sentinela');
    """)
    database.close()
    installation.run("migrate")
    installation.program = [sys.executable, "-c"]
    installation.run(
        "import django; django.setup(); "
        f"import {__name__} as test; test.expect_it_of_the_migrated_database()"
    )
