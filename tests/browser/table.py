"""Sitting down at the table, and counting the taps that things take there."""

from playwright.sync_api import expect


def sit_down(page, cast):
    page.goto(f"/c/{cast.campaign.id}/")
    expect(page.locator("#connection")).to_have_attribute("data-state", "open")
    return page


def newest_entry(page):
    return page.locator("#log .entry").first


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choice(page, name):
    return page.get_by_role("dialog").get_by_role("radio", name=name, exact=True)


def within(budget, *targets):
    """Taps each target in turn. Typing is free, and is passed as a function."""
    taps = [target for target in targets if not callable(target)]
    assert len(taps) <= budget
    for target in targets:
        target() if callable(target) else target.click()
