"""Writing and reading at the table: drafts, whispers, a split party and catching up."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from characters.points.missions import start_mission
from tests.browser.table import (
    box,
    button,
    from_the_grid,
    in_scene_menu,
    newest_entry,
    send,
    sit_down,
    story,
    tick,
)
from tests.live_server import wait_until
from tests.rolls.play import HIGH, LOW, dice
from tests.rolls.story.telling import recruit, say, scene_for
from tests.seeing import total_unread

pytestmark = pytest.mark.once


def test_the_party_whispers_and_splits_and_a_third_player_catches_up(screen, cast):
    caio_seat, _caio = recruit(cast, "caio")
    start_mission(by=cast.gm, name="The bridge")
    gm = sit_down(screen(cast.gm), cast)
    ana, bia = sit_down(screen(cast.ana, phone=True), cast), sit_down(screen(cast.bia), cast)

    the_gm_prepares_and_opens_the_road(gm)
    expect(newest_entry(ana)).to_contain_text("Fog lies on the road.")
    expect(ana.get_by_role("heading", level=1)).to_have_text("The road")
    expect(bia.locator("#around li")).to_have_count(7)
    expect(bia.locator("main")).not_to_contain_text("asleep")

    the_gm_calls_and_two_answer(gm, ana, bia)
    a_whisper_is_answered(gm, ana, bia)
    the_party_splits(gm, ana, bia)

    # Caio has been away all week.
    for number in range(35):
        say(cast.gm, f"Milestone {number}.", scene=cast.campaign.scenes.get(name="The road"))
    gm.clock.set_fixed_time(timezone.now() + timedelta(days=3, hours=1))
    sit_down(gm, cast)
    expect(gm.locator("#waiting")).to_contain_text("Caio No answer. Called 3 days ago")
    caio = screen(caio_seat, phone=True)
    caio.goto("/")
    caio.get_by_role("link", name="The GM waits to hear from Caio").click()
    expect(caio.get_by_text("You stopped here")).to_be_in_viewport()
    expect(story(caio).get_by_text("Fog lies on the road.")).to_be_in_viewport()
    expect(story(caio)).not_to_contain_text("Milestone 34.")
    for secret in ("watch", "cellar", "radio"):
        expect(caio.locator("main")).not_to_contain_text(secret)
    assert total_unread(caio_seat).count > 30
    button(caio, "Go to the end").click()
    expect(story(caio).get_by_text("Milestone 34.")).to_be_in_viewport()
    button(caio, "Mark all as read").click()
    wait_until(lambda: not total_unread(caio_seat).count)
    expect(caio.locator("#unread-badge")).to_be_empty()
    send(caio, "- Sorry. I was at the back.")
    expect(gm.locator("#waiting")).to_be_hidden()


def the_gm_prepares_and_opens_the_road(gm):
    in_scene_menu(gm, "New scene").click()
    gm.get_by_label("Name", exact=True).fill("The road")
    button(gm, "Prepare").click()
    gm.get_by_label("GM's notes").fill("The sentries are asleep.")
    with gm.expect_navigation():
        button(gm, "Save").click()
    dialog = gm.get_by_role("dialog")
    gm.get_by_role("link", name="Prepare a post").click()
    dialog.get_by_label("Text").fill("Fog lies on the road.")
    button(dialog, "Save").click()
    gm.get_by_role("link", name="New NPC").click()
    dialog.get_by_label("Name", exact=True).fill("Guard")
    dialog.get_by_label("How many").fill("6")
    button(dialog, "Create").click()
    expect(gm.locator("#scene-pieces li")).to_have_count(6)
    button(gm, "Open the scene").click()
    expect(gm.locator("#ready")).to_contain_text("The sentries are asleep.")
    button(gm, "Release").click()


def the_gm_calls_and_two_answer(gm, ana, bia):
    tick(gm, "calls", "Conceição", "Tião", "Caio")
    send(gm, "What do you do?")
    expect(ana.locator("#calls")).to_contain_text("The GM waits to hear from Conceição")
    box(ana).fill("- Hold on!\n\nShe floors it.")
    tick(ana, "rolls")
    ana.get_by_label("Skill to roll with the post").select_option(label="Piloting")
    ana.get_by_label("Its difficulty").select_option("3")
    with dice(HIGH, LOW):
        button(ana, "Send").click()
        expect(newest_entry(gm).locator(".gist")).to_contain_text("success")
    expect(gm.get_by_text("17 + 4 = 21")).to_be_hidden()
    newest_entry(gm).locator(".gist").click()
    expect(gm.get_by_text("17 + 4 = 21")).to_be_visible()
    expect(ana.locator("#calls")).to_be_hidden()

    send(bia, "He jumps of.")
    newest_entry(bia).locator(".post-text").click()
    newest_entry(bia).get_by_role("link", name="Edit or withdraw").click()
    bia.get_by_role("dialog").get_by_label("Text").fill("He jumps off.")
    button(bia, "Save").click()
    expect(newest_entry(ana).locator(".post-text")).to_have_text("He jumps off.")
    expect(newest_entry(ana).get_by_role("link", name="Edit or withdraw")).to_have_count(0)
    ana.get_by_text("Edited: see earlier versions").click()
    expect(story(ana).get_by_text("He jumps of.")).to_be_visible()
    expect(gm.locator("#waiting")).to_contain_text("Answered: Conceição, Tião")


def a_whisper_is_answered(gm, ana, bia):
    box(ana).fill("I pocket the watch.")
    tick(ana, "to", "Only the GM")
    expect(ana.locator("#write-to summary")).to_contain_text("Whisper: GM")
    button(ana, "Send").click()
    story(gm).get_by_text("I pocket the watch.").click()
    button(newest_entry(gm), "Reply").click()
    send(gm, "Nobody saw the watch go.")
    expect(newest_entry(ana)).to_contain_text("Nobody saw the watch go.")
    send(ana, "- All quiet.")
    expect(newest_entry(bia)).to_contain_text("All quiet.")
    expect(story(bia)).not_to_contain_text("watch")
    expect(newest_entry(gm)).to_contain_text("All quiet.")
    expect(gm.locator("html")).to_have_attribute("data-caught-up", "story")


def the_party_splits(gm, ana, bia):
    in_scene_menu(gm, "New scene").click()
    gm.get_by_label("Name", exact=True).fill("The cellar")
    gm.get_by_role("dialog").get_by_label("Conceição").check()
    button(gm, "Open it now").click()
    expect(gm.get_by_role("heading", level=1)).to_have_text("The cellar")
    send(gm, "A radio hums.")
    from_the_grid(gm, "Awareness")
    gm.get_by_role("radio", name="2", exact=True).click()
    button(gm, "Send request").click()
    box(ana).fill("She listens to the radio.")
    expect(ana.locator("#write-to summary")).to_contain_text("The cellar: Conceição")
    expect(ana.locator(".call")).to_be_visible()
    tick(ana, "rolls", "The GM asks")
    button(ana, "Send").click()
    expect(story(gm).locator(".entry")).to_have_count(3)
    send(bia, "- Where has she gone?")
    expect(in_scene_menu(gm, "The road 1 unread")).to_be_visible()
    for secret in ("cellar", "radio"):
        expect(bia.locator("main")).not_to_contain_text(secret)
    expect(story(bia).locator(".gist")).to_have_count(1)

    in_scene_menu(gm, "Close the scene").click()
    expect(ana.get_by_role("heading", level=1)).to_have_text("The road")
    in_scene_menu(ana, "The cellar").click()
    expect(story(ana).locator(".entry")).to_have_count(3)
    expect(ana.get_by_text("This scene is closed.")).to_be_visible()
    expect(box(ana)).to_be_hidden()


def test_a_draft_survives_back_a_reload_a_lost_connection_and_an_expired_sign_in(screen, cast):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    box(ana).fill("A long letter home.")
    tick(ana, "to", "Only the GM")
    ana.get_by_role("link", name="My sheet").click()
    ana.go_back()
    ana.reload()
    ana.context.set_offline(True)
    button(ana, "Send").click()
    expect(ana.get_by_role("alert")).to_contain_text("Nothing you typed is lost")
    ana.context.set_offline(False)
    cookies = ana.context.cookies()
    ana.context.clear_cookies(name="sessionid")
    button(ana, "Send").press("Enter")
    expect(ana.get_by_role("alert")).to_contain_text("You are signed out")
    ana.context.add_cookies(cookies)

    sit_down(ana, cast)
    expect(box(ana)).to_have_value("A long letter home.")
    button(ana, "Send").click()
    expect(newest_entry(ana)).to_contain_text("Whisper to the GM")
    expect(box(ana)).to_have_value("")
    ana.reload()
    expect(box(ana)).to_have_value("")


def test_a_scene_that_closes_under_a_draft_does_not_hand_it_to_the_table(screen, cast):
    scene_for(cast, cast.driver)
    ana, gm = sit_down(screen(cast.ana), cast), sit_down(screen(cast.gm), cast)
    box(ana).fill("I keep the gold.")
    in_scene_menu(gm, "The cellar").click()
    expect(gm.locator("#scenes [aria-current]")).to_contain_text("The cellar")
    in_scene_menu(gm, "Close the scene").click()
    expect(ana.get_by_role("heading", level=1)).to_have_text("Between missions")
    button(ana, "Send").click()
    expect(ana.get_by_role("alert")).to_have_text("This scene is closed.")
    expect(box(ana)).to_have_value("I keep the gold.")


def test_an_unread_whisper_shows_in_another_scene_and_a_withdrawal_erases_it(screen, cast):
    road, farm = scene_for(cast, name="The road"), scene_for(cast, name="The farm")
    ana, gm = screen(cast.ana, phone=True), sit_down(screen(cast.gm), cast)
    ana.goto(f"/c/{cast.campaign.id}/?scene={road.id}")
    say(cast.bia, "Meet me at the well.", scene=farm, to=[cast.driver])
    expect(ana.locator("#unread-badge")).to_contain_text("Read the whisper")
    expect(story(ana)).not_to_contain_text("well")

    sit_down(ana, cast)
    expect(story(ana)).to_contain_text("well")
    gm.on("dialog", lambda question: question.accept())
    newest_entry(gm).hover()
    gm.get_by_role("link", name="Edit or withdraw").click()
    button(gm, "Withdraw the post").click()
    expect(newest_entry(ana)).to_contain_text("This post was withdrawn.")
    expect(story(ana)).not_to_contain_text("well")


def test_paging_back_while_others_write_has_no_repeat_and_no_gap(screen, cast):
    for number in range(70):
        say(cast.ana, f"Line {number}")
    ana = sit_down(screen(cast.ana), cast)
    lines = story(ana).locator(".post-text")
    for number, count in ((70, 61), (71, 72)):
        story(ana).evaluate("log => log.scrollTop = 0")
        say(cast.bia, f"Line {number}")
        expect(lines).to_have_count(count)
    expect(lines).to_have_text([f"Line {number}" for number in range(72)])
    expect(story(ana).get_by_text("Line 10", exact=True)).to_be_in_viewport()
