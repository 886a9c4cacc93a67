"""The table's “Add a map”, which also serves a group that uses no scenes."""

from rolls.maps.models import Map
from tests.cast import signed_in
from tests.rolls.combat.skirmish import table_of, url
from tests.rolls.story.telling import scene_for


def start(cast, **fields):
    return signed_in(cast.gm).post(url(cast, "maps:start"), fields, headers={"HX-Request": "true"})


def test_a_first_map_opens_a_scene_and_is_then_no_longer_offered(cast):
    assert "Add a map" in table_of(cast.gm)

    start(cast, name="The ford", width="24")

    scene = cast.campaign.scenes.get()
    assert (scene.name, scene.status, scene.map.width) == ("The ford", "open", 24)
    assert "Add a map" not in table_of(cast.gm)


def test_a_map_that_is_refused_opens_no_scene(cast):
    answer = start(cast, name="The ford", width="0")

    assert "must be from 1 to 5000 m" in answer.text
    assert not cast.campaign.scenes.exists()
    assert not Map.objects.exists()


def test_in_an_open_scene_the_dialog_is_that_scenes(cast):
    scene = scene_for(cast)

    dialog = signed_in(cast.gm).get(url(cast, "maps:start")).text

    assert f'hx-post="{url(cast, "maps:edit", scene.id)}"' in dialog
    assert "Name of the scene" not in dialog
