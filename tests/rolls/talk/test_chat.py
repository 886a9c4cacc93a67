import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from campaigns.models import Campaign
from rolls.notify.waiting import waits_for
from rolls.talk import chat
from tests.cast import Api, signed_in
from tests.pictures.samples import send
from tests.rolls.history.saga import exported
from tests.rolls.play import log_of
from tests.rolls.story.telling import listed, say, scene_for, texts
from tests.secrecy.test_erasure import tables_with
from tests.seeing import total_unread


def chats(member, text, **more):
    answer = Api(member).post("posts", {"text": text, "chat": True, **more})
    assert answer.status_code == 201, answer.text
    return answer.json()


def unread(member):
    return Api(member).get("posts", chat="true").json()["unread"]


def pane(member, **query):
    return signed_in(member).get(f"/c/{member.campaign_id}/chat/", query).text


def test_the_chat_is_one_room_outside_the_story_while_the_party_is_split(cast):
    cellar = scene_for(cast, cast.driver)
    say(cast.gm, "Who goes?", scene=cellar, calls=[cast.driver])
    before = [(waits_for(seat), log_of(seat), total_unread(seat)) for seat in (cast.ana, cast.bia)]

    chats(cast.ana, "kkkkk @Tião")

    for seat in (cast.gm, cast.bia, cast.spectator):
        assert texts(seat, chat="true") == ["kkkkk @Tião"]
    assert texts(cast.bia) == []
    after = [(waits_for(seat), log_of(seat), total_unread(seat)) for seat in (cast.ana, cast.bia)]
    assert after == before


def test_the_chat_has_its_own_unread_count_which_never_moves_back(cast):
    one, two, _three = (chats(cast.gm, text) for text in ("One", "Two", "Three"))
    assert (unread(cast.ana), unread(cast.gm)) == (3, 0)
    for read in (two, one):
        assert Api(cast.ana).post("read", {"post": read["id"]}).status_code == 200
    assert (unread(cast.ana), unread(cast.bia)) == (1, 3)
    html = pane(cast.ana)
    assert html.index("Two") < html.index("You stopped here") < html.index("Three")


@pytest.mark.parametrize("text", ["/w gm I am the spy", "/r 1d6", "Luck: [[1d6]]", "", "a" * 4001])
def test_a_whisper_or_dice_typed_in_the_chat_by_habit_is_refused(cast, text):
    with pytest.raises(Invalid):
        chat.send_message(by=cast.ana, text=text)


def test_the_chat_refuses_what_belongs_to_the_story_and_names_it(cast):
    post = say(cast.ana, "Psst.", to=[])
    extras = {"to": [], "character": str(cast.driver.id), "reply_to": str(post.id)}
    for field, value in extras.items():
        answer = Api(cast.ana).post("posts", {"text": "Hm", "chat": True, field: value})
        assert (answer.status_code, answer.json()["errors"][0]["field"]) == (422, field)
    assert texts(cast.ana, chat="true") == []


def test_a_reply_stays_in_the_chat_and_its_quote_goes_with_a_withdrawal(cast):
    picture = send(cast.ana, query="?description=zebra").json()
    first = chats(cast.ana, "A zebra.", pictures=[picture["id"]])
    assert signed_in(cast.bia).get(picture["url"]).status_code == 200
    reply = Api(cast.bia).post("posts", {"text": "What?", "reply_to": first["id"]}).json()
    assert (reply["chat"], reply["reply_to"]) == (True, first["id"])
    assert pane(cast.gm).count("A zebra.") == 2

    assert Api(cast.bia).post(f"posts/{first['id']}/withdraw", {}).status_code == 403
    assert Api(cast.gm).post(f"posts/{first['id']}/withdraw", {}).json()["withdrawn"]

    assert pane(cast.gm, since=reply["at"]).count("This message was withdrawn.") == 2
    assert tables_with("zebra") == []


def test_only_its_author_edits_a_message_and_not_from_an_old_screen(cast):
    message = chat.send_message(by=cast.ana, text="Firday?")
    with pytest.raises(Forbidden):
        chat.edit_message(by=cast.gm, message_id=message.id, text="Never")
    chat.edit_message(by=cast.ana, message_id=message.id, text="Friday?", seen_edits=0)
    with pytest.raises(Conflict):
        chat.edit_message(by=cast.ana, message_id=message.id, text="Monday?", seen_edits=0)
    assert texts(cast.bia, chat="true") == ["Friday?"]


def test_a_message_sent_twice_under_one_key_is_there_once(cast):
    api, draft = Api(cast.ana), {"text": "Hello", "chat": True}
    first, again = (api.post("posts", draft, **{"Idempotency-Key": "k"}).json() for _tap in "12")
    assert [first] == [again] == listed(cast.ana, chat="true")


def test_a_long_chat_pages_both_ways_and_a_tab_left_open_starts_again(cast):
    sent = [chat.send_message(by=cast.ana, text=f"No. {number}.") for number in range(102)]
    page = Api(cast.bia).get("posts", chat="true", limit=100).json()
    assert texts(cast.bia, chat="true", cursor=page["next"]) == ["No. 100.", "No. 101."]
    assert pane(cast.ana).count("<article") == 30
    assert pane(cast.ana, before=sent[2].id).count("<article") == 2
    assert "No. 0." in pane(cast.bia)
    assert 'id="chat"' not in pane(cast.ana, since=sent[1].changed_at.isoformat())
    assert 'id="chat"' in pane(cast.ana, since=sent[0].changed_at.isoformat())


def test_another_campaigns_chat_is_out_of_reach(cast):
    message = chat.send_message(by=cast.ana, text="Ours")
    other = Campaign.objects.create(name="Other", ruleset="vingador")
    gm = other.members.create(user=cast.gm.user, name="gm", role="gm")
    for route, body in (("withdraw", {}), ("reactions", {"emoji": "👍"})):
        assert Api(gm).post(f"posts/{message.id}/{route}", body).status_code == 404
    assert exported(gm)["chat"] == []
