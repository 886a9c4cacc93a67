"""The story has most of the table, and little else is in view."""

from types import SimpleNamespace

import pytest
from django.utils import translation
from playwright.sync_api import expect

from campaigns.models import Role
from campaigns.pictures.places import pin_picture
from characters.points.missions import start_mission
from config.demo.campaign import make_demo
from config.demo.story import tell_story
from tests.browser.inspection import SMALL_PHONE
from tests.browser.table import box, choice, pane_switch, sit_down, story, to_pane
from tests.pictures.samples import stored
from tests.rolls.play import log_of
from tests.rolls.story.telling import say, scene_for

pytestmark = pytest.mark.once

# What can be tapped and is on the screen, outside the story. The site's own bar counts too.
CONTROLS_IN_VIEW = """() => [...document.querySelectorAll(
    "a[href], button, summary, select, textarea, input:not([type=hidden])"
)].filter(control => {
    const { left, top, width, height } = control.getBoundingClientRect();
    const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
    return control.contains(onTop) && !control.closest("#log");
}).map(control => (control.ariaLabel || control.textContent).replace(/\\s+/g, " ").trim())"""
FILLED_BUTTONS = """() => [...document.querySelectorAll("main .button")].filter(button =>
    button.checkVisibility() && getComputedStyle(button).backgroundColor === "rgb(74, 85, 39)"
).map(button => button.textContent.trim())"""


@pytest.fixture
def demo(db):
    with translation.override("pt-br"):
        made = make_demo(rolls=4)
        tell_story(made)
    gm = made.campaign.members.get(role=Role.GM)
    return SimpleNamespace(campaign=made.campaign, gm=gm, player=made.players[0].character.player)


def test_at_the_demos_table_the_story_has_most_of_the_screen_and_thirty_controls_at_most(
    screen, demo
):
    gm = sit_down(screen(demo.gm, locale="pt-BR"), demo)
    for scene_id in (
        None,
        *demo.campaign.scenes.filter(status="open").values_list("id", flat=True),
    ):
        if scene_id:
            gm.goto(f"/c/{demo.campaign.id}/?scene={scene_id}")
        assert story(gm).bounding_box()["width"] >= 0.6 * gm.viewport_size["width"]
        controls = gm.evaluate(CONTROLS_IN_VIEW)
        assert 15 < len(controls) <= 30, controls
        expect(gm.locator(".pane:visible")).to_have_count(1)
    gm.locator(".pane-switch[data-pane=squad]").click()
    assert len(gm.evaluate(CONTROLS_IN_VIEW)) > 30

    player = sit_down(screen(demo.player, phone=True, locale="pt-BR"), demo)
    assert story(player).bounding_box()["height"] >= 0.65 * player.viewport_size["height"]


def test_plain_talk_has_no_filled_button_and_no_round_until_there_is_a_post_to_send(screen, cast):
    start_mission(by=cast.gm, name="The bridge")
    say(cast.ana, "- Halt!", cast.driver)
    for member in (cast.gm, cast.ana):
        page = sit_down(screen(member), cast)
        box(page).focus()
        assert page.evaluate(FILLED_BUTTONS) == []
        expect(page.locator("#bar")).to_have_text("The bridge")
        box(page).fill("Who goes there?")
        assert page.evaluate(FILLED_BUTTONS) == ["Send"]


def test_a_players_skills_show_one_chance_each_at_the_difficulty_she_picks(screen, cast):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    ana.get_by_role("link", name="Roll", exact=True).click()
    piloting = ana.get_by_role("button", name="Piloting 4")
    expect(piloting).to_have_text("Piloting 4 55%")
    expect(ana.get_by_role("button", name="Charisma")).to_be_hidden()
    choice(ana, "1").check()
    expect(piloting).to_have_text("Piloting 4 72%")
    piloting.click()
    expect(story(ana)).to_contain_text("Piloting")
    assert log_of(cast.ana)[0].content.sides[1].modifier == 1


def test_a_newly_pinned_picture_gives_a_sign_on_a_phone_until_it_is_seen(screen, cast):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    now = pane_switch(ana, "Now")
    for description in ("The mill", "The bridge"):
        expect(now).to_have_attribute("data-count", "")
        pin_picture(by=cast.gm, picture_ids=[stored(cast.gm, description).id])
        expect(now).to_have_attribute("data-count", "1")
        to_pane(ana, "Now")
        expect(ana.locator("#pinned")).to_contain_text(description)
        now.click()
        sit_down(ana, cast)


def test_a_long_count_stands_beside_the_scenes_name_and_no_field_makes_ios_zoom(screen, cast):
    road = scene_for(cast, name="The long road to Montese")
    for number in range(45):
        say(cast.gm, f"Milestone {number}.\n\nAnd more.", scene=road)
    ana = sit_down(screen(cast.ana, phone=True, viewport=SMALL_PHONE), cast)
    name, count = (ana.locator(each).bounding_box() for each in ("h1", "#unread-badge .count"))
    assert name["width"] > 80
    assert name["x"] + name["width"] <= count["x"]

    box(ana).focus()
    sizes = ana.locator("#write :is(select, textarea)").evaluate_all(
        "fields => fields.map(field => parseFloat(getComputedStyle(field).fontSize))"
    )
    assert len(sizes) == 4
    assert min(sizes) >= 16


def test_nothing_lies_under_the_notch_of_a_phone_on_its_side(screen, cast):
    ana = screen(cast.ana, phone=True, viewport={"width": 844, "height": 390})
    insets = {"left": 47, "right": 47, "bottom": 21}
    ana.context.new_cdp_session(ana).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    for path in ("", "sheets/"):
        ana.goto(f"/c/{cast.campaign.id}/{path}")
        controls = ana.locator(":is(a:not(.skip), button, summary, textarea):visible").all()
        boxes = [each.bounding_box() for each in controls]
        assert min(each["x"] for each in boxes) >= 47
        assert max(each["x"] + each["width"] for each in boxes) <= 844 - 47


def test_a_dialogs_button_stays_above_the_keyboard(screen, cast):
    gm = sit_down(screen(cast.gm, phone=True), cast)
    to_pane(gm, "Now")
    gm.get_by_role("link", name="New obstacle").click()
    expect(gm.get_by_role("dialog")).to_be_visible()
    # A stand-in for the keyboard, which shrinks the visual viewport and not the page.
    gm.evaluate("""() => {
        Object.defineProperty(visualViewport, "height", { value: 480 });
        visualViewport.dispatchEvent(new Event("resize"));
    }""")
    for part in (gm.get_by_role("dialog"), gm.get_by_role("button", name="Prepare in secret")):
        place = part.bounding_box()
        assert place["y"] >= 0
        assert place["y"] + place["height"] <= 480
