"""A device's subscription over the weeks: renewed, ended, or made again at a new address."""

import pytest
from django.urls import reverse

from campaigns.accounts.sessions import BROWSER_KEY
from tests.cast import signed_in
from tests.rolls.notify.calling import time_passes
from tests.rolls.notify.push_service import Device
from tests.rolls.play import ask, marsh

PHONE = "Mozilla/5.0 (Linux; Android 10; K) Chrome/{}.0.0.0 Mobile Safari/537.36"
LAPTOP = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
STOPPED = "Notifications stopped on one of your devices"


@pytest.fixture
def switch_on(cast, push, settings):
    settings.ALLOWED_HOSTS = ["testserver", ".trycloudflare.com"]

    def switch_on(browser, evening="first"):
        client = signed_in(cast.ana, host=f"{evening}.trycloudflare.com")
        session = client.session
        session[BROWSER_KEY] = browser
        session.save()
        device = Device(push, client)
        assert device.subscribe().status_code == 204
        return device

    return switch_on


def call_ana(cast):
    ask(cast, marsh(), cast.driver)
    time_passes()


def home_of(member):
    return signed_in(member).get("/").text


def test_after_three_shared_evenings_each_of_her_devices_is_called_once(cast, switch_on):
    devices = [switch_on(LAPTOP), *(switch_on(PHONE.format(n), f"e{n}") for n in (140, 141, 142))]
    call_ana(cast)
    assert [len(device.texts) for device in devices] == [1, 0, 0, 1]


def test_two_phones_of_one_make_at_one_address_are_both_called(cast, switch_on):
    phones = [switch_on(PHONE), switch_on(PHONE)]
    call_ana(cast)
    assert [len(phone.texts) for phone in phones] == [1, 1]


@pytest.mark.parametrize("then", ["switches on", "installs anew", "dismisses it"])
def test_home_tells_her_that_her_phone_is_no_longer_called(cast, push, switch_on, then):
    phone = switch_on(PHONE)
    assert STOPPED not in home_of(cast.ana)
    push.replies = [(410, {})]
    call_ana(cast)
    call_ana(cast)

    assert len(push.calls) == 1
    assert STOPPED in home_of(cast.ana) and STOPPED not in home_of(cast.bia)
    assert 'data-endpoint=""' in phone.client.get("/notifications/").text
    if then == "switches on":
        phone.subscribe()
    elif then == "installs anew":
        switch_on(PHONE)
    else:
        signed_in(cast.ana).post(reverse("notify:dismiss"))
    assert STOPPED not in home_of(cast.ana)


def test_only_a_browser_that_was_switched_on_may_renew_itself(cast, push):
    phone, push.replies = push.device_of(cast.ana), [(410, {})]
    call_ana(cast)
    renewal = reverse("notify:renewal")

    assert phone.client.get(renewal).json()["key"]
    assert signed_in(cast.ana).get(renewal).json() == {}
