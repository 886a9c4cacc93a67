"""The state is read once, follows every write, and holds nothing but frozen values."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass

import pytest
from django.db import connection, transaction
from django.db.models import Model
from django.test.utils import CaptureQueriesContext

from campaigns import slices
from campaigns.actions import locked
from campaigns.slices import SLICES, state_of
from campaigns.state import state_for
from characters.sheets import npcs
from characters.sheets.state import CharacterState, roster_of
from config.demo.campaign import make_demo
from rolls.combat import turns
from rolls.obstacles.values import ObstacleState
from rolls.story.posts import withdraw_post
from rolls.table.panels import seen_from
from rolls.table.panels.outlook import Outlook, Place
from tests.cast import make_cast
from tests.open_pages import hearing
from tests.rolls.combat.skirmish import attack
from tests.rolls.play import ask, marsh
from tests.rolls.story.telling import say, scene_for


@pytest.fixture
def busy(cast):
    """A table at which every slice has something to load."""
    ask(cast, marsh(visibility="private"), cast.driver, name="The bog")
    attack(cast, cast.scout, cast.sentry)
    attack(cast, cast.driver, cast.sentry, dice=[[6, 6, 5], [1, 1, 2]])
    turns.roll_initiative(by=cast.gm, character_ids=[cast.driver.id, cast.sentry.id])
    say(cast.gm, "Who goes?", scene=scene_for(cast, cast.driver), calls=[cast.driver])
    return cast


@pytest.mark.once  # PostgreSQL shows only the name of a query that it has planned.
def test_each_slice_names_every_table_that_it_reads(busy):
    unnamed = {}
    for part in SLICES:
        with CaptureQueriesContext(connection) as made:
            part.load(busy.campaign.id, *[{busy.ana.id}] * part.is_by_seat)
        read = set(re.findall(r'(?:FROM|JOIN)\s+"?(\w+_\w+)', " ".join(q["sql"] for q in made)))
        assert read
        if missing := read - {"rolls_entry", *part.tables}:
            unnamed[part.load.__name__] = missing
    assert unnamed == {}


def inside(value):
    yield value
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    elif is_dataclass(value):
        value = [getattr(value, each.name) for each in fields(value) if each.repr]
    if isinstance(value, tuple | list | frozenset):
        for each in value:
            yield from inside(each)


def test_no_slice_holds_a_row(busy):
    state = state_for(busy.gm)
    assert not [each for part in SLICES for each in inside(state[part]) if isinstance(each, Model)]


@pytest.mark.once
def test_a_panel_can_be_hashed_and_holds_nothing_that_has_secrets(db):
    for member in make_demo(rolls=30).campaign.members.all():
        panels = seen_from(Outlook(state_for(member), member.seat, Place()))
        assert len(set(panels.values())) == len(panels)
        unsafe = Model | CharacterState | ObstacleState
        assert not [each for each in inside(panels) if isinstance(each, unsafe)]


def test_a_state_that_has_not_changed_costs_one_query(busy, django_assert_num_queries):
    state_for(busy.ana)
    with django_assert_num_queries(1):
        state_for(busy.ana)


def names(cast):
    return {each.name for each in roster_of(cast.campaign.id).characters.values()}


def test_a_process_that_missed_the_notice_is_not_stale(cast):
    assert "Sniper" not in names(cast)
    with hearing():
        npcs.create_npc(by=cast.gm, name="Sniper", levels={})
    assert "Sniper" in names(cast)


def test_what_was_read_before_a_rollback_is_not_used_after_it(cast):
    with locked(cast.campaign):
        with suppress(ZeroDivisionError), transaction.atomic():
            npcs.create_npc(by=cast.gm, name="Sniper", levels={})
            assert "Sniper" in names(cast)
            raise ZeroDivisionError
        assert "Sniper" not in names(cast)
    assert "Sniper" not in names(cast)


def test_a_withdrawn_post_leaves_the_memory(cast):
    post = say(cast.gm, "The bridge is mined.", calls=[cast.driver])
    state_for(cast.gm)
    assert "mined" in repr(list(slices._memory.values()))
    with hearing() as heard:
        withdraw_post(by=cast.gm, post_id=post.id)
    slices.forget_outdated(cast.campaign.id, heard[0].tables)
    assert "mined" not in repr(
        [kept for key, kept in slices._memory.items() if key[0] == cast.campaign.id]
    )


def test_the_memory_is_bounded_by_bytes(db, monkeypatch):
    small = type(slices._memory)(20_000, lambda kept: kept.size)
    monkeypatch.setattr(slices, "_memory", small)
    casts = [make_cast() for _each in range(4)]
    for cast in casts:
        state_of(cast.campaign.id)
    assert 0 < small.currsize <= 20_000
    assert casts[0].campaign.id not in {campaign_id for campaign_id, *_rest in small}
