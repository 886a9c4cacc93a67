"""Sitting down at the table, and counting the taps that things take there."""

import re

from playwright.sync_api import expect


def sit_down(page, cast):
    page.goto(f"/c/{cast.campaign.id}/")
    expect(page.locator("#connection")).to_have_attribute("data-state", "open")
    return page


def newest_entry(page):
    return page.locator("#log .entry").last


def story(page):
    return page.locator("#log")


def box(page):
    return page.locator("#write-text")


def send(page, text):
    box(page).fill(text)
    button(page, "Send").click()
    expect(box(page)).to_have_value("")


def tick(page, menu, *labels):
    """In one of the writing box's menus: `to`, `calls` or `rolls`."""
    box(page).focus()
    page.locator(f"#write-{menu} summary").click()
    for label in labels:
        page.locator(f"#write-{menu}").get_by_label(label).click()


def pane_switch(page, name):
    return page.locator(".pane-switch", has_text=name)


def to_pane(page, name):
    """On a phone, the same tap goes back to the story."""
    pane_switch(page, name).click()


def scene_menu(page):
    return page.locator("#scene-menu > summary")


def in_scene_menu(page, name):
    """Opens the menu under the scene's name, and returns one of its links or buttons."""
    if not page.locator("#scene-menu").evaluate("menu => menu.open"):
        scene_menu(page).click()
    menu = page.locator("#scene-menu")
    return menu.get_by_role("link", name=name).or_(menu.get_by_role("button", name=name))


def tool(page, name):
    """Returns one of the GM's tools, with the rarer ones unfolded."""
    if not page.locator("#more-tools").evaluate("fold => fold.open"):
        page.locator("#more-tools > summary").click()
    tools = page.locator("#tools")
    return tools.get_by_role("link", name=name).or_(tools.get_by_role("button", name=name))


def from_the_grid(page, name):
    """Taps a skill's name or a cell in the squad's grid, which leaves its pane open."""
    page.locator(".pane-switch[data-pane=squad][aria-expanded=false]").or_(
        page.locator("#squad-pane.shown .grid thead th").first
    ).click()
    page.locator(".grid").get_by_role("link", name=re.compile(f"^{name}")).click()


def own_pools(page):
    return page.locator("#own-pools .own")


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
