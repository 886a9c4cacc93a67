from uuid import uuid4

from rolls.archive.rows import row_from
from rolls.archive.tables import TABLES
from rolls.combat import turns
from rolls.obstacles.obstacles import advance_round
from tests.cast import Api
from tests.rolls.combat.skirmish import (
    battle,
    fight,
    last_story,
    make_mhanan_cast,
    seen,
    whose_turn,
)
from tests.rolls.play import dice, log_of
from tests.rolls.powers.coven import send, state, undo
from tests.rolls.story.telling import scene_for


def put(cast, condition, who=None, status=201, **more):
    return send(cast.gm, who or cast.driver, "conditions", status, condition=condition, **more)


def under(cast, member=None):
    return state(member or cast.gm, cast.driver)["conditions"]


def roll(cast, **more):
    body = {"test": "teste", "skill": "misticismo", "difficulty": 20, "character": cast.driver.id}
    return Api(cast.ana).post("rolls", body | more)


def test_the_card_says_where_each_number_came_from(coven):
    put(coven, "Abalado")
    with dice([4, 9]):
        assert roll(coven, option="vantagem", modifier=3).json()["sides"][0]["total"] == 21
    assert last_story(coven.bia).lines[-2:] == (
        "Vantagem",
        "Misticismo 5 · Modifier +3 · Abalado −2 · Saber 4 · Patamar 5",
    )


def test_an_option_or_a_modifier_that_the_test_lacks_is_refused(coven):
    assert [roll(coven, **each).status_code for each in ({"option": "x"}, {"modifier": 11})] == [
        422,
        422,
    ]


def test_a_request_carries_its_option_and_counts_a_condition_put_on_since(coven):
    terms = {"test": "teste", "skill": "luta", "difficulty": 9, "option": "vantagem", "modifier": 2}
    asked = Api(coven.gm).post("requests", terms | {"characters": [coven.driver.id]}).json()
    put(coven, "abalado")
    with dice([3, 8]):
        entry = Api(coven.ana).post("rolls", {"request": asked["id"]}).json()
    assert (entry["sides"][0]["total"], entry["outcome"]) == (9, "sucesso")


def test_a_condition_forces_its_option(coven):
    put(coven, "inspirado")
    with dice([2, 20]):
        assert roll(coven).json()["outcome"] == "triunfo"


def test_a_condition_wears_off_and_turn_back_restores_it(coven):
    fight(coven, (coven.driver, [10]))
    put(coven, "abalado", rounds=2)
    turns.next_turn(by=coven.gm)
    assert [tag.rounds for tag in seen(coven.ana, coven.driver).conditions] == [1]
    turns.next_turn(by=coven.gm)
    turns.next_turn(by=coven.gm)
    assert under(coven) == []
    turns.previous_turn(by=coven.gm)
    assert under(coven) == []
    turns.previous_turn(by=coven.gm)
    assert under(coven) == ["abalado"]


def test_a_round_of_fright_in_the_enemys_turn_lasts_through_the_players_next(coven):
    fight(coven, (coven.driver, [20]), (coven.sentry, [1]), by_sides=True)
    turns.next_turn(by=coven.ana)
    put(coven, "abalado", rounds=1)
    turns.next_turn(by=coven.gm)
    assert (whose_turn(coven.gm), under(coven)) == ("Conceição", ["abalado"])
    turns.next_turn(by=coven.ana)
    turns.next_turn(by=coven.gm)
    assert under(coven) == []


def test_the_stunned_cannot_roll_and_lose_their_turns_until_it_ends(coven):
    fight(coven, (coven.scout, [20]), (coven.driver, [9]), (coven.sentry, [1]))
    stun = put(coven, "atordoado")
    assert "cannot act (Atordoado)" in roll(coven).text
    turns.next_turn(by=coven.gm)
    assert whose_turn(coven.gm) == "Sentinela"
    undo(coven, stun)
    assert not battle(coven.gm).has_acted(coven.driver.id)


def test_undoing_an_earlier_change_of_a_condition_leaves_the_later(coven):
    first, removal = put(coven, "abalado"), put(coven, "abalado", on=False)
    put(coven, "abalado", status=409, on=False)
    undo(coven, removal)
    assert under(coven) == ["abalado"]
    again = put(coven, "abalado", rounds=5)
    undo(coven, first)
    assert under(coven) == ["abalado"]
    undo(coven, again)
    assert under(coven) == []


def test_those_apart_keep_their_own_rounds_and_are_known_as_at_the_parting(coven):
    put(coven, "abalado", rounds=1)
    scene_for(coven, coven.driver)
    advance_round(by=coven.gm)
    put(coven, "in cover")
    assert (under(coven), under(coven, coven.bia)) == (["abalado", "in cover"], ["abalado"])
    assert len([each for each in log_of(coven.bia) if each.kind == "effect"]) == 1


def test_a_tag_in_the_war_game_is_a_house_rule_that_changes_no_number(cast):
    query = {"character": cast.driver.id, "skill": "pilotagem", "difficulty": 3}
    put(cast, "Na lama")
    assert (under(cast), last_story(cast.ana).marks) == (["Na lama"], ("House rule",))
    plain = Api(cast.ana).get("odds/goal", level=4, difficulty=3).json()
    assert Api(cast.ana).get("odds/goal", **query).json() == plain
    put(cast, "na LAMA", on=False)
    assert under(cast) == []


def test_blindness_is_a_condition_and_mhanans_own_rule(db):
    cast = make_mhanan_cast()
    entry = put(cast, "blind")
    assert (seen(cast.ana, cast.driver).blind, last_story(cast.ana).marks) == (True, ())
    undo(cast, entry)
    assert not seen(cast.ana, cast.driver).blind


def test_no_turn_waits_for_a_player_who_is_stunned_on_it(coven):
    def kinds():
        items = Api(coven.ana).client.get("/api/v1/waiting").json()["items"]
        return {item["kind"] for item in items}

    fight(coven, (coven.driver, [20]), (coven.sentry, [1]))
    assert "turn" in kinds()
    put(coven, "atordoado")
    assert "turn" not in kinds()


def test_someone_who_was_blind_in_an_old_export_is_still_blind(db):
    cast = make_mhanan_cast()
    (table,) = (each for each in TABLES if each.name == "vitals")
    row = {"id": str(uuid4()), "character": str(cast.driver.id), "blind": True}
    row |= {"lost": 0, "fate": "", "attack_skill": ""}
    assert row_from(table, row, 2).blind
