import pytest
from playwright.sync_api import expect

from campaigns import missions
from characters.points.missions import start_mission
from rolls.checks.rolling import roll
from rolls.story.prepared_posts import prepare_post
from tests.browser.inspection import SMALL_PHONE
from tests.browser.table import (
    box,
    button,
    choice,
    from_the_grid,
    newest_entry,
    own_pools,
    pane_switch,
    scene_menu,
    sit_down,
    to_pane,
    within,
)
from tests.cast import make_character, make_seat
from tests.rolls.play import HIGH, LOW, MIDDLE, dice, log_of, marsh, on_the_table, try_it
from tests.rolls.story.telling import scene_for, texts

pytestmark = pytest.mark.once

LONG_NAMES = [
    "Sargento Benedito Albuquerque",
    "Sargento Raimundo Nonato da Silva",
    "Tenente Enfermeira Dalva Figueiredo",
    "Cabo Aparecido dos Santos Neto",
    "Soldado Sebastião Vasconcelos",
    "Soldado Sebastião Nascimento",
]


@pytest.fixture
def gm(screen, cast):
    start_mission(by=cast.gm, name="The bridge")
    return sit_down(screen(cast.gm), cast)


@pytest.fixture
def ana(screen, cast):
    return sit_down(screen(cast.ana, phone=True), cast)


def test_a_goal_test_is_asked_in_three_taps_and_answered_in_one(gm, ana):
    within(
        3,
        pane_switch(gm, "Squad"),
        gm.get_by_role("link", name="Conceição, Piloting 4"),
        button(gm, "Difficulty 3 55%"),
    )
    expect(ana.get_by_text("Catastrophe")).to_be_hidden()
    within(1, ana.get_by_text("55%"))
    expect(ana.get_by_text("Catastrophe")).to_be_visible()
    with dice(HIGH, LOW):
        within(1, button(ana, "Roll Piloting"))
        expect(newest_entry(gm)).to_contain_text("17 + 4 = 21")
    expect(ana.locator(".call")).to_have_count(0)


def test_next_round_retry_and_a_marginal_success_take_one_tap_each(gm, ana, cast):
    try_it(cast.ana, on_the_table(cast, marsh(difficulty=4)), cast.driver, LOW, HIGH)
    to_pane(ana, "Now")
    expect(ana.get_by_text("has tried this round")).to_be_visible()
    to_pane(ana, "Now")
    within(1, button(gm, "Next round"))
    retry = ana.get_by_role("button", name="Try again")
    expect(retry).to_be_in_viewport(ratio=1)
    assert retry.bounding_box()["y"] + 44 <= ana.locator(".tabs").bounding_box()["y"]
    with dice(MIDDLE, MIDDLE):
        within(1, retry)
        expect(newest_entry(ana)).to_contain_text("Tie")
    within(1, button(gm, "Grant marginal success"))
    expect(ana.locator(".obstacle")).to_contain_text("Past")


def test_a_player_rolls_her_own_skill_in_two_taps_and_the_gm_voids_it_in_two(gm, ana):
    within(
        2,
        ana.get_by_role("link", name="Roll", exact=True),
        ana.get_by_role("button", name="Mechanics"),
    )
    expect(newest_entry(gm)).to_contain_text("Set by the player")
    within(2, newest_entry(gm).get_by_role("link", name="Rule"), button(gm, "Void"))
    expect(ana.locator("#log .entry.void")).to_contain_text("Mechanics")


def test_a_secret_test_of_the_squad_takes_two_taps_and_a_reveal_one(gm, ana, cast):
    within(2, gm.get_by_role("link", name="Awareness in secret"), button(gm, "Roll now"))
    expect(gm.locator("#log .entry")).to_have_count(2)
    assert log_of(cast.ana) == []
    within(1, newest_entry(gm).get_by_role("button", name="Reveal"))
    expect(ana.locator("#log .entry")).to_have_count(1)
    expect(newest_entry(ana)).to_contain_text("Tião")


def test_an_npc_is_improvised_in_three_taps_and_a_contest_set_in_five(gm, ana):
    within(
        3,
        gm.get_by_role("link", name="New NPC"),
        lambda: expect(gm.get_by_label("Name", exact=True)).to_be_focused(),
        lambda: gm.keyboard.type("Officer"),
        lambda: (gm.keyboard.press("Tab"), gm.keyboard.type("5")),
        choice(gm, "Awareness"),
        button(gm, "Create"),
    )
    expect(gm.locator("#npcs")).to_contain_text("Awareness 5")
    within(
        5,
        pane_switch(gm, "Squad"),
        gm.get_by_role("link", name="Conceição, Stealth 3"),
        gm.get_by_role("dialog").get_by_role("link", name="Officer"),
        choice(gm, "Passive: unaware"),
        lambda: expect(gm.locator(".preview")).to_contain_text("Officer: Awareness 5"),
        button(gm, "Send request"),
    )
    expect(ana.locator(".call")).to_contain_text("Stealth · against Officer")
    expect(ana.locator(".call")).not_to_contain_text("%")


def test_the_dashboard_fits_a_laptop_and_the_roll_button_is_under_a_thumb(gm, ana, cast):
    for name in ("Olga", "Amadeu", "Benedito"):
        make_character(
            cast.campaign, name, {}, make_seat(cast.campaign, name)
        ).participations.create(mission=cast.campaign.mission)
    on_the_table(cast, marsh())
    for _ in range(8):
        roll(by=cast.ana, character_id=cast.driver.id, terms=marsh())
    from_the_grid(gm, "Conceição, Piloting 4")
    gm.get_by_role("button", name="Difficulty 0").click()

    expect(gm.locator(".grid")).to_be_in_viewport(ratio=0.99)
    to_pane(gm, "Now")
    for part in ("#bar", "#waiting", "#obstacles", "#npcs", "#write", "#log .entry >> nth=-1"):
        expect(gm.locator(part)).to_be_in_viewport(ratio=0.99)
    assert gm.evaluate("document.documentElement.scrollHeight <= innerHeight")
    thumb = ana.get_by_role("button", name="Roll Piloting")
    expect(thumb).to_be_in_viewport(ratio=1)
    assert thumb.bounding_box()["y"] > ana.viewport_size["height"] * 2 / 3


def test_a_post_takes_one_tap_a_whisper_three_and_a_copy_for_the_forum_two(gm, ana, cast):
    within(1, lambda: box(ana).fill("- Halt!"), button(ana, "Send"))
    expect(box(ana)).to_have_value("")
    expect(ana.get_by_role("link", name="Roll", exact=True)).to_be_visible()
    post = newest_entry(gm)
    within(2, post.get_by_text("Halt!"), post.get_by_role("link", name="Copy for the forum"))
    expect(gm.locator(".toast")).to_contain_text("opied")
    within(
        3,
        lambda: box(ana).fill("I pocket it."),
        ana.locator("#write-to summary"),
        ana.get_by_label("Only the GM"),
        button(ana, "Send"),
    )
    expect(newest_entry(gm)).to_contain_text("I pocket it.")
    assert texts(cast.bia) == ["- Halt!"]


def test_a_prepared_scene_opens_in_two_taps_its_post_in_one_and_six_alike_in_three(gm, ana, cast):
    scene_for(cast, name="The road")
    farm = scene_for(cast, name="The farm", prepared=True)
    prepare_post(by=cast.gm, scene_id=farm.id, text="A dog barks.")
    within(2, scene_menu(gm), button(gm, "Open The farm"))
    within(1, button(gm, "Release"))
    expect(newest_entry(ana)).to_contain_text("A dog barks.")
    within(
        3,
        gm.get_by_role("link", name="New NPC"),
        lambda: gm.get_by_label("Name", exact=True).fill("Guard"),
        lambda: gm.get_by_label("How many").fill("6"),
        choice(gm, "Awareness"),
        button(gm, "Create"),
    )
    expect(gm.locator("#npcs li", has_text="Guard")).to_have_count(6)
    within(2, gm.get_by_role("link", name="Close the mission"), button(gm, "Close the mission"))
    expect(ana.get_by_role("heading", level=1)).to_have_text("Between missions")


def test_her_sheet_and_the_briefing_are_one_tap_away(ana, cast):
    mission = missions.prepare(by=cast.gm, name="The bridge", briefing="Take it before dawn.")
    start_mission(by=cast.gm, mission_id=mission.id)
    within(1, pane_switch(ana, "Briefing"))
    expect(ana.locator("#briefing")).to_contain_text("Take it before dawn.")
    expect(ana.locator("#briefing")).to_be_in_viewport()
    within(1, ana.get_by_role("link", name="My sheet"))
    expect(ana.get_by_role("heading", level=1)).to_contain_text("Conceição")


def test_a_condition_is_put_on_someone_outside_a_fight_in_three_taps(gm, ana):
    hit_points = gm.get_by_role("link", name="Conceição, Hit points")
    within(3, pane_switch(gm, "Squad"), hit_points, button(gm, "In cover"))
    expect(own_pools(ana)).to_contain_text("In cover")


def test_the_grid_holds_eight_long_names_on_a_small_phone(screen, cast):
    for name in LONG_NAMES[:6]:
        make_character(cast.campaign, name, {}, make_seat(cast.campaign, name))
    gm = sit_down(screen(cast.gm, phone=True, viewport=SMALL_PHONE), cast)
    to_pane(gm, "Squad")
    names = gm.locator(".grid thead a")
    assert len(set(names.all_inner_texts())) == 8
    boxes = [name.bounding_box() for name in names.all()]
    assert all(each["x"] >= 0 and each["x"] + each["width"] <= 360 for each in boxes)
    assert all(
        left["x"] + left["width"] <= right["x"]
        for left, right in zip(boxes, boxes[2:], strict=False)
    )
    assert gm.locator(".grid td").first.bounding_box()["width"] >= 44
    assert gm.locator("#squad-pane").evaluate("pane => pane.scrollWidth <= pane.clientWidth")
