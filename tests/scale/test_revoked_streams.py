"""A stream ends with the right to it, even when the hub hears of no dismissal."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaigns.accounts.models import Token, User
from campaigns.live import hub, presence
from campaigns.live.credentials import still_valid
from campaigns.models import Member, Presence, Role
from campaigns.slices import state_of
from config.asgi import application
from rolls.checks.free import roll_free
from tests.live_server import http_as, wait_until
from tests.rolls.table.test_streams import api_as, listening


def revoke_the_token(seat):
    Token.objects.filter(user=seat.user).delete()


def sign_out(seat):
    Session.objects.all().delete()


def let_the_session_expire(seat):
    Session.objects.update(expire_date=timezone.now())


def reset_the_password(seat):
    User.objects.filter(id=seat.user_id).update(password="another")


def demote(seat):
    Member.objects.filter(id=seat.id).update(role=Role.SPECTATOR)


def hand_the_seat_over(seat):
    Member.objects.filter(id=seat.id).update(user=User.objects.create(username="heir"))


def by_token(seat, server):
    return api_as(seat, server), "/events"


def by_session(seat, server):
    return http_as(seat, server), f"/c/{seat.campaign_id}/stream/"


losses = pytest.mark.parametrize(
    ("sign_in", "lose_it"),
    [
        (by_token, revoke_the_token),
        (by_token, hand_the_seat_over),
        (by_session, sign_out),
        (by_session, let_the_session_expire),
        (by_session, reset_the_password),
        (by_session, demote),
    ],
)


@pytest.fixture
def quick_heart(monkeypatch):
    monkeypatch.setattr(hub, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(hub, "SEATS_PER_CHECK", 2)


@losses
def test_a_right_lost_just_as_the_stream_opens_gets_nothing(
    server, cast, monkeypatch, sign_in, lose_it
):
    def lose_it_first(tickets):
        lose_it(cast.bia)
        roll_free(by=cast.ana, expression="1d6")
        return still_valid(tickets)

    monkeypatch.setattr(hub, "still_valid", lose_it_first)
    client, path = sign_in(cast.bia, server)
    with client:
        assert client.get(path).text == "retry: 1000\n\n"


@losses
def test_a_right_lost_in_another_process_ends_the_stream_at_a_heartbeat(
    quick_heart, server, cast, sign_in, lose_it
):
    client, path = sign_in(cast.bia, server)
    with (
        api_as(cast.gm, server) as api,
        listening(api) as entries,
        listening(api) as _another_tab,
        client,
        client.stream("GET", path) as stream,
    ):
        lines = stream.iter_lines()
        assert any("ping" in line for line in lines)
        lose_it(cast.bia)
        wait_until(lambda: len(application.hub._streams()) == 2)
        roll_free(by=cast.ana, expression="1d6")
        assert next(entries)["number"] == 1
        assert not any(line.startswith("id:") for line in lines)


def test_a_crowd_is_checked_in_three_queries(server, cast, django_assert_num_queries):
    with (
        api_as(cast.gm, server) as gm,
        api_as(cast.ana, server) as ana,
        http_as(cast.bia, server) as bia,
        listening(gm) as _first,
        listening(ana) as _second,
        bia.stream("GET", f"/c/{cast.campaign.id}/stream/"),
    ):
        tickets = {stream.ticket for stream in application.hub._streams()}
        with django_assert_num_queries(3):
            assert len(still_valid(tickets)) == 3


def test_a_heartbeat_mends_a_coming_and_a_going_that_the_database_missed(quick_heart, server, cast):
    long_ago = timezone.now() - presence.STALE_AFTER + timedelta(seconds=0.5)
    with api_as(cast.bia, server) as api, listening(api) as _entries:
        wait_until(lambda: state_of(cast.campaign.id)[presence.presence_slice])
        Presence.objects.create(worker=application.hub.worker, member=cast.ana, seen_at=long_ago)
        Presence.objects.filter(member=cast.bia).delete()
        wait_until(lambda: [each.member for each in Presence.objects.all()] == [cast.bia])
