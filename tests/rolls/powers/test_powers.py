import pytest
from django.urls import reverse

from campaigns.games.files import shipped_file
from characters.gear.armoury import armoury_of
from characters.gear.items import add_item
from characters.points.missions import close_mission, start_mission
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from rolls.combat import turns
from rolls.combat.acting import skill_with
from rolls.obstacles import rulings
from rolls.obstacles.changing_game import change_game
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import fight, hurt, last_story, seen, whose_turn
from tests.rolls.play import dice, log_of
from tests.rolls.powers.coven import game_file, left, send, state, undo


def ember(cast, *throws, **more):
    """She adds 11, so a 2 just meets the sentry's defence."""
    with dice(*throws):
        use = send(cast.ana, cast.driver, "powers/brasa", targets=[cast.sentry.id], **more)
    return use["entries"]


def mana_and_wounds(cast):
    return left(cast, cast.driver), 14 - left(cast, cast.sentry, "hit_points")


def test_a_spell_is_paid_for_tested_against_a_concealed_defence_and_hurts(coven):
    test, effect = ember(coven, [2], [3, 4])
    assert mana_and_wounds(coven) == (21, 11)
    assert "difficulty" not in test
    assert [("now" in each, each["change"]) for each in effect["changes"]] == [
        (True, -3),
        (False, -11),
    ]
    told = last_story(coven.bia)
    assert (told.title, told.verdict) == ("Conceição uses Brasa", "Sentinela: Hit points −11")


def test_a_spell_that_misses_still_costs(coven):
    ember(coven, [1])
    assert mana_and_wounds(coven) == (21, 0)


@pytest.mark.parametrize("which", [0, 1])
def test_one_undo_takes_back_the_whole_deed(coven, which):
    undo(coven, ember(coven, [9], [6, 6])[which])
    assert mana_and_wounds(coven) == (24, 0)
    assert [each.void for each in log_of(coven.ana) if each.kind != "void"] == [True, True]


def test_the_gm_turns_a_miss_into_a_hit_and_back(coven):
    test, _cost = ember(coven, [1])
    with dice([1, 1]):
        rulings.overrule(by=coven.gm, entry_id=test["id"], outcome="sucesso")
    rulings.overrule(by=coven.gm, entry_id=test["id"], outcome="triunfo")
    assert mana_and_wounds(coven) == (21, 6)
    rulings.overrule(by=coven.gm, entry_id=test["id"], outcome="falha")
    assert mana_and_wounds(coven) == (21, 0)
    undo(coven, test)
    assert mana_and_wounds(coven) == (24, 0)


def test_a_miss_is_overruled_after_its_target_has_left_play_and_still_costs(coven):
    test, _cost = ember(coven, [1])
    npcs.retire_npc(by=coven.gm, npc_id=coven.sentry.id)
    rulings.overrule(by=coven.gm, entry_id=test["id"], outcome="sucesso")
    assert left(coven, coven.driver) == 21


@pytest.mark.parametrize(("throws", "outcome"), [([[1]], "sucesso"), ([[9], [1, 1]], "falha")])
def test_a_ruling_after_the_mission_changes_the_record_and_no_pool(coven, throws, outcome):
    mission = start_mission(by=coven.gm, name="The ford")
    test, _effect = ember(coven, *throws)
    close_mission(by=coven.gm, mission_id=mission.id)
    before = mana_and_wounds(coven)
    rulings.overrule(by=coven.gm, entry_id=test["id"], outcome=outcome)
    assert mana_and_wounds(coven) == before
    ruled = next(each for each in log_of(coven.ana) if str(each.id) == test["id"])
    assert ruled.ruling["outcome"] == outcome


def test_a_power_that_cannot_be_paid_for_or_is_not_hers_rolls_nothing(coven):
    send(coven.ana, coven.driver, "pools", pool="mana", change=-22)
    send(coven.ana, coven.driver, "powers/brasa", 422, targets=[coven.sentry.id])
    send(coven.bia, coven.scout, "powers/unguento", 422)
    assert len(log_of(coven.gm)) == 1


def test_a_salve_gets_a_comrade_up_with_the_gms_own_dice(coven):
    hurt(coven, coven.scout, 19)
    send(coven.gm, coven.driver, "powers/unguento", targets=[coven.scout.id], dice=[[5]])
    assert (left(coven, coven.scout, "hit_points"), left(coven, coven.driver)) == (5, 22)
    assert "Tião gets up." in last_story(coven.bia).lines


def test_a_spell_gives_its_condition_for_its_rounds(coven):
    with dice([10]):
        send(coven.ana, coven.driver, "powers/sono de/pedra", targets=[coven.sentry.id])
    assert seen(coven.bia, coven.sentry).conditions == (("atordoado", "Atordoado", 2),)


def test_a_spell_on_someone_who_has_acted_still_takes_all_its_turns(coven):
    fight(coven, (coven.sentry, [20]), (coven.driver, [1]))
    turns.next_turn(by=coven.gm)
    with dice([10]):
        send(coven.ana, coven.driver, "powers/sono de/pedra", targets=[coven.sentry.id])
    up = []
    for _turn in range(3):
        turns.next_turn(by=coven.gm)
        up.append(whose_turn(coven.gm))
    assert up == ["Conceição", "Conceição", "Sentinela"]


@pytest.mark.parametrize("hidden", [False, True])
def test_an_npcs_spell_tells_its_victim_only_of_the_wound(coven, hidden):
    if hidden:
        npcs.set_hidden(by=coven.gm, npc_id=coven.sentry.id, hidden=True)
    with dice([19], [2, 3]):
        send(coven.gm, coven.sentry, "powers/brasa", targets=[coven.driver.id])
    assert (left(coven, coven.sentry), left(coven, coven.driver, "hit_points")) == (5, 26)
    known = str([each.facts | {"frozen": ""} for each in log_of(coven.ana)])
    assert not [word for word in ("rasa", "Mana", "2d6", "Patamar", "numbers") if word in known]
    assert ("Sentinela" in known) != hidden


def test_a_spells_dice_are_named_in_the_readers_language(coven):
    wits = '{ pt = "Saber", en = "Wits" }'
    change_game(by=coven.gm, game_file=game_file("coroa").replace('"Saber"', wits, 1))
    ember(coven, [20], [3, 4])
    assert last_story(coven.bia).sides[0].skill == "2d6 + Wits"


@pytest.mark.parametrize("waits", [False, True])
def test_an_attack_takes_advantage_and_a_modifier_even_if_it_waits_for_the_gm(coven, waits):
    if not waits:
        fight(coven, (coven.scout, [20]), (coven.sentry, [1]))
    add_item(by=coven.gm, character_id=coven.scout.id, design=ItemDesign(name="Maça", skill="luta"))
    body = {"character": coven.scout.id, "targets": [coven.sentry.id]}
    assert Api(coven.bia).post("attacks", body | {"modifier": 11}).status_code == 422
    with dice([2, 9]):
        attack = Api(coven.bia).post("attacks", body | {"option": "vantagem", "modifier": 2}).json()
        if waits:
            attack = Api(coven.gm).post(f"attacks/{attack['id']}/allow", {}).json()
    (test,) = attack["entries"]
    assert (test["sides"][0]["total"], test["outcome"]) == (9 + 3 + 2, "sucesso")


def test_a_fight_asks_for_no_difficulty_where_attacks_roll_against_a_defence(coven):
    for dialog in ("combat:initiative", "combat:terms"):
        page = signed_in(coven.gm).get(reverse(dialog, args=[coven.campaign.id])).text
        assert ('name="applies_damage"' in page, 'name="difficulty"' in page) == (True, False)


def test_a_sword_from_the_armoury_and_bare_hands_follow_the_games_own_words(cast):
    change_game(by=cast.gm, game_file=shipped_file("embers"))
    cast.campaign.refresh_from_db()
    assert armoury_of(cast.campaign)[0].damage == "1d8 + Strength"
    assert skill_with(cast.campaign, cast.sentry, None) == "luta"


def test_a_players_attack_on_her_turn_rolls_at_once_against_the_defence(coven):
    sword = ItemDesign(name="Espada", skill="luta", damage="1d8 + saber")
    add_item(by=coven.gm, character_id=coven.driver.id, design=sword)
    fight(coven, (coven.driver, [20]), (coven.sentry, [1]))
    with dice([12]):
        body = {"character": coven.driver.id, "targets": [coven.sentry.id]}
        attack = Api(coven.ana).post("attacks", body).json()
    (test,) = attack["entries"]
    assert (test["outcome"], "difficulty" in test) == ("sucesso", False)
    assert Api(coven.gm).get(f"rolls/{test['id']}").json()["difficulty"] == 13
    with dice([2]):
        Api(coven.gm).post(f"attacks/{attack['id']}/damage", {})
    assert mana_and_wounds(coven) == (24, 6)


def test_a_player_is_not_told_an_npcs_odds(coven):
    query = {"character": coven.sentry.id, "skill": "luta", "difficulty": 10}
    assert Api(coven.ana).get("odds/teste", **query).status_code == 403
    assert Api(coven.gm).get("odds/teste", **query).status_code == 200


def test_a_medic_treats_a_comrade_by_a_house_rule(cast):
    hurt(cast, cast.driver, 9)
    with dice([2]):
        entry = send(cast.bia, cast.scout, "treatments", target=cast.driver.id, amount="1d6+1")
    assert "House rule" in last_story(cast.ana).marks
    hit_points = state(cast.ana, cast.driver)["pools"]["hit_points"]
    assert hit_points["max"] - hit_points["now"] == 6
    undo(cast, entry)
    assert left(cast, cast.driver, "hit_points") == hit_points["max"] - 9
