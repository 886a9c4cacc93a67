import pytest

from campaigns.lib.refusals import Invalid
from characters.sheets.npcs import create_npc
from rolls.story import posts, scenes
from tests.cast import Api
from tests.rolls.story.telling import drawn, listed, say, scene_for, texts
from tests.secrecy.test_erasure import tables_with


def test_a_reply_lands_in_its_posts_scene_and_quotes_it(cast):
    road, barn = scene_for(cast, name="The road"), scene_for(cast, name="The barn")
    shout = say(cast.gm, "**Alto!** <b>Quem</b> vem?", cast.sentry, road)
    draft = {"text": "Amigos.", "reply_to": str(shout.id), "scene": str(barn.id)}
    reply = Api(cast.ana).post("posts", draft).json()

    assert (reply["scene"], reply["reply_to"]) == (str(road.id), str(shout.id))
    assert reply["whispered_to"] is None
    again = say(cast.bia, "Sim.", reply_to_id=shout.id)
    assert "Alto! &lt;b&gt;Quem&lt;/b&gt; vem?" in drawn(cast.spectator, again)


def test_a_quote_follows_an_edit_and_goes_with_a_withdrawal(cast):
    post = say(cast.ana, "A horse.")
    reply = say(cast.bia, "Really?", reply_to_id=post.id)
    posts.edit_post(by=cast.ana, post_id=post.id, text="A zebra.")
    assert "A zebra." in drawn(cast.gm, reply)

    posts.withdraw_post(by=cast.ana, post_id=post.id)

    assert "zebra" not in drawn(cast.gm, reply)
    assert "This post was withdrawn." in drawn(cast.gm, reply)
    assert tables_with("zebra") == []


def test_a_quote_tells_neither_a_spoiler_nor_a_hidden_speaker(cast):
    spy = create_npc(by=cast.gm, name="Gestapo", levels={}, hidden=True)
    post = say(cast.gm, f"Psiu. ||{'zebra ' * 400}fim||", spy)
    quote = drawn(cast.bia, say(cast.ana, "Quem?", reply_to_id=post.id))
    assert "Someone" in quote
    assert "Gestapo" not in quote
    assert "zebra" not in quote


@pytest.mark.parametrize("change", ["joins", "opens to all", "closes"])
def test_a_reply_never_reaches_someone_who_could_not_read_its_post(cast, change):
    cellar = scene_for(cast, cast.driver)
    post = say(cast.gm, "A trapdoor.", scene=cellar)
    assert say(cast.ana, "Where?", reply_to_id=post.id).kind == "post"
    if change == "closes":
        scenes.close_scene(by=cast.gm, scene_id=cellar.id)
    else:
        ids = [cast.driver.id, cast.scout.id] if change == "joins" else None
        scenes.set_cast(by=cast.gm, scene_id=cellar.id, character_ids=ids)

    say(cast.gm, "Under the rug.", reply_to_id=post.id)

    assert texts(cast.bia) == []
    last = listed(cast.ana)[-1]
    assert last["whispered_to"] == ["ana"]
    assert last["scene"] == (None if change == "closes" else str(cellar.id))
    assert Api(cast.bia).post("posts", {"text": "?", "reply_to": str(post.id)}).status_code == 404


def test_a_reply_to_the_tables_closed_scene_is_for_everyone_outside_scenes(cast):
    road = scene_for(cast)
    post = say(cast.gm, "Night falls.", scene=road)
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    reply = say(cast.ana, "Late, sorry.", reply_to_id=post.id)
    assert (reply.known, reply.scene_id) == (True, None)


def test_a_reply_can_be_kept_for_the_gm_but_takes_no_other_readers(cast):
    post = say(cast.bia, "Trust me.")
    assert "Trust me." in drawn(cast.gm, say(cast.ana, "/w gm Is he lying?", reply_to_id=post.id))
    assert texts(cast.bia) == ["Trust me."]
    with pytest.raises(Invalid, match="those who read its post"):
        say(cast.ana, "Psst.", to=[cast.scout], reply_to_id=post.id)
