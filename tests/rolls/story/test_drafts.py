"""A preview rolls nothing, and only a post's readers learn that it is being written."""

from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.notices import pass_on
from rolls.models import Entry
from rolls.story import scenes
from tests.campaigns.doors import at
from tests.cast import signed_in
from tests.open_pages import hearing, open_page, pushed_to
from tests.rolls.story.telling import recruit, say, scene_for


def preview(member, text):
    return signed_in(member).post(at(member, "posts/preview/"), {"text": text})


def test_a_preview_shows_the_styles_and_the_dice_and_rolls_nothing(cast):
    shown = preview(cast.ana, "/r 1d6\n**Fogo!** <b> [[2d6+1]]").text
    assert "<strong>Fogo!</strong> &lt;b&gt;" in shown
    assert "[[1d6]]" in shown and "[[2d6+1]]" in shown
    assert not Entry.objects.exists()


@pytest.mark.parametrize(("text", "cause"), [("[[2d0]]", "[[2d0]]"), ("/me runs", "no command")])
def test_a_preview_says_why_the_post_would_be_refused(cast, text, cause):
    answer = preview(cast.ana, text)
    assert answer.status_code == 422
    assert cause in answer.text


def told_of(writer, seats, **fields):
    screens = [open_page(seat, at(seat)) for seat in seats]
    pushed_to(screens)
    with hearing() as heard:
        signed_in(writer).post(at(writer, "posts/writing/"), {"place": ""} | fields)
    return [seat for seat, sent in zip(seats, pushed_to(screens, heard), strict=True) if sent]


def test_only_those_who_will_read_a_post_see_that_it_is_being_written(cast):
    caio, _cook = recruit(cast, "caio")
    gm, ana, bia = others = [cast.gm, cast.ana, cast.bia]
    cellar, whisper = scene_for(cast, cast.driver), say(gm, to=[cast.driver])

    assert told_of(caio, others) == others
    assert told_of(caio, others, whisper="true") == [gm]
    assert told_of(caio, others, whisper="true", to=bia.id) == [gm, bia]
    assert told_of(gm, [ana, bia, caio], scene=cellar.id) == [ana]
    assert told_of(ana, [gm, bia, caio], answers=whisper.id) == [gm]
    assert told_of(caio, others, scene=cellar.id) == []
    scenes.close_scene(by=gm, scene_id=cellar.id)
    assert told_of(ana, [gm, bia, caio], scene=cellar.id) == []


def test_saying_that_she_writes_stores_nothing_and_reads_only_who_she_is(cast):
    browser = signed_in(cast.ana)
    with CaptureQueriesContext(connection) as made:
        assert browser.post(at(cast.ana, "posts/writing/")).status_code == 204
    # PostgreSQL prepares a planned query once for each connection, and then runs it by name.
    run = [each["sql"] for each in made if not each["sql"].startswith("PREPARE planned_")]
    assert not [sql for sql in run if not sql.startswith(("SELECT", "EXECUTE planned_"))]
    assert len([sql for sql in run if "pg_notify" not in sql]) <= 3


def test_word_to_a_crowd_goes_in_notices_that_postgres_takes(cast):
    crowd = [UUID(int=number) for number in range(500)]
    with hearing() as heard:
        pass_on(cast.campaign.id, crowd, "writing", {"name": "𝔄" * 80})
    assert max(len(each.encode()) for each in heard) < 8000
    assert all(sum(each.is_for(seat) for each in heard) == 1 for seat in crowd)


def test_nobody_sees_the_gm_write_until_he_has_chosen_who_of_a_split_party_reads(cast):
    scene_for(cast, cast.driver)
    with hearing() as heard:
        signed_in(cast.gm).post(at(cast.gm, "posts/writing/"))
    assert heard == []
