import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from characters.points.deaths import undo_death
from characters.points.missions import close_mission, start_mission
from characters.sheets.ledger import banked
from rolls.checks.free import roll_free
from rolls.checks.rolling import roll
from rolls.combat import dying
from rolls.obstacles import requests
from rolls.obstacles.obstacles import advance_round
from rolls.obstacles.rulings import void
from tests.cast import signed_in
from tests.rolls.combat.skirmish import borrow, heal, hurt, last_story, seen, table_of, url
from tests.rolls.play import ask, dice, log_of, marsh, on_the_table


def fall(cast, to, *throws):
    hurt(cast, cast.driver, seen(cast.gm, cast.driver).hit_points - to)
    with dice(*throws):
        return dying.roll_dying(by=cast.ana, character_id=cast.driver.id)


def state(cast):
    driver = seen(cast.bia, cast.driver)
    return driver.hit_points, driver.state_name


def test_the_fall_to_minus_five_asks_for_2d6_minus_5_with_its_odds(mhanan):
    hurt(mhanan, mhanan.driver, 15)
    page = table_of(mhanan.ana)
    for odds in ("Death 16.7%", "Gravely wounded 75.0%", "Badly hurt 8.3%", "Hurt 0%"):
        assert odds in page
    assert "Make the dying roll for Conceição" in signed_in(mhanan.ana).get("/").text
    assert "Roll for your life" not in table_of(mhanan.bia)
    with dice((4, 3), (2,)):
        dying.roll_dying(by=mhanan.ana, character_id=mhanan.driver.id)
    story = last_story(mhanan.bia)
    assert (story.sides[0].arithmetic, story.verdict) == ("7 − 5 = 2", "Gravely wounded")
    assert state(mhanan) == (-5, "Wakes in 2 days")


def test_turns_count_down_with_the_rounds_and_the_survivor_wakes_with_one(mhanan):
    fall(mhanan, 0, (5, 5), (2,))
    advance_round(by=mhanan.gm)
    assert state(mhanan) == (0, "Wakes in 1 turn")
    advance_round(by=mhanan.gm)
    assert state(mhanan) == (1, "")
    assert last_story(mhanan.bia).verdict == "Conceição wakes with 1 hit point"


def test_hours_and_days_pass_with_game_time_and_not_with_rounds(mhanan):
    fall(mhanan, -5, (4, 3), (2,))
    advance_round(by=mhanan.gm)
    dying.pass_time(by=mhanan.gm, hours=23)
    assert state(mhanan) == (-5, "Wakes in 1 day, 1 hour")
    dying.pass_time(by=mhanan.gm, hours=25)
    assert state(mhanan) == (1, "")


def test_an_hour_is_longer_than_any_number_of_turns(mhanan):
    fall(mhanan, 0, (6, 6), (6,))
    dying.pass_time(by=mhanan.gm, hours=1)
    assert state(mhanan) == (1, "")


def test_the_dying_roll_is_made_once_by_its_player_or_the_gm(mhanan):
    hurt(mhanan, mhanan.driver, 10)
    with pytest.raises(Forbidden):
        dying.roll_dying(by=mhanan.bia, character_id=mhanan.driver.id)
    with pytest.raises(Forbidden, match="physical dice"):
        dying.roll_dying(by=mhanan.ana, character_id=mhanan.driver.id, faces=[6, 6, 1])
    dying.roll_dying(by=mhanan.gm, character_id=mhanan.driver.id, faces=[3, 3, 4])
    assert last_story(mhanan.ana).marks == ("Physical dice", "gm rolled for Conceição")
    assert state(mhanan) == (0, "Wakes in 4 hours")
    with pytest.raises(Conflict, match="already made"):
        dying.roll_dying(by=mhanan.ana, character_id=mhanan.driver.id)


def test_a_new_wound_asks_for_a_new_roll_and_its_undo_restores_the_old_one(mhanan):
    fall(mhanan, 0, (3, 3), (4,))
    wound = hurt(mhanan, mhanan.driver, 2)
    assert state(mhanan) == (-2, "Dying")
    void(by=mhanan.gm, entry_id=wound.id)
    assert state(mhanan) == (0, "Wakes in 4 hours")


def test_a_voided_dying_roll_is_asked_for_again(mhanan):
    void(by=mhanan.gm, entry_id=fall(mhanan, -5, (1, 1)).id)
    assert state(mhanan) == (-5, "Dying")


@pytest.mark.parametrize("order", [1, -1])
def test_a_voided_dying_roll_stays_void_when_a_later_wound_is_undone(mhanan, order):
    for entry in [fall(mhanan, -1, (4, 4), (3,)), hurt(mhanan, mhanan.driver, 1)][::order]:
        void(by=mhanan.gm, entry_id=entry.id)
    assert state(mhanan) == (-1, "Dying")


def test_healing_wakes_the_unconscious_only_above_zero(mhanan):
    fall(mhanan, -3, (3, 3), (1,))
    heal(mhanan, mhanan.driver, 3)
    assert state(mhanan) == (0, "Wakes in 1 day")
    heal(mhanan, mhanan.driver, 2)
    assert state(mhanan) == (2, "")


def test_the_unconscious_cannot_roll_for_themselves_and_the_gm_can(borrower):
    cast, obstacle = borrower, on_the_table(borrower, marsh())
    asked = ask(cast, marsh(), cast.driver).request
    fall(cast, 0, (3, 3), (4,))
    hers = {"by": cast.ana, "character_id": cast.driver.id}
    for refused in (
        lambda: roll(terms=marsh(), **hers),
        lambda: roll_free(expression="1d6", **hers),
        lambda: requests.attempt(obstacle_id=obstacle.id, **hers),
        lambda: requests.answer(request_id=asked.id, **hers),
    ):
        with pytest.raises(Invalid, match="Conceição is down"):
            refused()
    assert len(ask(cast, marsh(), cast.driver, cast.scout).skipped) == 1
    assert len(requests.answer(by=cast.gm, request_id=asked.id)) == 1


def test_a_death_waits_for_the_gm_and_the_award_honours_it(borrower):
    cast, mission = borrower, start_mission(by=borrower.gm, name="The bridge")
    fall(cast, -5, (2, 2))
    assert "Rule on the death of Conceição" in signed_in(cast.gm).get("/").text
    with pytest.raises(Conflict, match="between life and death"):
        close_mission(by=cast.gm, mission_id=mission.id)
    dying.confirm_death(by=cast.gm, character_id=cast.driver.id)
    close_mission(by=cast.gm, mission_id=mission.id)
    assert (banked(cast.driver), banked(cast.scout)) == (0, 4)


def test_the_dying_can_be_named_among_the_dead_as_the_mission_closes(borrower):
    mission = start_mission(by=borrower.gm, name="The bridge")
    fall(borrower, -5, (2, 2))
    dialog = signed_in(borrower.gm).get(url(borrower, "characters:close_mission", mission.id)).text
    assert f'value="{borrower.driver.id}" checked>' in " ".join(dialog.split())
    assert f'value="{borrower.scout.id}" >' in " ".join(dialog.split())
    close_mission(by=borrower.gm, mission_id=mission.id, dead=[borrower.driver.id])
    assert banked(borrower.driver) == 0


@pytest.mark.parametrize("from_the_log", [True, False])
def test_an_undone_death_leaves_one_hit_point(mhanan, from_the_log):
    fall(mhanan, -5, (2, 2))
    death = dying.confirm_death(by=mhanan.gm, character_id=mhanan.driver.id)
    if from_the_log:
        void(by=mhanan.gm, entry_id=death.id)
    else:
        undo_death(by=mhanan.gm, character_id=mhanan.driver.id)
    assert state(mhanan) == (1, "")


def test_the_gm_spares_someone_whom_the_dice_killed(mhanan):
    fall(mhanan, -5, (2, 2))
    with pytest.raises(Conflict, match="spare them first"):
        heal(mhanan, mhanan.driver, 9)
    dying.rule_fate(by=mhanan.gm, character_id=mhanan.driver.id, fate="days", duration=3)
    assert state(mhanan) == (-5, "Wakes in 3 days")


def test_an_npcs_dying_roll_does_not_tell_its_hit_points(mhanan):
    hurt(mhanan, mhanan.sentry, 13)
    dying.roll_dying(by=mhanan.gm, character_id=mhanan.sentry.id, faces=[6, 6, 2])
    assert not {"dice", "level", "total"} & set(log_of(mhanan.ana)[-1].facts["sides"][0])
    assert last_story(mhanan.gm).sides[0].arithmetic == "12 − 3 = 9"


def test_without_the_dying_rule_zero_is_out_of_the_fight_until_healed(cast):
    borrow(cast, dying=False)
    hurt(cast, cast.driver, 20)
    assert state(cast) == (-4, "Out of the fight")
    for refused in (
        lambda: dying.roll_dying(by=cast.ana, character_id=cast.driver.id),
        lambda: dying.pass_time(by=cast.gm, hours=1),
    ):
        with pytest.raises(Invalid, match="does not use “Dying”"):
            refused()
    with pytest.raises(Invalid, match="is down"):
        roll(by=cast.ana, character_id=cast.driver.id, terms=marsh())
    heal(cast, cast.driver, 5)
    assert state(cast) == (1, "")


def test_a_borrowed_dying_roll_is_called_a_house_rule_on_the_rules_page_alone(borrower):
    fall(borrower, 0, (3, 3), (4,))
    assert last_story(borrower.ana).marks == ()
    rules = signed_in(borrower.ana).get(url(borrower, "table:rules")).text
    assert 'Dying <span class="tag warn">House rule' in rules
