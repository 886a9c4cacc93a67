import random
from collections import Counter
from unittest import mock

import pytest

from campaigns.games.playing import built_in_rules
from rolls.checks import throwing
from rolls.checks.free import roll_free
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.history.fairness import ENOUGH_DICE, Finding, fairness
from rolls.history.statistics import Statistics
from rolls.obstacles import rulings
from rolls.rules.odds import chance_to_win
from tests.cast import make_cast
from tests.rolls.history.saga import rolled, visit
from tests.rolls.play import BEST, HIGH, LOW, WORST, marsh, sneaking_past

GOAL = built_in_rules()["goal"]

FAIR, LOADED = [1] * 6, [1, 1, 1, 1, 1, 2]


def sample(seed, weights, dice):
    faces = Counter(random.Random(seed).choices(range(6), weights, k=dice))
    return fairness([faces[face] for face in range(6)]).finding


def test_the_check_flags_a_loaded_die_and_passes_a_fair_one():
    assert {sample(seed, LOADED, 1000) for seed in range(200)} == {Finding.SUSPECT}
    findings = Counter(sample(seed, FAIR, 1000) for seed in range(1000))
    assert findings[Finding.FAIR] >= 996


def test_a_few_dice_tell_nothing_however_odd():
    assert fairness([0, 0, 0, 0, 0, ENOUGH_DICE - 1]).finding == Finding.TOO_FEW
    assert fairness([0, 0, 0, 0, 0, ENOUGH_DICE]).finding == Finding.SUSPECT


@pytest.mark.parametrize("off, chance", [(235, 0.05), (275, 0.01), (320, 0.001)])
def test_the_chance_agrees_with_the_chi_squared_table(off, chance):
    """The critical values for five degrees of freedom are 11.07, 15.09 and 20.52."""
    faces = [10_000 + off, 10_000 - off, *[10_000] * 4]
    assert fairness(faces).chance == pytest.approx(chance, rel=0.03)


@pytest.mark.parametrize("weights, words", [(FAIR, "They look fair"), (LOADED, "They look loaded")])
def test_the_page_says_in_words_how_the_dice_look(cast, weights, words):
    assert "No dice to count yet" in visit(cast, cast.bia, "statistics").text
    rolled(cast.ana, cast.driver)
    assert "too few rolls to tell" in visit(cast, cast.bia, "statistics").text
    seeded = random.Random(1944)
    with mock.patch.object(throwing, "die", lambda sides: seeded.choices(range(1, 7), weights)[0]):
        for _ in range(10):
            roll_free(by=cast.ana, expression="100d6")
    assert words in visit(cast, cast.bia, "statistics").text


def test_luck_is_successes_against_the_odds(cast):
    for _ in range(12):
        rolled(cast.ana, cast.driver, HIGH, LOW)
        rolled(cast.bia, cast.scout, LOW, HIGH, skill="camuflagem")

    figures = Statistics(cast.spectator)
    lucky, unlucky = figures.by_luck()

    assert (lucky.name, lucky.won, lucky.tries) == ("Conceição", 12, 12)
    assert lucky.expected == pytest.approx(12 * chance_to_win(GOAL, 4, 3), abs=1e-4)
    assert [lucky.luck_in_words[0], unlucky.luck_in_words[0]] == ["Very lucky", "Very unlucky"]
    assert {column.label: column.count for column in lucky.curve if column.count} == {17: 12}
    assert sum(column.expected for column in lucky.curve) == pytest.approx(12)
    assert [use[1:3] for use in figures.skills()] == [("Stealth", 12), ("Piloting", 12)]


def test_physical_and_voided_dice_are_left_out(cast):
    roll(by=cast.gm, character_id=cast.driver.id, terms=marsh(), dice=[BEST, LOW])
    roll_free(by=cast.gm, expression="2d6", dice=[[6, 6]])
    roll_free(by=cast.gm, expression="3d8")
    mistake = rolled(cast.ana, cast.driver, WORST, LOW)
    assert Statistics(cast.gm).rollers[0].naturals == (0, 1)

    rulings.void(by=cast.gm, entry_id=mistake.id)

    assert (Statistics(cast.gm).fairness.dice, Statistics(cast.gm).rollers) == (0, [])


def test_each_viewer_counts_only_the_dice_that_they_may_see(cast):
    for visibility in ("private", "secret"):
        rolled(cast.gm, cast.driver, visibility=visibility)
    blind = rolled(cast.ana, cast.driver, visibility="blind")

    def counted():
        return [Statistics(seat).fairness.dice for seat in (cast.gm, cast.ana, cast.bia)]

    assert counted() == [18, 6, 0]
    rulings.reveal(by=cast.gm, entry_id=blind.id)
    assert counted() == [18, 12, 6]


def test_the_odds_against_a_concealed_side_are_the_gms_alone(cast):
    rolled(cast.gm, cast.scout, HIGH, BEST, terms=sneaking_past(cast.sentry))

    (scout,) = Statistics(cast.bia).rollers

    assert (scout.throws, scout.tries) == (1, 0)
    assert [(r.tries, r.naturals) for r in Statistics(cast.gm).rollers] == [
        (1, (0, 0)),
        (1, (1, 0)),
    ]


def test_a_mission_counts_its_own_dice(cast, saga):
    whole = Statistics(cast.gm, saga.mission.id).fairness.dice
    rolled(cast.bia, cast.scout)
    assert Statistics(cast.gm, saga.session.id).fairness.dice == whole > 0
    assert Statistics(cast.gm, cast.campaign.missions.get(name="Colina").id).fairness.dice == 6
    assert Statistics(cast.outsider, saga.mission.id).fairness.dice == 0


def test_mhanan_counts_tied_throws_on_its_own_curve(db):
    cast = make_cast("mhanan", driver={"fr": 1}, scout={"fr": 1})
    terms = Terms(test="resisted", skill="fr", reactor_id=cast.scout.id)
    rolled(cast.gm, cast.driver, (3, 4), (3, 4), (6, 6), (1, 1), terms=terms)

    page = visit(cast, cast.ana, "statistics")
    driver = page.context["figures"].rollers[0]

    assert [column.count for column in driver.curve] == [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    assert driver.expected == 0.5
    assert "Criticals" not in page.text
