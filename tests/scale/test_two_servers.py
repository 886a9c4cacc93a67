"""Two server processes on one PostgreSQL, each with a data folder of its own, as on two hosts."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import uuid4

import httpx
import pytest

from tests.config.play import ROLL, Play
from tests.live_server import at_once, wait_until

pytestmark = pytest.mark.once
PATIENCE_SECONDS = 120


@pytest.fixture
def hosts(install):
    def make(**variables):
        first = install("postgres", QUARTEL_SECRET_KEY="shared" * 10, **variables)
        play = Play(first.demo("--rolls", 1))
        shared = {name: first.variables[name] for name in ("DATABASE_URL", "QUARTEL_SECRET_KEY")}
        second = install(**shared, **variables)
        servers = [first.launch(), second.launch()]
        return first, play, *(server.ready() for server in servers)

    return make


def entries_of(stream):
    lines = stream.iter_lines()
    return (json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: "))


def watch(client, seen, over):
    """As a browser does: it connects again after any failure, from the last entry that it has."""
    while not over.wait(0.05):
        with (
            suppress(httpx.TransportError),
            client.stream("GET", "events", headers={"Last-Event-ID": seen[-1]}) as stream,
        ):
            for entry in entries_of(stream):
                seen.append(entry["id"])


def keep_rolling(client, made, over):
    """A roll that got no answer, or a 503, is sent again with its key."""
    deadline = time.monotonic() + 5 * PATIENCE_SECONDS
    key = uuid4().hex
    is_unanswered = False
    while (not over.wait(0.02) or is_unanswered) and time.monotonic() < deadline:
        is_unanswered = True
        with suppress(httpx.TransportError):
            answer = client.post("rolls", json=ROLL, headers={"Idempotency-Key": key})
            assert answer.status_code in (201, 503), answer.text
            if answer.status_code == 201:
                made.append(answer.json()["id"])
                key, is_unanswered = uuid4().hex, False


def test_every_viewer_ends_with_every_roll_though_postgres_and_a_server_restart(
    hosts, postgres_cluster
):
    home, play, watched, rolled_on = hosts(QUARTEL_ROLLS_PER_MINUTE="1000000")
    people = [play.demo["gm"], *play.demo["players"]]
    start = play.log(watched)[0]["id"]
    screens, made = [[start] for _ in people], []
    rolling_over, watching_over = threading.Event(), threading.Event()

    def play_on():
        goal = len(made) + 15
        wait_until(lambda: all(len(seen) > goal for seen in screens), PATIENCE_SECONDS)

    with ThreadPoolExecutor(8) as pool:
        try:
            viewers = [
                pool.submit(watch, play.client(watched, person), seen, watching_over)
                for person, seen in zip(people, screens, strict=True)
            ]
            rollers = [
                pool.submit(keep_rolling, play.client(rolled_on, person), made, rolling_over)
                for person in people[:3]
            ]
            play_on()
            postgres_cluster.stop()
            postgres_cluster.start()
            play_on()
            watched.kill()
            watched = home.serve("--port", watched.port)
            play_on()
            rolling_over.set()
            for roller in rollers:
                roller.result()
            log = [entry["id"] for entry in reversed(play.log(rolled_on))]
            wait_until(lambda: all(seen[-1] == log[-1] for seen in screens), PATIENCE_SECONDS)
        finally:
            rolling_over.set()
            watching_over.set()
            watched.stop()
    for viewer in viewers:
        viewer.result()
    log = log[log.index(start) :]
    assert screens == [log] * len(people)
    assert sorted(made) == sorted(log[1:])


def test_limits_repeats_presence_and_dismissals_hold_across_servers(hosts):
    home, play, *servers = hosts(QUARTEL_ROLLS_PER_MINUTE="7")
    ana, bia = ([play.client(s, person) for s in servers] for person in play.demo["players"][:2])

    turns = iter(ana * 10)
    answers = at_once(lambda: next(turns).post("rolls", json=ROLL).status_code)
    assert sorted(answers) == [201] * 7 + [429] * 13

    turns = iter(bia * 10)
    key = {"Idempotency-Key": "once"}
    answers = at_once(lambda: next(turns).post("rolls", json=ROLL, headers=key).json()["id"])
    assert len(set(answers)) == 1

    def present():
        return home.sql("SELECT count(DISTINCT member_id), count(*) FROM campaigns_presence")[0]

    with bia[0].stream("GET", "events"):
        with bia[1].stream("GET", "events"):
            wait_until(lambda: present() == (1, 2))
        wait_until(lambda: present() == (1, 1))
    wait_until(lambda: present() == (0, 0))

    with bia[0].stream("GET", "events") as first, bia[1].stream("GET", "events") as second:
        home.run("resetpassword", play.demo["players"][1]["username"])
        assert list(entries_of(first)) == list(entries_of(second)) == []


def test_wrong_passwords_are_counted_together_on_both_servers(hosts):
    _home, play, *servers = hosts()
    csrf = "a" * 32
    form = {"username": play.demo["gm"]["username"], "password": "a wrong guess"}
    headers = {"Cookie": f"csrftoken={csrf}", "X-CSRFToken": csrf}
    browsers = [server.client() for server in servers]
    pages = [each.post("/sign-in/", data=form, headers=headers).text for each in browsers * 6]
    assert ["Too many tries" in page for page in pages] == [False] * 10 + [True] * 2


def test_a_page_open_on_one_server_is_sent_what_changes_on_the_other(hosts):
    _, play, watched, played_on = hosts()
    player, table = play.demo["players"][0], f"/c/{play.demo['campaign']}/"
    with watched.client() as browser, play.client(played_on) as gm:
        gm.post("missions", json={"name": "Ponte"}).raise_for_status()
        browser.get("/sign-in/")
        form = {name: player[name] for name in ("username", "password")}
        browser.post("/sign-in/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        with browser.stream("GET", f"{table}stream/", params={"page": table}) as stream:
            updates = (line for line in stream.iter_lines() if line.startswith("data: ["))
            whole = next(updates)
            gm.post("npcs", json={"name": "Zebulon", "hidden": False}).raise_for_status()
            update = next(each for each in updates if "Zebulon" in each)
    assert len(update) < len(whole) / 4


def test_who_is_writing_on_one_server_shows_on_the_other_but_not_for_a_whisper(hosts):
    _, play, watched, played_on = hosts()
    table = f"/c/{play.demo['campaign']}/"

    def signed_in(server, person):
        browser = server.client()
        browser.get("/sign-in/")
        form = {name: person[name] for name in ("username", "password")}
        browser.post("/sign-in/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        return browser

    ana, bia, caio = play.demo["players"][:3]
    with signed_in(watched, ana).stream("GET", f"{table}stream/", params={"page": table}) as stream:
        lines = stream.iter_lines()
        next(line for line in lines if line == "event: regions")
        for person, fields in ((bia, {"whisper": "true"}), (caio, {})):
            told = signed_in(played_on, person).post(f"{table}posts/writing/", data=fields)
            assert told.status_code == 204
        next(line for line in lines if line == "event: writing")
        writer = json.loads(next(lines).removeprefix("data: "))
    assert writer["name"] == "Player 3"
