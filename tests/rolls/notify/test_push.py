import sys
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from py_vapid import Vapid

from rolls import background
from rolls.background import Background
from rolls.notify import outbox
from rolls.notify.models import Notification, PushKey, Subscription
from rolls.notify.push import service
from tests.cast import signed_in
from tests.live_server import wait_until
from tests.rolls.history.saga import rolled
from tests.rolls.notify.calling import look, send_what_is_due, time_passes
from tests.rolls.notify.push_service import Device, claims_in
from tests.rolls.play import ask, marsh

ROLL = "Roll Piloting for Conceição"
PASSWORD = "a long and rare one"


def seconds_to_wait():
    return (Notification.objects.get().due_at - timezone.now()).total_seconds()


def test_each_device_of_the_player_asked_and_no_other_can_read_her_notification(cast, push):
    phone, laptop, bias, gms = map(push.device_of, (cast.ana, cast.ana, cast.bia, cast.gm))
    asked = ask(cast, marsh(), cast.driver).request
    time_passes()

    assert [each.texts for each in (phone, laptop, bias, gms)] == [[ROLL], [ROLL], [], []]
    (notification,) = phone.received
    page = reverse("table:request", args=[cast.campaign.id, asked.id])
    assert notification["title"] == "Monte Castello"
    assert notification["url"] == f"http://testserver{page}"
    with pytest.raises(Exception, match="Decryption error"):
        bias.open(push.accepted[0][1])
    assert not Notification.objects.exists()


def test_it_is_signed_with_the_one_key_that_browsers_are_given(cast, push):
    pages = [signed_in(seat).get("/notifications/").text for seat in (cast.ana, cast.bia)]
    push.device_of(cast.ana)
    ask(cast, marsh(), cast.driver)
    time_passes()

    signature, key = push.calls[0]["Authorization"], PushKey.objects.get()
    claims = claims_in(push.calls[0])
    assert Vapid.verify(signature) and signature.endswith(f"k={key.public}")
    assert claims["aud"] == "https://fcm.googleapis.com"
    assert all(key.public in page and key.private not in page for page in pages)


@pytest.mark.parametrize(
    "address, subject",
    [
        ("https://rpg.example.org:8443", "https://rpg.example.org"),
        ("http://localhost:8000", "mailto:quartel@example.org"),
        ("https://localhost", "mailto:quartel@example.org"),
        ("https://192.168.0.7", "mailto:quartel@example.org"),
        ("https://laptop.local", "mailto:quartel@example.org"),
    ],
)
def test_the_server_names_itself_in_a_way_that_apple_takes(cast, push, settings, address, subject):
    phone = push.device_of(cast.ana)
    settings.PUBLIC_URL = address
    ask(cast, marsh(), cast.driver)
    time_passes()
    assert (claims_in(push.calls[0])["sub"], phone.texts) == (subject, [ROLL])


def test_it_is_in_its_readers_language(cast, push):
    phone = push.device_of(cast.ana, accept_language="pt-BR")
    ask(cast, marsh(), cast.driver)
    time_passes()
    assert "Pilotagem" in phone.texts[0]


@pytest.mark.once
@pytest.mark.parametrize(
    "host",
    ["updates.push.services.mozilla.com", "web.push.apple.com", "wns2-bl2p.notify.windows.com"],
)
def test_each_browsers_own_service_is_accepted(cast, push, host):
    answer = Device(push, signed_in(cast.ana)).subscribe(endpoint=f"https://{host}/w/?token=a%2b")
    assert answer.status_code == 204


def test_any_other_address_and_bad_keys_are_refused(cast, push):
    phone = Device(push, signed_in(cast.ana))
    addresses = [
        "http://fcm.googleapis.com/a",
        "https://push.test/a",
        "https://fcm.googleapis.com.push.test/a",
        "https://fcm.googleapis.com@push.test/a",
        "https://push.test/.push.apple.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com/a\r\nHost: push.test",
    ]
    faults = [{"endpoint": each} for each in addresses]
    faults += [{"p256dh": "B" * 87}, {"p256dh": "é"}, {"auth": "c2hvcnQ"}, {"auth": ""}]
    assert {phone.subscribe(**fault).status_code for fault in faults} == {422}
    assert not Subscription.objects.exists()


def test_a_restored_row_that_names_another_host_is_dropped_uncalled(cast, push):
    push.device_of(cast.ana)
    Subscription.objects.update(endpoint="https://push.test/a")
    ask(cast, marsh(), cast.driver)
    time_passes()
    assert (push.calls, Subscription.objects.get().has_ended) == ([], True)


@pytest.mark.parametrize("status", [404, 410])
def test_an_expired_subscription_is_dropped_and_the_other_device_is_called(cast, push, status):
    devices = [push.device_of(cast.ana), push.device_of(cast.ana)]
    push.replies = [(status, {})]
    ask(cast, marsh(), cast.driver)
    time_passes()

    (alive,) = (device for device in devices if device.texts)
    assert Subscription.objects.get(has_ended=False).endpoint == alive.subscription["endpoint"]
    assert not Notification.objects.exists()


@pytest.mark.parametrize("reply, wait", [((429, {"Retry-After": "300"}), 300), ((503, {}), 15)])
def test_a_busy_service_is_left_alone_and_then_tried_again(cast, push, reply, wait):
    phone, push.replies = push.device_of(cast.ana), [reply]
    ask(cast, marsh(), cast.driver)
    time_passes()
    assert phone.texts == [] and 0 < seconds_to_wait() <= wait and seconds_to_wait() > wait / 20
    time_passes()
    assert phone.texts == [ROLL]


@pytest.mark.parametrize("status", [403, 307])
def test_a_refusal_is_logged_and_neither_repeated_nor_followed(cast, push, caplog, status):
    push.device_of(cast.ana)
    push.replies = [(status, {"Location": "/elsewhere"})]
    ask(cast, marsh(), cast.driver)
    time_passes()
    time_passes()
    assert (len(push.calls), Subscription.objects.count()) == (1, 1)
    assert f"fcm.googleapis.com refused a notification: {status}" in caplog.text


def test_a_service_that_hangs_is_tried_again_and_given_up_in_the_end(cast, push, monkeypatch):
    monkeypatch.setattr(service, "TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr(outbox, "MOST_FAILURES", 2)
    push.hangs_for = {push.device_of(cast.ana).path}
    ask(cast, marsh(), cast.driver)
    time_passes()
    assert Notification.objects.get().failures == 1
    time_passes()
    assert not Notification.objects.exists()


def test_a_server_that_dies_while_sending_loses_nothing(cast, push, monkeypatch):
    phone = push.device_of(cast.ana)
    ask(cast, marsh(), cast.driver)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(service, "send", lambda *message: sys.exit())
        time_passes()
    send_what_is_due()
    assert phone.texts == []
    time_passes()
    assert phone.texts == [ROLL]


@pytest.mark.parametrize("ending", ["switch off", "sign out", "signed out", "new password"])
def test_push_ends_with_its_devices_sign_in_even_for_what_was_on_its_way(cast, push, ending):
    cast.ana.user.set_password(PASSWORD)
    cast.ana.user.save()
    lost, kept = push.device_of(cast.ana), push.device_of(cast.ana)
    ask(cast, marsh(), cast.driver)
    look()
    device, route = {
        "switch off": (lost, "notify:unsubscribe"),
        "sign out": (lost, "accounts:sign_out"),
        "signed out": (kept, "accounts:sign_others_out"),
        "new password": (kept, "accounts:change_password"),
    }[ending]
    device.client.post(reverse(route), {"current": PASSWORD, "password": f"{PASSWORD}, anew"})
    time_passes()

    assert (lost.texts, kept.texts, Subscription.objects.count()) == ([], [ROLL], 1)


def test_a_browser_that_changes_hands_is_called_only_for_its_new_person(cast, push):
    tablet = push.device_of(cast.ana)
    tablet.client = signed_in(cast.bia)
    tablet.subscribe()
    tablet.subscribe()
    ask(cast, marsh(), cast.driver, cast.scout)
    time_passes()
    assert tablet.texts == ["Roll Piloting for Tião"]


def test_a_server_with_no_pywebpush_says_so(cast, push, monkeypatch):
    monkeypatch.setattr(service, "is_installed", lambda: False)
    phone = Device(push, signed_in(cast.ana))
    assert 'data-key=""' in phone.client.get("/notifications/").text
    assert "must install pywebpush" in phone.subscribe().text


@pytest.mark.once
def test_a_phone_can_install_it_with_no_sign_in_and_its_worker_stores_nothing(client, db):
    assert reverse("notify:manifest") in client.get(reverse("accounts:sign_in")).text
    manifest = client.get(reverse("notify:manifest")).json()
    assert manifest["display"] == "standalone"
    assert {client.get(icon["src"])["Content-Type"] for icon in manifest["icons"]} == {"image/png"}
    worker = client.get("/service-worker.js").text
    assert '"push"' in worker and '"fetch"' not in worker and "caches" not in worker


@contextmanager
def two_servers(monkeypatch):
    for name in ("WATCHING_SECONDS", "CALLING_SECONDS"):
        monkeypatch.setattr(background, name, 0.03)
    monkeypatch.setattr(outbox, "TIME_TO_SEE", outbox.TIME_TO_SEE * 0)
    servers = [Background(), Background()]
    for server in servers:
        server.start()
    try:
        yield
    finally:
        for server in servers:
            server.stop()


def test_two_servers_call_once_across_a_restart_and_a_hang_holds_up_nobody(
    transactional_db, cast, push, monkeypatch
):
    def queries_of_a_roll():
        with CaptureQueriesContext(connection) as queries:
            rolled(cast.ana, cast.driver)
        return len(queries)

    queries_of_a_roll()
    with_no_push = queries_of_a_roll()
    anas, bias = push.device_of(cast.ana), push.device_of(cast.bia)
    push.hangs_for = {anas.path}
    ask(cast, marsh(), cast.driver)
    with two_servers(monkeypatch):
        wait_until(lambda: push.calls)
        assert queries_of_a_roll() == with_no_push
        ask(cast, marsh(), cast.scout)
        wait_until(lambda: bias.texts)
        push.awake.set()
    push.hangs_for = set()
    Notification.objects.update(due_at=timezone.now())
    with two_servers(monkeypatch):
        wait_until(lambda: not Notification.objects.exists())

    assert (anas.texts, len(bias.texts), len(push.calls)) == ([ROLL], 1, 3)
