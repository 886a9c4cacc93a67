"""Push needs the full Chromium, since the headless shell shows no notifications.

No browser here can reach a real push service. So subscribing is acted out in the page, and what the
stand-in service receives is handed to the service worker through the DevTools protocol.
"""

import json

import pytest
from playwright.sync_api import expect, sync_playwright

from rolls.notify.models import Subscription
from tests.chromium import MISSING_FULL, launch, program
from tests.live_server import wait_until
from tests.rolls.notify.calling import stand_in_push_service, time_passes
from tests.rolls.notify.push_service import Device
from tests.rolls.play import ask, marsh

pytestmark = pytest.mark.once
SUBSCRIBING = """
const { endpoint, ...keys } = %s;
const made = { endpoint, toJSON: () => ({ endpoint, keys }), unsubscribe: async () => delete localStorage.made };
PushManager.prototype.subscribe = async ({ applicationServerKey }) => (localStorage.made = applicationServerKey) && made;
PushManager.prototype.getSubscription = async () => (localStorage.made ? made : null);
"""  # noqa: E501
# As older versions of Firefox send it, the event names neither subscription.
RENEWING = """({ endpoint, ...keys }) => new Promise((waitUntil) => {
    PushManager.prototype.subscribe = async () => ({ toJSON: () => ({ endpoint, keys }) });
    const event = Object.assign(new Event("pushsubscriptionchange"), { waitUntil });
    dispatchEvent(event);
    waitUntil();
})"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({ title, body, data }) => [title, body, data.url])"""


@pytest.fixture(scope="module")
def chromium():
    if not program(full=True):
        pytest.skip(MISSING_FULL)
    with sync_playwright() as playwright:
        browser = launch(playwright, full=True)
        yield browser
        browser.close()


def test_a_player_switches_push_on_and_the_service_worker_shows_her_request(server, cast, screen):
    with stand_in_push_service() as push:
        phone, ana = Device(push), screen(cast.ana, phone=True, permissions=["notifications"])
        ana.add_init_script(SUBSCRIBING % json.dumps(phone.subscription))
        tools, workers = ana.context.new_cdp_session(ana), []
        tools.on("ServiceWorker.workerRegistrationUpdated", workers.append)
        tools.send("ServiceWorker.enable")
        ana.goto("/notifications/")
        ana.get_by_role("button", name="Switch notifications on").click()
        expect(ana.get_by_text("Notifications are on")).to_be_visible()
        asked = ask(cast, marsh(), cast.driver).request
        time_passes()

    (data,) = phone.received
    (worker,) = workers[-1]["registrations"]
    to = {"origin": server, "registrationId": worker["registrationId"]}
    tools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(data)})

    ((title, text, url),) = wait_until(lambda: ana.evaluate(SHOWN))
    assert (title, text) == ("Monte Castello", "Roll Piloting for Conceição")
    assert url.startswith(server) and str(asked.id) in url
    assert ana.evaluate("caches.keys()") == []
    assert tools.send("Page.getAppManifest")["errors"] == []
    ana.reload()
    ana.get_by_role("button", name="Switch off").click()
    expect(ana.get_by_role("button", name="Switch notifications on")).to_be_focused()
    assert not Subscription.objects.exists()


def test_a_browser_that_replaces_its_subscription_is_still_called(server, cast, screen):
    with stand_in_push_service() as push:
        before, after = Device(push), Device(push)
        ana = screen(cast.ana, phone=True, permissions=["notifications"])
        ana.add_init_script(SUBSCRIBING % json.dumps(before.subscription))
        ana.goto("/notifications/")
        with ana.context.expect_event("serviceworker") as started:
            ana.get_by_role("button", name="Switch notifications on").click()
        expect(ana.get_by_text("Notifications are on")).to_be_visible()

        started.value.evaluate(RENEWING, after.subscription)
        ask(cast, marsh(), cast.driver)
        time_passes()

    assert (len(before.texts), len(after.texts)) == (0, 1)


def test_the_page_says_why_push_cannot_work(server, cast, screen):
    reasons = {
        "Object.defineProperty(window, 'isSecureContext', { value: false })": "plain HTTP",
        "delete window.PushManager; navigator.standalone = false": "Add to Home Screen",
        "delete window.PushManager": "cannot receive notifications",
        "Object.defineProperty(Notification, 'permission', { value: 'denied' })": "site settings",
    }
    for browser, reason in reasons.items():
        ana = screen(cast.ana, phone=True)
        ana.add_init_script(browser)
        ana.goto("/notifications/")
        expect(ana.locator("[data-state]:visible")).to_contain_text([reason])
        expect(ana.get_by_role("button", name="Switch")).to_have_count(0)
        ana.close()


COUNTING_NOTES = """
window.notes = 0;
OscillatorNode.prototype.start = () => notes++;
OscillatorNode.prototype.stop = () => {};
"""


def test_the_title_counts_the_sound_plays_and_only_a_touch_counts_as_seen(server, cast, screen):
    with stand_in_push_service() as push:
        phone, ana = push.device_of(cast.ana), screen(cast.ana)
        ana.add_init_script(COUNTING_NOTES)
        ana.clock.install()
        ana.goto("/notifications/")
        ana.get_by_label("Play a sound").check()
        ana.goto("/")
        ana.get_by_role("heading", name="My campaigns").click()

        ask(cast, marsh(), cast.driver)
        expect(ana).to_have_title("(1) My campaigns · Quartel")
        assert ana.evaluate("notes") == 2
        time_passes()
        assert len(phone.texts) == 1

        ask(cast, marsh(), cast.driver)
        expect(ana).to_have_title("(2) My campaigns · Quartel")
        with ana.expect_response("**/seen/"):
            ana.keyboard.press("Shift")
        time_passes()
        assert len(phone.texts) == 1

    ana.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    ana.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ask(cast, marsh(), cast.driver)
    ana.clock.fast_forward(30_000)
    expect(ana).to_have_title("(3) My campaigns · Quartel")
    assert ana.evaluate("notes") == 6
