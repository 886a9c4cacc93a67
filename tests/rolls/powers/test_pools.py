import pytest

from characters.points.missions import close_mission, start_mission
from rolls.archive.importing import import_campaign
from rolls.combat import pools
from rolls.obstacles.changing_game import change_game
from rolls.story import scenes
from tests.cast import Api, make_cast
from tests.rolls.combat.skirmish import hurt, last_story
from tests.rolls.history.saga import as_file, exported, taken_away
from tests.rolls.play import dice, log_of
from tests.rolls.powers.coven import game_file, left, send, state, undo
from tests.rolls.story.telling import scene_for


def change(cast, amount, pool="mana", status=201):
    return send(cast.ana, cast.driver, "pools", status, pool=pool, change=amount)


def test_a_witch_spends_mana_and_regains_no_more_than_her_maximum(coven):
    change(coven, -5)
    assert last_story(coven.bia).verdict == "Conceição: Mana −5 (19/24)"
    change(coven, 9)
    assert last_story(coven.bia).verdict == "Conceição: Mana +5 (24/24)"


def test_undo_replays_the_other_changes(coven):
    first = change(coven, -10)
    change(coven, 4)
    change(coven, -3)
    undo(coven, first)
    assert left(coven, coven.driver) == 21


@pytest.mark.parametrize(
    ("pool", "amount"), [("mana", -25), ("mana", 0), ("mana", 1000), ("luck", 1), ("furia", -1)]
)
def test_a_change_that_cannot_be_is_refused(coven, pool, amount):
    change(coven, amount, pool, status=422)
    assert log_of(coven.gm) == []


def test_hit_points_are_a_pool_whose_wounds_and_cures_undo_together(coven):
    wound = hurt(coven, coven.driver, 10)
    change(coven, 4, "hit_points")
    change(coven, -2, "hit_points")
    assert left(coven, coven.driver, "hit_points") == 23
    undo(coven, {"id": wound.id})
    assert left(coven, coven.driver, "hit_points") == 29


def test_a_witch_who_is_down_cannot_get_herself_up(coven):
    hurt(coven, coven.driver, 31)
    change(coven, 5, "hit_points", status=422)


def test_an_npcs_pools_leave_no_trace(coven):
    send(coven.gm, coven.sentry, "pools", pool="mana", change=-3)
    assert left(coven, coven.sentry) == 5
    pools.rest(by=coven.gm, character_ids=[coven.sentry.id, coven.driver.id])
    assert left(coven, coven.sentry) == 8
    (rest,) = log_of(coven.ana)
    assert "Sentinela" not in str(rest.facts)
    assert set(state(coven.ana, coven.sentry)) == {"id", "name"}


def test_a_rest_refills_mana_but_mends_no_wound_and_can_be_undone(coven):
    change(coven, -7)
    hurt(coven, coven.driver, 3)
    (rest,) = Api(coven.gm).post("rests", {}).json()["entries"]
    assert (left(coven, coven.driver), left(coven, coven.driver, "hit_points")) == (24, 28)
    undo(coven, rest)
    assert left(coven, coven.driver) == 17


def test_fury_is_gone_when_the_scene_closes_and_mana_is_not_back(coven):
    scene = scene_for(coven, coven.driver)
    change(coven, 2, "furia")
    change(coven, -2)
    assert state(coven.bia, coven.driver)["pools"]["mana"]["now"] == 24
    scenes.close_scene(by=coven.gm, scene_id=scene.id)
    assert (left(coven, coven.driver, "furia"), left(coven, coven.driver)) == (0, 22)
    assert "effect" not in [seen.kind for seen in log_of(coven.bia)]


def test_lost_sanity_outlasts_the_mission_and_is_rolled_as_it_stands(db):
    cast = make_cast(driver={}, scout={})
    change_game(by=cast.gm, game_file=game_file("porao"))
    mission = start_mission(by=cast.gm, name="The cellar")
    change(cast, -8, "sanidade")
    close_mission(by=cast.gm, mission_id=mission.id)
    undo(cast, change(cast, -1, "sanidade"))
    body = {"test": "teste", "skill": "sanidade", "difficulty": 2, "character": cast.driver.id}
    with dice([11]):
        assert Api(cast.ana).post("rolls", body).json()["outcome"] == "falha"
    own, target = last_story(cast.ana).sides
    assert (own.skill, target.name, target.total) == ("Sanidade 12", "Target", 10)


def test_the_end_of_a_mission_refills_mana_and_ends_what_lasts_some_rounds(coven):
    mission = start_mission(by=coven.gm, name="The tower")
    change(coven, -7)
    for condition in ("abalado", "atordoado"):
        send(coven.gm, coven.driver, "conditions", condition=condition)
    close_mission(by=coven.gm, mission_id=mission.id)
    assert (left(coven, coven.driver), state(coven.gm, coven.driver)["conditions"]) == (
        24,
        ["abalado"],
    )


def test_pools_conditions_and_a_spell_survive_an_export(coven):
    scene_for(coven, coven.scout)
    send(coven.gm, coven.driver, "conditions", condition="abalado", rounds=3)
    with dice([15], [3, 3]):
        send(coven.ana, coven.driver, "powers/brasa", targets=[coven.sentry.id], option="")
    document = taken_away(coven)
    owner = import_campaign(user=coven.outsider.user, file=as_file(document))
    assert exported(owner) == document
