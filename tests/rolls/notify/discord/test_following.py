"""What happens on Discord after a message has left, or has failed to."""

import re

import pytest

from rolls.notify.discord import outbox, webhook
from rolls.story import posts
from tests.cast import signed_in
from tests.characters.story import url
from tests.live_server import wait_until
from tests.pictures.samples import stored
from tests.rolls.history.saga import rolled, visit
from tests.rolls.notify import calling
from tests.rolls.notify.discord.mock_discord import ADDRESS
from tests.rolls.notify.discord.posting import flush, hook_up, notes, say, time_passes
from tests.rolls.play import ask, marsh
from tests.rolls.story import telling
from tests.seeing import failing_hook

THREAD = f"{ADDRESS}?thread_id={'2' * 18}"
NEW_ADDRESS = ADDRESS.replace("ttt", "new")


def tap(cast, do, **fields):
    return signed_in(cast.gm).post(url(cast, "history:discord"), {"do": do, **fields})


def gms_page(cast):
    return visit(cast, cast.gm, "discord").text


def posted_by_ana(cast, text, address=ADDRESS):
    hook_up(cast, address)
    post = telling.say(cast.ana, text)
    flush()
    return post


@pytest.mark.parametrize("address", [ADDRESS, THREAD])
def test_an_edit_and_then_a_withdrawal_follow_the_post(cast, discord, address):
    post = posted_by_ana(cast, "Foward " + "ação " * 900, address)
    posts.edit_post(by=cast.ana, post_id=post.id, text="Forward, @everyone")
    flush()
    (content,) = discord.posted
    assert "Forward" in content and discord.calls[-1][1]["allowed_mentions"] == {"parse": []}

    posts.withdraw_post(by=cast.gm, post_id=post.id)
    flush()
    assert (discord.posted, failing_hook(cast.gm)) == ([], [])


def test_a_posts_pictures_are_mentioned_even_when_its_text_is_cut(cast, discord):
    hook_up(cast)
    telling.say(cast.ana, "", picture_ids=[stored(cast.ana).id])
    telling.say(cast.ana, "longo " * 500, picture_ids=[stored(cast.ana).id for _ in range(2)])
    flush()
    assert [re.findall(r"\d pictures?", each) for each in discord.posted] == [
        ["1 picture"],
        ["2 pictures"],
    ]


def test_a_post_withdrawn_while_it_is_on_its_way_is_deleted(cast, discord, monkeypatch):
    hook_up(cast)
    post, send = telling.say(cast.ana, "oops"), webhook.send

    def send_as_she_withdraws(*message):
        posts.withdraw_post(by=cast.ana, post_id=post.id)
        outbox.collect()
        return send(*message)

    monkeypatch.setattr(webhook, "send", send_as_she_withdraws)
    flush()
    assert (len(discord.calls), discord.posted) == (2, [])


@pytest.mark.parametrize("meanwhile", ["new webhook", "posts off", "discard"])
def test_a_withdrawal_arrives_whatever_the_gm_changes_meanwhile(cast, discord, meanwhile):
    post = posted_by_ana(cast, "oops")
    posts.withdraw_post(by=cast.ana, post_id=post.id)
    if meanwhile == "new webhook":
        hook_up(cast, NEW_ADDRESS)
    elif meanwhile == "posts off":
        tap(cast, "choose", sends_rolls="on")
    else:
        outbox.collect()
        tap(cast, "discard")
    flush()
    assert discord.posted == []


def test_an_edit_of_what_a_moderator_deleted_troubles_nobody(cast, discord):
    post = posted_by_ana(cast, "Foward")
    discord.messages.clear()
    posts.edit_post(by=cast.ana, post_id=post.id, text="Forward")
    say(cast, "next")
    flush()
    assert (len(discord.posted), failing_hook(cast.gm)) == (1, [])


def test_a_refused_withdrawal_holds_nothing_up_and_the_gm_is_told(cast, discord):
    post = posted_by_ana(cast, "oops", THREAD)
    discord.replies = [(400, {}, {"message": "Thread is archived", "code": 50083})]
    posts.withdraw_post(by=cast.ana, post_id=post.id)
    say(cast, "next")
    flush()
    assert len(discord.posted) == 2 and "refused an edit or a withdrawal" in gms_page(cast)

    tap(cast, "retry")
    flush()
    assert (len(discord.posted), failing_hook(cast.gm)) == (1, [])


def hang_on(cast, discord, monkeypatch, word):
    hook_up(cast)
    say(cast, word)
    discord.replies = [(504, {}, None)]
    discord.awake.clear()
    with monkeypatch.context() as patch:
        patch.setattr(webhook, "REPLY_SECONDS", 0.05)
        flush()
    wait_until(lambda: discord.calls)
    discord.awake.set()


def test_a_post_that_hangs_is_shown_to_the_gm_until_she_sends_it_again(cast, discord, monkeypatch):
    hang_on(cast, discord, monkeypatch, "ambush")
    say(cast, "two")
    time_passes()
    flush()
    assert notes(discord) == ["two"] and failing_hook(cast.gm)
    assert "never answered" in gms_page(cast) and "ambush" in gms_page(cast)

    for _tap in range(2):
        tap(cast, "retry")
        flush()

    assert (notes(discord), failing_hook(cast.gm)) == (["two", "ambush"], [])


def test_the_gm_dismisses_a_hung_post_that_she_finds_in_the_channel(cast, discord, monkeypatch):
    hang_on(cast, discord, monkeypatch, "ambush")
    tap(cast, "skip", post=re.search(r'name="post" value="(\d+)"', gms_page(cast))[1])
    flush()
    assert (len(discord.calls), failing_hook(cast.gm)) == (1, [])


@pytest.mark.parametrize(
    "switches, expected",
    [({"sends_posts": "on"}, ["post"]), ({"sends_rolls": "on"}, ["roll", "request"]), ({}, [])],
)
def test_posts_and_rolls_each_have_a_switch(cast, discord, switches, expected):
    hook_up(cast)
    tap(cast, "choose", **switches)
    telling.say(cast.ana, "Xpost")
    rolled(cast.ana, cast.driver, note="Xroll")
    ask(cast, marsh(), cast.driver, note="Xrequest")
    flush()
    tap(cast, "choose", sends_posts="on", sends_rolls="on")
    flush()
    assert re.findall(r"X(\w+)", "".join(discord.posted)) == expected


@pytest.mark.parametrize(
    "status, body, words, stops",
    [
        (403, "Blocked by a firewall", "blocks this server", False),
        (403, {"code": 40333}, "blocks this server", False),
        (403, {"code": 160005}, "does not let this webhook post", True),
        (403, {"code": 50013}, "does not let this webhook post", True),
        (400, {"code": 10003}, "does not let this webhook post", True),
        (403, {"code": 200000}, "rejected a post", False),
        (401, {"code": 50027}, "no longer exists", True),
    ],
)
def test_each_refusal_is_told_by_its_cause(cast, discord, status, body, words, stops):
    hook_up(cast)
    discord.replies = [(status, {}, body)]
    say(cast, "one")
    flush()
    assert words in gms_page(cast)
    time_passes()
    flush()
    assert notes(discord) == ([] if stops else ["one"])


@pytest.mark.parametrize("first_to_fail", ["post", "mention"])
def test_a_mention_waits_out_a_stopped_hook(cast, discord, first_to_fail):
    hook_up(cast)
    calling.choose(cast.ana, discord_id="3" * 18)
    discord.replies = [(404, {}, {"code": 10015})]
    ask(cast, marsh(), cast.driver)
    if first_to_fail == "post":
        flush()
    for _ in range(35):
        calling.time_passes()
    assert len(discord.calls) == 1 and "no longer exists" in gms_page(cast)

    hook_up(cast, NEW_ADDRESS)
    calling.time_passes()

    (mention,) = discord.posted
    assert mention.startswith(f"<@{'3' * 18}> Roll Piloting")
