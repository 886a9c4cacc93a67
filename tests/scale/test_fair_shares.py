"""No seat and no campaign can keep the server to itself."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from campaigns.live import hub
from campaigns.live.screens import Screen
from config.http.guards.queues import RequestQueues
from rolls.story.scenes import make_scene
from tests.cast import Api
from tests.live_server import http_as


def test_one_stream_too_many_is_refused_and_only_for_that_seat(server, cast, monkeypatch):
    monkeypatch.setattr(hub, "STREAMS_PER_SEAT", 2)
    path = f"/c/{cast.campaign.id}/stream/"
    with http_as(cast.ana, server) as ana, http_as(cast.bia, server) as bia, ExitStack() as held:
        streams = [held.enter_context(who.stream("GET", path)) for who in (ana, ana, ana, bia)]
        assert [each.status_code for each in streams] == [200, 200, 429, 200]
        assert b"screens of one person" in streams[2].read()


@pytest.mark.once
def test_a_bot_that_reads_in_a_loop_waits_and_can_still_play(cast, settings):
    settings.READS_PER_MINUTE = 3
    bot, other = Api(cast.gm), Api(cast.ana)
    answers = [bot.get("rolls") for _ in range(5)]
    assert [each.status_code for each in answers] == [200] * 3 + [429] * 2
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert bot.post("rounds", {}).status_code == 201
    assert other.get("rolls").status_code == 200


def _run(coroutine):
    with ThreadPoolExecutor(1) as thread:  # Playwright may own this thread's loop.
        return thread.submit(asyncio.run, coroutine).result()


def _scope(name, method, campaign):
    headers = [(b"cookie", f"sessionid={name}".encode())]
    return {"name": name, "method": method, "path": f"/c/{campaign * 36}/", "headers": headers}


def _visitors_scope(address, method, campaign):
    return _scope(address, method, campaign) | {"headers": [], "client": (address, 50000)}


def _admitted(requests, scope_of=_scope):
    """Which of these requests are given a thread, while none of them ends."""
    admitted = []

    async def view(scope, receive, send):
        admitted.append(scope["name"])
        await asyncio.Event().wait()

    async def arrive():
        queues = RequestQueues(view, threads=4)
        tasks = [asyncio.create_task(queues(scope_of(*each), None, None)) for each in requests]
        await asyncio.wait(tasks, timeout=0)

    _run(arrive())
    return admitted


@pytest.mark.once
def test_a_campaign_leaves_a_thread_to_the_others():
    busy = [(name, "POST", "a") for name in "12345"]
    assert _admitted([*busy, ("elsewhere", "POST", "b")]) == ["1", "2", "3", "elsewhere"]


@pytest.mark.once
def test_one_persons_reads_take_one_thread():
    assert _admitted([("ana", "GET", "a")] * 30 + [("bia", "GET", "a")]) == ["ana", "bia"]


@pytest.mark.once
def test_one_visitors_reads_take_one_thread():
    visitors = [("198.51.100.1", "GET", "a")] * 30 + [("198.51.100.2", "GET", "a")]
    assert _admitted(visitors, _visitors_scope) == ["198.51.100.1", "198.51.100.2"]


def test_a_campaign_whose_redrawing_hangs_does_not_hold_up_another(server, cast, monkeypatch):
    honest, began, may_end = Screen.draw_panels, threading.Event(), threading.Event()

    def hang_at_the_first_table(screen, *arguments):
        if str(cast.campaign.id) in screen.page.address:
            began.set()
            may_end.wait(60)
        return honest(screen, *arguments)

    monkeypatch.setattr(Screen, "draw_panels", hang_at_the_first_table)
    with ExitStack() as held:

        def watch(seat):
            table = f"/c/{seat.campaign_id}/"
            browser = held.enter_context(http_as(seat, server))
            return held.enter_context(browser.stream("GET", f"{table}stream/?page={table}"))

        held.callback(may_end.set)
        for seat in (cast.gm, cast.ana, cast.bia):
            watch(seat)
        began.wait(20)
        lines = watch(cast.outsider).iter_lines()
        make_scene(by=cast.outsider, name="Lighthouse")
        assert any("Lighthouse" in line for line in lines)
