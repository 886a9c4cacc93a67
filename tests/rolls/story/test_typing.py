"""A post does what was typed in it, or says why not."""

import pytest

from campaigns.lib.refusals import Invalid, Refusal
from rolls.log import gate
from rolls.models import Entry
from rolls.story import posts, prepared_posts, scenes
from tests.characters.story import url
from tests.rolls.story.telling import drawn, say, scene_for, texts


def rolls():
    return Entry.objects.filter(kind="free").count()


@pytest.mark.parametrize(
    ("typed", "stored", "thrown"),
    [
        ("Ela dispara.\n\n[Dano]: [[2d6]]", None, 1),
        ("Apagam a fogueira.\n\n~~~~~~\n\nDe manhã, procuro rastros. [[2d6+1]]", None, 1),
        ("Primeira linha\vsegunda linha", "Primeira linha\nsegunda linha", 0),
        ("/r 1d20+3", "[[1d20+3]]", 1),
        ("/ROLL 1d20\n/r2d6\nAtaco.", "[[1d20]]\n[[2d6]]\nAtaco.", 2),
        ("/suspira/ Vamos, e/ou fico.", None, 0),
    ],
)
def test_a_post_rolls_the_dice_that_were_typed(cast, typed, stored, thrown):
    say(cast.ana, typed)
    assert (texts(cast.bia), rolls()) == ([stored or typed], thrown)


@pytest.mark.parametrize(
    "command", ["/w gm", " /Whisper Mestre:", "/w gm /r 1d6\n", "\u200b/w gm", "\uff0fw gm"]
)
def test_a_whisper_typed_as_a_command_reaches_only_the_gm(cast, command):
    say(cast.ana, f"{command} guardo a chave", to=[cast.scout])
    assert texts(cast.gm)[0].endswith("guardo a chave") and texts(cast.bia) == []


@pytest.mark.parametrize(
    "typed", ["/w Bia a chave", "/w gmork a chave", "/w gm", "/gmroll 1d20", "/r", "/r 1d6]] a"]
)
def test_a_command_that_cannot_be_obeyed_posts_nothing(cast, typed):
    with pytest.raises(Invalid):
        say(cast.ana, typed)
    assert texts(cast.gm) == []


def test_an_edit_does_not_show_the_table_a_whisper_typed_as_a_command(cast):
    post = say(cast.ana, "Saio.")
    with pytest.raises(Invalid, match="command"):
        posts.edit_post(by=cast.ana, post_id=post.id, text="/w gm levo a chave")


def test_a_whisper_is_sent_after_its_scene_has_closed(cast):
    scene = scene_for(cast)
    scenes.close_scene(by=cast.gm, scene_id=scene.id)
    assert say(cast.ana, "A chave.", scene=scene, to=[]).scene_id is None
    assert (texts(cast.gm), texts(cast.bia)) == (["A chave."], [])


@pytest.mark.parametrize("typed", ["[[2d6+]]", "[[1d6+Frieza]]", "[[1d6]] " * 11, "/me ri"])
def test_a_prepared_post_that_could_not_be_released_is_refused_as_it_is_saved(cast, typed):
    scene = scene_for(cast)
    ready = prepared_posts.prepare_post(by=cast.gm, scene_id=scene.id, text="Caem [[2d6]] pedras.")
    with pytest.raises(Refusal):
        prepared_posts.rewrite_prepared(by=cast.gm, prepared_id=ready.id, text=typed)
    assert rolls() == 0


def test_earlier_versions_are_read_only_for_the_posts_own_page(cast, client):
    post = say(cast.ana, "Primeira.")
    for text in ("Segunda.", "Terceira."):
        posts.edit_post(by=cast.ana, post_id=post.id, text=text)
    assert "Primeira" not in drawn(cast.bia, post)
    (seen,) = gate.seen_all(cast.bia.viewer, [post])
    assert [version.text for version in seen.versions] == ["", "", "Terceira."]

    client.force_login(cast.bia.user)
    page = client.get(url(cast, "history:entry", post.id)).text
    earlier = page.partition("Earlier versions")[2].partition("See also")[0]
    assert earlier.index("Segunda") < earlier.index("Primeira") and "Terceira" not in earlier
