import pytest
from django.http import Http404

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from characters.points.missions import close_mission, start_mission
from rolls.checks.rolling import roll
from rolls.display.storytelling import summary_of
from rolls.obstacles import obstacles, rulings
from rolls.obstacles.board import board_of
from tests.rolls.play import (
    BEST,
    HIGH,
    LOW,
    MIDDLE,
    WORST,
    ask_at,
    dice,
    log_of,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)  # fmt: skip
from tests.seeing import obstacle_cards


def next_round(cast):
    obstacles.advance_round(by=cast.gm)


def test_the_driver_tries_once_a_round_until_she_is_through(cast):
    bog = on_the_table(cast, marsh())
    try_it(cast.ana, bog, cast.driver, LOW, HIGH)
    with pytest.raises(Conflict, match="Conceição has tried this round"):
        try_it(cast.ana, bog, cast.driver)
    try_it(cast.bia, bog, cast.scout, LOW, HIGH)

    next_round(cast)
    next_round(cast)
    try_it(cast.ana, bog, cast.driver, HIGH, LOW)
    next_round(cast)
    with pytest.raises(Invalid, match="already past"):
        try_it(cast.ana, bog, cast.driver)
    progress = obstacle_cards(cast.gm)[0].rows[0].progress
    assert (progress.standing, progress.attempts, progress.rounds_spent) == ("past", 2, 3)


def test_neither_time_nor_a_new_name_frees_a_bogged_jeep(cast):
    bog = on_the_table(cast, marsh())
    try_it(cast.ana, bog, cast.driver, WORST, LOW)
    next_round(cast)
    obstacles.edit(
        by=cast.gm, obstacle_id=bog.id, name="Mud", gm_notes="", difficulty=0, marginal=None
    )
    with pytest.raises(Invalid, match="until the GM lifts the lock"):
        try_it(cast.ana, bog, cast.driver)

    obstacles.lift_lock(by=cast.gm, obstacle_id=bog.id, character_id=cast.driver.id, note="A tow.")
    story = summary_of(log_of(cast.bia)[-1])
    assert (story.verdict, story.quote) == ("Lock lifted for Conceição", "A tow.")
    assert try_it(cast.ana, bog, cast.driver, HIGH, LOW).facts["outcome"] == "success"


def test_a_lock_extended_to_the_squad_stops_everyone_and_withdraws_requests(cast):
    bog = on_the_table(cast, marsh())
    ask_at(cast, bog, cast.scout)
    try_it(cast.ana, bog, cast.driver, WORST, LOW)
    obstacles.extend_lock(by=cast.gm, obstacle_id=bog.id)
    assert board_of(cast.bia).calls == ()
    with pytest.raises(Invalid, match="locked for the whole squad"):
        try_it(cast.bia, bog, cast.scout)
    obstacles.lift_lock(by=cast.gm, obstacle_id=bog.id)
    try_it(cast.bia, bog, cast.scout, BEST, LOW)


def test_unaware_sentry_who_wins_does_not_stop_the_infiltrator_but_a_searching_one_does(cast):
    unaware = on_the_table(cast, sneaking_past(cast.sentry))
    searching = on_the_table(cast, sneaking_past(cast.sentry, passive=False))
    for post in (unaware, searching):
        try_it(cast.bia, post, cast.scout, LOW, HIGH)
    next_round(cast)
    try_it(cast.bia, unaware, cast.scout, HIGH, LOW)
    with pytest.raises(Invalid, match="unless the GM reopens it"):
        try_it(cast.bia, searching, cast.scout)
    obstacles.reopen(by=cast.gm, obstacle_id=searching.id, character_id=cast.scout.id)
    try_it(cast.bia, searching, cast.scout, HIGH, LOW)


@pytest.mark.parametrize(
    ("marginal", "verdict", "standing"),
    [(True, "Marginal success", "past"), (False, "Tie", "trying")],
)
def test_a_marginal_success_settled_beforehand_needs_no_ruling(cast, marginal, verdict, standing):
    bog = on_the_table(cast, marsh(difficulty=4, marginal=marginal))
    try_it(cast.ana, bog, cast.driver, MIDDLE, MIDDLE)
    board = board_of(cast.gm)
    assert summary_of(log_of(cast.ana)[-1]).verdict == verdict
    assert (obstacle_cards(cast.gm)[0].rows[0].progress.standing, board.ties) == (standing, ())


def test_a_tie_waits_for_the_gm_who_can_grant_it_afterwards(cast):
    bog = on_the_table(cast, marsh(difficulty=4))
    tie = try_it(cast.ana, bog, cast.driver, MIDDLE, MIDDLE)
    assert [attempt.entry_id for attempt in board_of(cast.gm).ties] == [tie.id]
    rulings.decide_marginal(by=cast.gm, entry_id=tie.id, granted=True)
    board = board_of(cast.gm)
    assert (obstacle_cards(cast.gm)[0].rows[0].progress.standing, board.ties) == ("past", ())


def test_a_roll_that_a_player_set_moves_no_obstacle(cast):
    on_the_table(cast, marsh())
    roll(by=cast.ana, character_id=cast.driver.id, terms=marsh())
    assert obstacle_cards(cast.gm)[0].rows[0].progress.attempts == 0


def test_a_prepared_obstacle_does_not_exist_for_players_until_the_gm_asks(cast):
    bog = obstacles.prepare(by=cast.gm, name="The marsh", terms=marsh())
    assert obstacle_cards(cast.ana) == []
    with pytest.raises(Http404):
        try_it(cast.ana, bog, cast.driver)
    ask_at(cast, bog, cast.scout)
    assert [card.id for card in obstacle_cards(cast.ana)] == [bog.id]


def test_at_a_blind_obstacle_a_player_rolls_only_when_asked(cast):
    door = on_the_table(cast, marsh(visibility="blind"))
    with pytest.raises(Forbidden, match="only when the GM asks"):
        try_it(cast.ana, door, cast.driver)
    ask_at(cast, door, cast.driver)
    try_it(cast.ana, door, cast.driver, WORST, LOW)
    assert obstacle_cards(cast.ana)[0].rows == ()
    with pytest.raises(Forbidden, match="only when the GM asks"):
        try_it(cast.ana, door, cast.driver)


def test_an_obstacle_ends_when_the_gm_closes_it_or_its_mission(cast):
    mission = start_mission(by=cast.gm, name="The bridge")
    closed, left_open = (on_the_table(cast, marsh(), name) for name in "AB")
    prepared = obstacles.prepare(by=cast.gm, name="For later", terms=marsh())
    ask_at(cast, left_open, cast.driver)
    obstacles.close(by=cast.gm, obstacle_id=closed.id)
    close_mission(by=cast.gm, mission_id=mission.id)
    for obstacle in (closed, left_open):
        with pytest.raises(Conflict, match="has closed this obstacle"):
            try_it(cast.ana, obstacle, cast.driver)
    board = board_of(cast.gm)
    assert (board.obstacle_ids, board.calls) == ((prepared.id,), ())


def test_two_gms_who_tap_together_advance_one_round(cast):
    assert obstacles.advance_round(by=cast.gm, seen_round=1) == 2
    with pytest.raises(Conflict, match="already round 2"):
        obstacles.advance_round(by=cast.gm, seen_round=1)


def test_outside_her_specialties_the_gm_may_have_her_roll_at_level_0(cast):
    cast.driver.skills.filter(key="pilotagem").update(specialties=["Caminhão"])
    levels = [
        try_it(cast.ana, on_the_table(cast, marsh(**terms)), cast.driver, HIGH, LOW).facts["sides"][
            0
        ]["level"]
        for terms in (
            {"specialty": "caminhao", "needs_specialty": True},
            {"specialty": "tanque", "needs_specialty": True},
            {"specialty": "tanque"},
        )
    ]
    assert levels == [4, 0, 4]


def roll_ahead(cast, obstacle, *throws):
    with dice(*throws):
        return ask_at(cast, obstacle, cast.driver, rounds=len(throws) // 2, roll_now=True).entries


def test_a_marginal_success_granted_late_undoes_the_catastrophe_after_it(cast):
    obstacle = on_the_table(cast, marsh(skill="resistencia"))
    tie, _catastrophe = roll_ahead(cast, obstacle, MIDDLE, MIDDLE, WORST, LOW)
    rulings.decide_marginal(by=cast.gm, entry_id=tie.id, granted=True)
    with pytest.raises(Invalid, match="already past"):
        try_it(cast.ana, obstacle, cast.driver)


def test_whoever_rolled_ahead_is_told_the_round_of_the_next_try(cast):
    obstacle = on_the_table(cast, marsh())
    roll_ahead(cast, obstacle, *[LOW, HIGH] * 3)
    for words in ("in round 4", "in round 4", "in the next"):
        with pytest.raises(Conflict, match=words):
            try_it(cast.ana, obstacle, cast.driver)
        obstacles.advance_round(by=cast.gm)
    assert try_it(cast.ana, obstacle, cast.driver, HIGH, LOW).round == 4


def test_a_lock_on_the_squad_is_not_lifted_for_one(cast):
    obstacle = on_the_table(cast, marsh())
    try_it(cast.ana, obstacle, cast.driver, WORST, LOW)
    obstacles.extend_lock(by=cast.gm, obstacle_id=obstacle.id)
    with pytest.raises(Conflict, match="Lift the lock for everyone"):
        obstacles.lift_lock(by=cast.gm, obstacle_id=obstacle.id, character_id=cast.driver.id)
