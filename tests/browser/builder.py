"""Moving through the steps of the builder."""

from playwright.sync_api import expect

from tests.browser.table import button


def to_step(page, name):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=name).click()


def expect_step(page, name):
    expect(page.locator(".builder-steps [aria-current]")).to_have_text(name)


def unfold(page, group):
    """On a phone, where a long list of skills shows one group."""
    page.locator(".level-group summary", has_text=group).click()


def send_sheet(page):
    to_step(page, "Details")
    button(page, "Send to the GM").click()
