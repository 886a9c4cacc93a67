"""A contest whose sides roll apart."""

import pytest

from campaigns.lib.refusals import Conflict
from rolls.checks.terms import Terms
from rolls.obstacles.board import board_of
from tests.rolls.combat.skirmish import make_mhanan_cast, table_of
from tests.rolls.obstacles.test_requests import answer, interrogation
from tests.rolls.play import BEST, HIGH, LOW, ask


def faces_in(entry):
    sides = zip(entry.facts["sides"], entry.sealed.get("sides", [{}, {}]), strict=True)
    return [tuple((shown | sealed)["dice"]) for shown, sealed in sides]


@pytest.mark.parametrize("absent", [0, 1], ids=["agent", "reactor"])
def test_the_gm_rolls_only_for_the_one_who_is_absent(cast, absent):
    request = ask(cast, interrogation(cast), cast.scout).request
    seats, characters = (cast.bia, cast.ana), (cast.scout, cast.driver)
    assert answer(cast.gm, request, LOW, character_id=characters[absent].id) == []
    assert [len(board_of(seat).calls) for seat in seats] == [absent, 1 - absent]
    (entry,) = answer(seats[1 - absent], request, HIGH)
    assert [side.get("by_gm", False) for side in entry.facts["sides"]] == [not absent, absent]
    assert faces_in(entry)[absent] == LOW


@pytest.mark.parametrize("by_call", [False, True])
def test_a_reactor_facing_several_answers_the_contest_that_is_named(cast, by_call):
    request = ask(cast, interrogation(cast), cast.scout, cast.sentry).request
    call = request.calls.get(character=cast.sentry)
    assert f'name="call" value="{call.id}"' in table_of(cast.ana)
    named = {"call_id": call.id} if by_call else {"agent_id": cast.sentry.id}
    whose = {"character_id": cast.driver.id} | named
    (entry,) = answer(cast.ana, request, HIGH, LOW, **whose)
    assert entry.facts["sides"][0]["name"] == "Sentinela"


@pytest.mark.parametrize(
    ("agent", "passive"), [("sentry", False), ("scout", False), ("scout", True)]
)
def test_the_gm_enters_both_sides_dice_agent_first(cast, agent, passive):
    request = ask(cast, interrogation(cast, passive=passive), getattr(cast, agent)).request
    (entry,) = answer(cast.gm, request, dice=[BEST, LOW])
    assert faces_in(entry) == [BEST, LOW]


def test_the_gm_cannot_enter_dice_over_those_that_a_player_rolled(cast):
    request = ask(cast, interrogation(cast), cast.scout).request
    answer(cast.bia, request, LOW)
    with pytest.raises(Conflict, match="already rolled"):
        answer(cast.gm, request, dice=[BEST, LOW])
    assert faces_in(*answer(cast.gm, request, dice=[HIGH])) == [LOW, HIGH]


def test_the_gm_enters_a_resisted_tie_and_the_throw_after_it(db):
    cast = make_mhanan_cast()
    terms = Terms(test="resisted", skill="con", reactor_id=cast.driver.id)
    request = ask(cast, terms, cast.scout).request
    (entry,) = answer(cast.gm, request, dice=[(3, 3), (3, 3), (6, 6), (1, 1)])
    assert (faces_in(entry), entry.facts["sides"][0]["tied"]) == ([(6, 6), (1, 1)], [[3, 3]])


def test_the_entry_has_the_notes_of_both_players(cast):
    request = ask(cast, interrogation(cast), cast.scout, note="In the cellar.").request
    answer(cast.ana, request, LOW, note="I say nothing.")
    (entry,) = answer(cast.bia, request, HIGH, note="Where were you?")
    assert entry.facts["note"] == "In the cellar.\nWhere were you?\nI say nothing."
