import pytest
from playwright.sync_api import expect

from rolls.story import scenes
from rolls.story.progress_clocks import add_clock
from tests.browser.table import button, newest_entry, pane_switch, sit_down, within
from tests.rolls.combat.skirmish import make_mhanan_cast, url
from tests.rolls.play import dice
from tests.rolls.story.telling import listed, scene_for
from tests.rolls.story.test_bestiary import GRENADES, RIFLE, gear, soldiers
from tests.rolls.story.test_list_rolls import ROAD

pytestmark = pytest.mark.once


def test_six_armed_soldiers_come_from_the_bestiary_in_three_taps_on_a_phone(screen, cast):
    soldiers(cast, road := scene_for(cast))
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    farm = scene_for(cast, name="The farm")
    gm = sit_down(screen(cast.gm, phone=True), cast)

    def type_six():
        expect(gm.get_by_label("How many")).to_be_focused()
        gm.keyboard.type("6")

    bestiary = gm.get_by_role("link", name="Bestiary")
    within(3, pane_switch(gm, "Now"), bestiary, type_six, button(gm, "Bring in: Soldado"))
    expect(gm.locator("#npcs")).to_contain_text("Soldado 6")
    assert [gear(each.character) for each in farm.placements.all()] == [[RIFLE, GRENADES]] * 6


def test_a_list_in_the_notes_is_rolled_on_in_two_taps_on_a_phone(screen, cast):
    scene_for(cast, notes=ROAD)
    gm, ana = sit_down(screen(cast.gm, phone=True), cast), sit_down(screen(cast.ana), cast)
    with dice((1, 4)):
        within(2, pane_switch(gm, "Now"), button(gm, "In secret"))
        expect(gm.locator("#toasts")).to_have_text("1: Mud")
        within(1, button(gm, "Roll d6 in the open"))
        expect(newest_entry(ana)).to_contain_text("A patrol", use_inner_text=True)
    expect(ana.locator("#log")).not_to_contain_text("Mud")


def test_a_clock_is_revealed_and_ticked_on_every_screen(screen, cast):
    add_clock(by=cast.gm, scene_id=scene_for(cast).id, name="The alarm", size=4, hidden=True)
    gm, ana = sit_down(screen(cast.gm), cast), sit_down(screen(cast.ana, phone=True), cast)
    within(1, button(gm, "Tick The alarm"))
    expect(gm.locator("#progress")).to_contain_text("1/4")
    expect(ana.locator("#progress")).to_have_count(0)
    within(2, gm.get_by_role("link", name="The alarm"), button(gm, "Reveal"))
    expect(ana.locator("#progress")).to_contain_text("1/4")
    within(1, button(gm, "Untick The alarm"))
    expect(ana.locator("#progress")).to_contain_text("0/4")


def test_a_scene_opens_with_the_light_and_the_notes_that_its_page_shows(screen):
    cast = make_mhanan_cast()
    marsh, gm = scene_for(cast, prepared=True), screen(cast.gm)
    gm.goto(url(cast, "story:scene", marsh.id))
    gm.get_by_label("Visibility").select_option("fog")
    expect(gm.locator("#toasts")).to_contain_text("Notes saved.")
    gm.get_by_label("Name").fill("The marsh")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("heading", level=1)).to_have_text("The marsh")
    expect(gm.get_by_text("Not saved yet")).to_be_hidden()
    gm.get_by_label("GM's notes").fill("The ferryman lies")
    gm.reload()
    expect(gm.get_by_text("Not saved yet")).to_be_visible()
    button(gm, "Open the scene").click()
    expect(gm.locator("#now-pane")).to_contain_text("The ferryman lies")
    expect(gm.locator("#now-pane")).to_contain_text("Fog")


def test_the_gm_changes_who_stays_hidden_in_a_prepared_scene(screen, cast):
    road, gm = scene_for(cast, prepared=True), screen(cast.gm, phone=True)
    soldiers(cast, road)
    gm.goto(url(cast, "story:scene", road.id))
    for name, is_hidden in (("Soldado 1", "true"), ("Soldado 2", "true"), ("Soldado 1", "false")):
        switch = button(gm, f"Stays hidden: {name}")
        switch.click()
        expect(switch).to_have_attribute("aria-pressed", is_hidden)
    scenes.open_scene(by=cast.gm, scene_id=road.id)
    assert [each["name"] for each in listed(cast.ana, "npcs")] == ["Sentinela", "Soldado 1"]
