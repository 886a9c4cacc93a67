import io

import pytest

from campaigns.lib.refusals import Conflict, Invalid
from characters.gear import items
from characters.points.missions import start_mission
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from rolls.archive.exporting import export
from rolls.archive.importing import import_campaign
from rolls.checks.free import roll_free
from rolls.combat import dying, turns
from rolls.combat.battle import battle_of
from rolls.log.places import in_scene
from rolls.story import pieces, scenes
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import borrow, fight, hurt, seen, table_of, url
from tests.rolls.play import HIGH, LOW, log_of
from tests.rolls.story.telling import listed, recruit, scene_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def mill(cast):
    """Ana's driver is at the mill with its miller. Bia's scout stays on the road."""
    start_mission(by=cast.gm, name="The bridge")
    scene = scenes.split(by=cast.gm, name="The mill", character_ids=[cast.driver.id])
    (scene.miller,) = pieces.add_npcs(by=cast.gm, scene_id=scene.id, name="Miller", levels={})
    return scene


@pytest.fixture
def two_fights(cast, mill):
    road = scenes.split(by=cast.gm, name="The road", character_ids=[cast.scout.id])
    fight(cast, (cast.driver, HIGH), (mill.miller, LOW))
    fight(cast, (cast.scout, HIGH), (cast.sentry, LOW))
    return mill, road


def order_of(member, **query):
    return [each["name"] for each in Api(member).get("fight", **query).json()["order"]]


def test_each_fight_is_known_to_its_own_cast_and_counts_its_own_rounds(cast, two_fights):
    mill, road = two_fights
    assert order_of(cast.ana) == ["Conceição", "Miller"]
    assert order_of(cast.bia) == ["Tião", "Sentinela"]
    assert Api(cast.bia).get("fight", scene=mill.id).status_code == 404
    assert Api(cast.spectator).get("fight").status_code == 404

    gm = Api(cast.gm)
    assert Api(cast.ana).post("fight/next", {}).json()["turn"] == str(mill.miller.id)
    assert gm.post("fight/next", {"scene": str(mill.id)}).json()["round"] == 2
    assert gm.post("rounds", {"scene": str(mill.id)}).json() == {"round": 3}
    assert gm.get("fight", scene=road.id).json()["round"] == 1
    assert (hurt(cast, cast.driver, 1).round, hurt(cast, cast.scout, 1).round) == (3, 1)


@pytest.mark.parametrize("path", ["fight/next", "fight/back", "fight/end", "fight/terms", "rounds"])
def test_with_two_fights_the_gm_must_say_which(cast, two_fights, path):
    answer = Api(cast.gm).post(path, {})
    assert (answer.status_code, "The party is split" in answer.text) == (422, True)


def test_the_only_fight_needs_no_name(cast, mill):
    fight(cast, (cast.driver, HIGH), (mill.miller, LOW))
    assert order_of(cast.gm) == ["Conceição", "Miller"]
    assert Api(cast.gm).post("fight/end", {}).status_code == 200


def test_those_in_different_scenes_cannot_fight_attack_or_trade(cast, mill):
    with pytest.raises(Invalid, match="not all in the same scene"):
        fight(cast, (cast.driver, HIGH), (cast.scout, LOW))
    aim = {"character": str(cast.driver.id), "targets": [str(cast.sentry.id)]}
    assert "Sentinela is somewhere else" in Api(cast.ana).post("attacks", aim).text
    rope = items.add_item(by=cast.ana, character_id=cast.driver.id, design=ItemDesign(name="Rope"))
    with pytest.raises(Invalid, match="Tião is somewhere else"):
        items.give_item(
            by=cast.ana, character_id=cast.driver.id, item_id=rope.id, to_id=cast.scout.id
        )


def test_the_cast_is_offered_its_own_npcs_and_nobody_who_is_away(cast, mill):
    dialog = signed_in(cast.ana).get(url(cast, "combat:act", cast.driver.id)).text
    assert ["Miller" in dialog, "Tião" in dialog, "Sentinela" in dialog] == [True, False, False]
    assert "Miller" in table_of(cast.ana)
    assert "Miller" not in table_of(cast.bia)
    scenes.close_scene(by=cast.gm, scene_id=mill.id)
    assert "Miller" not in table_of(cast.ana) + table_of(cast.bia)


def test_a_copy_of_an_npc_apart_stays_beside_it(cast, mill):
    npcs.duplicate_npc(by=cast.gm, npc_id=mill.miller.id)
    assert [npc["name"] for npc in listed(cast.ana, "npcs")] == ["Sentinela", "Miller", "Miller 2"]
    assert [npc["name"] for npc in listed(cast.bia, "npcs")] == ["Sentinela"]


def test_wounds_and_rolls_land_where_their_character_is_wherever_the_gm_reads(cast, mill):
    assert hurt(cast, cast.driver, 3, note="A millstone").scene_id == mill.id
    assert roll_free(by=cast.gm, expression="1d6", character_id=mill.miller.id).scene_id == mill.id
    assert log_of(cast.bia) == []
    with in_scene(cast.gm, mill.id):
        assert hurt(cast, cast.scout, 2).known


def test_fog_at_the_mill_leaves_the_road_clear(cast, two_fights):
    borrow(cast)
    mill, road = two_fights
    assert Api(cast.gm).post(f"scenes/{mill.id}/light", {"condition": "fog"}).status_code == 200
    assert [battle_of(cast.gm, each.id).condition for each in (mill, road)] == ["fog", "normal"]


def test_the_others_learn_of_a_death_when_the_scene_closes(cast, mill):
    def status():
        return Api(cast.bia).get(f"characters/{cast.driver.id}").json()["status"]

    hurt(cast, cast.driver, 40)
    dying.confirm_death(by=cast.gm, character_id=cast.driver.id)
    assert (status(), seen(cast.bia, cast.driver).hit_points) == ("approved", 16)
    scenes.close_scene(by=cast.gm, scene_id=mill.id)
    assert (status(), seen(cast.bia, cast.driver).state) == ("dead", "fallen")


def test_each_knows_a_comrade_as_at_their_own_parting(cast, mill):
    caio, medic = recruit(cast, "caio")
    scenes.gather(by=cast.gm, scene_id=mill.id, character_ids=[cast.driver.id, medic.id])
    hurt(cast, cast.driver, 3)
    scenes.split(by=cast.gm, name="The loft", character_ids=[medic.id])
    hurt(cast, cast.driver, 4)
    known = [seen(seat, cast.driver).hit_points for seat in (cast.bia, caio, cast.ana)]
    assert known == [16, 13, 9]


def test_a_character_who_crosses_over_leaves_one_fight_and_may_join_the_other(cast, two_fights):
    mill, road = two_fights
    both = [cast.driver.id, cast.scout.id]
    scenes.gather(by=cast.gm, scene_id=mill.id, character_ids=both)
    road.refresh_from_db()
    assert (road.status, order_of(cast.bia)) == ("closed", ["Conceição", "Miller"])
    fight(cast, (cast.scout, LOW))
    assert "Tião" in order_of(cast.ana)


def test_the_fight_goes_on_when_everyone_meets_in_its_scene(cast, mill):
    fight(cast, (cast.driver, HIGH), (mill.miller, LOW))
    for _turn in range(3):
        with in_scene(cast.gm, mill.id):
            turns.next_turn(by=cast.gm)
    scenes.gather(by=cast.gm, scene_id=mill.id, character_ids=None)
    known = Api(cast.bia).get("fight").json()
    assert (known["round"], known["turn"]) == (2, str(mill.miller.id))


def test_closing_a_scene_in_mid_fight_asks_first(cast, two_fights):
    mill, _road = two_fights
    with pytest.raises(Conflict, match="A fight is under way in “The mill”"):
        scenes.close_scene(by=cast.gm, scene_id=mill.id)
    assert Api(cast.gm).post(f"scenes/{mill.id}/close", {"end_fight": True}).status_code == 200
    assert Api(cast.ana).get("fight").status_code == 404
    assert order_of(cast.gm) == ["Tião", "Sentinela"]


def test_a_fighter_who_is_put_in_a_cast_stays_in_the_tables_fight_until_it_ends(cast):
    fight(cast, (cast.driver, HIGH), (cast.scout, LOW))
    cellar = scene_for(cast, cast.driver)
    assert hurt(cast, cast.driver, 1).known
    turns.end_fight(by=cast.gm)
    assert hurt(cast, cast.driver, 1).scene_id == cellar.id


def test_whoever_leaves_a_cast_keeps_the_name_that_the_scene_had(cast):
    cellar = scene_for(cast, cast.driver, cast.scout)
    scenes.set_cast(by=cast.gm, scene_id=cellar.id, character_ids=[cast.driver.id])
    for name in ("The traitor", "The traitor's grave"):
        scenes.edit_scene(by=cast.gm, scene_id=cellar.id, name=name, notes="")
    assert [each["name"] for each in listed(cast.bia, "scenes")] == ["The cellar"]
    assert b"traitor" not in b"".join(export(cast.bia))
    scenes.set_cast(by=cast.gm, scene_id=cellar.id, character_ids=[cast.scout.id])
    assert [each["name"] for each in listed(cast.bia, "scenes")] == ["The traitor's grave"]


def test_two_fights_go_on_after_an_export_is_imported(cast, two_fights):
    mill, road = two_fights
    items.add_item(by=cast.gm, character_id=cast.scout.id, design=ItemDesign(name="Rope"))
    Api(cast.gm).post("rounds", {"scene": str(mill.id)})
    file = io.BytesIO(b"".join(export(cast.gm)))
    cast.campaign.delete()
    gm = Api(import_campaign(user=cast.gm.user, file=file))
    assert [gm.get("fight", scene=each.id).json()["round"] for each in (mill, road)] == [2, 1]


def test_saving_a_scene_for_all_unchanged_calls_nobody_back(cast, mill):
    road = scene_for(cast, name="The road")
    signed_in(cast.gm).post(url(cast, "story:cast", road.id))
    mill.refresh_from_db()
    assert mill.status == "open"


def test_the_gm_reads_the_road_and_asks_for_a_roll_at_the_mill(cast, two_fights):
    mill, road = two_fights
    gm, ask = signed_in(cast.gm), url(cast, "table:ask")
    dialog = gm.get(ask, {"character": cast.driver.id, "scene": road.id}).text
    assert ["The mill" in dialog, "Tião" in dialog] == [True, False]
    terms = {"test": "goal", "skill": "atencao", "difficulty": 2, "roll_now": "true"}
    gm.post(ask, terms | {"characters": cast.driver.id, "scene": road.id})
    assert cast.campaign.entries.get(kind="goal").scene == mill


def test_gear_as_it_was_at_the_parting_is_shown_as_text(cast):
    rope = items.add_item(
        by=cast.gm, character_id=cast.driver.id, design=ItemDesign(name="<x-rope>")
    )
    scenes.split(by=cast.gm, name="The mill", character_ids=[cast.driver.id])
    items.drop_item(by=cast.ana, character_id=cast.driver.id, item_id=rope.id)
    page = signed_in(cast.bia).get(url(cast, "characters:sheet", cast.driver.id)).text
    assert ["&lt;x-rope&gt;" in page, "<x-rope>" in page] == [True, False]


def test_a_hidden_npc_is_offered_at_the_mill_only_while_it_is_not_fighting_on_the_road(cast, mill):
    def is_offered():
        return (
            "Sniper"
            in signed_in(cast.gm).get(url(cast, "combat:initiative"), {"scene": mill.id}).text
        )

    sniper = npcs.create_npc(by=cast.gm, name="Sniper", levels={}, hidden=True)
    assert is_offered()
    fight(cast, (cast.scout, HIGH), (sniper, LOW))
    assert not is_offered()


def test_a_comrade_who_is_cast_here_but_fights_elsewhere_has_one_face_among_the_readers(cast, mill):
    fight(cast, (cast.driver, HIGH), (mill.miller, LOW))
    scene_for(cast, cast.driver, cast.scout, name="The road")
    assert table_of(cast.bia).count(f'<span data-seat="{cast.ana.id}" hidden>') == 1
