import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid, Throttled
from rolls.combat import props, sight
from rolls.maps import editing, looks, moving, pointing
from rolls.story import pieces, scenes
from tests.cast import Api, signed_in
from tests.open_pages import Tab, deliver, hearing
from tests.rolls.combat.skirmish import fight, url
from tests.rolls.maps.field import cover, light, map_of, mapped, seen_by, stand
from tests.rolls.play import HIGH, LOW
from tests.rolls.story.telling import scene_for


def tabs_of(*members):
    return [Tab(each, f"/c/{each.campaign_id}/") for each in members]


def bytes_sent(tabs, act):
    with hearing() as heard:
        act()
    return [sent for sent, _entries in deliver(tabs, heard)]


def test_a_player_moves_her_own_character_and_nobody_elses(cast, road, sniper):
    body = {"character": cast.driver.id, "x": 7.25, "y": 3}
    assert Api(cast.ana).post(f"scenes/{road.id}/positions", body).status_code == 200
    assert seen_by(cast.bia, road)["Conceição"] == (7.25, 3)
    for other in (cast.scout, cast.sentry):
        with pytest.raises(Forbidden):
            stand(cast.ana, road, other, 1)
    with pytest.raises(Invalid, match="that is in play"):
        stand(cast.ana, road, sniper, 1)


@pytest.mark.parametrize("x", [-0.5, 40.5, float("nan"), float("inf")])
def test_nobody_steps_off_the_edge(cast, road, x):
    with pytest.raises(Invalid, match="x must be from 0 to 40 m"):
        stand(cast.ana, road, cast.driver, x)


def test_a_move_is_no_entry_and_sends_one_short_line(cast, road):
    tabs, entries = tabs_of(cast.gm, cast.bia), cast.campaign.entries.count()
    sent = bytes_sent(tabs, lambda: stand(cast.ana, road, cast.driver, 6.5))
    assert all(f"{cast.driver.id} 6.5 10".encode() in each and len(each) < 200 for each in sent)
    assert cast.campaign.entries.count() == entries


def test_a_screen_that_missed_a_fight_gets_it_with_the_next_move(cast, road):
    tabs = tabs_of(cast.ana)
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    bytes_sent(tabs, lambda: stand(cast.ana, road, cast.driver, 6))
    assert tabs[0].content == tabs_of(cast.ana)[0].content


def test_the_hidden_sniper_creeps_and_no_player_is_sent_a_byte(cast, road, sniper):
    tabs = tabs_of(cast.gm, cast.ana, cast.spectator)
    sent = bytes_sent(tabs, lambda: stand(cast.gm, road, sniper, 6))
    assert [bool(each) for each in sent] == [True, False, False]
    assert str(sniper.id) not in tabs[1].content


def test_in_fog_each_sees_as_far_as_their_character_moves(cast, road):
    light(cast, road, "fog")
    assert set(seen_by(cast.ana, road)) == {"Conceição", "Sentinela"}
    assert set(seen_by(cast.bia, road)) == {"Tião"}
    assert seen_by(cast.spectator, road) == {}
    assert len(seen_by(cast.gm, road)) == 4
    stand(cast.gm, road, cast.sentry, 14.01)
    assert set(seen_by(cast.ana, road)) == {"Conceição"}


def test_in_darkness_or_blind_she_sees_only_herself_even_at_his_elbow(cast, road):
    stand(cast.gm, road, cast.sentry, 5)
    light(cast, road, "darkness")
    assert set(seen_by(cast.ana, road)) == {"Conceição"}
    light(cast, road, "normal")
    sight.set_blind(by=cast.gm, character_id=cast.driver.id, blind=True)
    assert set(seen_by(cast.ana, road)) == {"Conceição"}
    assert len(seen_by(cast.bia, road)) == 3


def test_all_is_covered_and_then_uncovered_room_by_room(cast, road):
    cover(cast, road)
    assert set(seen_by(cast.ana, road)) == {"Conceição"}
    cover(cast, road, 20, 15, 10, 5, covered=False)
    assert set(seen_by(cast.ana, road)) == {"Conceição", "Sentinela"}
    assert set(seen_by(cast.spectator, road)) == {"Sentinela"}
    cover(cast, road, covered=False)
    assert map_of(cast.ana, road).json()["covers"] == []


def test_a_new_scale_leaves_everyone_on_the_same_spot_of_the_picture(cast, road):
    cover(cast, road, 20, 0, 40, 30)
    editing.rescale(by=cast.gm, scene_id=road.id, width=80)
    shown = map_of(cast.ana, road).json()
    assert (shown["height"], shown["covers"]) == (60, [[40, 0, 80, 60]])
    assert seen_by(cast.ana, road) == {"Conceição": (10, 20), "Sentinela": (28, 20)}


def test_the_mill_is_laid_out_the_night_before_and_only_its_cast_ever_sees_it(cast, sniper):
    mill = mapped(cast, cast.driver, prepared=True)
    door = props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=5))
    for x, thing in enumerate((cast.driver, cast.sentry, sniper, door)):
        stand(cast.gm, mill, thing, x)
    with pytest.raises(Invalid, match="somewhere else"):
        stand(cast.gm, mill, cast.scout, 1)
    assert map_of(cast.ana, mill).status_code == 404
    scenes.open_scene(by=cast.gm, scene_id=mill.id)
    assert set(seen_by(cast.ana, mill)) == {"Conceição", "Sentinela"}
    assert [each["x"] for each in map_of(cast.ana, mill).json()["objects"]] == [3]
    assert {map_of(each, mill).status_code for each in (cast.bia, cast.spectator)} == {404}
    scenes.set_cast(by=cast.gm, scene_id=mill.id, character_ids=[cast.scout.id])
    assert map_of(cast.ana, mill).status_code == 404
    assert set(seen_by(cast.bia, mill)) == {"Sentinela"}


def test_taken_off_the_map_or_out_of_the_scene_they_have_no_place(cast, road):
    moving.take_off(by=cast.bia, scene_id=road.id, thing_id=cast.scout.id)
    piece = pieces.add_piece(by=cast.gm, scene_id=road.id, npc_id=cast.sentry.id)
    pieces.remove_piece(by=cast.gm, piece_id=piece.id)
    assert set(seen_by(cast.gm, road)) == {"Conceição", "Sniper"}


def test_a_closed_scene_keeps_its_positions_for_the_gm_alone(cast, road):
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert (len(seen_by(cast.gm, road)), seen_by(cast.ana, road)) == (4, {})
    with pytest.raises(Conflict, match="closed"):
        stand(cast.ana, road, cast.driver, 1)


def test_pointing_reaches_only_those_in_the_scene_and_not_too_often(cast):
    mill = mapped(cast, cast.driver)
    tabs = tabs_of(cast.gm, cast.ana, cast.bia, cast.spectator)

    def point():
        pointing.point(by=cast.ana, scene_id=mill.id, x=3, y=4)

    assert [b"event: point" in each for each in bytes_sent(tabs, point)] == [True] * 2 + [False] * 2
    for _ in range(pointing.POINTING.limit - 1):
        point()
    with pytest.raises(Throttled):
        point()


def test_days_later_on_another_device_she_sees_where_those_in_sight_came_from(cast, road, sniper):
    light(cast, road, "fog")
    address = url(cast, "maps:look", road.id)
    assert signed_in(cast.ana).get(address).json() == {"at": None, "spots": {}}
    signed_in(cast.ana).post(address)
    for who, x in ((cast.sentry, 10), (cast.scout, 6), (sniper, 7)):
        stand(cast.gm, road, who, x)
    assert signed_in(cast.ana).get(address).json()["spots"] == {str(cast.sentry.id): [14, 10]}
    stand(cast.gm, road, cast.sentry, 35)
    assert looks.moves_since_last_look(cast.ana, road.id).spots == {}


def test_a_scene_with_no_map_says_so(cast):
    scene = scene_for(cast)
    assert map_of(cast.ana, scene).status_code == 404
    with pytest.raises(Conflict, match="no map"):
        stand(cast.ana, scene, cast.driver, 1)
