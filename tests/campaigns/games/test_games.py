import json
import random
import tomllib
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest
import tomli_w

from campaigns.games import deciding
from campaigns.games.deciding import Stakes, side_formula
from campaigns.games.dice import Throw
from campaigns.games.faults import Cause, GameError
from campaigns.games.figures import Figure
from campaigns.games.files import BUILT_IN, STARTERS, read_game, shipped_game, write_game
from campaigns.games.formulas import Fault, roll, roll_entered
from campaigns.games.game import Game
from campaigns.games.playing import rules_of
from campaigns.games.texts import Text, Word
from campaigns.games.when import read_when
from rolls.rules.odds import odds as odds_of
from tests.releases.first_rules import TESTS

pytestmark = pytest.mark.once

SAMPLES = Path(__file__).parent / "samples"
ODDS = [json.loads(line) for line in (SAMPLES / "odds.jsonl").read_text().splitlines()]
BUILT_IN_TESTS = [
    ("vingador", "goal"),
    ("vingador", "contest"),
    ("mhanan", "check"),
    ("mhanan", "resisted"),
]


def sample(name):
    return (SAMPLES / f"{name}.toml").read_text("utf-8")


@pytest.mark.parametrize("case", ODDS, ids=lambda case: case["game"])
def test_a_game_from_a_file_has_exact_odds(case):
    test = read_game(sample(case["game"])).test(case["test"])
    level = case.get("level", case.get("agent"))
    odds = deciding.odds(test, Stakes(level, case.get("reactor", 0), case.get("difficulty", 0)))
    assert {key: str(chance) for key, chance in odds.items() if chance} == case["odds"]


def test_a_pool_with_no_success_and_a_one_is_a_disaster():
    test, stakes = read_game(sample("punhado")).test("parada"), Stakes(3, difficulty=1)

    def thrown(*faces):
        (own,) = roll_entered(side_formula(test.own), faces, stakes.of_side("own"))
        (other,) = roll_entered(side_formula(test.other), (), stakes.of_side("other"))
        return deciding.decide(test, own, other, stakes).then

    assert [thrown(1, 4, 5), thrown(2, 4, 5), thrown(1, 1, 6)] == ["locked", "trying", "past"]


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ("own.total > 3 or level == 1 and passive", True),
        ("(own.total > 3 or level == 1) and passive", False),
        ("not passive and (own.total + 1) / 2 != 3", False),
        ("not (passive or (level) < -1)", True),
    ],
)
def test_and_binds_closer_than_or(when, holds):
    assert read_when(when).holds({"own.total": 5, "level": 0, "passive": False}) == holds


def as_released(decision):
    return decision.outcome, decision.then, " ".join(decision.meanings)


@pytest.mark.parametrize(("game", "key"), BUILT_IN_TESTS)
def test_a_built_in_game_decides_every_pair_of_sums_as_it_did(game, key):
    test, before = shipped_game(game).test(key), TESTS[key]
    hands = [
        {sum(faces): faces for faces in combinations_with_replacement(range(1, 7), count)}.values()
        for count in before.dice
    ]
    for level, against, passive in product((0, 3, 20), (0, 5), (False, True)):
        stakes = Stakes(level, *((against, 0) if test.is_opposed else (0, against)), passive)
        own, other = (
            [roll_entered(side_formula(source), faces, stakes.of_side(side))[0] for faces in hand]
            for side, source, hand in zip(
                ("own", "other"), (test.own, test.other), hands, strict=True
            )
        )
        for first, second in product(own, other):
            verdict = before.decide(
                Throw(first.faces, level), Throw(second.faces, against), passive
            )
            then = verdict.standing if verdict.outcome in before.outcomes else "again"
            outcome, now, meaning = as_released(deciding.decide(test, first, second, stakes))
            assert (outcome, now) == (verdict.outcome, then)
            assert not test.is_opposed or meaning == verdict.meaning
        assert deciding.odds(test, stakes) == odds_of(before, level, against)
    assert deciding.outcomes(test) == before.outcomes
    assert test.usual == before.usual_difficulties
    assert (bool(test.criticals), bool(test.marginal)) == (
        before.has_criticals,
        before.allows_marginal,
    )
    for outcome, passive in product(before.outcomes, (False, True)):
        ruling, verdict = (
            deciding.ruled(test, outcome, passive=passive),
            before.ruled(outcome, passive),
        )
        assert ruling.then == verdict.standing
        assert not test.is_opposed or " ".join(ruling.meanings) == verdict.meaning


@pytest.mark.parametrize("key", BUILT_IN)
def test_a_built_in_game_has_the_sheet_that_it_had(key):
    game, sheet = shipped_game(key), rules_of(key).sheet
    had = {
        "vingador": (18, 5, 1, True, "atencao", 3, 18),
        "mhanan": (3, 0, 0, False, "int", 10, 10),
    }[key]
    (hit_points,) = roll(game.formula(game.sheet.hit_points), min, {"resistencia": 4})
    assert had == (
        len(game.skills),
        len(game.builds),
        sheet.npc_level,
        game.may_borrow,
        game.sheet.noticing,
        game.tests[0].middling,
        hit_points.total,
    )
    assert Figure(rules_of(key), {"resistencia": 4}).maximum("hit_points") == hit_points.total


def test_a_sentry_has_words_of_their_own_and_a_driver_has_specialties():
    game = shipped_game("vingador")
    sneaking = game.test("contest").meaning("loses", ("camuflagem", "atencao"))
    assert sneaking.filled("en", agent="{reactor}", reactor="Hans") == "Hans discovers {reactor}."
    suggested = {k: s.specialties for k, s in game.skills.items() if s.specialties}
    assert {key: names[0].pair for key, names in suggested.items()} == {
        "pilotagem": ("jipe", "jeep"),
        "idioma": ("italiano", "Italian"),
        "sobrevivencia": ("montanha", "mountains"),
    }


@pytest.mark.parametrize("key", [*BUILT_IN, *STARTERS, "abaixo", "punhado", "vinte-lados"])
def test_a_game_comes_back_the_same_from_a_file_and_from_a_database(key):
    game = shipped_game(key) if key in BUILT_IN + STARTERS else read_game(sample(key))
    assert read_game(write_game(game)) == game
    stored = Game.model_validate(json.loads(json.dumps(game.as_json(), sort_keys=True)))
    assert stored == game
    assert [list(build.levels) for build in stored.builds] == [list(b.levels) for b in game.builds]


@pytest.mark.parametrize("key", STARTERS)
def test_a_starting_game_gives_a_middling_character_a_fair_chance(key):
    game = shipped_game(key)
    check, level = game.test("check"), sum(game.sheet.levels) // 2
    chances = deciding.chances(check, Stakes(level, difficulty=check.middling))
    assert 0.5 < sum(p for decision, p in chances.items() if decision.then == "past") < 0.8
    assert deciding.odds(game.test("contest"), Stakes(level, level))["agent"] == Fraction(1, 2)


@pytest.mark.parametrize(
    ("word", "feminine", "plural"),
    [
        ("Crônica", True, "Crônicas"),
        ("Esquadrão", False, "Esquadrões"),
        ("Missão de paz", True, "Missões de paz"),
        ("Narrador", False, "Narradores"),
        ({"pt": "Dia", "gender": "m"}, False, "Dias"),
        ({"pt": "Capitão", "plural": "Capitães"}, False, "Capitães"),
    ],
)
def test_a_word_has_a_gender_and_a_plural(word, feminine, plural):
    word = Word.model_validate(word)
    assert (word.is_feminine, word.plural_in("pt-br")) == (feminine, plural)


def test_braces_in_a_games_text_stay_text():
    assert Text.model_validate("{a.b} {0} %s {").filled("en", a=1) == "{a.b} {0} %s {"


@pytest.mark.parametrize(
    ("old", "new", "cause", "key"),
    [
        ("format = 1", "format = 3", Cause.NOT_A_CHOICE, "format"),
        ("levels =", "level =", Cause.UNKNOWN_KEY, "sheet.level"),
        ("[0, 5]", "[5, 0]", Cause.BACKWARDS, "sheet.levels"),
        ("points = 14", 'points = "14"', Cause.WRONG_TYPE, "sheet.points"),
        ("points = 14", "points = 1400", Cause.TOO_HIGH, "sheet.points"),
        ("[1, 1, 2, 2, 3]", "[1, 2]", Cause.COSTS, "sheet.costs"),
        ('"Luta"', '"FORCA"', Cause.REPEATED, "groups.2.skills.1"),
        ('"Luta"', '"Lu\\u0000ta"', Cause.BAD_CHARACTERS, "groups.2.skills.1"),
        ("2 * vigor", "2 * vigr", Cause.FORMULA, "sheet.hit_points"),
        ('own = "1d20 + level"', 'own = "1d20 / level"', Cause.FORMULA, "tests.teste.own"),
        ('own = "1d20 + level"', 'own = "1d20 level"', Cause.UNKNOWN, "tests.teste.own"),
        ('own = "1d20 + level"', 'own = "1d20 > 30"', Cause.NOT_A_NUMBER, "tests.teste.own"),
        ('own = "1d20 + level"', 'own = "99d1000"', Cause.TOO_MUCH_WORK, "tests.teste"),
        ('other = "1d20 + level"', 'other = "difficulty"', Cause.FORMULA, "tests.disputa.other"),
        ('then = "locked"', 'then = "x"', Cause.NOT_A_CHOICE, "tests.teste.outcomes.2.then"),
        ("own.natural == 20", "own.natural", Cause.FORMULA, "tests.teste.outcomes.1.when"),
        ('when = "own.natural == 1", ', "", Cause.MISSING, "tests.teste.outcomes.2.when"),
        (
            '{ key = "falha"',
            '{ when = "passive", key = "f"',
            Cause.LAST_HAS_WHEN,
            "tests.teste.outcomes.4.when",
        ),
        ('"1d20 + level"', '"level"', Cause.NEVER_DECIDED, "tests.disputa.outcomes"),
    ],
)
def test_a_bad_file_is_refused_with_the_key_and_the_cause(old, new, cause, key):
    with pytest.raises(GameError) as refusal:
        read_game(sample("vinte-lados").replace(old, new))
    assert (refusal.value.cause, refusal.value.key) == (cause, key)


def test_a_misspelt_value_is_refused_with_its_position():
    with pytest.raises(GameError) as refusal:
        read_game(sample("punhado").replace("own.lowest == 1", "(own.lowst == 1)"))
    error = refusal.value.formula
    assert (error.fault, error.name, error.position) == (Fault.UNKNOWN_NAME, "own.lowst", 21)


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("format = 1\nname = Punhado\n", Cause.NOT_TOML, 2),
        ("a = " + "[" * 5000, Cause.NOT_TOML, 1),
        ("a = " + "9" * 5000, Cause.NOT_TOML, 1),
        ("\n" + "a." * 40_000 + "a = 1", Cause.NOT_TOML, 2),
        ("#" * 300_001, Cause.TOO_LARGE, None),
    ],
    ids=range(5),
)
def test_what_is_no_game_file_is_refused_with_its_line(text, cause, line):
    with pytest.raises(GameError) as refusal:
        read_game(text)
    assert (refusal.value.cause, refusal.value.line) == (cause, line)


def test_any_value_anywhere_in_a_file_is_taken_or_refused_with_a_key():
    def places(node):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    chance, refused = random.Random(17), 0
    table = tomllib.loads(write_game(shipped_game("partial")))
    for holder, key in list(places(table)):
        kept = holder[key]
        holder[key] = chance.choice(["", "_", -7, 1.5, True, [], [[]], {}, {"pt": 3}, {"name": []}])
        try:
            read_game(tomli_w.dumps(table))
        except GameError as error:
            assert error.key
            refused += 1
        holder[key] = kept
    assert refused > 100
