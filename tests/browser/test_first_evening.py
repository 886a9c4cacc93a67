"""A GM with the owner's link, and a player with an invitation, follow only what the screens say."""

import pytest
from playwright.sync_api import expect

from campaigns.accounts.links import owner_link
from tests.browser.inspection import faults_of
from tests.browser.table import button, newest_entry, send, story
from tests.rolls.play import HIGH, LOW, dice

pytestmark = pytest.mark.once


def follow(page, name):
    """Taps the filled button, which must be the only one in view and have this name."""
    scope = page.locator("dialog[open], body:not(:has(dialog[open])) main")
    filled = scope.locator(".button.primary:visible:not(#write *)")
    expect(filled).to_have_text([name])
    expect(filled).to_be_in_viewport()
    filled.click()


def create_account(page, address, name, action):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password", exact=True).fill("a cobra vai fumar")
    follow(page, action)


def found_and_invite(gm):
    create_account(gm, owner_link(), "Inês", "Create my account")
    follow(gm, "Start a campaign")
    gm.get_by_label("Name of the campaign").fill("Montese")
    button(gm, "Create the campaign").click()
    expect(gm.locator("#first-steps")).to_be_visible()
    assert faults_of(gm) == []
    follow(gm, "Write the premise")
    gm.get_by_label("Premise").fill("Italy, 1944.")
    follow(gm, "Save")
    follow(gm, "Invite players")
    return gm.locator(".secret").inner_text()


def join_and_send_a_sheet(player, invitation):
    create_account(player, invitation, "Caio", "Join the campaign")
    expect(player.get_by_text("Italy, 1944.")).to_be_visible()
    follow(player, "Make a character")
    player.get_by_label("Name", exact=True).fill("Iracema")
    follow(player, "Next")
    button(player, "Scout").click()
    follow(player, "Next")
    for reason in player.get_by_role("textbox", name="Justification for").all():
        reason.fill("In the backlands.")
    follow(player, "Next")
    follow(player, "Send to the GM")
    expect(player.get_by_text("The GM has your sheet")).to_be_visible()


@pytest.mark.parametrize("gm_is_on_a_phone", [False, True])
def test_the_filled_button_leads_from_an_empty_server_to_the_first_roll(screen, gm_is_on_a_phone):
    gm, player = screen(phone=gm_is_on_a_phone), screen(phone=True)
    join_and_send_a_sheet(player, found_and_invite(gm))

    gm.get_by_role("link", name="Go to the table").click()
    follow(gm, "Review Iracema")
    follow(gm, "Approve")
    follow(player, "Go to the table")
    follow(gm, "Start the first mission")
    gm.get_by_label("Name of a new mission").fill("The bridge")
    gm.get_by_label("Briefing (optional)").fill("Hold it until dawn.")
    follow(gm, "Start the mission")
    expect(story(player)).to_contain_text("Hold it until dawn.")
    expect(story(gm).get_by_text("Hold it until dawn.")).to_be_in_viewport(ratio=1)
    follow(gm, "Make the first scene")
    gm.get_by_role("dialog").get_by_label("Name", exact=True).fill("The road")
    follow(gm, "Open it now")
    expect(gm.get_by_text("Time for the first roll")).to_be_visible()
    send(gm, "A sentry smokes by the bridge.")
    expect(story(player)).to_contain_text("A sentry smokes")
    send(player, "I crawl along the ditch.")
    expect(story(gm)).to_contain_text("I crawl")
    follow(gm, "Ask for the first test")
    gm.get_by_role("dialog").get_by_role("radio", name="3", exact=True).check()
    follow(gm, "Send request")

    with dice(HIGH, LOW):
        follow(player, "Roll Stealth")
        expect(newest_entry(gm)).to_contain_text("Success")
    expect(gm.locator("#first-steps")).to_be_hidden()
