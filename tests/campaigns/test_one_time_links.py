from datetime import timedelta

from django.test import Client
from django.utils import timezone

from campaigns.accounts import links
from campaigns.accounts.models import OneTimeLink, User
from tests.campaigns.doors import PASSWORD, join, who
from tests.cast import signed_in
from tests.live_server import at_once, http_as


def test_the_printed_link_makes_the_owner_even_after_a_demo_and_then_no_more(cast):
    earlier, printed = links.owner_link(), links.owner_link()
    browser = signed_in(cast.gm)

    assert join(printed, "Dona Inês", client=browser).url == "/"
    assert who(browser) == User.objects.get(is_owner=True).username == "Dona Inês"
    assert links.owner_link() is None
    assert [join(path, "Caio").status_code for path in (earlier, printed)] == [404, 404]


def test_a_weak_password_does_not_use_up_the_owners_link(db):
    path = links.owner_link()

    assert join(path, "Inês", "123").status_code == 422
    assert join(path, "Inês").status_code == 302


def test_a_sign_in_link_survives_a_chat_preview_and_works_once(cast, client):
    path = links.sign_in_link(cast.ana.user)

    assert "Sign in as ana" in client.get(path).text
    assert who(client) == ""
    client.post(path)
    assert who(client) == "ana"
    assert Client().post(path).status_code == 404


def test_someone_signed_in_is_warned_and_switches_account(cast):
    browser, path = signed_in(cast.gm), links.sign_in_link(cast.ana.user)

    assert "This signs gm out" in browser.get(path).text
    browser.post(path)
    assert who(browser) == "ana"


def test_one_kind_of_link_does_not_pass_for_the_other(cast):
    as_owner = links.sign_in_link(cast.ana.user).replace("/enter/", "/set-up/")
    as_sign_in = links.owner_link().replace("/set-up/", "/enter/")

    assert [join(path, "Caio").status_code for path in (as_owner, as_sign_in)] == [404, 404]


def test_a_second_device_gets_a_short_lived_link_that_is_not_stored(cast, client):
    response = signed_in(cast.ana).post("/account/devices/")
    url, stored = response.context["shared"].url, OneTimeLink.objects.get()

    assert "no-store" in response["Cache-Control"]
    assert url.split("/")[-2] not in stored.digest
    assert stored.expires_at <= timezone.now() + timedelta(minutes=15)
    client.post(url)
    assert who(client) == "ana"


def test_an_expired_link_signs_nobody_in(cast, client):
    path = links.sign_in_link(cast.ana.user, timedelta(0))

    assert client.post(path).status_code == 404
    assert who(client) == ""


def test_device_links_are_throttled(cast):
    ana = signed_in(cast.ana)

    assert [ana.post("/account/devices/").status_code for _ in range(11)] == [200] * 10 + [429]


def test_dead_links_are_throttled_and_a_good_one_still_opens_at_that_address(cast, client):
    statuses = [client.get(f"/enter/guess{n}/").status_code for n in range(31)]

    assert statuses == [404] * 30 + [429]
    assert client.post(links.sign_in_link(cast.ana.user)).status_code == 302


def test_of_twenty_who_open_one_link_at_once_one_gets_in(server, cast):
    path = links.sign_in_link(cast.ana.user)

    with http_as(cast.outsider, server) as http:
        http.cookies.delete("sessionid")
        answers = at_once(lambda: http.post(path).status_code)

    assert sorted(answers) == [302] + [404] * 19


def test_two_printed_links_used_at_once_make_one_owner(server, cast):
    paths = [links.owner_link() for _ in range(6)]

    def claim():
        path = paths.pop()
        return http.post(path, data={"username": path[-9:], "password": PASSWORD}).status_code

    with http_as(cast.outsider, server) as http:
        http.cookies.delete("sessionid")
        answers = at_once(claim, 6)

    assert sorted(answers) == [302] + [404] * 5
