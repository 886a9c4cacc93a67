"""What someone has seen counts as read, however they leave, and costs few requests."""

import pytest
from playwright.sync_api import expect

from tests.browser.table import newest_entry, sit_down, story, to_pane
from tests.live_server import wait_until
from tests.rolls.story.telling import say, scene_for
from tests.seeing import total_unread

pytestmark = pytest.mark.once

HIDE = """Object.defineProperty(document, "hidden", { value: true });
document.dispatchEvent(new Event("visibilitychange"))"""
# Timers of seconds wait until the test runs them, so that a slow machine changes nothing.
HOLD_TIMERS = """const soon = setTimeout, held = [];
window.setTimeout = (run, wait, ...rest) =>
  wait === 5000 ? -held.push(run) : soon(run, wait, ...rest);
window.secondsPass = () => held.splice(0).forEach((run) => run());"""


@pytest.fixture
def ana(screen, cast):
    page = screen(cast.ana, phone=True)
    page.add_init_script(HOLD_TIMERS)
    return sit_down(page, cast)


def watches(page, cast, *texts, **how):
    for text in texts:
        say(cast.gm, text, **how)
        expect(newest_entry(page)).to_contain_text(text)


def test_a_run_of_posts_is_marked_once_and_never_counted_on_the_screen_that_saw_it(ana, cast):
    marks = []
    ana.on("request", lambda request: request.url.endswith("/read/") and marks.append(request))
    watches(ana, cast, "One.", "Two.", "Three.")
    expect(ana.locator("#unread-badge")).to_contain_text("3")
    expect(ana.locator("#unread-badge .count")).to_be_hidden()
    ana.evaluate("secondsPass()")
    expect(ana.locator("#unread-badge")).to_be_empty()
    assert len(marks) == 1
    assert not [cookie for cookie in ana.context.cookies() if cookie["name"].startswith("read")]


def test_the_next_page_knows_what_was_read_though_the_mark_never_arrived(ana, cast):
    ana.route("**/read/", lambda route: route.abort())
    watches(ana, cast, "One.", "Two.")
    assert "unread post" not in ana.goto("/").text()
    assert total_unread(cast.ana).count == 0


def test_a_reload_does_not_say_that_she_stopped_before_what_she_saw(ana, cast):
    watches(ana, cast, "One.")
    assert "You stopped here" not in ana.reload().text()


@pytest.mark.parametrize("leave", [HIDE, "location = 'about:blank'"], ids=["hidden", "left"])
def test_putting_the_page_away_sends_the_mark(ana, cast, leave):
    watches(ana, cast, "One.")
    ana.evaluate(leave)
    wait_until(lambda: not total_unread(cast.ana).count)


def test_a_whisper_that_was_seen_stops_waiting_at_once(ana, cast):
    watches(ana, cast, "Psst.", to=[cast.driver])
    wait_until(lambda: not total_unread(cast.ana).count)


def test_a_post_behind_another_pane_stays_unread(ana, cast):
    watches(ana, cast, "One.")
    to_pane(ana, "At hand")
    expect(story(ana)).to_be_hidden()
    watches(ana, cast, "Two.")
    ana.evaluate("secondsPass()")
    wait_until(lambda: total_unread(cast.ana).count == 1)
    expect(ana.locator("#unread-badge .count")).to_be_visible()


def test_reading_one_scene_leaves_the_others_counted(ana, cast):
    road, farm = scene_for(cast, name="The road"), scene_for(cast, name="The farm")
    ana.goto(f"/c/{cast.campaign.id}/?scene={road.id}")
    say(cast.gm, "A dog barks.", scene=farm)
    watches(ana, cast, "Fog.", scene=road)
    expect(ana.locator("#unread-badge .count")).to_be_visible()
    assert "1 unread post" in ana.goto("/").text()
