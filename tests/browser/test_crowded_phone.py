"""A phone's table with everything on it at once."""

import pytest
from playwright.sync_api import expect

from campaigns.missions import prepare
from characters.points.missions import close_mission, start_mission
from rolls.combat import props
from rolls.combat.conditions import set_condition
from rolls.maps.editing import set_map
from rolls.talk.chat import send_message
from tests.browser.inspection import SMALL_PHONE
from tests.browser.table import box, button, own_pools, pane_switch, sit_down, story, within
from tests.cast import make_cast
from tests.rolls.combat.skirmish import borrow, fight
from tests.rolls.play import BEST, HIGH, LOW, WORST, ask, log_of, marsh
from tests.rolls.story.telling import say, scene_for

pytestmark = pytest.mark.once

LINES_OF_TEXT = """element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range.getClientRects().length;
}"""


def game_of(ruleset):
    return make_cast(ruleset, driver={}, scout={}, sentry={})


def test_pools_a_condition_a_count_and_a_map_leave_room_for_the_scenes_name(screen):
    cast = game_of("tide")
    start_mission(by=cast.gm, mission_id=prepare(by=cast.gm, name="Tide", briefing="Go.").id)
    road = scene_for(cast, name="The long road to the lighthouse")
    set_map(by=cast.gm, scene_id=road.id, picture_id=None)
    set_condition(by=cast.gm, character_id=cast.driver.id, condition="Soaked through", rounds=3)
    for number in range(20):
        say(cast.gm, f"Milestone {number}.\n\nAnd more.", scene=road)
    ana = sit_down(screen(cast.ana, phone=True, viewport=SMALL_PHONE), cast)

    expect(pane_switch(ana, "Map")).to_be_visible()
    expect(ana.locator("#unread-badge .count")).to_be_visible()
    assert ana.locator("h1").bounding_box()["width"] > 120
    expect(own_pools(ana).get_by_text("Soaked through")).to_be_in_viewport(ratio=1)
    assert story(ana).bounding_box()["height"] >= 0.65 * SMALL_PHONE["height"]


def test_a_difficulty_of_minus_twenty_stays_on_one_line(screen):
    cast = game_of("tide")
    ana = sit_down(screen(cast.ana, phone=True, viewport=SMALL_PHONE), cast)
    ana.get_by_role("link", name="Roll", exact=True).click()
    assert ana.get_by_role("dialog").get_by_text("-20").evaluate(LINES_OF_TEXT) == 1


def test_advantage_comes_before_disadvantage_as_the_game_has_them(screen):
    cast = game_of("embers")
    gm = screen(cast.gm)
    gm.goto(f"/c/{cast.campaign.id}/ask/")
    expect(gm.locator("#roll-edge .chip")).to_have_text(["None", "Advantage", "Disadvantage"])


def test_a_phone_on_its_side_shows_the_story_the_turn_and_the_box_in_a_fight(screen, cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    for member, step in ((cast.ana, "End my turn"), (cast.gm, "Next turn")):
        page = sit_down(screen(member, phone=True, viewport={"width": 740, "height": 360}), cast)
        assert story(page).bounding_box()["height"] >= 0.65 * 360
        tabs = page.locator(".tabs").bounding_box()
        for part in (box(page), button(page, step)):
            place = part.bounding_box()
            assert place["y"] + place["height"] <= tabs["y"]


def test_by_touch_an_older_roll_is_revealed_in_one_tap_and_voided_in_two(screen, cast):
    for who in (cast.driver, cast.scout):
        ask(cast, marsh(visibility="secret"), who, roll_now=True, dice=[HIGH, LOW])
    gm = sit_down(screen(cast.gm, phone=True), cast)
    older = story(gm).locator("> .entry", has_text="Conceição").first
    within(1, older.get_by_role("button", name="Reveal"))
    expect(older).to_have_attribute("data-revealed", "")
    within(2, older.get_by_role("link", name="Rule"), button(gm, "Void"))
    expect(older).to_contain_text("Voided")
    assert log_of(cast.ana)[0].shown.void


def test_a_strike_loses_its_undo_when_its_object_is_removed(screen, cast):
    borrow(cast)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=9))
    props.strike_prop(by=cast.gm, prop_id=door.id, strike=props.Strike(amount="4"))
    gm = sit_down(screen(cast.gm, phone=True), cast)
    expect(button(story(gm), "Undo")).to_have_count(1)
    props.remove_prop(by=cast.gm, prop_id=door.id)
    expect(button(story(gm), "Undo")).to_have_count(0)


@pytest.mark.parametrize("phone", [True, False])
def test_the_chats_count_shows_away_from_the_table_until_it_is_read(screen, cast, phone):
    send_message(by=cast.gm, text="Friday at eight?")
    ana = screen(cast.ana, phone=phone)
    ana.goto(f"/c/{cast.campaign.id}/sheets/")
    tab = ana.locator(".tabs [data-name=chat]")
    expect(tab).to_have_attribute("data-count", "1")
    with ana.expect_response("**/chat/*/read/"):
        tab.click()
    ana.goto(f"/c/{cast.campaign.id}/sheets/")
    expect(tab).to_have_attribute("data-count", "")
    expect(tab).to_be_visible(visible=phone)


def test_points_to_spend_step_aside_while_the_gm_waits_for_a_post(screen, cast):
    close_mission(by=cast.gm, mission_id=start_mission(by=cast.gm, name="The ford").id)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    points = ana.get_by_role("link", name="points to spend")
    expect(points).to_be_visible()
    say(cast.gm, "What do you do?", calls=[cast.driver])
    expect(points).to_be_hidden()
    button(ana, "Pass").click()
    expect(points).to_be_visible()


def test_an_open_pane_outlives_a_reload_and_back_leads_to_the_story(screen, cast):
    set_map(by=cast.gm, scene_id=scene_for(cast).id, picture_id=None)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    for name in ("Now", "Map"):
        pane_switch(ana, name).click()
    ana.reload()
    expect(pane_switch(ana, "Map")).to_have_attribute("aria-expanded", "true")
    ana.go_back()
    expect(story(ana)).to_be_visible()
