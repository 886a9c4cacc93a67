import pytest

from campaigns.lib.refusals import Conflict, Invalid, TooLarge
from rolls.story import scenes
from rolls.story.models import CLOCKS_IN_A_SCENE
from rolls.story.progress_clocks import add_clock, change_clock, remove_clock, tick
from tests.cast import signed_in
from tests.rolls.combat.skirmish import url
from tests.rolls.story.telling import listed, scene_for


def alarm(cast, scene, **how):
    return add_clock(by=cast.gm, scene_id=scene.id, name="The alarm", size=4, **how)


def clocks(member, scene):
    return [(c["name"], c["ticks"]) for c in listed(member, f"scenes/{scene.id}/clocks")]


def test_a_prepared_clock_shows_once_its_scene_opens_and_goes_when_it_closes(cast):
    def is_on_anas_table():
        return 'id="progress"' in signed_in(cast.ana).get(url(cast, "table:table")).text

    road = scene_for(cast, prepared=True)
    clock = alarm(cast, road)
    assert not is_on_anas_table()
    scenes.open_scene(by=cast.gm, scene_id=road.id)
    assert is_on_anas_table()
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert not is_on_anas_table()
    with pytest.raises(Conflict, match="closed"):
        tick(by=cast.gm, clock_id=clock.id)


def test_the_gm_ticks_a_hidden_clock_then_renames_reveals_and_removes_it(cast):
    clock = alarm(cast, road := scene_for(cast), hidden=True)
    for steps in (3, -1):
        tick(by=cast.gm, clock_id=clock.id, steps=steps)
    assert (clocks(cast.gm, road), clocks(cast.ana, road)) == ([("The alarm", 2)], [])
    change_clock(by=cast.gm, clock_id=clock.id, name="Dawn", hidden=False)
    assert clocks(cast.spectator, road) == [("Dawn", 2)]
    remove_clock(by=cast.gm, clock_id=clock.id)
    assert clocks(cast.gm, road) == []


def test_someone_who_left_the_scene_no_longer_sees_its_clock(cast):
    alarm(cast, road := scene_for(cast))
    scenes.set_cast(by=cast.gm, scene_id=road.id, character_ids=[cast.driver.id])
    assert (clocks(cast.ana, road), clocks(cast.bia, road)) == ([("The alarm", 0)], [])


def test_a_clock_stays_within_its_segments(cast):
    clock = tick(by=cast.gm, clock_id=alarm(cast, scene_for(cast)).id, steps=4)
    for steps in (1, -5):
        with pytest.raises(Conflict, match="already at 4 of 4"):
            tick(by=cast.gm, clock_id=clock.id, steps=steps)
    with pytest.raises(Invalid, match="from 4 to 24"):
        change_clock(by=cast.gm, clock_id=clock.id, size=3)


def test_a_scene_takes_a_dozen_clocks(cast):
    road = scene_for(cast)
    for _each in range(CLOCKS_IN_A_SCENE):
        alarm(cast, road)
    with pytest.raises(TooLarge):
        alarm(cast, road)
