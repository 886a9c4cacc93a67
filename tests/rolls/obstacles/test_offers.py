"""A dialog does what it shows, and a card promises only what exists."""

import json

import pytest

from campaigns.games.files import BUILT_IN, STARTERS
from campaigns.group.founding import found_campaign
from campaigns.lib.refusals import Invalid
from characters.models import Status
from rolls.checks.rolling import roll
from rolls.obstacles import obstacles, requests, rulings
from rolls.obstacles.board import board_of
from tests.cast import Api, make_character, signed_in
from tests.random_games.forms import as_it_stands
from tests.random_games.offers import offers_in_html
from tests.rolls.combat.skirmish import hurt, last_story, table_of, url
from tests.rolls.play import (
    HIGH,
    LOW,
    MIDDLE,
    ask,
    ask_at,
    dice,
    log_of,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)

GOAL = {"test": "goal", "skill": "atencao", "difficulty": 2}


def post(member, name, /, *ids, **values):
    return signed_in(member).post(url(member, name, *ids), values, headers={"HX-Request": "true"})


def dialog(member, name, *ids, **query):
    return signed_in(member).get(url(member, name, *ids), query, headers={"HX-Request": "true"})


def as_shown(answer):
    form = next(each for each in offers_in_html(answer.text) if each.kind == "post")
    return as_it_stands(form)[0].values


@pytest.fixture
def sniper(cast):
    return make_character(cast.campaign, "Sniper", {}, hidden=True)


def test_a_player_answers_a_hidden_agent_and_learns_nothing_of_it(cast, sniper):
    request = ask(cast, sneaking_past(cast.driver, passive=False), sniper).request
    page = table_of(cast.ana)
    requests.answer(by=cast.ana, request_id=request.id)
    assert [side.name for side in last_story(cast.ana).sides] == ["Someone", "Conceição"]
    assert str(sniper.id) not in page


def test_a_request_waits_for_the_gm_alone_while_its_character_is_down(cast):
    ask(cast, marsh(), cast.driver)
    wound = hurt(cast, cast.driver, 30)
    assert [len(Api(s).get("requests").json()["items"]) for s in (cast.ana, cast.gm)] == [0, 1]
    rulings.void(by=cast.gm, entry_id=wound.id)
    assert len(board_of(cast.ana).calls) == 1


def test_only_a_roll_that_its_player_can_repeat_promises_another_try(cast):
    ask(cast, marsh(), cast.driver, roll_now=True, dice=[LOW, HIGH])
    assert last_story(cast.ana).lines == ("It needs more time. The GM may allow another try.",)
    ask(cast, sneaking_past(cast.sentry), cast.driver, roll_now=True, dice=[LOW, HIGH])
    assert last_story(cast.ana).lines[0].endswith("not seen. The GM may allow another try.")
    try_it(cast.ana, on_the_table(cast, marsh()), cast.driver, LOW, HIGH)
    assert "One more try next round" in last_story(cast.ana).lines[0]


def test_voiding_an_answer_brings_its_request_back(cast):
    request = ask(cast, marsh(), cast.driver).request
    for _each in range(2):
        (entry,) = requests.answer(by=cast.ana, request_id=request.id)
        assert board_of(cast.ana).calls == ()
        rulings.void(by=cast.gm, entry_id=entry.id)
        assert [card.rounds_left for card in board_of(cast.ana).calls] == [1]


def test_a_void_brings_back_no_request_that_was_never_sent_or_cannot_be_answered(cast):
    (unsent,) = ask(cast, marsh(), cast.driver, roll_now=True).entries
    bog = on_the_table(cast, marsh())
    with dice(LOW, HIGH):
        (first,) = requests.answer(
            by=cast.ana, request_id=ask_at(cast, bog, cast.driver).request.id
        )
    obstacles.advance_round(by=cast.gm)
    try_it(cast.ana, bog, cast.driver, LOW, HIGH)
    for entry in (unsent, first):
        rulings.void(by=cast.gm, entry_id=entry.id)
    assert board_of(cast.gm).calls == ()


def test_an_unaware_sentry_starts_searching_and_then_discovers_the_infiltrator(cast):
    gate = on_the_table(cast, sneaking_past(cast.sentry), "The gate")
    try_it(cast.bia, gate, cast.scout, LOW, HIGH)
    shown = as_shown(dialog(cast.gm, "table:edit_obstacle", gate.id))
    assert shown["passive"] == ["true"]
    post(cast.gm, "table:edit_obstacle", gate.id, **shown | {"passive": "false"})
    obstacles.advance_round(by=cast.gm)
    try_it(cast.bia, gate, cast.scout, LOW, HIGH)
    assert last_story(cast.bia).lines == ("Sentinela discovers Tião.",)


def test_a_players_awareness_is_not_switched_under_a_waiting_contest(cast):
    walk = on_the_table(cast, sneaking_past(cast.driver, passive=False))
    same = {"name": walk.name, "gm_notes": "", "difficulty": None, "marginal": None}
    with pytest.raises(Invalid, match="Only an NPC"):
        obstacles.edit(by=cast.gm, obstacle_id=walk.id, passive=True, **same)


def test_in_an_unasked_contest_each_player_rolls_their_own_dice(cast):
    contest = {"character": cast.scout.id, "skill": "camuflagem", "reactor": cast.driver.id}
    with dice(HIGH):
        assert post(cast.bia, "table:roll", opposed="contest", **contest).status_code == 204
    assert log_of(cast.gm) == []
    again = contest | {"test": "contest", "reactor": {"character": cast.driver.id}}
    assert Api(cast.bia).post("rolls", again).status_code == 409
    offered = dialog(cast.bia, "table:roll", character=cast.scout.id, skill="atencao")
    assert str(cast.driver.id) not in offered.text
    (card,) = board_of(cast.ana).calls
    assert (card.title, card.brief) == ("Contest", "Tião acts against you")
    with dice(LOW):
        requests.answer(by=cast.ana, request_id=card.request_id)
    story = last_story(cast.spectator)
    assert (story.verdict, story.marks) == ("Tião wins", ("Set by the player",))
    assert Api(cast.bia).post("rolls", again).status_code == 202


@pytest.mark.parametrize(
    ("passes", "verdict"), [(True, "Marginal success"), (False, "No marginal success")]
)
def test_an_overrule_to_tie_follows_the_terms_of_a_roll_that_nobody_asked_for(
    cast, passes, verdict
):
    terms = marsh(marginal=passes)
    entry = roll(by=cast.gm, character_id=cast.driver.id, terms=terms, dice=[LOW, HIGH])
    rulings.overrule(by=cast.gm, entry_id=entry.id, outcome="tie")
    assert last_story(cast.ana).verdict == verdict
    assert "grant_marginal" not in table_of(cast.gm)


def test_all_eight_ties_wait_for_the_gm(cast):
    for _each in range(8):
        ask(cast, marsh(difficulty=4), cast.driver, roll_now=True, dice=[MIDDLE, MIDDLE])
    assert table_of(cast.gm).count("Let it pass") == 8


def test_send_request_never_rolls_typed_dice(cast):
    typed = GOAL | {"characters": cast.driver.id, "dice": "641"}
    assert "rolled now" in post(cast.gm, "table:ask", **typed).text
    assert log_of(cast.gm) == []
    post(cast.gm, "table:ask", roll_now="true", **typed)
    assert len(log_of(cast.gm)) == 1


def test_whoever_was_skipped_is_told_as_a_warning(cast):
    hurt(cast, cast.driver, 30)
    answer = post(cast.gm, "table:ask", characters=[cast.driver.id, cast.scout.id], **GOAL)
    told = json.loads(answer["HX-Trigger"])["done"]
    assert (told["tone"], "Conceição is down" in told["notice"]) == ("warn", True)


@pytest.mark.parametrize("name", ["table:ask", "table:roll", "combat:attack"])
def test_a_hidden_npcs_dialog_shows_secret_and_public_means_public(cast, sniper, name):
    answer = dialog(cast.gm, name, character=sniper.id, skill="atencao")
    assert as_shown(answer)["visibility"] == ["secret"]
    assert 'name="visibility" value="public"' in answer.text


def test_the_odds_say_when_a_roll_will_not_be_as_public_as_chosen(cast):
    unaware = {"test": "contest", "skill": "camuflagem", "reactor": cast.driver.id, "passive": True}
    answer = dialog(cast.gm, "table:preview", characters=cast.sentry.id, **unaware)
    assert "Who sees it: Secret" in answer.text


def test_the_secret_dialog_lists_npcs_unticked(cast, sniper):
    answer = dialog(cast.gm, "table:ask", secret="", skill="atencao")
    assert f'name="characters" value="{sniper.id}"' in answer.text
    assert set(as_shown(answer)["characters"]) == {str(cast.driver.id), str(cast.scout.id)}


@pytest.mark.parametrize("game", [*BUILT_IN, *STARTERS])
def test_a_new_npc_needs_only_a_name_in_every_game(cast, game):
    gm = found_campaign(user=cast.gm.user, name="Outra", ruleset=game)
    values = as_shown(dialog(gm, "table:new_npc"))
    assert post(gm, "table:new_npc", **values).status_code == 204


def test_a_request_cannot_be_sent_once_the_whole_squad_has_fallen(cast):
    obstacle = on_the_table(cast, marsh())
    assert "Roll now" in dialog(cast.gm, "table:ask_at", obstacle.id).text
    cast.campaign.characters.exclude(player=None).update(status=Status.DEAD)
    for shown in (dialog(cast.gm, "table:ask"), dialog(cast.gm, "table:ask_at", obstacle.id)):
        assert "There is nobody to roll" in shown.text
        assert "Roll now" not in shown.text
