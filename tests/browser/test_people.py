import re

import pytest
from playwright.sync_api import expect

from campaigns.accounts import links
from campaigns.group import seats
from tests.campaigns.doors import PASSWORD, at

pytestmark = pytest.mark.once


def enlist(page, name, button, password=PASSWORD):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_role("button", name=button).click()


def test_from_the_printed_link_to_a_player_at_the_table_and_out_again(screen):
    gm, phone = screen(), screen(phone=True)
    gm.goto(links.owner_link())
    enlist(gm, "Inês", "Create my account")
    expect(gm.get_by_text("This server is yours")).to_be_visible()
    gm.goto("/campaigns/new/")
    gm.get_by_label("Name of the campaign").fill("Montese")
    gm.get_by_label("Planeta Mhanan").check()
    expect(gm.get_by_label("Shooting")).to_be_hidden()
    gm.get_by_label("Vingador Negro").check()
    expect(gm.get_by_label("Shooting")).not_to_be_checked()
    gm.get_by_role("button", name="Create the campaign").click()
    gm.locator("#first-steps").get_by_role("button", name="Skip").click()
    gm.get_by_role("button", name="Invite players").click()
    expect(gm.get_by_role("img", name="QR code")).to_be_visible()
    gm.get_by_role("button", name="Copy the link").click()
    expect(gm.get_by_text("Link copied.")).to_be_visible()

    phone.goto(gm.locator(".secret").inner_text())
    enlist(phone, "ines", "Join the campaign", "senta a pua agora")
    expect(phone.get_by_role("alert")).to_contain_text("already has this name")
    phone.get_by_label("Your name").fill("João Ávila")
    phone.get_by_role("button", name="Join the campaign").click()

    expect(phone).to_have_url(re.compile(r"/c/[0-9a-f-]+/"))
    expect(gm.get_by_text("João Ávila")).to_be_visible()

    gm.get_by_role("link", name="Manage the group").click()
    gm.get_by_role("link", name="Edit João Ávila").click()
    gm.get_by_role("link", name="Remove from the group").click()
    gm.get_by_role("button", name="Remove João Ávila").click()
    expect(gm.get_by_text("People who left (1)")).to_be_visible()
    assert phone.reload().status == 404


def test_a_second_device_and_a_token_from_the_account_page(screen, cast):
    laptop, phone = screen(cast.ana), screen(phone=True)
    laptop.goto("/account/")
    laptop.get_by_role("button", name="Add a device").click()
    phone.goto(laptop.locator(".secret").inner_text())
    phone.get_by_role("button", name="Sign in as ana").dblclick()
    expect(phone.get_by_text("Monte Castello").first).to_be_visible()

    laptop.keyboard.press("Escape")
    laptop.get_by_label("What the token is for").fill("Forum bot")
    laptop.keyboard.press("Enter")
    expect(laptop.get_by_role("dialog")).to_contain_text("qtl_")
    laptop.keyboard.press("Escape")
    laptop.get_by_role("button", name="Revoke Forum bot").click()
    expect(laptop.get_by_text("You have no tokens")).to_be_visible()


def test_a_password_can_be_checked_before_it_is_sent(screen):
    page = screen(phone=True)
    page.goto("/sign-in/")

    page.get_by_role("button", name="Show the password").click()

    expect(page.get_by_label("Password", exact=True)).to_have_attribute("type", "text")


def test_an_arrival_does_not_undo_what_the_gm_is_typing(screen, cast):
    gm = screen(cast.gm)
    gm.goto(at(cast.gm, "people/"))
    gm.get_by_label("Players may enter physical dice").check()
    gm.get_by_label("Name of the campaign").fill("Monte")

    seats.seat_user(campaign=cast.campaign, user=cast.outsider.user)

    expect(gm.get_by_role("link", name="Edit outsider")).to_be_visible()
    gm.keyboard.type("se\n")
    expect(gm.get_by_role("heading", name="Montese")).to_be_visible()
    expect(gm.get_by_label("Players may enter physical dice")).to_be_checked()
