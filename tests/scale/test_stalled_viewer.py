import socket

import pytest

from campaigns.live import hub
from config.asgi import application
from config.serving import protocol
from rolls.checks.free import roll_free
from rolls.display import feed
from scripts.benchmark.people import request
from tests.cast import token_of
from tests.live_server import serving, wait_until
from tests.rolls.table.test_streams import api_as, listening

NOTE = "x" * 2000
BATCH = 5
ROLLS = 200


@pytest.fixture
def narrow_server(transactional_db):
    """Its sockets fill after a few rolls, where the kernel would take in megabytes."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    with serving(listener) as url:
        yield url


def stream_that_is_never_read(member, server):
    viewer = socket.socket()
    viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    viewer.connect(("127.0.0.1", int(server.rpartition(":")[2])))
    path = f"/api/v1/campaigns/{member.campaign_id}/events"
    viewer.sendall(request(path, {"Authorization": f"Bearer {token_of(member)}"}))
    assert viewer.recv(12) == b"HTTP/1.1 200"
    return viewer


def streams_of(member):
    return [each for each in application.hub._streams() if each.ticket.holder_id == member.id]


def roll_and_see_each(cast, entries):
    for number in range(1, ROLLS + 1):
        roll_free(by=cast.ana, expression="1d6", note=NOTE)
        assert next(entries)["number"] == number


def test_a_viewer_that_stops_reading_holds_up_nobody_and_nothing_piles_up_for_it(
    narrow_server, cast, monkeypatch
):
    monkeypatch.setattr(protocol, "STALLED_SECONDS", 3600)
    monkeypatch.setattr(feed, "BATCH", BATCH)
    with (
        stream_that_is_never_read(cast.bia, narrow_server),
        api_as(cast.gm, narrow_server) as api,
        listening(api) as entries,
    ):
        roll_and_see_each(cast, entries)
        [stalled] = streams_of(cast.bia)
        assert stalled.position < ROLLS / 2
        assert len(stalled.unsent) < hub.BACKLOG_BYTES + BATCH * 2 * len(NOTE)


def test_a_viewer_that_stops_reading_is_hung_up_on(narrow_server, cast, monkeypatch, caplog):
    monkeypatch.setattr(protocol, "STALLED_SECONDS", 0.1)
    with (
        stream_that_is_never_read(cast.bia, narrow_server) as viewer,
        api_as(cast.gm, narrow_server) as api,
        listening(api) as entries,
    ):
        roll_and_see_each(cast, entries)
        # Seen without reading, which would let a polite close go through.
        wait_until(lambda: viewer.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR))
        wait_until(lambda: not streams_of(cast.bia))
    assert not caplog.records


def test_a_viewer_that_reads_again_in_time_gets_every_roll(narrow_server, cast):
    with stream_that_is_never_read(cast.bia, narrow_server) as viewer:
        rolls = [roll_free(by=cast.ana, expression="1d6", note=NOTE) for _ in range(ROLLS)]
        viewer.settimeout(30)
        ids = (line[4:-1] for line in viewer.makefile() if line.startswith("id: "))
        assert [next(ids) for _ in rolls] == [str(roll.id) for roll in rolls]
