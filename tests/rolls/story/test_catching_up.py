import pytest
from django.db import connection
from django.utils import timezone

from campaigns.slices import forget_everything
from characters.models import Character
from rolls import log
from rolls.checks.free import roll_free
from rolls.models import Entry
from rolls.story import calls, posts, reading, unread
from rolls.story.kinds.posts import Post
from rolls.story.state import Unread
from tests.cast import Api, make_character, signed_in
from tests.rolls.story.telling import listed, say, scene_for
from tests.seeing import call_progress, calls_on, open_story, total_unread


def ids(entries):
    return [entry.id for entry in entries]


def counts(member):
    answer = Api(member).get("scenes").json()
    parts = (answer["outside_scenes"], *answer["items"])
    return [(part["unread"], part["unread_whisper"]) for part in parts]


def test_each_scene_counts_what_others_posted_since_you_stopped(cast):
    road = scene_for(cast)
    first, second, third = (say(cast.gm, scene=road) for _each in range(3))
    say(cast.ana, "[[1d6]]", scene=road)
    say(cast.gm, to=[cast.driver])
    assert (counts(cast.ana), counts(cast.bia)) == (
        [(1, True), (3, False)],
        [(0, False), (4, False)],
    )
    home = signed_in(cast.ana).get("/", headers={"Accept-Language": "en"}).text
    assert "4 unread posts" in home
    assert "Unread whisper" in home

    for post in (second, first):
        assert Api(cast.ana).post("read", {"post": str(post.id)}).status_code == 200
    assert counts(cast.ana) == [(1, True), (1, False)]
    posts.withdraw_post(by=cast.gm, post_id=third.id)
    assert counts(cast.ana) == [(1, True), (0, False)]
    unread.mark_read(by=cast.ana, entry_id=say(cast.bia, scene=road).id, every_scene=True)
    assert total_unread(cast.ana) == Unread()


def test_the_story_opens_where_you_stopped_and_pages_with_no_repeat_or_gap(cast, monkeypatch):
    monkeypatch.setattr(reading, "PAGE_SIZE", 4)
    story = [
        say(cast.gm) if turn % 3 else roll_free(by=cast.bia, expression="1d6") for turn in range(20)
    ]
    posts.edit_post(by=cast.gm, post_id=story[1].id, text="Mended")
    unread.mark_read(by=cast.ana, entry_id=story[10].id)

    first = last = open_story(cast.ana)
    assert (first.first_unread, ids(first.entries)) == (story[11].id, ids(story[8:15]))
    read = first.entries
    while first.older:
        story.append(say(cast.gm))
        first = reading.page_before(cast.ana, first.older)
        read = first.entries + read
    while last.newer:
        last = reading.page_after(cast.ana, last.newer)
        read = read + last.entries
    assert ids(read) == ids(story)

    unread.mark_read(by=cast.ana, entry_id=story[-1].id)
    page = open_story(cast.ana)
    assert (page.first_unread, page.newer, ids(page.entries)) == (None, None, ids(story[-4:]))


def test_the_api_pages_posts_oldest_first(cast):
    for text in "abc":
        say(cast.gm, text)
    first = Api(cast.ana).get("posts", limit=2).json()
    rest = Api(cast.ana).get("posts", limit=2, cursor=first["next"]).json()
    assert [post["text"] for post in first["items"] + rest["items"]] == ["a", "b", "c"]
    assert rest["next"] is None


def test_a_call_waits_until_the_player_posts_and_again_if_they_take_it_back(cast):
    cook = make_character(cast.campaign, "Dalva", {}, cast.ana)
    call = say(cast.gm, "O que vocês fazem?", calls=[cast.driver, cast.scout, cook])
    home = signed_in(cast.bia).get("/", headers={"Accept-Language": "en"})
    assert "The GM waits to hear from Tião" in home.text

    def progress():
        sides = ((each.answered, each.silent) for each in call_progress(cast.gm))
        return [tuple([Character(id=who.id) for who in side] for side in both) for both in sides]

    answer = say(cast.ana, "Freio.", cast.driver)
    assert progress() == [([cast.driver], [cast.scout, cook])]
    assert listed(cast.gm, "calls")[0]["since"] == call.at.isoformat()
    assert [each["silent"] for each in listed(cast.ana, "calls")] == [[str(cook.id)]]
    posts.withdraw_post(by=cast.ana, post_id=answer.id)
    assert progress() == [([], [cast.driver, cast.scout, cook])]
    say(cast.ana, "Ela espera.", cast.driver)
    say(cast.ana, "Ela também.", cook)
    assert progress() == [([cast.driver, cook], [cast.scout])]
    calls.stop_waiting(by=cast.gm, post_id=call.id)
    assert progress() == calls_on(cast.bia) == []


def fill(cast, scene, count):
    content = Post(author=str(cast.gm.id), voice="narration", text_digest="0" * 64)
    heads, facts = log.heads_of(cast.campaign.id, True), content.parts("public")[0]
    drafts = (log.NewEntry("post", facts, scene_id=scene and scene.id) for _each in range(count))
    Entry.objects.bulk_create(log.chained(cast.gm, each, timezone.now(), heads) for each in drafts)


@pytest.mark.sqlite
def test_reading_takes_the_database_no_more_steps_in_a_longer_story(cast):
    quiet, busy = scene_for(cast), scene_for(cast)
    start = say(cast.gm, scene=quiet)

    def steps():
        taken = []
        forget_everything()
        connection.connection.set_progress_handler(lambda: taken.append(1), 20)
        for scene_id in (None, quiet.id, busy.id):
            open_story(cast.ana, scene_id)
            reading.page_before(cast.ana, None, scene_id)
            reading.posts_after(cast.ana, start.id, scene_id)
        total_unread(cast.ana)
        calls_on(cast.ana)
        connection.connection.set_progress_handler(None, 0)
        return len(taken)

    measured = []
    for count in (120, 600):
        for scene in (busy, None):
            fill(cast, scene, count)
        measured.append(steps())
    assert measured[1] <= 1.05 * measured[0]
    assert total_unread(cast.ana).label == "99+"
