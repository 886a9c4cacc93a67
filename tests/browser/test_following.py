"""Open pages follow the game with no reload by hand, or say that they cannot."""

import pytest
from playwright.sync_api import expect

from campaigns.actions import locked
from campaigns.group import seats
from campaigns.live.screens import Screen
from characters.sheets import house_rules
from rolls.checks.free import roll_free
from rolls.notify.discord import hooks
from tests.browser.table import newest_entry, sit_down
from tests.buffering_proxy import buffering_proxy
from tests.rolls.play import ask, marsh

pytestmark = pytest.mark.once


def opened(page, address):
    page.goto(address)
    expect(page.locator("#connection")).to_have_attribute("data-state", "open")
    return page


def test_a_request_arrives_and_is_answered_with_no_fetch(screen, cast):
    ana, fetched = sit_down(screen(cast.ana, phone=True), cast), []
    ana.on("request", lambda request: fetched.append((request.method, request.url)))
    ask(cast, marsh(), cast.driver)
    ana.get_by_role("button", name="Roll Piloting").tap()
    expect(ana.locator(".call")).to_have_count(0)
    assert [method for method, url in fetched if "/static/" not in url] == ["POST"]


def test_a_failed_update_shows_a_warning_and_the_request_still_arrives(screen, cast, monkeypatch):
    ana = sit_down(screen(cast.ana, phone=True), cast)
    with monkeypatch.context() as broken:
        broken.setattr(Screen, "draw_panels", lambda *arguments: 1 / 0)
        ask(cast, marsh(), cast.driver)
        expect(ana.locator("#connection")).to_have_text("No connection. Trying again…")
    expect(ana.get_by_role("button", name="Roll Piloting")).to_be_visible()
    expect(ana.locator("#connection")).to_have_attribute("data-state", "open")


def test_a_change_of_role_and_a_removal_reach_the_open_page(screen, cast):
    gm, ana = sit_down(screen(cast.gm), cast), sit_down(screen(cast.ana), cast)
    seats.change_role(by=cast.gm, seat_id=cast.ana.id, role="gm")
    expect(ana.locator("#tools")).to_be_visible()

    seats.change_role(by=cast.ana, seat_id=cast.gm.id, role="player")
    expect(gm.locator(".grid")).to_have_count(0)
    expect(gm.get_by_role("link", name="Roll", exact=True)).to_be_visible()

    seats.remove_member(by=cast.ana, seat_id=cast.gm.id)
    expect(gm.locator("#connection")).to_contain_text("no longer in this campaign")
    expect(gm.get_by_role("link", name="Roll", exact=True)).to_have_count(0)
    expect(gm.get_by_role("main").get_by_role("link")).to_have_text("My campaigns")


def test_home_and_the_history_follow(screen, cast):
    home = opened(screen(cast.ana, phone=True), "/")
    history = opened(screen(cast.ana), f"/c/{cast.campaign.id}/history/")
    ask(cast, marsh(), cast.driver)
    roll_free(by=cast.bia, expression="1d6 grenade")
    expect(home.locator("#waiting")).to_contain_text("Roll Piloting for Conceição")
    expect(history.locator("#found")).to_contain_text("grenade")

    seats.seat_user(campaign=cast.outsider.campaign, user=cast.ana.user)
    expect(home.locator("#campaigns .folder")).to_have_count(2)


def test_the_discord_page_follows(screen, cast):
    gm = opened(screen(cast.gm), f"/c/{cast.campaign.id}/discord/")
    address = f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}"
    hooks.save_hook(by=cast.gm, address=address, site="https://quartel.example")
    expect(gm.locator("#hook")).to_contain_text("Connecting")
    hooks.remove_hook(by=cast.gm)
    expect(gm.locator("#hook")).to_have_count(0)


def test_an_open_builder_takes_new_house_rules_and_keeps_the_text_and_the_caret(screen, cast):
    ana = opened(screen(cast.ana), f"/c/{cast.campaign.id}/sheets/new/")
    ana.get_by_label("Backstory").press_sequentially("She drove")
    house_rules.set_points(by=cast.gm, budget=40, cap=10, award=4, trusts_purchases=False)
    expect(ana.get_by_label("Points left")).to_have_text("40")
    expect(ana.get_by_label("Backstory")).to_be_focused()
    ana.keyboard.type(" a bus.")
    expect(ana.get_by_label("Backstory")).to_have_value("She drove a bus.")


def test_a_builder_that_reloads_while_it_saves_keeps_the_text(screen, cast):
    ana, held = opened(screen(cast.ana), f"/c/{cast.campaign.id}/sheets/new/"), []
    address, backstory = ana.url, ana.get_by_role("textbox", name="Backstory")
    ana.route(address, lambda route: held.append(route) if len(held) < 2 else route.continue_())
    with ana.expect_request(address):
        backstory.fill("She drove")
    with ana.expect_request(address):
        house_rules.set_points(by=cast.gm, budget=40, cap=10, award=4, trusts_purchases=False)
    while len(held) < 2:
        ana.wait_for_timeout(10)
    save, reload = held
    drawn_before_the_save = reload.fetch()
    with ana.expect_request_finished(lambda request: request.method == "POST"):
        save.continue_()
    ana.wait_for_timeout(200)  # a page that is unloading cannot be asked whether it has the answer
    reload.fulfill(response=drawn_before_the_save)
    expect(ana.get_by_label("Points left")).to_have_text("40")
    expect(backstory).to_have_value("She drove")
    expect(ana.locator("#save-state")).to_have_text("Saved")
    expect(ana.locator("#conflict")).to_be_hidden()


def test_after_170_missed_entries_the_rest_are_a_scroll_away(screen, cast):
    ana = sit_down(screen(cast.ana), cast)
    ana.context.set_offline(True)
    with locked(cast.campaign):
        for number in range(1, 171):
            roll_free(
                by=(cast.bia, cast.gm)[number % 2],
                expression=f"1d6 shot{number}",
                visibility="public",
            )
    ana.context.set_offline(False)
    expect(newest_entry(ana)).to_contain_text("shot170")
    expect(ana.locator("#log .entry").first).to_be_in_viewport()

    ana.get_by_role("button", name="Go to the end").click()
    roll_free(by=cast.bia, expression="1d6 shot171", visibility="public")
    expect(ana.locator("#log .entry-title").first).to_have_text("shot22")

    ana.locator("#log").evaluate("log => log.scrollTop = 0")
    expect(ana.locator(".entry-title")).to_have_text([f"shot{n}" for n in range(1, 172)])


def test_the_table_follows_behind_a_proxy_that_holds_each_reply(screen, cast, server):
    with buffering_proxy(server) as url:
        ana = opened(screen(cast.ana, phone=True), f"{url}/c/{cast.campaign.id}/")
        roll_free(by=cast.bia, expression="1d6 grenade")
        expect(newest_entry(ana)).to_contain_text("grenade")
        ask(cast, marsh(), cast.driver)
        ana.get_by_role("button", name="Roll Piloting").tap()
        expect(ana.locator("#log .entry")).to_have_count(2)
        expect(ana.locator(".call")).to_have_count(0)
        expect(ana.locator("#connection")).to_be_empty()
        assert cast.ana.presences.exists()
        ana.close()
