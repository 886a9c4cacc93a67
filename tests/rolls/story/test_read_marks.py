import re
from functools import partial
from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from campaigns.actions import seated
from campaigns.lib.refusals import TooLarge
from rolls.checks.free import roll_free
from rolls.log.places import in_scene
from rolls.story import carried_marks, reading
from rolls.story.models import ReadAhead
from rolls.story.unread import mark_read, mark_read_ahead
from tests.cast import signed_in
from tests.open_pages import hearing, open_page
from tests.rolls.story.telling import say, scene_for
from tests.rolls.story.test_catching_up import fill
from tests.seeing import open_story, total_unread


def opens_home(member, name, value):
    browser = signed_in(member, accept="text/html")
    browser.cookies[name] = str(value)
    return browser.get("/")


@pytest.mark.parametrize(("every_scene", "queries"), [(False, 5), (True, 5)])
def test_a_mark_takes_the_lock_and_a_few_queries_however_many_scenes(cast, every_scene, queries):
    scenes = [scene_for(cast, name=f"Scene {number}") for number in range(5)]
    mark_read(by=cast.ana, entry_id=say(cast.gm).id, every_scene=True)
    last = [say(cast.gm, scene=scene) for scene in scenes][-1]
    with CaptureQueriesContext(connection) as made:
        mark_read(by=cast.ana, entry_id=last.id, every_scene=every_scene)
    asked = [each for each in made if not re.search("SAVEPOINT|pg_notify", str(each["sql"]))]
    assert len(asked) == queries
    assert total_unread(cast.ana).count == (0 if every_scene else 4)


def test_a_mark_in_a_cookie_is_stored_before_the_page_is_drawn(cast):
    name, post = f"read.{cast.ana.id}.", say(cast.gm)
    say(cast.gm)
    home = opens_home(cast.ana, name, post.id)
    assert "1 unread post" in home.text
    assert home.cookies[name]["max-age"] == 0


def test_whoever_signs_in_next_on_her_phone_does_not_move_her_mark(cast):
    opens_home(cast.bia, f"read.{cast.ana.id}.", say(cast.gm).id)
    assert [total_unread(seat).count for seat in (cast.ana, cast.bia)] == [1, 1]


def test_a_cookie_that_names_no_post_of_hers_is_dropped(cast):
    say(cast.gm)
    name, whisper = f"read.{cast.ana.id}.", say(cast.gm, to=[cast.scout])
    for value in ("", "nonsense", cast.ana.id, whisper.id):
        home = opens_home(cast.ana, name, value)
        assert "1 unread post" in home.text
        assert home.cookies[name]["max-age"] == 0


def test_on_a_full_disk_the_page_opens_and_the_mark_waits(cast, monkeypatch):
    def full(**mark):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(carried_marks, "mark_read", full)
    name = f"read.{cast.ana.id}."
    home = opens_home(cast.ana, name, say(cast.gm).id)
    assert home.status_code == 200
    assert name not in home.cookies


def stop_of(member, scene=None):
    return open_story(member, scene and scene.id).first_unread


def a_roll(member, scene=None, **terms):
    with in_scene(member, scene and scene.id):
        return roll_free(by=member, expression="1d6", **terms)


@pytest.mark.parametrize("has_scene", [False, True])
def test_she_stopped_before_the_fight_that_she_missed_and_not_after_it(cast, has_scene):
    scene = scene_for(cast) if has_scene else None
    mark_read(by=cast.ana, entry_id=say(cast.gm, scene=scene).id)
    a_roll(cast.gm, scene, visibility="secret")
    a_roll(cast.ana, scene)
    assert stop_of(cast.ana) is None

    first_shot = a_roll(cast.bia, scene)
    assert stop_of(cast.ana) == stop_of(cast.ana, scene) == first_shot.id
    say(cast.gm, "The smoke clears.", scene=scene)
    assert stop_of(cast.ana) == stop_of(cast.ana, scene) == first_shot.id


def test_her_own_post_does_not_carry_her_mark_over_rolls_that_she_never_saw(cast):
    mark_read(by=cast.ana, entry_id=say(cast.gm).id)
    missed = a_roll(cast.bia)
    say(cast.ana, "What did I miss?")
    assert stop_of(cast.ana) == missed.id


def test_a_newcomer_to_a_log_of_rolls_alone_opens_at_its_end(cast):
    a_roll(cast.bia)
    assert stop_of(cast.ana) is None


def test_a_whisper_read_out_of_turn_stops_waiting_and_leaves_the_rest_unread(cast):
    first, whisper, last = say(cast.gm), say(cast.gm, to=[cast.driver]), say(cast.gm)
    mark_read_ahead(by=cast.ana, entry_ids=[whisper.id])
    assert (total_unread(cast.ana).count, total_unread(cast.ana).has_whisper) == (2, False)
    assert stop_of(cast.ana) == first.id

    mark_read(by=cast.ana, entry_id=first.id)
    assert stop_of(cast.ana) == last.id
    mark_read(by=cast.ana, entry_id=last.id)
    assert not ReadAhead.objects.exists()


def test_nothing_is_kept_of_an_entry_that_she_read_long_ago_or_may_not_read(cast):
    mark_read(by=cast.ana, entry_id=(old := say(cast.gm)).id)
    mark_read_ahead(by=cast.ana, entry_ids=[old.id])
    with pytest.raises(Http404):
        mark_read_ahead(by=cast.ana, entry_ids=[say(cast.gm, to=[cast.scout]).id])
    assert not ReadAhead.objects.exists()
    with pytest.raises(TooLarge, match="At most 100"):
        mark_read_ahead(by=cast.ana, entry_ids=[uuid4() for _ in range(101)])


def test_a_mark_redraws_only_its_readers_table_and_home(cast):
    post, table = say(cast.gm), f"/c/{cast.campaign.id}/"
    screens = [open_page(seat, path) for seat in (cast.ana, cast.bia) for path in (table, "/")]
    with hearing() as heard:
        mark_read(by=cast.ana, entry_id=post.id)
    assert [each.is_outdated_by(*heard) for each in screens] == [True, True, False, False]

    with hearing() as heard, seated(cast.ana):
        mark_read(by=cast.ana, entry_id=post.id)
        say(cast.ana)
    assert all(each.is_outdated_by(*heard) for each in screens)


@pytest.mark.sqlite
def test_finding_that_she_is_caught_up_takes_no_more_steps_in_a_longer_story(cast):
    scene, measured = scene_for(cast), []
    for count in (100, 500):
        for place in (scene, None):
            fill(cast, place, count)
        mark_read(by=cast.ana, entry_id=say(cast.gm).id, every_scene=True)
        for _step in ("caught up", "behind a secret"):
            taken = []
            connection.connection.set_progress_handler(partial(taken.append, 1), 20)
            assert reading.open_story(cast.ana, None, {}).first_unread is None
            connection.connection.set_progress_handler(None, 0)
            measured.append(len(taken))
            a_roll(cast.gm, scene, visibility="secret")
    assert all(long < 1.3 * short for short, long in zip(measured[:2], measured[2:], strict=True))
