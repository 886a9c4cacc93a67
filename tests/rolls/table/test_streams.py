import json
from contextlib import contextmanager
from uuid import uuid4

import httpx

from campaigns.live.presence import presence_slice
from campaigns.live.tickets import Recipient
from campaigns.slices import state_of
from rolls.checks.free import roll_free
from rolls.display import feed
from rolls.models import Entry
from tests.cast import token_of
from tests.live_server import at_once, http_as, wait_until
from tests.rolls.play import ask, marsh


def api_as(member, server, campaign=None):
    return httpx.Client(
        base_url=f"{server}/api/v1/campaigns/{(campaign or member.campaign).id}",
        headers={"Authorization": f"Bearer {token_of(member)}"},
        timeout=30,
        trust_env=False,
    )


@contextmanager
def listening(api, after=None):
    with api.stream(
        "GET", "/events", headers={"Last-Event-ID": str(after)} if after else {}
    ) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        assert "x-quartel-stream" not in response.headers
        lines = response.iter_lines()
        yield (
            json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")
        )


def test_a_stream_has_what_happens_after_it_opens_and_skips_secrets(server, cast):
    roll_free(by=cast.ana, expression="1d6 before")
    with api_as(cast.bia, server) as api, listening(api) as entries:
        roll_free(by=cast.gm, expression="1d6 secret", visibility="secret")
        roll_free(by=cast.ana, expression="1d6 after")
        assert next(entries)["label"] == "after"


def test_a_long_absence_is_replayed_in_order_and_joins_the_live_rolls(server, cast, monkeypatch):
    monkeypatch.setattr(feed, "BATCH", 7)
    first, *_ = [roll_free(by=cast.ana, expression="1d6") for _ in range(30)]
    with api_as(cast.bia, server) as api, listening(api, after=first.id) as entries:
        roll_free(by=cast.ana, expression="1d6")
        assert [next(entries)["number"] for _ in range(30)] == list(range(2, 32))


def test_simultaneous_rolls_reach_a_viewer_once_each_and_in_order(server, cast):
    with (
        api_as(cast.bia, server) as api,
        api_as(cast.ana, server) as ana,
        listening(api) as entries,
    ):
        at_once(lambda: ana.post("/rolls", json={"test": "free", "expression": "1d6"}))
        assert [next(entries)["number"] for _ in range(20)] == list(range(1, 21))


def test_the_id_of_a_secret_roll_is_no_better_a_cursor_than_a_made_up_one(server, cast):
    secret = roll_free(by=cast.gm, expression="1d6", visibility="secret")
    with api_as(cast.bia, server) as api:
        real, made_up = (
            api.get("/events", headers={"Last-Event-ID": str(i)}) for i in (secret.id, uuid4())
        )
    assert (real.status_code, real.text) == (422, made_up.text)


def test_an_outsider_gets_404_from_both_streams(server, cast):
    with (
        api_as(cast.outsider, server, cast.campaign) as api,
        http_as(cast.outsider, server) as pages,
    ):
        assert api.get("/events").status_code == 404
        assert pages.get(f"/c/{cast.campaign.id}/stream/").status_code == 404


def test_the_gm_sees_who_is_connected(server, cast):
    with api_as(cast.bia, server) as api, listening(api):
        assert wait_until(lambda: state_of(cast.campaign.id)[presence_slice]) == {cast.bia.id}
    wait_until(lambda: not state_of(cast.campaign.id)[presence_slice])


def test_twenty_simultaneous_repeats_of_an_api_roll_are_one_roll(server, cast):
    body = {"test": "goal", "character": str(cast.driver.id), "skill": "pilotagem", "difficulty": 3}
    with api_as(cast.ana, server) as api:
        answers = at_once(lambda: api.post("/rolls", json=body, headers={"Idempotency-Key": "k"}))
    assert {(answer.status_code, answer.text) for answer in answers} == {(201, answers[0].text)}
    assert Entry.objects.count() == 1


def test_twenty_simultaneous_repeats_of_a_form_are_one_roll(server, cast):
    form = {
        "key": "k",
        "test": "goal",
        "character": cast.driver.id,
        "skill": "pilotagem",
        "difficulty": 3,
    }
    with http_as(cast.ana, server) as pages:
        answers = at_once(lambda: pages.post(f"/c/{cast.campaign.id}/roll/", data=form))
    assert {answer.status_code for answer in answers} == {302}
    assert Entry.objects.count() == 1


def test_one_request_answered_from_twenty_tabs_is_one_roll(server, cast):
    request = ask(cast, marsh(), cast.driver).request
    with api_as(cast.ana, server) as api:
        answers = at_once(lambda: api.post("/rolls", json={"request": str(request.id)}))
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 19
    assert Entry.objects.count() == 1


def test_screens_that_share_a_drawing_each_get_what_they_would_alone(cast):
    for visibility in ("public", "private", "blind"):
        roll_free(by=cast.ana, expression="4d20", visibility=visibility)
    lenses = [
        Recipient(seat.viewer, "html", language, zone)
        for seat in (cast.gm, cast.ana, cast.bia)
        for language, zone in (("en", "UTC"), ("pt-br", "UTC"), ("en", "Asia/Tokyo"))
    ]
    alone = {lens: feed.read_after(cast.campaign.id, 0, [lens]).frames[lens] for lens in lenses}
    assert feed.read_after(cast.campaign.id, 0, lenses).frames == alone
    assert len(set(alone.values())) == len(lenses)
