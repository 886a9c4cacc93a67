"""Windows' clock can stand still for 16 ms, which is time enough to make many rows."""

from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.utils import timezone

from rolls.checks.free import roll_free
from tests.cast import Api, make_character


@pytest.fixture
def clock(monkeypatch):
    """It moves only when the test changes its `time`."""
    clock = SimpleNamespace(time=timezone.now())

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.time

    monkeypatch.setattr(timezone, "datetime", Stopped)
    return clock


def test_sheets_imported_in_one_tick_are_listed_in_the_order_made(cast, clock):
    names = [f"Recruit {number}" for number in range(1, 13)]
    for name in names:
        make_character(cast.campaign, name, {}, cast.ana)
    listed = Api(cast.gm).get("characters").json()["items"]
    assert [each["name"] for each in listed if each["name"] in names] == names


def test_rolls_in_one_tick_have_times_in_their_order_and_a_clock_put_back_is_followed(cast, clock):
    for _roll in range(2):
        roll_free(by=cast.ana, expression="1d6")
    clock.time -= timedelta(hours=1)
    roll_free(by=cast.ana, expression="1d6")
    first, second, third = cast.campaign.entries.order_by("position").values_list("at", flat=True)
    assert first < second
    assert third == clock.time


def test_no_table_is_ordered_by_a_time_that_can_tie():
    for model in apps.get_models():
        for field in model._meta.fields:
            assert not (field.name in model._meta.ordering and field.default is timezone.now), field
