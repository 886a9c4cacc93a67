import pytest
from playwright.sync_api import expect

from campaigns.web.pages import link
from tests.browser.builder import to_step
from tests.browser.table import (
    button,
    choice,
    from_the_grid,
    newest_entry,
    own_pools,
    sit_down,
    to_pane,
    tool,
    within,
)
from tests.browser.test_combat import typing
from tests.rolls.combat.skirmish import make_mhanan_cast
from tests.rolls.play import dice

pytestmark = pytest.mark.once


def test_a_spell_fog_a_door_a_fall_the_dying_roll_and_the_waking(screen):
    cast = make_mhanan_cast()
    gm, ana = sit_down(screen(cast.gm), cast), sit_down(screen(cast.ana, phone=True), cast)

    from_the_grid(gm, "Conceição, INT 1")
    gm.get_by_role("dialog").get_by_role("link", name="Sentinela").click()
    expect(choice(gm, "Resisted check")).to_be_checked()
    button(gm, "Send request").click()
    with dice((4, 4), (3, 4), (6, 5), (1, 2)):
        ana.get_by_role("button", name="Roll INT").tap()
        expect(newest_entry(ana)).to_contain_text("Conceição wins")
    expect(newest_entry(gm)).to_contain_text("Tied, and thrown again: 4+4 + ")

    to_pane(gm, "Now")
    tool(gm, "Clear view").click()
    button(gm, "Fog").click()
    expect(ana.locator(".sight")).to_have_text("Fog: you see and shoot up to 9 m.")
    from_the_grid(gm, "Conceição, Hit points")
    gm.get_by_role("dialog").get_by_role("link", name="Attack").click()
    sentry = gm.locator(".aim").get_by_role("button", name="Sentinela")
    gm.locator(".aim").get_by_text("More options").click()
    gm.get_by_label("Distance").fill("12")
    sentry.click()
    expect(gm.get_by_role("alert")).to_contain_text("shoots up to 9 m, and the target is at 12")
    gm.get_by_label("Allow the shot anyway").check()
    with dice((1, 2)):
        sentry.click()
        expect(newest_entry(ana)).to_contain_text("A miss.")

    to_pane(gm, "Now")
    tool(gm, "New object").click()
    gm.get_by_label("Name", exact=True).fill("Oak door")
    gm.get_by_label("DNO").fill("12")
    gm.get_by_label("IP", exact=True).fill("2")
    gm.get_by_label("Maker's modifier").fill("1")
    gm.get_by_label("Something else, like fire").fill("axes")
    button(gm, "Create").click()
    expect(ana.locator("#around")).to_contain_text("DNO 13/13 · IP 3 · vulnerable: axes")
    gm.get_by_role("link", name="Strike Oak door").click()
    gm.get_by_label("Number or dice").fill("8")
    gm.get_by_label("It uses the vulnerability: axes").check()
    expect(gm.locator(".preview")).to_have_text("Oak door: 8 × 2 − IP 3 = 13. DNO 13 → 0.")
    button(gm, "Apply damage").click()
    expect(newest_entry(ana)).to_contain_text("Destroyed: Oak door")

    with dice((6, 5, 4)):
        hit_points = gm.get_by_role("link", name="Conceição, Hit points")
        within(
            3,
            gm.locator(".pane-switch[data-pane=squad]"),
            hit_points,
            typing(gm, "3d6 fall"),
            button(gm, "Apply damage"),
        )
        expect(own_pools(ana)).to_contain_text("−5/10")
    expect(ana.locator(".call")).to_contain_text("Death 16.7%")
    with dice((6, 5), (2,)):
        within(1, button(ana, "Roll for your life"))
        expect(newest_entry(gm)).to_contain_text("11 − 5 = 6")
    expect(own_pools(ana)).to_contain_text("Wakes in 2 hours")
    ana.get_by_role("link", name="Roll", exact=True).click()
    expect(ana.get_by_role("dialog")).to_contain_text("Free roll")
    expect(ana.get_by_role("dialog")).not_to_contain_text("FR 3")
    ana.keyboard.press("Escape")

    to_pane(gm, "Now")
    tool(gm, "Pass time").click()
    button(gm, "6 hours").click()
    expect(newest_entry(ana)).to_contain_text("Conceição wakes with 1 hit point")
    expect(own_pools(ana)).to_contain_text("1/10")
    expect(ana.get_by_text("Wakes in")).to_have_count(0)


def test_a_player_adds_a_spell_in_the_builder_after_forgetting_its_name(screen):
    cast = make_mhanan_cast()
    page = screen(cast.ana, phone=True)
    page.goto(link("characters:new", cast.ana))
    page.get_by_label("Name", exact=True).fill("Ará")
    to_step(page, "Levels")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_label("What is it called?")).to_have_attribute("aria-invalid", "true")

    page.get_by_label("What is it called?").fill("Bola de fogo")
    page.get_by_label("Group").select_option(label="Spells")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator('[name="skills.bola-de-fogo"]')).to_have_value("1")
    expect(page.locator('[name="skills.bola-de-fogo"]')).to_be_visible()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Ará")
