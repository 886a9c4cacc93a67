import re
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from rolls import background
from rolls.background import Background
from rolls.combat import wounds
from rolls.history.index.indexing import campaigns_behind
from rolls.notify.discord import hooks, outbox, webhook
from rolls.notify.discord.models import Hook, HookMessage
from rolls.obstacles import requests
from rolls.story import posts
from tests.cast import make_cast, signed_in
from tests.characters.story import url
from tests.live_server import wait_until
from tests.rolls.combat.skirmish import table_of
from tests.rolls.history.saga import SECRETS, play_saga, rolled, visit
from tests.rolls.notify.discord.mock_discord import ADDRESS
from tests.rolls.notify.discord.posting import flush, hook_up, notes, say, time_passes, wait_asked
from tests.rolls.play import ask, dice, marsh
from tests.rolls.story import telling
from tests.seeing import failing_hook


def test_the_gm_saves_a_hook_and_the_next_roll_is_posted_with_its_link(cast, discord):
    rolled(cast.ana, cast.driver, note="earlier")
    signed_in(cast.gm, accept_language="pt-BR").post(
        url(cast, "history:discord"), {"address": ADDRESS}
    )
    with translation.override("en"):
        entry = rolled(cast.ana, cast.driver, note="@everyone <@&1> **já**")
        flush()

    greeting, roll = discord.posted
    path, message = discord.calls[1]
    assert "**Monte Castello**" in greeting
    assert "Conceição (Pilotagem)" in roll and "@everyone" not in roll and "**já**" not in roll
    assert roll.endswith(
        f"{entry.digest[:16]}](http://testserver{url(cast, 'history:entry', entry.id)})"
    )
    assert message["allowed_mentions"] == {"parse": []}
    assert path == f"/api/v10{ADDRESS.partition('/api')[2]}?wait=true"
    page = visit(cast, cast.gm, "discord").text
    assert "Working" in page and "t" * 68 not in page


def test_only_the_gm_sees_or_changes_the_hook(cast):
    hook_up(cast)
    client, address = signed_in(cast.ana), url(cast, "history:discord")
    assert (
        client.get(address).status_code == client.post(address, {"do": "remove"}).status_code == 403
    )
    signed_in(cast.gm).post(address, {"do": "remove"})
    assert not Hook.objects.exists()


@pytest.mark.parametrize(
    "address",
    [
        ADDRESS.replace("https", "http"),
        ADDRESS.replace("discord.com", "discord.com.evil.test"),
        ADDRESS.replace("discord.com", "discord.com@evil.test"),
        ADDRESS.replace("discord.com", "evil.test/discord.com"),
        ADDRESS.replace("discord.com", "discord.com:8443"),
        ADDRESS.replace("webhooks", "users"),
        f"{ADDRESS}/../../../users/@me",
        f"{ADDRESS}\r\nHost: evil.test",
        f"{ADDRESS}?thread_id=x",
        "",
    ],
)
def test_only_a_discord_webhook_address_is_accepted(cast, address):
    answer = signed_in(cast.gm).post(url(cast, "history:discord"), {"address": address})
    assert (answer.status_code, Hook.objects.exists()) == (422, False)


def test_discords_other_names_and_a_thread_are_accepted():
    thread = f"thread_id={'2' * 18}"
    address = f" {ADDRESS.replace('discord.com/api', 'ptb.discordapp.com/api/v9')}?{thread}\n"
    assert webhook.path_in(address) == f"{webhook.path_in(ADDRESS)}&{thread}"


def test_nothing_hidden_from_the_table_is_posted(cast, discord):
    hook_up(cast)
    saga = play_saga(cast)
    flush()

    everything = "\n".join(discord.posted)
    public = cast.campaign.entries.filter(visibility="public").order_by("position")
    assert re.findall(r"/r/([\w-]+)/", everything) == [str(entry.id) for entry in public]
    assert re.findall(r"/requests/([\w-]+)/", everything) == [str(saga.request.id)]
    assert "Sentinela (Awareness): concealed" in everything
    assert not [secret for secret in (*SECRETS, "Mechanics") if secret in everything]


@pytest.mark.parametrize("batch", [1, 50])
def test_a_waiting_request_is_posted_once_in_its_place(cast, discord, monkeypatch, batch):
    monkeypatch.setattr(outbox, "BATCH", batch)
    ask(cast, marsh(), cast.scout, note="old")
    hook_up(cast)
    say(cast, "one", "two")
    ask(cast, marsh(), cast.driver, cast.scout, note="three")
    ask(cast, marsh(visibility="private"), cast.driver, note="hush")
    requests.withdraw(by=cast.gm, request_id=ask(cast, marsh(), cast.scout, note="oops").request.id)
    say(cast, "four")
    flush()
    ask(cast, marsh(), cast.driver, note="five")
    flush()
    flush()

    assert notes(discord) == ["one", "two", "three", "four", "five"]


def test_a_long_result_is_shortened_and_linked(cast, discord):
    hook_up(cast)
    entry = rolled(cast.ana, cast.driver, note="🎲*" * 1000)
    flush()

    (content,) = discord.posted
    assert 1990 < len(content.encode("utf-16-le")) / 2 <= 2000
    assert "Failure" in content and "…\n[Entry 1" in content and content.endswith(f"{entry.id}/)")


@pytest.mark.parametrize(
    "reply, delivered",
    [
        ((429, {}, {"retry_after": 42.5}), []),
        ((429, {"Retry-After": "43"}, "blocked"), []),
        ((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "42.5"}, {}), ["one"]),
    ],
)
def test_it_waits_as_long_as_discord_asks_and_keeps_the_order(cast, discord, reply, delivered):
    hook_up(cast)
    discord.replies = [reply]
    say(cast, "one", "two")
    flush()
    hooks.try_again(by=cast.gm)
    flush()

    assert (len(discord.calls), notes(discord)) == (1, delivered)
    assert 20 < wait_asked() <= 43
    assert failing_hook(cast.gm) == []
    time_passes()
    flush()
    assert notes(discord) == ["one", "two"]


@pytest.mark.parametrize("status, words", [(503, "cannot be reached"), (307, "never follows")])
def test_a_failing_hook_is_shown_to_the_gm_and_loses_nothing(cast, discord, status, words):
    hook_up(cast)
    discord.replies = [(status, {"Location": "/elsewhere"}, {})] * 6
    say(cast, "one", "two")
    for _ in range(6):
        time_passes()
        flush()

    assert len({path for path, _ in discord.calls}) == 1 and 40 < wait_asked() <= 64
    assert words in visit(cast, cast.gm, "discord").text
    assert "Posts to Discord are failing" in visit(cast, cast.gm, "log").text
    assert "Posts to Discord are failing" in signed_in(cast.gm).get("/").text
    assert "Posts to Discord are failing" in table_of(cast.gm)
    assert "Discord" not in visit(cast, cast.ana, "log").text + table_of(cast.ana)
    hooks.try_again(by=cast.gm)
    flush()
    assert (notes(discord), failing_hook(cast.gm)) == (["one", "two"], [])


def test_a_deleted_webhook_is_left_alone_until_a_new_one_takes_its_posts(cast, discord):
    hook_up(cast)
    discord.replies = [(404, {}, {"code": 10015})]
    say(cast, "one")
    flush()
    time_passes()
    flush()
    assert len(discord.calls) == 1
    assert "no longer exists" in visit(cast, cast.gm, "discord").text

    hook_up(cast, ADDRESS.replace("ttt", "new"))
    flush()

    assert notes(discord) == ["one"] and "new" in discord.calls[-1][0]


def test_a_post_that_is_rejected_once_is_kept_and_sent_in_its_place(cast, discord):
    hook_up(cast)
    discord.replies = [(400, {}, {})]
    say(cast, "one", "two")
    flush()
    time_passes()
    flush()
    assert notes(discord) == ["one", "two"]


def test_the_gm_skips_a_post_that_is_always_rejected_and_the_rest_follow(cast, discord):
    hook_up(cast)
    discord.replies = [(400, {}, {"code": 200000})] * 3
    say(cast, "one", "two", "three")
    for _ in range(4):
        time_passes()
        flush()
    page = visit(cast, cast.gm, "discord").text
    assert len(discord.calls) == 3 and "Waiting to be posted: 3" in page

    skip = {"do": "skip", "post": re.search(r'name="post" value="(\d+)"', page)[1]}
    for _tap in range(2):
        signed_in(cast.gm).post(url(cast, "history:discord"), skip)
    flush()

    assert notes(discord) == ["two", "three"]


def test_a_forum_channel_loses_no_post_and_the_gm_is_told_why_at_once(cast, discord):
    hook_up(cast)
    discord.replies = [(400, {}, {"code": 220001})]
    say(cast, "one", "two")
    flush()
    assert "is in a forum channel" in visit(cast, cast.gm, "discord").text
    time_passes()
    flush()
    assert len(discord.calls) == 1

    hook_up(cast, f"{ADDRESS}?thread_id={'2' * 18}")
    flush()

    assert notes(discord) == ["one", "two"]


def test_a_post_whose_reply_is_slow_is_sent_once(cast, discord, monkeypatch):
    monkeypatch.setattr(webhook, "REPLY_SECONDS", 0.05)
    monkeypatch.setattr(
        webhook, "connect", lambda: HTTPConnection(*discord.server_address, timeout=0.5)
    )
    hook_up(cast)
    discord.awake.clear()
    say(cast, "one")
    for _ in range(3):
        time_passes()
        flush()
    discord.awake.set()
    wait_until(lambda: discord.posted)

    assert (len(discord.calls), notes(discord)) == (1, ["one"])
    assert "never answered" in visit(cast, cast.gm, "discord").text


def test_a_reply_may_take_longer_than_connecting_may(discord, monkeypatch):
    monkeypatch.setattr(
        webhook, "connect", lambda: HTTPConnection(*discord.server_address, timeout=0.2)
    )
    discord.awake.clear()
    threading.Timer(0.6, discord.awake.set).start()
    assert webhook.send("/", "one").trouble == webhook.Trouble.NONE
    assert discord.posted == ["one"]


def test_rolled_damage_reaches_discord_with_no_empty_name(cast, discord):
    hook_up(cast)
    with dice([2, 5]):
        wounds.hurt(by=cast.gm, character_id=cast.scout.id, amount="2d6")
    flush()
    assert discord.posted[-1].splitlines()[1].strip() == "2d6: 2 5 → 7"


@pytest.mark.parametrize("query", ["wait=true", "wait=false&{}", "{}&wait=true"])
def test_an_address_that_already_says_wait_is_accepted(query):
    thread = f"thread_id={'2' * 18}"
    plain = f"{ADDRESS}?{thread}" if "{}" in query else ADDRESS
    assert webhook.path_in(f"{ADDRESS}?{query.format(thread)}") == webhook.path_in(plain)


def test_an_address_in_a_note_reaches_discord_with_no_backslashes(cast, discord):
    hook_up(cast)
    rolled(cast.ana, cast.driver, note="https://maps.test/monte_castello")
    flush()
    assert "<https://maps.test/monte_castello>" in discord.posted[0]


def test_a_post_goes_as_it_reads_now_and_a_withdrawn_one_leaves_no_copy(cast, discord):
    hook_up(cast)
    slip, typo = (telling.say(cast.ana, text) for text in ("oops", "Foward"))
    telling.say(cast.ana, "hush", to=[])
    outbox.collect()
    posts.withdraw_post(by=cast.ana, post_id=slip.id)
    posts.edit_post(by=cast.ana, post_id=typo.id, text="Forward")
    assert not HookMessage.objects.filter(content__contains="oops").exists()
    flush()

    (content,) = discord.posted
    assert "Forward" in content and str(typo.id) in content
    assert list(HookMessage.objects.values_list("entry", "content")) == [(typo.id, "")]


def test_rows_that_release_0_1_0_left_in_the_outbox_are_delivered(cast, discord):
    path = f"/api/v10/webhooks/{'1' * 18}/{'t' * 68}?wait=true"
    stored = {"position": 0, "failures": 2, "trouble": "rejected", "language": "pt-br"}
    hook = Hook.objects.create(campaign=cast.campaign, path=path, site="http://hq.test", **stored)
    hook.messages.create(content="> old")
    flush()
    assert (notes(discord), discord.calls[0][0]) == (["old"], path)


def test_a_server_that_dies_in_mid_post_loses_none(cast, discord, monkeypatch):
    hook_up(cast)
    say(cast, "one", "two")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(webhook, "send", lambda *post: sys.exit())
        flush()
    say(cast, "three")
    flush()
    assert discord.calls == []

    time_passes()
    flush()

    assert notes(discord) == ["one", "two", "three"]


@contextmanager
def running(monkeypatch, servers=1):
    for name in ("POSTING_SECONDS", "FILING_SECONDS"):
        monkeypatch.setattr(background, name, 0.03)
    workers = [Background() for _ in range(servers)]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        for worker in workers:
            worker.stop()


def test_several_servers_post_each_once_and_in_order_across_a_restart(
    transactional_db, cast, discord, monkeypatch
):
    hook_up(cast)
    words = [f"w{number}" for number in range(40)]
    with running(monkeypatch, servers=2):
        say(cast, *words[:20])
    say(cast, *words[20:30])
    with running(monkeypatch, servers=2):
        say(cast, *words[30:])
        wait_until(lambda: len(discord.posted) >= len(words) and not campaigns_behind().exists())

    assert notes(discord) == words


def test_a_hanging_webhook_holds_up_no_roll_and_no_other_campaign(
    transactional_db, cast, discord, monkeypatch
):
    def queries_of_a_roll():
        with CaptureQueriesContext(connection) as queries:
            rolled(cast.ana, cast.driver)
        return len(queries)

    queries_of_a_roll()
    without_a_hook, other = queries_of_a_roll(), make_cast()
    hook_up(cast)
    hook_up(other)
    discord.awake.clear()
    with running(monkeypatch):
        say(cast, "one")
        wait_until(lambda: discord.calls)

        queries_of_a_roll()
        assert queries_of_a_roll() == without_a_hook
        say(other, "elsewhere")
        wait_until(lambda: len(discord.calls) == 2)
        assert discord.posted == []

        discord.awake.set()
        wait_until(lambda: len(discord.posted) == 4)
