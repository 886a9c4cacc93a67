import re

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from rolls.story import carried_marks
from rolls.story.unread import mark_read
from tests.cast import signed_in
from tests.rolls.story.telling import say, scene_for
from tests.seeing import total_unread


def opens_home(member, name, value):
    browser = signed_in(member, accept="text/html")
    browser.cookies[name] = str(value)
    return browser.get("/")


@pytest.mark.parametrize(("every_scene", "queries"), [(False, 4), (True, 4)])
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
