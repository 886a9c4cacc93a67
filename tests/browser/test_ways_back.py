import pytest
from playwright.sync_api import expect

from rolls.obstacles import requests
from tests.campaigns.doors import at
from tests.rolls.play import ask, marsh

pytestmark = pytest.mark.once


def test_home_drops_an_answered_request_after_back_and_on_return_to_its_tab(screen, cast):
    first, second = (ask(cast, marsh(), cast.driver, name=name).request for name in "AB")
    phone = screen(cast.ana, phone=True)
    phone.goto("/")
    errands = phone.locator("#waiting a")
    expect(errands).to_have_count(2)

    errands.first.click()
    phone.wait_for_url("**/requests/**")
    requests.answer(by=cast.ana, request_id=first.id)
    phone.go_back()
    expect(errands).to_have_count(1)

    requests.answer(by=cast.ana, request_id=second.id)
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.locator("#waiting")).to_be_hidden()


def test_from_the_gms_link_to_a_new_password_and_a_recovery_code(screen, cast):
    gm, phone = screen(cast.gm), screen(phone=True)
    gm.goto(at(cast.gm, "people/"))
    gm.get_by_role("link", name="Edit ana").click()
    gm.get_by_role("button", name="Link for a new password").click()

    phone.goto(gm.locator(".secret").inner_text())
    phone.get_by_label("New password").fill("senta a pua agora")
    phone.get_by_role("button", name="Save and sign in").click()
    phone.get_by_role("link", name="Make a recovery code").click()
    phone.get_by_label("Current password").fill("senta a pua agora")
    phone.get_by_role("button", name="Make a recovery code").click()

    expect(phone.locator(".secret")).to_be_visible()
    expect(phone.get_by_text("You have a recovery code.")).to_be_attached()
