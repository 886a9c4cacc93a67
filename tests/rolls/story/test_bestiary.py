import re

import pytest

from campaigns.lib.refusals import TooLarge
from characters.gear import items
from characters.gear.armoury import armoury_of
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from characters.sheets.bestiary import bestiary_of
from characters.sheets.item_designs import ItemDesign
from rolls.obstacles import rulings
from rolls.story import pieces, scenes
from rolls.story.bestiary import take_from_bestiary
from rolls.story.prepared_posts import prepare_post
from tests.cast import signed_in
from tests.rolls.combat.skirmish import hurt, seen, url
from tests.rolls.play import log_of
from tests.rolls.story.telling import listed, scene_for

RIFLE = ItemDesign(name="Rifle", damage="2d6", capacity=5, ammunition=5)
GRENADES = ItemDesign(name="Grenade", damage="3d6", quantity=2, expendable=True)


def soldiers(cast, scene, count=2):
    kind = {
        "name": "Soldado",
        "levels": {"atencao": 4},
        "notes": "Tired",
        "gear": [RIFLE, GRENADES],
    }
    return pieces.add_npcs(by=cast.gm, scene_id=scene.id, count=count, **kind)


def take(cast, npc, count, scene=None, **how):
    where = scene and scene.id
    return take_from_bestiary(by=cast.gm, npc_id=npc.id, count=count, scene_id=where, **how)


def names(characters):
    return [each.name for each in characters]


def gear(npc):
    return [ItemDesign.of(item) for item in items.carried_by(npc)]


def test_a_soldier_who_was_shot_and_looted_comes_back_armed_and_unhurt(cast):
    road = scene_for(cast)
    (soldier,) = soldiers(cast, road, 1)
    rifle, grenades = soldier.items.all()
    for item in (rifle, grenades, grenades):
        items.spend_on_an_attack(item)
    items.give_item(by=cast.gm, character_id=soldier.id, item_id=rifle.id, to_id=cast.driver.id)
    hurt(cast, soldier, seen(cast.gm, soldier).maximum - 1)
    scenes.close_scene(by=cast.gm, scene_id=road.id)

    farm, entries = scene_for(cast, name="The farm"), len(log_of(cast.gm))
    assert "Soldado" not in signed_in(cast.gm).get(url(cast, "story:add_piece", farm.id)).text
    for copy in take(cast, soldier, 2, farm):
        assert (gear(copy), copy.level("atencao"), copy.notes) == ([RIFLE, GRENADES], 4, "Tired")
        assert seen(cast.gm, copy).hit_points == seen(cast.gm, copy).maximum
    assert [each["name"] for each in listed(cast.ana, "npcs")][1:] == ["Soldado 1", "Soldado 2"]
    assert len(log_of(cast.gm)) == entries


def test_what_the_gm_took_away_or_undid_is_not_copied(cast):
    (soldier,) = soldiers(cast, scene_for(cast), 1)
    items.drop_item(by=cast.gm, character_id=soldier.id, item_id=soldier.items.first().id)
    items.add_item(by=cast.gm, character_id=soldier.id, design=ItemDesign(name="Bazooka"))
    rulings.void(by=cast.gm, entry_id=cast.campaign.entries.latest("position").id)
    assert gear(take(cast, soldier, 1)[0]) == [GRENADES]


@pytest.mark.parametrize("prepared", [False, True])
def test_newcomers_are_numbered_after_those_in_the_scene(cast, prepared):
    road = scene_for(cast, prepared=prepared)
    first, _second = soldiers(cast, road)
    npcs.retire_npc(by=cast.gm, npc_id=first.id)
    assert names(take(cast, first, 2, road)) == ["Soldado 3", "Soldado 4"]
    assert names(take(cast, first, 1, road)) == ["Soldado 5"]
    assert names(soldiers(cast, road)) == ["Soldado 6", "Soldado 7"]


def test_with_no_scene_they_come_to_the_table_and_hidden_ones_leave_no_gap(cast):
    assert names(take(cast, cast.sentry, 2, hidden=True)) == ["Sentinela 2", "Sentinela 3"]
    assert names(take(cast, cast.sentry, 1, hidden=True)) == ["Sentinela 4"]
    take(cast, cast.sentry, 1)
    assert [each["name"] for each in listed(cast.ana, "npcs")] == ["Sentinela", "Sentinela 2"]


def test_the_bestiary_has_each_kind_once_and_the_latest_first(cast):
    _first, second, _third = soldiers(cast, scene_for(cast), 3)
    items.add_item(by=cast.gm, character_id=second.id, design=ItemDesign(name="Radio"))
    npcs.create_npc(by=cast.gm, name="Agent 47", levels={})
    kinds = [(kind.name, len(kind.gear)) for kind in bestiary_of(cast.gm)]
    assert kinds == [("Agent 47", 0), ("Soldado", 2), ("Soldado", 3), ("Sentinela", 0)]


def test_a_number_that_is_part_of_a_name_stays_however_often_it_is_brought_in(cast):
    agent = npcs.create_npc(by=cast.gm, name="Agent 47", levels={})
    for _time in range(2):
        npcs.retire_npc(by=cast.gm, npc_id=agent.id)
        (agent,) = take_from_bestiary(by=cast.gm, npc_id=agent.id, count=1)
        assert (agent.name, bestiary_of(cast.gm)[0].name) == ("Agent 47", "Agent 47")


def test_a_missions_end_retires_its_numbered_extras_and_keeps_their_kind(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    road, later = scene_for(cast), scene_for(cast, name="Later", prepared=True)
    _first, second = soldiers(cast, road)
    pieces.add_piece(by=cast.gm, scene_id=later.id, npc_id=second.id)
    pieces.add_npcs(by=cast.gm, scene_id=road.id, name="Major", levels={})
    close_mission(by=cast.gm, mission_id=mission.id)
    assert names(npcs.npcs_known_to(cast.gm)) == ["Sentinela", "Soldado 2", "Major"]
    assert names(bestiary_of(cast.gm)) == ["Major", "Soldado", "Sentinela"]


def test_soldiers_of_closed_scenes_do_not_use_up_the_limit(cast, monkeypatch):
    monkeypatch.setattr(npcs, "MAX_NPCS", 5)
    road = scene_for(cast)
    first, *_others = soldiers(cast, road, 4)
    with pytest.raises(TooLarge):
        take(cast, first, 1, road)
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert names(take(cast, first, 4))[-1] == "Soldado 4"


def test_an_npc_is_armed_where_it_is_made_or_edited(cast):
    first, second, *_others = armoury_of(cast.campaign)
    gm, typed = signed_in(cast.gm), {"name": "Guard", "count": 2, "gear": [first.id]}
    gm.post(url(cast, "table:new_npc"), typed)
    one, two = cast.campaign.characters.filter(name__startswith="Guard")
    gm.post(url(cast, "table:edit_npc", two.id), {"name": two.name, "gear": [second.id]})
    assert [names(gear(one)), names(gear(two))] == [[first.name], [first.name, second.name]]


def test_an_npc_taken_out_of_a_prepared_scene_does_not_turn_up_at_the_table(cast):
    npcs.set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=True)
    road, farm = scene_for(cast, prepared=True), scene_for(cast, prepared=True)
    spare, shared, speaker = soldiers(cast, road, 3)
    pieces.add_piece(by=cast.gm, scene_id=road.id, npc_id=cast.sentry.id)
    pieces.add_piece(by=cast.gm, scene_id=farm.id, npc_id=shared.id)
    prepare_post(by=cast.gm, scene_id=road.id, text="Halt!", character_id=speaker.id)
    gone = [pieces.remove_piece(by=cast.gm, piece_id=each.id) for each in road.placements.all()]
    assert list(filter(None, gone)) == [spare]
    assert names(npcs.npcs_known_to(cast.gm)) == ["Sentinela", "Soldado 2", "Soldado 3"]


def test_the_historys_filter_leaves_out_the_extras_who_are_off_stage(cast):
    (gone, _other), gm = soldiers(cast, road := scene_for(cast)), signed_in(cast.gm)
    address = url(cast, "history:log")
    assert ">Soldado 1</option>" in gm.get(address).text
    scenes.close_scene(by=cast.gm, scene_id=road.id)
    assert re.findall(r">(S\w+(?: \d)?)</option>", picker(gm.get(address))) == ["Sentinela"]
    assert "selected>Soldado 1<" in picker(gm.get(address, {"character": gone.id}))


def picker(answer):
    return answer.text.partition('<select name="character"')[2].partition("</select>")[0]


def test_the_kinds_used_longer_ago_are_listed_by_name(cast):
    for name in ("Águia", "Zebra", "Boi", *"12345678"):
        npcs.create_npc(by=cast.gm, name=name, levels={})
    older = signed_in(cast.gm).get(url(cast, "story:bestiary")).text.partition("Used longer ago")[2]
    assert re.findall(r"Bring in: (\w+)", older) == ["Águia", "Boi", "Sentinela", "Zebra"]
