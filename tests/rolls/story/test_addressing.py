import pytest

from rolls.story import scenes
from tests.cast import Api, signed_in
from tests.characters.story import url
from tests.rolls.story.telling import scene_for, texts
from tests.rolls.story.test_drafts import told_of


def send(cast, member, text="A shot!", **fields):
    return signed_in(member).post(url(cast, "story:write"), {"text": text, **fields})


def test_the_gm_must_choose_a_place_while_a_scene_is_apart(cast):
    camp, mill = scene_for(cast, name="Camp"), scene_for(cast, cast.driver, name="Mill")

    for fields in ({}, {"scene": camp.id, "place": camp.id, "by_default": "true"}):
        assert "Choose who will read" in send(cast, cast.gm, **fields).text
    assert texts(cast.gm) == []

    send(cast, cast.gm, "At the mill.", place=mill.id)
    send(cast, cast.gm, "In its own page.", scene=mill.id)
    send(cast, cast.gm, "To everyone.", place="")
    assert texts(cast.ana) == ["At the mill.", "In its own page.", "To everyone."]
    assert texts(cast.bia) == ["To everyone."]

    scenes.close_scene(by=cast.gm, scene_id=mill.id)
    send(cast, cast.gm, "Together.", by_default="true")
    assert texts(cast.bia)[-1] == "Together."


@pytest.mark.parametrize("fields", [{"whisper": "true"}, {"text": "/w gm A shot!"}])
def test_a_whisper_needs_no_place(cast, fields):
    scene_for(cast, cast.driver)
    send(cast, cast.gm, **fields)
    assert (texts(cast.gm), texts(cast.ana)) == (["A shot!"], [])


def test_a_player_and_a_program_name_no_scene_as_before(cast):
    scene_for(cast, cast.driver)
    send(cast, cast.bia, "Hello?", by_default="true")
    assert Api(cast.gm).post("posts", {"text": "Rain."}).status_code == 201
    assert texts(cast.bia) == ["Hello?", "Rain."]


def test_nobody_is_told_that_the_gm_writes_until_the_post_has_a_place(cast):
    scene_for(cast, cast.driver)
    assert told_of(cast.gm, [cast.bia], by_default="true") == []
    assert told_of(cast.gm, [cast.bia]) == [cast.bia]


def test_in_a_scene_apart_the_gm_is_offered_only_its_cast_to_voice_and_call_on(cast):
    mill = scene_for(cast, cast.driver, name="Mill")

    def offered(**query):
        page = signed_in(cast.gm).get(url(cast, "table:table"), query).text
        return [who for who in (cast.driver, cast.scout) if f'value="{who.id}"' in page]

    assert offered(scene=mill.id) == [cast.driver]
    assert offered() == [cast.driver, cast.scout]
