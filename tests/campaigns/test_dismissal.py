"""Whoever loses the right to a stream loses the stream, without waiting for anything."""

import httpx
import pytest

from campaigns.accounts import links
from campaigns.accounts.tokens import make_token
from campaigns.group import invitations, seats
from campaigns.group.deletion import delete_campaign
from characters.points.missions import start_mission
from rolls.story.scenes import make_scene
from tests.campaigns.doors import PASSWORD, at, join, with_password
from tests.cast import signed_in
from tests.live_server import http_as


def hand_over(cast, browser):
    join(invitations.path_of(invitations.offer_seat(by=cast.gm, seat_id=cast.ana.id)), "Caio")


def change_password_on_another_device(cast, browser):
    fields = {"current": PASSWORD, "password": "senta a pua agora"}
    signed_in(cast.ana).post("/account/password/", fields)


def delete_account(cast, browser):
    browser.post("/account/delete/", data={"current": PASSWORD})


ENDINGS = {
    "removed": (lambda cast, _: seats.remove_member(by=cast.gm, seat_id=cast.ana.id), 404),
    "left": (lambda cast, browser: browser.post(at(cast.ana, "leave/")), 404),
    "seat handed over": (hand_over, 404),
    "campaign deleted": (lambda cast, _: delete_campaign(by=cast.gm), 404),
    "signed out": (lambda _, browser: browser.post("/sign-out/"), 302),
    "password changed": (change_password_on_another_device, 302),
    "account deleted": (delete_account, 302),
    "switched account": (lambda cast, web: web.post(links.sign_in_link(cast.outsider.user)), 404),
    "role changed": (
        lambda cast, _: seats.change_role(by=cast.gm, seat_id=cast.ana.id, role="spectator"),
        200,
    ),
}


def assert_ends(stream):

    for line in stream.iter_lines():
        assert "ping" not in line, "the stream lived to its next heartbeat"


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_open_stream_ends_at_once(server, cast, ending):
    happen, status_on_return = ENDINGS[ending]
    path = at(cast.ana, "stream/")

    with http_as(with_password(cast.ana), server) as browser:
        with browser.stream("GET", path) as stream:
            assert stream.status_code == 200
            happen(cast, browser)
            assert_ends(stream)
        with browser.stream("GET", path) as again:
            assert again.status_code == status_on_return


def test_removing_one_player_leaves_the_others_streams_open(server, cast):
    start_mission(by=cast.gm, name="Ponte")
    path = at(cast.bia, f"stream/?page={at(cast.bia, '')}")
    with http_as(cast.bia, server) as bia, bia.stream("GET", path) as stream:
        updates = (line for line in stream.iter_lines() if line.startswith("data: ["))
        next(updates)

        seats.remove_member(by=cast.gm, seat_id=cast.ana.id)
        make_scene(by=cast.gm, name="Lighthouse")

        assert any("Lighthouse" in update for update in updates)


def test_a_revoked_tokens_stream_ends_at_once(server, cast):
    headers = {"Authorization": f"Bearer {make_token(user=cast.ana.user, name='Bot')}"}
    path = f"/api/v1/campaigns/{cast.campaign.id}/events"

    with httpx.Client(base_url=server, headers=headers, timeout=30, trust_env=False) as bot:
        with bot.stream("GET", path) as stream:
            assert stream.status_code == 200
            signed_in(cast.ana).post(f"/account/tokens/{cast.ana.user.tokens.get().id}/revoke/")
            assert_ends(stream)
        assert bot.get(path).status_code == 401
