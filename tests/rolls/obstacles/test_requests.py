import pytest

from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from rolls.checks.terms import Terms
from rolls.display.storytelling import summary_of
from rolls.obstacles import obstacles, requests
from rolls.obstacles.board import board_of
from tests.cast import signed_in
from tests.rolls.play import (
    HIGH,
    LOW,
    WORST,
    ask,
    ask_at,
    dice,
    log_of,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)  # fmt: skip
from tests.seeing import obstacle_cards


def answer(member, request, *throws, **options):
    with dice(*throws):
        return requests.answer(by=member, request_id=request.id, **options)


def interrogation(cast, **changes):
    return Terms(test="contest", skill="interrogatorio", reactor_id=cast.driver.id, **changes)


def test_a_request_to_the_squad_waits_for_each_player_on_the_home_page_and_at_its_link(cast):
    request = ask(cast, marsh(), cast.driver, cast.scout).request
    answer(cast.ana, request, HIGH, LOW)
    link = f"/c/{cast.campaign.id}/requests/{request.id}/"
    ana, bia = signed_in(cast.ana), signed_in(cast.bia)
    assert link in bia.get("/").text
    assert "Roll Piloting" in bia.get(link).text
    assert link not in ana.get("/").text
    assert "Nothing in this request is waiting for you." in ana.get(link).text


def test_nobody_answers_for_another_player_or_twice(cast):
    request = ask(cast, marsh(), cast.driver).request
    with pytest.raises(Forbidden, match="someone else's character"):
        answer(cast.bia, request)
    answer(cast.ana, request, LOW, HIGH)
    obstacles.advance_round(by=cast.gm)
    with pytest.raises(Conflict, match="already answered"):
        answer(cast.ana, request)


def test_in_a_contest_between_players_each_rolls_their_own_side_in_either_order(cast):
    request = ask(cast, interrogation(cast), cast.scout).request
    assert [card.skill for card in board_of(cast.ana).calls] == ["Composure"]
    assert answer(cast.ana, request, HIGH) == []
    assert log_of(cast.gm) == []
    with pytest.raises(Conflict):
        answer(cast.ana, request)
    (entry,) = answer(cast.bia, request, LOW)
    assert [side["dice"] for side in entry.facts["sides"]] == [list(LOW), list(HIGH)]
    assert summary_of(log_of(cast.ana)[0]).marks == ()


def test_the_gm_rolls_for_someone_absent_and_it_is_marked(cast):
    request = ask(cast, interrogation(cast), cast.scout).request
    answer(cast.bia, request, LOW)
    answer(cast.gm, request, HIGH)
    assert summary_of(log_of(cast.ana)[0]).marks == ("gm rolled for Conceição",)


def test_rounds_ahead_stop_at_the_first_outcome_that_allows_no_retry(cast):
    request = ask(cast, marsh(), cast.driver, name="The marsh", rounds=5).request
    entries = answer(cast.ana, request, LOW, HIGH, LOW, HIGH, WORST, LOW)
    assert [(e.round, e.facts["outcome"]) for e in entries] == [
        (1, "failure"),
        (2, "failure"),
        (3, "catastrophe"),
    ]
    assert board_of(cast.ana).calls == ()


def test_rounds_rolled_ahead_are_spent_until_the_table_catches_up(cast):
    bog = on_the_table(cast, marsh())
    answer(cast.ana, ask_at(cast, bog, cast.driver, rounds=2).request, LOW, HIGH, LOW, HIGH)
    obstacles.advance_round(by=cast.gm)
    with pytest.raises(Conflict):
        try_it(cast.ana, bog, cast.driver)
    obstacles.advance_round(by=cast.gm)
    assert try_it(cast.ana, bog, cast.driver, HIGH, LOW).round == 3


def test_asking_the_squad_skips_whoever_cannot_try_and_says_why(cast):
    bog = on_the_table(cast, marsh())
    try_it(cast.ana, bog, cast.driver, HIGH, LOW)
    assert ask_at(cast, bog, cast.driver, cast.scout).skipped == ["Conceição is already past this."]
    assert [card.character.id for card in board_of(cast.gm).calls] == [cast.scout.id]


def test_a_secret_test_is_rolled_at_once_and_leaves_the_players_nothing(cast):
    asked = ask(cast, marsh(visibility="secret"), cast.driver, cast.scout, name="Ambush")
    assert (asked.request, len(asked.entries)) == (None, 2)
    board = board_of(cast.ana)
    assert (log_of(cast.ana), board.calls, board.obstacle_ids) == ([], (), ())


def test_an_unaware_players_character_is_rolled_for_in_private_or_in_secret(cast):
    request = ask(cast, sneaking_past(cast.driver), cast.scout, name="Night walk").request
    assert board_of(cast.ana).calls == ()
    answer(cast.bia, request, LOW, HIGH)
    ask(cast, sneaking_past(cast.driver), cast.sentry)
    assert [seen.visibility for seen in log_of(cast.gm)] == ["private", "secret"]
    assert (len(log_of(cast.bia)), log_of(cast.ana), obstacle_cards(cast.ana)) == (1, [], [])
    with pytest.raises(Invalid, match="so would the unaware player"):
        ask(cast, sneaking_past(cast.driver, visibility="blind"), cast.scout)


def test_when_an_npc_acts_the_aware_player_is_asked_to_react(cast):
    threat = Terms(test="contest", skill="intimidacao", reactor_id=cast.driver.id)
    request = ask(cast, threat, cast.sentry).request
    (card,) = board_of(cast.ana).calls
    assert (card.brief, board_of(cast.ana).odds_of(card)) == ("Sentinela acts against you", None)
    answer(cast.ana, request, HIGH, LOW)
    assert [side.total for side in summary_of(log_of(cast.ana)[0]).sides] == [None, 21]


def test_a_withdrawn_request_cannot_be_answered(cast):
    request = ask(cast, marsh(), cast.driver).request
    requests.withdraw(by=cast.gm, request_id=request.id)
    with pytest.raises(Conflict, match="withdrew"):
        answer(cast.ana, request)


def test_a_player_enters_her_own_physical_dice_and_the_server_rolls_the_gms(cast):
    cast.campaign.players_enter_dice = True
    cast.campaign.save()
    (entry,) = answer(cast.ana, ask(cast, marsh(), cast.driver).request, LOW, dice=[HIGH])
    assert [side.get("physical") for side in entry.facts["sides"]] == [True, None]
