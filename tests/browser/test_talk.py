"""Replies, reactions and the chat, on the screens of several people at once."""

import pytest
from playwright.sync_api import expect

from rolls.story import posts
from rolls.talk import chat
from rolls.talk.reactions import react
from tests.browser.inspection import faults_of
from tests.browser.table import button, newest_entry, send, sit_down, story, within
from tests.live_server import wait_until
from tests.pictures.samples import PNG
from tests.rolls.story.telling import listed, say
from tests.rolls.talk.test_chat import unread

pytestmark = pytest.mark.once


@pytest.fixture
def ana(screen, cast):
    return sit_down(screen(cast.ana, phone=True), cast)


@pytest.fixture
def gm(screen, cast):
    return sit_down(screen(cast.gm), cast)


def chat_tab(phone):
    return phone.locator(".tabs").get_by_role("link", name="Chat")


def test_a_reply_takes_two_taps_and_its_quote_goes_with_a_withdrawal(ana, gm, cast):
    post = say(cast.bia, "A zebra! ||It is painted.||", cast.scout)
    expect(newest_entry(ana).locator(".entry-tools")).to_have_css("opacity", "0")
    within(2, newest_entry(ana).locator(".post-author"), button(story(ana), "Reply"))
    expect(ana.locator("#write .replying")).to_contain_text("Tião A zebra! …")
    send(ana, "Where?")
    expect(ana.locator("#write .replying")).to_be_hidden()
    expect(newest_entry(gm).locator(".post-quote")).to_contain_text("A zebra! …")

    posts.edit_post(by=cast.bia, post_id=post.id, text="Two zebras!")
    expect(newest_entry(gm).locator(".post-quote")).to_contain_text("Two zebras!")
    posts.withdraw_post(by=cast.bia, post_id=post.id)
    for page in (ana, gm):
        expect(newest_entry(page).locator(".post-quote")).to_contain_text("was withdrawn")
        assert "zebra" not in page.content()


def test_what_was_written_to_a_whisper_is_not_sent_to_all_when_the_reply_is_dropped(ana, cast):
    say(cast.bia, "Meet me at the well.", to=[cast.driver])
    within(2, story(ana).get_by_text("Meet me"), button(story(ana), "Reply"))
    ana.locator("#write-text").fill("At the well, then.")
    button(ana, "Do not reply").click()
    send(ana, "At the well, then.")
    assert listed(cast.spectator) == []


def test_a_reaction_takes_two_taps_and_reaches_every_screen_that_has_its_post(ana, gm, cast):
    post = say(cast.gm, "The bridge falls.")
    within(2, story(ana).get_by_text("The bridge falls."), button(story(ana), "😮"))
    given = story(gm).locator(".reactions button")
    expect(given).to_have_attribute("title", "ana")
    given.click()
    expect(story(ana).locator(".reactions button")).to_contain_text("2")

    posts.edit_post(by=cast.gm, post_id=post.id, text="The bridge holds.")
    within(2, story(ana).get_by_text("The bridge holds."), button(story(ana), "😮"))
    expect(given).to_have_attribute("title", "gm")
    sit_down(ana, cast)
    expect(story(ana).locator(".reactions button")).to_have_attribute("aria-pressed", "false")
    react(by=cast.gm, post_id=post.id, emoji="😮", is_on=False)
    expect(story(ana).locator(".reactions")).to_be_hidden()


def test_the_group_chats_beside_the_story_with_a_count_of_its_own(ana, gm, cast):
    button(gm, "Chat").click()
    gm.get_by_label("Your message").fill("Friday at eight?")
    gm.keyboard.press("Enter")
    expect(gm.locator(".message")).to_contain_text("Friday at eight?")
    expect(gm.get_by_label("Your message")).to_have_value("")
    expect(story(gm)).to_be_visible()
    expect(chat_tab(ana)).to_have_attribute("data-count", "1")
    expect(ana.locator("#unread-badge")).to_be_empty()

    chat_tab(ana).click()
    pane = ana.locator("#chat-pane")
    within(2, pane.get_by_text("Friday at eight?"), button(pane, "Reply"))
    ana.get_by_label("Your message").fill("Yes!")
    button(ana, "Send the message").click()
    expect(gm.locator(".message").last.locator(".post-quote")).to_contain_text("Friday at eight?")
    within(2, gm.locator("#chat").get_by_text("Yes!"), button(gm.locator(".message").last, "👍"))
    expect(pane.locator(".reactions")).to_contain_text("👍")
    wait_until(lambda: unread(cast.ana) == 0)
    assert faults_of(ana) == faults_of(gm) == []


def test_what_is_said_while_the_chat_is_closed_stays_unread_and_a_draft_is_kept(ana, cast):
    chat_tab(ana).click()
    ana.get_by_label("Your message").fill("Half a thought")
    chat_tab(ana).click()
    for number in range(40):
        chat.send_message(by=cast.gm, text=f"No. {number}.")
    expect(ana.locator(".message")).to_have_count(40)
    expect(chat_tab(ana)).to_have_attribute("data-count", "40")

    chat_tab(ana).click()
    expect(ana.get_by_text("No. 0.")).to_be_in_viewport()
    wait_until(lambda: 0 < unread(cast.ana) < 40)
    ana.goto(f"/c/{cast.campaign.id}/people/")
    chat_tab(ana).click()
    expect(ana.locator("#chat .stopped")).to_be_in_viewport()
    expect(ana.get_by_label("Your message")).to_have_value("Half a thought")


def test_a_drafts_picture_is_still_in_the_chats_box_after_a_reload(ana, cast):
    chat_tab(ana).click()
    file = {"name": "meme.png", "mimeType": "image/png", "buffer": PNG}
    ana.locator("#chat-write [type=file]").first.set_input_files(file)
    expect(ana.locator("#chat-write .chosen-picture img[src]")).to_have_count(1)

    ana.goto("/")
    chat_tab(sit_down(ana, cast)).click()
    button(ana, "Send the message").click()
    expect(ana.locator(".message .gallery img")).to_be_visible()
    expect(ana.locator("#chat-write .chosen-picture")).to_have_count(0)


def test_a_picture_goes_to_the_chat_from_a_phone_and_the_gm_withdraws_it(ana, gm):
    chat_tab(ana).click()
    with ana.expect_file_chooser() as asked:
        ana.locator("#chat-write .picture-sources label").first.click()
    asked.value.set_files({"name": "meme.png", "mimeType": "image/png", "buffer": PNG})
    button(ana, "Send the message").click()
    expect(ana.locator(".message .gallery img")).to_be_visible()

    gm.on("dialog", lambda question: question.accept())
    gm.locator(".pane-switch", has_text="Chat").click()
    gm.locator(".message").hover()
    gm.locator("#chat").get_by_role("link", name="Edit or withdraw").click()
    button(gm, "Withdraw the message").click()
    expect(ana.locator(".message")).to_contain_text("This message was withdrawn.")
    expect(ana.locator(".message img")).to_have_count(0)
