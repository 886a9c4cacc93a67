import pytest

from characters.gear.items import add_item
from characters.sheets import npcs
from characters.sheets.item_designs import ItemDesign
from rolls.combat import turns
from rolls.obstacles import rulings
from tests.cast import Api
from tests.rolls.combat.skirmish import fight, hurt, last_story, seen, whose_turn
from tests.rolls.play import dice, log_of
from tests.rolls.powers.coven import left, send, state, undo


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
