import re

import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from characters.points.missions import close_mission, start_mission
from characters.sheets.npcs import duplicate_npc, retire_npc, set_hidden
from rolls.combat import dying, turns
from rolls.combat.models import surroundings_of
from rolls.log.clocks import clock_at
from rolls.obstacles import rulings
from rolls.obstacles.obstacles import advance_round
from tests.cast import Api, make_character, signed_in
from tests.characters.story import url
from tests.rolls.combat.skirmish import (
    battle,
    fight,
    hurt,
    last_story,
    order,
    seen,
    table_of,
    whose_turn,
)
from tests.rolls.play import HIGH, LOW, MIDDLE, dice, log_of, marsh, on_the_table, try_it


@pytest.fixture
def sniper(cast):
    return make_character(cast.campaign, "Sniper", {"atencao": 5}, hidden=True)


def pass_turns(cast, count=1):
    for _each in range(count):
        turns.next_turn(by=cast.gm)


def initiatives(member):
    known = battle(member)
    return [(each.character.name, known.initiative_of(each.character)) for each in known.order]


def test_initiative_is_3d6_and_awareness_and_players_see_no_npcs_numbers(cast):
    with dice(LOW, MIDDLE, HIGH):
        ids = [cast.driver.id, cast.scout.id, cast.sentry.id]
        turns.roll_initiative(by=cast.gm, character_ids=ids)
    assert initiatives(cast.gm) == [
        ("Sentinela", 20),
        ("Tião", 16),
        ("Conceição", 9),
    ]
    assert [side.total for side in last_story(cast.ana).sides] == [None, 16, 9]
    assert initiatives(cast.ana)[0][1] is None
    assert "House rule" not in table_of(cast.ana) + table_of(cast.gm)


def test_a_tie_goes_to_the_higher_awareness_then_to_the_gm_who_can_give_it_away(cast):
    rival = make_character(cast.campaign, "Rival", {"atencao": 4})
    fight(cast, (cast.driver, (4, 4, 4)), (cast.scout, (3, 3, 4)), (rival, (4, 4, 4)))
    assert order(cast.ana) == ["Tião", "Rival", "Conceição"]
    turns.move_up(by=cast.gm, character_id=cast.driver.id)
    assert order(cast.ana) == ["Tião", "Conceição", "Rival"]


def test_in_mhanan_initiative_is_2d6_and_the_bonus_that_the_gm_picks(mhanan):
    fight(mhanan, (mhanan.driver, (3, 3)), (mhanan.scout, (2, 2)), skill="int")
    assert [total for _name, total in initiatives(mhanan.gm)] == [8, 7]
    assert surroundings_of(mhanan.campaign).initiative_skill == "int"


def test_a_latecomer_takes_their_place_without_moving_the_turn_and_nobody_rolls_twice(cast):
    fight(cast, (cast.driver, MIDDLE), (cast.sentry, LOW))
    fight(cast, (cast.scout, HIGH))
    assert (order(cast.ana), whose_turn(cast.ana)) == (
        ["Tião", "Conceição", "Sentinela"],
        "Conceição",
    )
    with pytest.raises(Conflict, match="already rolled initiative"):
        fight(cast, (cast.scout, HIGH))


def test_the_last_turn_opens_a_round_in_which_an_obstacle_can_be_tried_again(cast):
    obstacle = on_the_table(cast, marsh())
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    try_it(cast.ana, obstacle, cast.driver, LOW, HIGH)
    pass_turns(cast, 2)
    assert (clock_at(cast.campaign.id).round, whose_turn(cast.ana)) == (2, "Conceição")
    assert try_it(cast.ana, obstacle, cast.driver, HIGH, LOW).round == 2


def test_next_round_starts_the_order_from_the_top(cast):
    fight(cast, (cast.driver, HIGH), (cast.scout, MIDDLE), (cast.sentry, LOW))
    pass_turns(cast)
    advance_round(by=cast.gm)
    assert whose_turn(cast.ana) == "Conceição"


def test_whoever_is_down_loses_their_turn(cast):
    fight(cast, (cast.driver, HIGH), (cast.sentry, MIDDLE), (cast.scout, LOW))
    hurt(cast, cast.sentry, 12)
    pass_turns(cast)
    assert whose_turn(cast.ana) == "Tião"


@pytest.mark.parametrize(
    ("faces", "gms_turns"),
    [
        ((6, 6, 6), ["Sniper", "Conceição", "Sentinela", "Sniper", "Conceição"]),
        (MIDDLE, ["Conceição", "Sniper", "Sentinela", "Conceição", "Sniper"]),
        ((1, 1, 1), ["Conceição", "Sentinela", "Sniper", "Conceição", "Sentinela"]),
    ],
)
def test_while_a_hidden_npc_acts_the_table_has_already_moved_on(cast, sniper, faces, gms_turns):
    fight(cast, (cast.driver, HIGH), (cast.sentry, (2, 3, 3)), (sniper, faces))
    assert order(cast.ana) == ["Conceição", "Sentinela"]
    for expected in gms_turns:
        assert whose_turn(cast.gm) == expected
        before = (whose_turn(cast.ana), clock_at(cast.campaign.id).round)
        pass_turns(cast)
        assert ((whose_turn(cast.ana), clock_at(cast.campaign.id).round) == before) == (
            expected == "Sniper"
        )


def test_an_npc_revealed_on_its_turn_takes_it_in_the_open(cast, sniper):
    fight(cast, (cast.driver, LOW), (sniper, HIGH))
    set_hidden(by=cast.gm, npc_id=sniper.id, hidden=False)
    assert whose_turn(cast.ana) == "Sniper"
    pass_turns(cast)
    assert (whose_turn(cast.ana), clock_at(cast.campaign.id).round) == ("Conceição", 1)


def test_an_npc_hidden_on_its_turn_hands_the_tables_turn_on(cast):
    fight(cast, (cast.sentry, HIGH), (cast.driver, LOW))
    set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=True)
    assert (whose_turn(cast.gm), whose_turn(cast.ana)) == ("Sentinela", "Conceição")


def test_a_fight_among_the_hidden_leaves_no_entry(cast, sniper):
    fight(cast, (sniper, HIGH))
    assert order(cast.ana) == []
    turns.end_fight(by=cast.gm)
    assert (log_of(cast.ana), len(log_of(cast.gm))) == ([], 2)


def test_two_gms_pass_one_turn_once(cast):
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    seen = battle(cast.gm).mark
    turns.next_turn(by=cast.gm, seen=seen)
    with pytest.raises(Conflict, match="already over"):
        turns.next_turn(by=cast.gm, seen=seen)


@pytest.mark.parametrize(
    ("step", "round_after", "turn_after"), [("turn", 1, "Sentinela"), ("round", 2, "Conceição")]
)
def test_the_dashboards_step_sent_twice_advances_once(cast, step, round_after, turn_after):
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    address = url(cast, "combat:next_turn" if step == "turn" else "table:next_round")
    form = re.search(f'action="{address}".*?</form>', table_of(cast.gm))[0]
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))
    gm = signed_in(cast.gm)
    answers = [gm.post(address, fields | {"key": tap}) for tap in ("first", "second")]
    assert [each.status_code for each in answers] == [302, 409]
    cast.campaign.refresh_from_db()
    assert (clock_at(cast.campaign.id).round, whose_turn(cast.ana)) == (round_after, turn_after)


def test_someone_who_leaves_on_their_turn_hands_it_on(cast):
    fight(cast, (cast.driver, HIGH), (cast.sentry, LOW))
    turns.leave_fight(by=cast.gm, character_id=cast.driver.id)
    assert (order(cast.ana), whose_turn(cast.ana)) == (["Sentinela"], "Sentinela")


def test_only_the_player_whose_turn_it_is_is_told_so_at_the_table_and_at_home(cast):
    fight(cast, (cast.driver, HIGH), (cast.scout, LOW))
    assert "Your turn, Conceição" in table_of(cast.ana)
    assert "Your turn, Conceição" in signed_in(cast.ana).get("/").text
    assert "Your turn" not in table_of(cast.bia) + signed_in(cast.bia).get("/").text


def test_bad_faces_start_no_fight(cast):
    with pytest.raises(Invalid, match="3 faces"):
        fight(cast, (cast.driver, HIGH), (cast.scout, (7, 1, 1)))
    assert order(cast.gm) == []


def three_in_a_row(cast):
    fight(cast, (cast.driver, HIGH), (cast.sentry, MIDDLE), (cast.scout, (1, 1, 1)))


def turns_taken(cast, count):
    """Each as the GM sees it: its round, and whose it is."""
    taken = []
    for _each in range(count):
        taken.append((battle(cast.gm).round, whose_turn(cast.gm)))
        pass_turns(cast)
    return taken


def test_back_retraces_turns_and_rounds_as_far_as_the_first_turn(cast):
    three_in_a_row(cast)
    assert "Turn back" not in table_of(cast.gm)
    forwards = turns_taken(cast, 4)
    assert "Turn back" in table_of(cast.gm)
    for expected in reversed(forwards):
        turns.previous_turn(by=cast.gm)
        assert (clock_at(cast.campaign.id).round, whose_turn(cast.ana)) == expected
    with pytest.raises(Conflict, match="no earlier turn"):
        turns.previous_turn(by=cast.gm)


def test_next_round_asks_before_it_skips_turns_and_back_restores_them(cast):
    assert "Skip their turns?" not in table_of(cast.gm)
    three_in_a_row(cast)
    pass_turns(cast)
    assert "Skip their turns?" in table_of(cast.gm)
    advance_round(by=cast.gm)
    turns.previous_turn(by=cast.gm)
    assert turns_taken(cast, 3) == [(1, "Sentinela"), (1, "Tião"), (2, "Conceição")]


def test_back_restores_who_wakes_when_and_forward_again_does_nothing_twice(borrower):
    cast = borrower
    three_in_a_row(cast)
    for sleeper, duration in ((cast.sentry, 1), (cast.scout, 3)):
        hurt(cast, sleeper, 30)
        dying.rule_fate(by=cast.gm, character_id=sleeper.id, fate="turns", duration=duration)

    def state():
        sentry, scout = seen(cast.gm, cast.sentry), seen(cast.gm, cast.scout)
        return clock_at(cast.campaign.id).round, sentry.hit_points, sentry.wakes, scout.wakes

    for _again in range(2):
        assert state() == (1, -18, "Wakes in 1 turn", "Wakes in 3 turns")
        pass_turns(cast)
        assert state() == (2, 1, "", "Wakes in 2 turns")
        wakings = [each for each in log_of(cast.ana) if each.facts.get("event") == "woke"]
        assert sum(not each.void for each in wakings) == 1
        turns.previous_turn(by=cast.gm)


def test_moving_up_neither_skips_nor_doubles_a_turn(cast):
    three_in_a_row(cast)
    pass_turns(cast)
    for mover in (cast.sentry, cast.scout, cast.scout):
        turns.move_up(by=cast.gm, character_id=mover.id)
    assert turns_taken(cast, 5) == [
        (1, "Sentinela"),
        (1, "Tião"),
        (2, "Tião"),
        (2, "Sentinela"),
        (2, "Conceição"),
    ]


def test_a_latecomer_who_joins_during_a_hidden_turn_acts_in_that_round(cast, sniper):
    fight(cast, (cast.driver, (6, 6, 6)), (sniper, (4, 5, 5)), (cast.sentry, LOW))
    pass_turns(cast)
    fight(cast, (cast.scout, MIDDLE))
    assert turns_taken(cast, 4) == [(1, "Sniper"), (1, "Sentinela"), (1, "Tião"), (2, "Conceição")]


@pytest.mark.parametrize("shows", [False, True])
def test_a_hidden_npc_who_is_last_acts_once_in_each_round(cast, sniper, shows):
    fight(cast, (cast.driver, HIGH), (sniper, (1, 1, 1)))
    pass_turns(cast)
    assert battle(cast.ana).round == 2
    set_hidden(by=cast.gm, npc_id=sniper.id, hidden=not shows)
    assert turns_taken(cast, 4) == [
        (1, "Sniper"),
        (2, "Conceição"),
        (2, "Sniper"),
        (3, "Conceição"),
    ]


@pytest.mark.parametrize("passed", [1, 2])
def test_undoing_the_damage_that_downed_someone_gives_the_turn_back(cast, passed):
    three_in_a_row(cast)
    victim = (cast.sentry, cast.scout)[passed - 1]
    wound = hurt(cast, victim, 30)
    pass_turns(cast, passed)
    rulings.void(by=cast.gm, entry_id=wound.id)
    expected = [(1, "Sentinela"), (1, "Tião"), (2, "Conceição"), (2, "Sentinela")]
    assert turns_taken(cast, 3) == expected[passed - 1 :][:3]


def test_an_npc_taken_off_the_table_leaves_the_order(cast):
    three_in_a_row(cast)
    pass_turns(cast)
    retire_npc(by=cast.gm, npc_id=cast.sentry.id)
    assert (order(cast.ana), whose_turn(cast.ana)) == (["Conceição", "Tião"], "Tião")


def test_the_rounds_number_ends_with_the_mission(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    three_in_a_row(cast)
    pass_turns(cast, 7)
    close_mission(by=cast.gm, mission_id=mission.id)
    three_in_a_row(cast)
    assert (battle(cast.ana).round, battle(cast.gm).can_go_back) == (1, False)


def test_a_player_ends_their_own_turn_even_while_the_gm_plays_a_hidden_one(cast, sniper):
    fight(cast, (sniper, (6, 6, 6)), (cast.driver, HIGH), (cast.scout, LOW))
    assert "End my turn" in table_of(cast.ana)
    with pytest.raises(Forbidden, match="not your turn"):
        turns.next_turn(by=cast.bia)
    turns.next_turn(by=cast.ana)
    assert (whose_turn(cast.gm), whose_turn(cast.bia)) == ("Sniper", "Tião")


def test_sentries_are_revealed_at_the_start_act_together_and_are_cleared_at_the_end(cast, sniper):
    set_hidden(by=cast.gm, npc_id=cast.sentry.id, hidden=True)
    twins = [duplicate_npc(by=cast.gm, npc_id=cast.sentry.id) for _each in range(2)]
    sentries = [str(each.id) for each in (cast.sentry, *twins)]
    gm, ana, driver = Api(cast.gm), Api(cast.ana), str(cast.driver.id)
    assert ana.get("fight").status_code == 404
    body = {"characters": [*sentries, driver, str(sniper.id)], "reveal": sentries}
    with dice(HIGH, MIDDLE, (1, 1, 1)):
        assert gm.post("fight", body | {"group_alike": True}).status_code == 201
    known = ana.get("fight").json()
    assert (known["turn"], known["acting"]) == (sentries[0], sentries)
    assert [each.get("hit_points") for each in known["order"]] == [None, None, None, 16]
    assert gm.client.generic("POST", gm.root + "fight/next").json()["turn"] == driver
    assert gm.post("fight/back", {"seen": known["mark"]}).status_code == 409
    hurt(cast, twins[0], 30)
    assert gm.post("fight/back", {}).json()["acting"] == sentries[::2]
    assert gm.post("fight/end", {"clear_fallen": True}).status_code == 200
    assert [each["id"] for each in ana.get("npcs").json()["items"]] == sentries[::2]


def test_the_player_who_ends_the_last_turn_opens_the_next_round(cast):
    fight(cast, (cast.driver, HIGH), (cast.scout, LOW))
    for seat in (cast.ana, cast.bia):
        turns.next_turn(by=seat)
    assert (battle(cast.gm).round, whose_turn(cast.gm)) == (2, "Conceição")
