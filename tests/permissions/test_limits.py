"""Nobody can add to a campaign without end, nor faster than a table plays."""

from itertools import count
from unittest import mock

import pytest

from config.guards import pace
from tests.cast import Api, signed_in
from tests.permissions.table import ROWS
from tests.permissions.visits import succeeded

pytestmark = pytest.mark.django_db

CEILINGS = [
    ("campaigns.missions.MISSION_LIMIT", "characters:prepare_mission", 3),
    ("campaigns.missions.MISSION_LIMIT", "api:start_mission", 3),
    ("campaigns.game_sessions.SESSION_LIMIT", "table:open_session", 2),
    ("characters.roster.CHARACTER_LIMIT", "api:submit_character", 9),
    ("characters.roster.CHARACTER_LIMIT", "table:duplicate_npc", 9),
    ("characters.evolution.PURCHASE_LIMIT", "api:propose_purchase", 2),
    ("characters.corrections.RECORD_LIMIT", "characters:correct", 6),
    ("characters.corrections.RECORD_LIMIT", "characters:undo", 6),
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
def clock(monkeypatch):
    clock = mock.Mock(return_value=1000)
    monkeypatch.setattr(pace, "monotonic", clock)
    return clock


def test_a_runaway_bot_waits_out_its_minute_while_the_others_play(cast, clock, settings):
    settings.ROLLS_PER_MINUTE = 1
    bot, other = Api(cast.gm), Api(cast.gm)
    other.client.handler = bot.client.handler
    with mock.patch.object(pace, "CHANGES_PER_MINUTE", 3):
        answers = [bot.post("rounds", {}) for _ in range(4)]
        assert [each.status_code for each in answers] == [201, 201, 201, 429]
        assert answers[-1]["Retry-After"] == "60"
        assert bot.get("rolls").status_code == 200
        assert other.post("rounds", {}).status_code == 201
        clock.return_value += 60
        assert bot.post("rounds", {}).json() == {"round": 6}


def test_only_downloads_that_keep_the_server_busy_are_counted(cast, clock):
    browser = signed_in(cast.ana)

    def download():
        response = browser.get(f"/c/{cast.campaign.id}/history/rolls.csv")
        response.getvalue()
        return response.status_code

    with mock.patch.object(pace, "SLOW_FILES", 2):
        assert [download() for _ in range(3)] == [200, 200, 200]
        clock.side_effect = count(1000, pace.SLOW_SECONDS + 1)
        assert [download() for _ in range(3)] == [200, 200, 429]
