import pytest
from playwright.sync_api import expect

from campaigns.group.seats import remove_member
from characters.points.missions import start_mission
from rolls.checks.free import roll_free
from rolls.models import Entry
from rolls.obstacles import obstacles
from tests.browser.table import (
    box,
    from_the_grid,
    newest_entry,
    sit_down,
    tick,
)
from tests.live_server import wait_until
from tests.rolls.play import HIGH, LOW, ask, marsh, on_the_table, try_it

HIDE_TAB = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def ana(screen, cast):
    return sit_down(screen(cast.ana, phone=True), cast)


def rolls(cast, *labels):
    for label in labels:
        roll_free(by=cast.bia, expression=f"1d6 {label}")


def titles(page):
    return page.locator("#log .entry-title")


def test_a_lost_connection_shows_and_each_missed_roll_arrives_once(ana, cast):
    rolls(cast, "first")
    expect(titles(ana)).to_have_text(["first"])

    ana.context.set_offline(True)
    expect(ana.locator("#connection")).to_have_text("No connection. Trying again…")
    rolls(cast, "second", "third")
    ask(cast, marsh(), cast.driver)
    ana.context.set_offline(False)

    expect(ana.locator("#connection")).to_contain_text("Connected again")
    expect(titles(ana)).to_have_text(["first", "second", "third"])
    expect(ana.locator(".call")).to_be_visible()


def test_a_sleeping_phone_holds_no_stream_and_catches_up_past_a_proxys_502(ana, cast):
    wait_until(cast.ana.presences.exists)
    ana.evaluate(HIDE_TAB, True)
    wait_until(lambda: not cast.ana.presences.exists())
    rolls(cast, "first", "second")
    ana.route("**/stream/*", lambda route: route.fulfill(status=502), times=2)
    ana.evaluate(HIDE_TAB, False)
    expect(titles(ana)).to_have_text(["first", "second"])


def test_text_focus_and_scroll_survive_live_updates(screen, cast):
    rolls(cast, *["old"] * 28)
    gm = sit_down(screen(cast.gm), cast)
    tick(gm, "to", "ana")
    box(gm).press_sequentially("The bridge is")
    gm.locator("#log").evaluate("log => log.scrollTop = 100")
    being_read = gm.locator(f"#{gm.locator('#log .entry').nth(9).get_attribute('id')}")
    place = being_read.bounding_box()["y"]

    rolls(cast, "new")
    on_the_table(cast, marsh())
    expect(titles(gm).last).to_have_text("new")
    expect(gm.locator("#obstacles")).to_contain_text("The marsh")

    assert being_read.bounding_box()["y"] == pytest.approx(place, abs=1)
    gm.keyboard.type(" mined.")
    gm.keyboard.press("Control+Enter")
    expect(newest_entry(gm)).to_contain_text("Whisper to ana")
    expect(newest_entry(gm)).to_contain_text("The bridge is mined.")
    expect(gm.get_by_placeholder("Narrate…")).to_have_value("")

    gm.keyboard.type("Dawn breaks.")  # After a whisper, the next post is for everyone.
    gm.keyboard.press("Control+Enter")
    expect(newest_entry(gm)).to_contain_text("Dawn breaks.")
    expect(newest_entry(gm)).to_contain_text("Narration")
    expect(newest_entry(gm)).not_to_contain_text("Whisper")


def test_half_typed_dice_survive_the_next_round(ana, cast):
    cast.campaign.players_enter_dice = True
    cast.campaign.save()
    start_mission(by=cast.gm, name="The bridge")
    try_it(cast.bia, on_the_table(cast, marsh()), cast.scout, LOW, HIGH)
    ask(cast, marsh(), cast.driver)
    ana.locator(".call").get_by_text("I rolled physical dice").tap()
    ana.locator(".call").get_by_label("Your faces").press_sequentially("66")
    obstacles.advance_round(by=cast.gm)
    expect(ana.locator("#bar")).to_contain_text("Round 2")
    ana.keyboard.type("6\n")
    expect(newest_entry(ana)).to_contain_text("Critical success")
    expect(newest_entry(ana)).to_contain_text("Physical dice")


def test_a_request_tapped_in_two_tabs_is_one_roll(screen, cast):
    ask(cast, marsh(), cast.driver)
    first, second = screen(cast.ana), screen(cast.ana)
    second.route("**/stream/*", lambda route: route.abort())
    for tab in (first, second):
        tab.goto(f"/c/{cast.campaign.id}/")
    first.get_by_role("button", name="Roll Piloting").dblclick()
    expect(titles(first)).to_have_count(1)
    second.get_by_role("button", name="Roll Piloting").dispatch_event("click")
    expect(second.locator("#toasts")).to_contain_text("already answered")
    assert Entry.objects.count() == 1


def test_a_refused_roll_names_the_cause_and_keeps_the_form(screen, cast):
    gm = sit_down(screen(cast.gm), cast)
    from_the_grid(gm, "Conceição, Piloting 4")
    gm.get_by_role("link", name="More options").click()
    gm.get_by_label("Name it as an obstacle").fill("The marsh")
    gm.get_by_role("radio", name="5").evaluate("radio => { radio.value = 6; radio.checked = true }")
    gm.get_by_role("button", name="Send request").click()
    expect(gm.get_by_role("alert")).to_have_text("Difficulty must be from 0 to 5, not 6.")
    expect(gm.get_by_label("Name it as an obstacle")).to_have_value("The marsh")


def test_a_roll_for_someone_elses_character_is_refused_and_keeps_the_form(ana, cast):
    ana.get_by_role("link", name="Roll", exact=True).tap()
    ana.get_by_role("link", name="More for Piloting").tap()
    ana.get_by_text("More options").tap()
    ana.get_by_label("Note").fill("Borrowing the jeep.")
    ana.locator("#dialog [name=character]").evaluate(
        "(field, id) => field.value = id", str(cast.scout.id)
    )
    ana.get_by_role("button", name="Difficulty 0").tap()
    expect(ana.get_by_role("alert")).to_contain_text("Tião is not your character")
    expect(ana.get_by_label("Note")).to_have_value("Borrowing the jeep.")


def test_unknown_notation_is_refused_with_its_position_and_then_mended(ana):
    ana.get_by_role("link", name="Roll", exact=True).tap()
    ana.get_by_role("link", name="Free roll").tap()
    ana.get_by_label("Dice", exact=True).fill("3D6 q1")
    ana.keyboard.press("Enter")
    expect(ana.get_by_role("alert")).to_contain_text("At position 5")
    ana.get_by_label("Dice", exact=True).fill("3D6 + 4 grenade")
    ana.keyboard.press("Enter")
    expect(titles(ana)).to_have_text(["grenade"])
    expect(ana.locator("#announcer")).to_contain_text("grenade")


SENT_AS_SOON_AS_SHOWN = """() => new MutationObserver((_, observer) => {
  const field = document.getElementById("free-expression");
  if (!field) return;
  observer.disconnect();
  field.value = "3D6 q1";
  field.form.requestSubmit();
}).observe(document.getElementById("dialog"), { childList: true })"""


def test_a_dialog_keeps_a_form_that_is_sent_the_moment_it_shows(ana):
    ana.evaluate(SENT_AS_SOON_AS_SHOWN)
    ana.get_by_role("link", name="Roll", exact=True).tap()
    ana.get_by_role("link", name="Free roll").tap()
    expect(ana.get_by_role("dialog").get_by_role("alert")).to_contain_text("At position 5")
    expect(ana.get_by_label("Dice", exact=True)).to_have_value("3D6 q1")


def test_a_skill_tapped_on_the_sheet_shows_its_result_there(screen, cast):
    ana = screen(cast.ana, phone=True)
    ana.goto(f"/c/{cast.campaign.id}/sheets/{cast.driver.id}/")
    ana.get_by_role("link", name="Piloting 4").tap()
    ana.get_by_role("button", name="Difficulty 3").tap()
    expect(ana.get_by_role("dialog").locator(".die")).to_have_count(6)


def test_a_removed_player_is_told_why_the_table_went_quiet(ana, cast):
    remove_member(by=cast.gm, seat_id=cast.ana.id)
    expect(ana.locator("#connection")).to_contain_text("no longer in this campaign")
