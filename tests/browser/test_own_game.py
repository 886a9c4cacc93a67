"""A GM who is no programmer makes a game, and it is played here and on another installation."""

import json
import re

import pytest
from playwright.sync_api import expect

from campaigns.games.files import read_game
from campaigns.group.founding import found_campaign
from campaigns.models import Member
from campaigns.web.pages import link
from tests.browser.builder import send_sheet, to_step
from tests.browser.table import button, choice, sit_down, within
from tests.cast import make_seat
from tests.installation import Installation
from tests.rolls.history.saga import exported
from tests.rolls.play import dice, log_of

pytestmark = pytest.mark.once


def test_a_game_made_on_a_phone_is_played_through_a_debrief_and_elsewhere(screen, cast, tmp_path):
    make_the_game(screen(cast.gm, phone=True))
    seat = Member.objects.get(campaign__name="The Reef", user=cast.gm.user)
    gm, ana = screen(seat), screen(make_seat(seat.campaign, "ana"), phone=True)
    play_a_voyage(gm, ana, f"/c/{seat.campaign_id}/")
    (file := tmp_path / "export.json").write_text(json.dumps(exported(seat)))
    play_elsewhere(screen(), Installation(tmp_path), file, seat.campaign_id)


def make_the_game(page):
    page.goto("/campaigns/new/")
    page.get_by_role("link", name="Make your own game").click()
    page.get_by_role("link", name="Yes, But").click()
    page.get_by_label("Name of the game").fill("Seven Seas")
    skills = page.get_by_role("textbox", name="Skill", exact=True)
    skills.first.fill("Sea Legs")
    button(page, "Remove Guile").click()
    skills.first.press("Enter")
    page.keyboard.type("Sailing")
    page.get_by_label("Points to spend").fill("2")
    page.get_by_text("The game's words").click()
    page.get_by_label("Adventure", exact=True).fill("Voyage")

    check = page.locator(".test-row").first
    check.get_by_label("The character rolls").fill("1d12 + level")
    button(check, "Add an outcome").click()
    page.keyboard.type("Shipwreck")
    wreck = check.locator(".outcome-row").nth(2)
    wreck.get_by_label("When").select_option(label="The dice add up to at most…")
    wreck.get_by_label("Number").fill("3")
    wreck.get_by_label("Then").select_option("locked")
    expect(check.get_by_role("row", name="Shipwreck")).to_contain_text("25.0%" * 5)

    page.get_by_label("Name of the campaign").fill("The Reef")
    page.get_by_label("Price of each level").fill("1 2")
    button(page, "Create the campaign").click()
    expect(page.get_by_role("alert")).to_contain_text("Price of each level: give 4 costs")
    page.get_by_label("Price of each level").fill("")
    with page.expect_download() as downloading:
        button(page, "Download the file").click()
    game = read_game(downloading.value.path().read_text("utf-8"))
    assert downloading.value.suggested_filename == "seven-seas.toml"
    assert list(game.skills) == ["sea legs", "ligeireza", "faro", "charme", "estudo", "sailing"]
    button(page, "Create the campaign").click()
    expect(page.locator("#first-steps")).to_be_visible()


def play_a_voyage(gm, ana, table):
    ana.goto(table)
    ana.get_by_role("link", name="Make a character").first.click()
    ana.get_by_label("Name", exact=True).fill("Iara")
    button(ana, "Next").click()
    ana.get_by_role("spinbutton", name="Sailing").fill("2")
    send_sheet(ana)
    expect(ana.locator(".stamp:visible")).to_have_text("Under review")
    sheet = ana.url
    gm.goto(sheet)
    button(gm, "Approve").click()
    expect(ana.locator(".stamp:visible")).to_have_text("Approved")
    expect(gm.locator("#first-steps")).to_be_visible()

    gm.goto(f"{table}missions/start/")
    gm.get_by_label("Name of a new voyage").fill("The storm")
    gm.keyboard.press("Enter")
    gm.wait_for_url(lambda url: "/start/" not in url)
    ana.goto(sheet)
    ana.get_by_role("link", name="Sailing").click()
    with dice((3,)):
        ana.get_by_role("dialog").locator("[name=difficulty][value='8']").click()
        expect(ana.get_by_role("dialog")).to_contain_text("Shipwreck")

    gm.goto(f"{table}missions/")
    gm.get_by_role("link", name="Close the voyage").click()
    button(gm, "Close the voyage").click()
    gm.wait_for_url(re.compile("debrief"))
    ana.goto(gm.url)
    ana.get_by_role("link", name="Sailing 2").click()
    ana.get_by_label("What in the voyage justifies it?").fill("I learnt from the wreck.")
    button(ana.get_by_role("dialog"), "Send to the GM").click()
    button(gm, "Approve").click()
    expect(ana.get_by_role("main")).to_contain_text("Approved")


def play_elsewhere(page, installation, file, campaign_id):
    try:
        host = installation.demo("--rolls", 0)["gm"]
        server = installation.serve()
        page.goto(f"{server.url}/sign-in/?next=/import/")
        page.locator("[name=username]").fill(host["username"])
        page.locator("[name=password]").fill(host["password"])
        page.keyboard.press("Enter")
        page.locator("[type=file]").set_input_files(file)
        button(page, "Import the campaign").click()
        page.wait_for_url(re.compile("/people/"))
        with server.client(host, campaign_id) as api:
            (iara,) = api.get("characters").json()["items"]
            terms = {"test": "check", "skill": "sailing", "difficulty": 8, "dice": [[2]]}
            roll = api.post("rolls", json=terms | {"character": iara["id"]}).json()
    finally:
        installation.close()
    assert (roll["outcome"], roll["sides"][0]["total"]) == ("shipwreck", 2 + 3)


def test_typed_dice_are_explained_kept_and_rolled_again_in_two_taps(screen, cast):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    dialog, opener = ana.get_by_role("dialog"), ana.get_by_role("link", name="Roll", exact=True)
    opener.click()
    dialog.get_by_role("link", name="Free roll").click()
    dialog.get_by_label("Dice", exact=True).fill("4d6dl1+Piloting")
    expect(dialog).to_contain_text("Drops the lowest. Adds 4. Piloting: 4.")
    expect(dialog.locator("svg rect")).to_have_count(16)
    dialog.get_by_text("Keep these dice on the sheet").click()
    dialog.get_by_label("Name of the roll").fill("Swerve")
    ana.keyboard.press("Enter")
    expect(dialog.get_by_role("button", name="Swerve 4d6")).to_be_visible()
    assert log_of(cast.ana) == []
    choice(ana, "Private").check()
    button(dialog, "Roll").click()
    expect(dialog).to_be_hidden()

    within(2, opener, dialog.get_by_role("button", name="4d6dl1+Piloting Private"))
    expect(dialog).to_be_hidden()
    assert [seen.visibility for seen in log_of(cast.ana)] == ["private", "private"]


def test_the_builder_warns_of_a_level_that_costs_more(screen, cast):
    gm = found_campaign(user=cast.gm.user, name="The Reef", ruleset="twenty")
    seat = make_seat(gm.campaign, "caio")
    page = screen(seat, phone=True)
    page.goto(link("characters:new", seat))
    to_step(page, "Points")
    skill = page.locator("[data-skill]").first
    level, warning = skill.get_by_role("spinbutton"), skill.locator(".next-price")
    expect(warning).to_be_hidden()
    level.fill("5")
    expect(warning).to_be_visible()
    expect(warning).to_have_text("The next level costs 3")
    expect(page.locator("#points-left")).to_have_text("13")
    level.fill("6")
    expect(warning).to_be_hidden()
