import re

from playwright.sync_api import expect

from campaigns.accounts.links import owner_link
from tests.browser.table import newest_entry
from tests.rolls.play import BEST, HIGH, LOW, MIDDLE, dice


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def enlist(page, address, name, button):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Password", exact=True).fill("a cobra vai fumar")
    page.get_by_role("button", name=button).click()


def build(page, name, starting_build):
    page.get_by_role("link", name="Make a character").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Backstory").fill("Raised on the road, between one harvest and the next.")
    page.get_by_role("button", name=starting_build).click()
    expect(page.get_by_label("Points left")).to_have_text("0")
    for field in page.get_by_role("textbox", name="Justification for").all():
        field.fill("Learnt on the road.")
    page.get_by_role("button", name="Send to the GM").click()
    expect(page.locator(".stamp")).to_have_text("Under review")
    tab(page, "Table")


def roll_and_see(button, throws, screens, *words):
    with dice(*throws):
        button.click()
        for page in screens:
            for text in words:
                expect(newest_entry(page)).to_contain_text(text)


def test_a_group_plays_a_mission_from_the_invitation_to_a_raised_skill(screen):
    screens = gm, ana, bia = screen(), screen(phone=True), screen()
    enlist(gm, owner_link(), "Mestre", "Create my account")
    gm.get_by_role("link", name="Start a campaign").click()
    gm.get_by_label("Name of the campaign").fill("Monte Castello")
    gm.get_by_role("button", name="Create the campaign").click()
    invitation = gm.locator(".secret").inner_text()
    tab(gm, "Table")

    for page, player, name, kind in (
        (ana, "Ana", "Conceição", "Driver"),
        (bia, "Bia", "Tião", "Scout"),
    ):
        enlist(page, invitation, player, "Join the campaign")
        build(page, name, kind)
        gm.get_by_role("link", name=f"Review the sheet of {name}").click()
        gm.get_by_role("button", name="Approve").click()
        expect(page.locator(".my-skills")).to_be_visible()
        tab(gm, "Table")
    gm.get_by_role("link", name="Start a mission").click()
    gm.get_by_label("Name of a new mission").fill("The bridge")
    gm.get_by_role("button", name="Start the mission").click()
    expect(ana.get_by_role("heading", level=1)).to_have_text("The bridge")

    # The jeep in the marsh.
    gm.get_by_role("link", name="Conceição, Piloting 7").click()
    gm.get_by_role("radio", name="3").check()
    gm.get_by_label("Name it as an obstacle").fill("The marsh")
    gm.get_by_role("button", name="Send request").click()
    asked, retry = (ana.get_by_role("button", name=name) for name in ("Roll Piloting", "Try again"))
    roll_and_see(asked, (LOW, HIGH), screens, "5 + 7 = 12", "17 + 3 = 20", "Failure", "more time")
    gm.get_by_role("button", name="Next round").click()
    roll_and_see(retry, (BEST, HIGH), screens, "18 + 7 = 25", "Critical success")
    expect(newest_entry(bia).locator(".die")).to_have_text(list("666566"))

    # The infiltrator and the sentry.
    gm.get_by_role("link", name="New NPC").click()
    gm.get_by_label("Name", exact=True).fill("Sentry")
    gm.get_by_role("button", name="Create", exact=True).click()
    gm.get_by_role("link", name="Tião, Stealth 8").click()
    for option in ("Contest", "Sentry", "Passive: unaware"):
        gm.get_by_role("radio", name=option).check()
    gm.get_by_label("Bonus").select_option(label="+2 to the agent")
    gm.get_by_label("Name it as an obstacle").fill("The guard post")
    gm.get_by_role("button", name="Send request").click()
    asked, retry = (bia.get_by_role("button", name=name) for name in ("Roll Stealth", "Try again"))
    roll_and_see(asked, (LOW, HIGH), screens, "5 + 8 + 2 = 15", "Sentry wins", "Tião is not seen")
    expect(newest_entry(gm)).to_contain_text("17 + 3 = 20")
    expect(newest_entry(bia)).to_contain_text("concealed")
    gm.get_by_role("button", name="Next round").click()
    roll_and_see(retry, (MIDDLE, MIDDLE), screens, "Tião gets past.")

    # Tião does not come back.
    gm.get_by_role("link", name="Close the mission").click()
    gm.get_by_role("dialog").get_by_label("Tião").check()
    gm.get_by_role("button", name="Close the mission").click()
    expect(bia.get_by_role("link", name="Make a character")).to_be_visible()
    ana.get_by_role("link", name="Conceição has 4 points to spend").click()
    ana.get_by_role("link", name="Piloting 7").click()
    ana.get_by_label("What in the mission justifies it?").fill("She took the marsh at full speed.")
    ana.get_by_role("button", name="Send to the GM").click()
    gm.get_by_role("button", name="Approve").click()
    expect(ana.locator(".case")).to_contain_text("Approved")

    tab(ana, "Table")
    expect(ana.locator(".my-skills")).to_contain_text(re.compile(r"Piloting\s+8"))
    expect(ana.get_by_role("link", name="Conceição has 3 points to spend")).to_be_visible()
