"""What someone has seen counts as read, however they leave, and nothing else does."""

import pytest
from playwright.sync_api import expect

from rolls.checks.free import roll_free
from rolls.story.models import ReadMark
from tests.browser.table import button, newest_entry, send, sit_down, story, to_pane
from tests.live_server import wait_until
from tests.rolls.story.telling import say, scene_for
from tests.seeing import open_story, total_unread

pytestmark = pytest.mark.once

TURN = """Object.defineProperty(document, "hidden", {{ value: {}, configurable: true }});
document.dispatchEvent(new Event("visibilitychange"))"""
HIDE, WAKE = TURN.format("true"), TURN.format("false")
# Long timers wait until the test runs them, so that a slow machine changes nothing.
HOLD_TIMERS = """const soon = setTimeout, drop = clearTimeout, held = [];
window.setTimeout = (run, wait, ...rest) =>
  [5000, 240000].includes(wait) ? -held.push({ run, wait }) : soon(run, wait, ...rest);
window.clearTimeout = (id) => (id < 0 ? (held[-id - 1] = null) : drop(id));
window.secondsPass = (seconds = 5) => held.forEach((timer, index) => {
  if (!(timer?.wait <= seconds * 1000)) return;
  held[index] = null;
  timer.run();
});"""
A_WINDOW_DOWN = """async (log) => {
  log.scrollTop += log.clientHeight * 0.9;
  for (const _frame of [1, 2]) await new Promise(requestAnimationFrame);
  return !log.querySelector(".later") && log.scrollHeight - log.scrollTop - log.clientHeight < 2;
}"""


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
    ana.evaluate("secondsPass(230)")
    assert not marks
    ana.evaluate("secondsPass(240)")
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
    ana.reload()
    assert ana.locator("#log .stopped").count() == 0


@pytest.mark.parametrize("leave", [HIDE, "location = 'about:blank'"], ids=["hidden", "left"])
def test_putting_the_page_away_sends_the_mark(ana, cast, leave):
    watches(ana, cast, "One.")
    ana.evaluate(leave)
    if leave != HIDE:
        ana.wait_for_url("about:blank")
    wait_until(lambda: not total_unread(cast.ana).count)


def test_a_whisper_that_was_seen_stops_waiting_at_once(ana, cast):
    watches(ana, cast, "Psst.", to=[cast.driver])
    wait_until(lambda: not total_unread(cast.ana).count)


def test_a_post_behind_another_pane_stays_unread(ana, cast):
    watches(ana, cast, "One.")
    to_pane(ana, "Now")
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


def a_long_absence(cast, posts=91):
    return [say(cast.gm, f"Post {number}.") for number in range(posts)]


def card(page, entry):
    return page.locator(f"#entry-{entry.id}")


def puts_it_away(page, cast):
    """Gives how many posts are still unread, once the next page has carried her mark."""
    page.goto("/")
    return total_unread(cast.ana).count


def test_a_tab_that_wakes_to_91_posts_stays_where_she_stopped(ana, cast):
    watches(ana, cast, "Good night.")
    ana.evaluate(HIDE)
    missed = a_long_absence(cast)
    ana.evaluate(WAKE)
    expect(newest_entry(ana)).to_contain_text("Post 90.")
    expect(ana.get_by_text("You stopped here")).to_be_in_viewport()
    expect(card(ana, missed[0])).to_be_in_viewport()
    assert 80 < puts_it_away(ana, cast) < 91


def test_reading_down_to_the_end_leaves_nothing_unread(ana, cast):
    ana.goto("/")
    a_long_absence(cast, 40)
    sit_down(ana, cast)
    wait_until(lambda: story(ana).evaluate(A_WINDOW_DOWN))
    expect(ana.locator("#way-back")).to_be_hidden()
    assert puts_it_away(ana, cast) == 0


def test_posting_while_catching_up_keeps_her_place(ana, cast):
    ana.goto("/")
    missed = a_long_absence(cast, 40)
    send(sit_down(ana, cast), "Wait for me.")
    expect(ana.get_by_text("Your post is at the end")).to_be_visible()
    expect(card(ana, missed[0])).to_be_in_viewport()
    assert 30 < puts_it_away(ana, cast) < 40


@pytest.mark.parametrize("before", [20, 50], ids=["on the first page", "pages later"])
def test_a_whisper_opened_from_home_is_read_and_what_came_before_it_is_not(ana, cast, before):
    ana.goto("/")
    missed = a_long_absence(cast, before)
    whisper = say(cast.gm, "Psst.", to=[cast.driver])
    ana.get_by_role("link", name="Read the whisper").click()
    expect(card(ana, whisper)).to_be_in_viewport()
    wait_until(lambda: not total_unread(cast.ana).has_whisper)
    assert total_unread(cast.ana).count > before - 10
    assert open_story(cast.ana).first_unread == missed[0].id

    ana.get_by_role("link", name="Back to where I stopped").click()
    expect(ana.get_by_text("You stopped here")).to_be_in_viewport()
    expect(card(ana, missed[0])).to_be_in_viewport()


def test_going_to_the_end_skips_without_reading_until_she_says_so(ana, cast):
    ana.goto("/")
    missed = a_long_absence(cast, 70)
    button(sit_down(ana, cast), "Go to the end").click()
    expect(card(ana, missed[-1])).to_be_in_viewport()
    ana.evaluate("secondsPass()")
    wait_until(lambda: total_unread(cast.ana).count < 65)
    assert total_unread(cast.ana).count > 50

    button(ana, "Mark all as read").click()
    expect(ana.locator("#way-back")).to_be_hidden()
    wait_until(lambda: not total_unread(cast.ana).count)


def test_she_comes_back_to_the_first_roll_that_she_did_not_see(ana, cast):
    watches(ana, cast, "Fire!")
    seen = roll_free(by=cast.bia, expression="1d6")
    expect(card(ana, seen)).to_be_in_viewport()
    ana.goto("/")
    assert ReadMark.objects.get(seat=cast.ana).position == seen.position
    fight = [roll_free(by=cast.bia, expression="1d6") for _shot in range(25)]
    say(cast.gm, "The smoke clears.")
    sit_down(ana, cast)
    expect(ana.locator(f".stopped + #entry-{fight[0].id}")).to_be_in_viewport()


def test_what_came_behind_another_pane_is_shown_from_its_start(ana, cast):
    to_pane(ana, "Now")
    missed = a_long_absence(cast, 20)
    expect(newest_entry(ana)).to_contain_text("Post 19.")
    to_pane(ana, "Now")
    expect(card(ana, missed[0])).to_be_in_viewport()
    assert puts_it_away(ana, cast) > 10


def test_her_own_long_post_leaves_no_gap_behind_her(ana, cast):
    send(ana, "I talk.\n\n" * 60)
    expect(newest_entry(ana)).to_contain_text("I talk.")
    story(ana).evaluate("log => log.scrollTop = log.scrollHeight")
    expect(newest_entry(ana).get_by_text("I talk.").last).to_be_in_viewport()
    answer = say(cast.gm, "Enough.")
    card(ana, answer).scroll_into_view_if_needed()
    wait_until(lambda: str(answer.id) in ana.evaluate("document.cookie"))


def test_a_mention_that_was_seen_stops_waiting_at_once_and_news_stays_out_of_the_title(ana, cast):
    title = ana.title()
    watches(ana, cast, "One.")
    expect(ana.locator("#waiting-count [data-subject=news]")).to_be_attached()
    assert ana.title() == title
    watches(ana, cast, f"@{cast.ana.name}, run!")
    wait_until(lambda: not total_unread(cast.ana).count)
