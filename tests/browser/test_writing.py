"""A long post on the whole screen, and who is shown as writing."""

import pytest
from playwright.sync_api import expect

from rolls.models import Entry
from tests.browser.table import box, button, newest_entry, send, sit_down, story, tick
from tests.rolls.story.telling import say
from tests.seeing import total_unread

pytestmark = pytest.mark.once
LONG = "The road is **empty**.\n\nI count the lorries: [[1d6]]\n\nThen I run."


@pytest.fixture
def ana(screen, cast):
    page = sit_down(screen(cast.ana, phone=True), cast)
    box(page).fill(LONG)
    button(page, "Write on the whole screen").click()
    expect(story(page)).to_be_hidden()
    return page


def test_a_long_post_is_written_on_the_whole_screen_and_rolls_only_when_sent(ana):
    assert box(ana).bounding_box()["height"] > 0.6 * ana.viewport_size["height"]
    button(ana, "Preview").click()
    expect(ana.locator("#write-preview strong")).to_have_text("empty")
    expect(ana.locator("#write-preview code")).to_have_text("[[1d6]]")
    assert not Entry.objects.exists()

    button(ana, "Send").click()
    expect(story(ana).get_by_text("Then I run.")).to_be_visible()
    expect(box(ana)).to_have_value("")
    assert Entry.objects.count() == 2


def test_back_returns_to_the_story_with_the_text_and_what_came_meanwhile_was_unread(ana, cast):
    say(cast.gm, "A shot.")
    expect(newest_entry(ana)).to_contain_text("A shot.")
    ana.evaluate("dispatchEvent(new Event('online'))")
    assert "read." not in ana.evaluate("document.cookie")
    assert total_unread(cast.ana).count == 1

    ana.go_back()
    expect(newest_entry(ana)).to_be_in_viewport()
    expect(box(ana)).to_have_value(LONG)


def test_a_preview_names_the_dice_that_could_not_be_thrown(ana):
    box(ana).fill("[[2d0]]")
    button(ana, "Preview").click()
    expect(ana.locator("#write-preview .notice")).to_contain_text("[[2d0]]")
    button(ana, "Preview").click()
    expect(box(ana)).to_be_focused()


def test_the_table_sees_her_write_until_she_posts_and_only_the_gm_sees_her_whisper(screen, cast):
    gm, ana, bia = (sit_down(screen(seat), cast) for seat in (cast.gm, cast.ana, cast.bia))
    writing = f"{cast.ana.name} is writing…"
    box(ana).fill("I")
    expect(bia.locator("#writers")).to_have_text(writing)
    expect(ana.locator("#writers")).to_be_empty()
    send(ana, "I run.")
    expect(bia.locator("#writers")).to_be_empty()

    told = []
    ana.on("request", lambda request: request.url.endswith("/writing/") and told.append(request))
    box(ana).fill("/w gm I hide.")
    tick(ana, "to", "Only the GM")
    box(ana).fill("I hide.")
    expect(gm.locator("#writers")).to_have_text(writing)
    say(cast.gm, "Later.")
    expect(newest_entry(bia)).to_contain_text("Later.")
    assert bia.locator("#writers").inner_text() == ""
    assert len(told) == 1
