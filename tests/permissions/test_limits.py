"""Nobody can add to a campaign without end, nor faster than a table plays."""

from collections import OrderedDict
from dataclasses import replace
from itertools import count
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone

from campaigns.accounts import throttles
from campaigns.accounts.models import ThrottleCount
from config.http.guards import rate_limits
from tests.cast import Api, signed_in
from tests.permissions.table import ROWS
from tests.permissions.visits import succeeded

pytestmark = pytest.mark.django_db

CEILINGS = [
    ("campaigns.missions.MISSION_LIMIT", "characters:prepare_mission", 3),
    ("campaigns.missions.MISSION_LIMIT", "api:start_mission", 3),
    ("campaigns.game_sessions.SESSION_LIMIT", "table:open_session", 2),
    ("characters.sheets.roster.CHARACTER_LIMIT", "api:submit_character", 9),
    ("characters.sheets.roster.CHARACTER_LIMIT", "table:duplicate_npc", 9),
    ("characters.points.evolution.PURCHASE_LIMIT", "api:propose_purchase", 2),
    ("characters.points.corrections.RECORD_LIMIT", "characters:correct", 6),
    ("characters.points.corrections.RECORD_LIMIT", "characters:undo", 6),
]


@pytest.mark.parametrize(("limit", "name", "held"), CEILINGS)
def test_a_full_campaign_takes_no_more(site, limit, name, held):
    row = next(row for row in ROWS if (row.method, row.name) == ("POST", name))
    with site.ready_for(row) as things:
        call, before = site.call(row, things, "gm"), site.contents()
        with mock.patch(limit, held + 1):
            assert succeeded(site.attempt(call, "gm", before)[0])
        with mock.patch(limit, held):
            refusal, changed = site.attempt(call, "gm", before)
    assert (refusal.status_code, changed) == (413, [])


@pytest.fixture
def twelve_posts_a_minute(monkeypatch, settings):
    settings.ROLLS_PER_MINUTE = 1
    monkeypatch.setattr(rate_limits, "CHANGES_PER_MINUTE", 12)


def test_a_runaway_bot_waits_out_its_minute_while_the_others_play(
    cast, twelve_posts_a_minute, monkeypatch
):
    bot, other = Api(cast.gm), Api(cast.gm)
    answers = [bot.post("rounds", {}) for _ in range(15)]
    assert [each.status_code for each in answers] == [201] * 12 + [429] * 3
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert bot.get("rolls").status_code == 200
    assert other.post("rounds", {}).status_code == 201
    later = timezone.now() + throttles.MINUTE
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert bot.post("rounds", {}).json() == {"round": 15}


def test_a_runaway_bot_gains_less_than_a_batch_from_a_second_server(
    cast, twelve_posts_a_minute, monkeypatch
):
    bot = Api(cast.gm)
    answers = []
    for servers_memory in [OrderedDict(), OrderedDict()] * 9:
        monkeypatch.setattr(throttles, "_in_memory", servers_memory)
        answers.append(bot.post("rounds", {}).status_code)
    assert answers == [201] * 13 + [429] * 5


def test_an_evenings_pace_costs_the_limiter_no_query(cast, settings):
    settings.ROLLS_PER_MINUTE, settings.READS_PER_MINUTE = 600, 1200
    ana, table = signed_in(cast.ana), f"/c/{cast.campaign.id}/"
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        for _ in range(5):
            assert ana.post(f"{table}roll/free/", {"expression": "1d6"}).status_code == 302
            assert ana.get(f"{table}notebook/").status_code == 200
    assert statements and ThrottleCount._meta.db_table not in str(statements)


def test_a_crowd_of_visitors_does_not_grow_the_servers_memory(monkeypatch):
    monkeypatch.setattr(throttles, "_in_memory", OrderedDict())
    monkeypatch.setattr(throttles, "TALLIES_IN_MEMORY", 3)
    reads = throttles.Throttle("reads", 1, throttles.MINUTE, throttles.Counted.IN_MEMORY)
    for address in range(10):
        reads.spend(address)
    assert [address for address in range(10) if reads.is_spent(address)] == [7, 8, 9]


def test_only_downloads_that_keep_a_server_busy_are_counted(cast, monkeypatch):
    def download():
        """Each from a server of its own."""
        response = signed_in(cast.ana).get(f"/c/{cast.campaign.id}/history/rolls.csv")
        response.getvalue()
        return response.status_code

    monkeypatch.setattr(rate_limits, "SLOW_FILES", replace(rate_limits.SLOW_FILES, limit=2))
    monkeypatch.setattr(rate_limits, "monotonic", lambda: 1000)
    assert [download() for _ in range(3)] == [200, 200, 200]
    monkeypatch.setattr(
        rate_limits, "monotonic", count(1000, rate_limits.SLOW_SECONDS + 1).__next__
    )
    assert [download() for _ in range(3)] == [200, 200, 429]
