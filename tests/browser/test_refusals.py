"""The cause of a refusal is shown where it can be read."""

from playwright.sync_api import expect

from tests.browser.table import sit_down
from tests.rolls.combat.skirmish import url


def open_dialog(page, address):
    page.evaluate("address => htmx.ajax('GET', address, '#dialog')", address)
    return page.locator("#dialog")


def test_a_roll_that_cannot_be_kept_says_why_until_it_is_kept(screen, cast):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    dialog = open_dialog(ana, url(cast, "table:roll_free") + "?keep")
    dialog.locator("#free-expression").fill("2d6+3")
    dialog.get_by_role("button", name="Keep", exact=True).tap()
    expect(dialog.locator(".problems")).to_be_in_viewport()
    expect(dialog.locator(".problems")).to_contain_text("Name")
    dialog.get_by_label("Name of the roll").fill("Faca")
    dialog.get_by_role("button", name="Keep", exact=True).click()
    expect(dialog.locator("#kept-rolls")).to_contain_text("Faca")
    expect(dialog.locator(".problems")).to_have_count(0)
