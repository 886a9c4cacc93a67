import pytest

from campaigns.lib.refusals import Conflict, Invalid
from rolls.archive.importing import import_campaign
from rolls.notify.waiting import waits_for
from rolls.story import posts
from rolls.talk import chat
from rolls.talk.reactions import react
from tests.cast import Api, signed_in
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.play import log_of
from tests.rolls.story.telling import listed, say


def reacts(member, post, emoji="👍", on=True):
    return Api(member).post(f"posts/{post.id}/reactions", {"emoji": emoji, "on": on})


def changed(member):
    return signed_in(member).get(f"/c/{member.campaign_id}/reactions/").text


@pytest.mark.parametrize("write", [say, lambda by, text: chat.send_message(by=by, text=text)])
def test_reactions_add_up_once_each_call_nobody_and_stay_out_of_the_log(cast, write):
    post = write(cast.gm, "The bridge falls.")
    before = waits_for(cast.gm), log_of(cast.gm)
    for seat in (cast.ana, cast.ana, cast.spectator):
        reacts(seat, post)

    assert reacts(cast.bia, post, "❤").json()["reactions"] == [
        {"emoji": "👍", "count": 2, "by": ["ana", cast.spectator.name], "mine": False},
        {"emoji": "❤️", "count": 1, "by": ["bia"], "mine": True},
    ]
    assert [each["count"] for each in reacts(cast.ana, post, on=False).json()["reactions"]] == [
        1,
        1,
    ]
    assert (waits_for(cast.gm), log_of(cast.gm)) == before


def test_a_reaction_to_a_whisper_is_as_secret_as_the_whisper(cast):
    whisper = say(cast.ana, "Psst.", to=[])
    reacts(cast.gm, whisper, "😮")
    assert reacts(cast.bia, whisper).status_code == 404
    assert "😮" in changed(cast.ana)
    assert [each["emoji"] for each in exported(cast.ana)["reactions"]] == ["😮"]
    assert (changed(cast.bia).strip(), exported(cast.bia)["reactions"]) == ("", [])


def test_a_withdrawn_post_loses_its_reactions_and_takes_no_more(cast):
    post = say(cast.ana, "Oops.")
    react(by=cast.bia, post_id=post.id, emoji="😂")
    posts.withdraw_post(by=cast.ana, post_id=post.id)
    assert listed(cast.bia)[0]["reactions"] == []
    with pytest.raises(Conflict, match="withdrawn"):
        react(by=cast.bia, post_id=post.id, emoji="😂")


@pytest.mark.parametrize("emoji", ["", "<b>", "👍👍", "\x00"])
def test_only_the_listed_emoji_are_taken(cast, emoji):
    with pytest.raises(Invalid, match="one of these: 👍"):
        react(by=cast.bia, post_id=say(cast.ana).id, emoji=emoji)


def test_the_chat_and_the_reactions_survive_an_export(cast):
    first = chat.send_message(by=cast.ana, text="Friday?")
    chat.send_message(by=cast.bia, text="Yes", reply_to_id=first.id)
    chat.mark_read(by=cast.gm, message_id=first.id)
    for post in (first, say(cast.ana, "Psst.", to=[])):
        react(by=cast.gm, post_id=post.id, emoji="👍")

    def seen_by(gm):
        return Api(gm).get("posts", chat="true").json(), listed(gm)

    before = seen_by(cast.gm)
    assert (before[0]["unread"], before[1][0]["reactions"][0]["count"]) == (1, 1)
    assert seen_by(import_campaign(user=cast.gm.user, file=as_file(taken_away(cast)))) == before
