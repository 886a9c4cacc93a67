"""Search finds what a text says now, as it was typed, and keeps no word that is gone."""

from unittest import mock

import pytest

from campaigns import missions
from characters.points.missions import start_mission
from rolls.history.index import indexing, postings
from rolls.history.index.indexing import catch_up
from rolls.history.models import Bookmark, Posting
from rolls.story.posts import edit_post, withdraw_post
from tests.campaigns.notebook.test_pages import written
from tests.rolls.history.saga import found, ids, visit
from tests.rolls.history.test_memory import say

TYPED_AND_SOUGHT = [
    *((word, word) for word in ("Straße", "20m²", "한국어", "ﬁnal", "Ｒádio", "ΟΔΟΣ", "がっこう")),
    ("Straße", "STRASSE"),
    ("Strasse", "straß"),
    ("20m²", "20m2"),
    ("한국어", "한국"),
    ("İstanbul", "is"),
]


def index_has(*words):
    keys = b" ".join(Posting.objects.values_list("key", flat=True))
    return [word for word in words if word.encode() in keys]


def test_a_word_is_found_as_it_was_typed_in_a_post_a_briefing_and_the_notebook(cast):
    for typed, sought in TYPED_AND_SOUGHT:
        text = f"{'Blá. ' * 40}Vamos a **{typed}** hoje."
        post, page = say(cast.ana, text), written(cast.ana, "Rota", text)
        mission = missions.prepare(by=cast.gm, name="Ponte", briefing=text)

        assert str(post.id) in found(cast.bia, q=sought), typed
        finds = visit(cast, cast.gm, "log", q=sought).context["finds"]
        for thing in (page, mission):
            assert [f" {typed} " in f.excerpt for f in finds if str(thing.id) in f.url] == [True]


def test_the_middle_of_a_word_finds_nothing(cast):
    say(cast.ana, "Que enevoado.")
    written(cast.ana, "Rota", "Que enevoado.")
    start_mission(by=cast.gm, name="Enevoado")
    for word in ("voado", "vo", "v"):
        page = visit(cast, cast.bia, "log", q=word).context
        assert (page["found"].matches, page["finds"]) == (0, [])


def test_an_edit_takes_the_old_words_out_of_the_index(cast):
    post, other = say(cast.ana, "Zarabatana na ponte."), say(cast.bia, "Na ponte.")
    catch_up(cast.campaign.id)

    edit_post(by=cast.ana, post_id=post.id, text="Besta na ponte.")
    edit_post(by=cast.ana, post_id=post.id, text="Funda na margem.")

    assert found(cast.bia, q="ponte") == ids(other)
    assert found(cast.bia, q="na") == ids(other, post)
    assert index_has("zarabatana", "besta", "funda") == ["funda"]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_withdrawal_erases_the_words_at_once_and_spares_other_posts(cast, is_edited):
    post, other = say(cast.ana, "Zarabatana na ponte."), say(cast.bia, "Na ponte.")
    catch_up(cast.campaign.id)
    if is_edited:
        edit_post(by=cast.ana, post_id=post.id, text="Besta na ponte.")
    assert index_has("zarabatana")

    withdraw_post(by=cast.gm, post_id=post.id)

    assert not index_has("zarabatana", "besta")
    assert found(cast.gm, q="ponte") == ids(other)
    assert not index_has("zarabatana", "besta")


def test_a_post_withdrawn_while_it_is_being_filed_leaves_no_word(cast):
    post, read_words = say(cast.ana, "Zarabatana na ponte."), indexing.PostWords

    def withdrawn_just_after(*arguments):
        words = read_words(*arguments)
        withdraw_post(by=cast.ana, post_id=post.id)
        return words

    with mock.patch.object(indexing, "PostWords", withdrawn_just_after):
        catch_up(cast.campaign.id)

    assert Bookmark.objects.get().position >= post.position
    assert not index_has("zarabatana", "ponte")


def test_edits_filed_one_by_one_give_what_filing_afresh_gives(cast, monkeypatch):
    monkeypatch.setattr(postings, "BLOCK", 2)
    posts = [say(cast.ana, f"Posto {name} na ponte.") for name in ("alfa", "bravo", "charlie")]
    for post, text in zip(posts * 2, ("Alfa", "Delta", "Ponte", "Eco", "Bravo"), strict=False):
        edit_post(by=cast.ana, post_id=post.id, text=text)
    with mock.patch.object(indexing, "BATCH", 1):
        catch_up(cast.campaign.id)
    one_by_one = set(Posting.objects.values_list("key", "block", "bits"))

    Bookmark.objects.update(version=0)
    catch_up(cast.campaign.id)

    assert set(Posting.objects.values_list("key", "block", "bits")) == one_by_one
    assert [found(cast.bia, q=word) for word in ("eco", "bravo", "ponte")] == list(map(ids, posts))
