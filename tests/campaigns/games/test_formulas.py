import json
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

from campaigns.games import formulas
from campaigns.games.formulas import Fault, FormulaError, WrongFaces, roll, roll_entered
from campaigns.games.formulas.faults import MAX_EXPLOSIONS, MAX_REROLLS
from campaigns.games.formulas.odds import MEASURES, Budget, count_ways

pytestmark = pytest.mark.once

CASES = (Path(__file__).parent / "notation.jsonl").read_text().splitlines()
NAMES = {"FR": "fr", "Força": "forca", "Pilotagem": "pilotagem", "Primeiros Socorros": "socorros"}
LEVELS = {"fr": -1, "forca": 2, "pilotagem": 7, "socorros": 3}


def parse(text):
    return formulas.parse_typed(text, NAMES)


def thrown(text, *faces):
    (result,) = roll_entered(parse(text), faces, LEVELS)
    return result


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["expression"])
def test_what_people_type_elsewhere_comes_to_the_same(case):
    if case.get("refused"):
        with pytest.raises(FormulaError):
            parse(case["expression"])
    else:
        with suppress(*[FormulaError] if case.get("or_refused") else []):
            assert thrown(case["expression"], *case["dice"]).total == case["total"]


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [("1d6>=4", (5,), 1), ("2d10!>=8", (10, 8, 2), 2), ("1d6--1", (3,), 4), ("1d20 adv", (7,), 7)],
)
def test_a_formula_in_a_games_file_keeps_the_meaning_that_it_had(text, faces, total):
    assert roll_entered(formulas.parse(text), faces)[0].total == total


@pytest.mark.parametrize(
    ("text", "faces", "total", "passed"),
    [
        ("2d6 + fr", (3, 4), 6, None),
        ("1d6+primeiros  socorros na trincheira", (1,), 4, None),
        ("(FORCA)d10", (9, 8), 17, None),
        ("(FR)d10+1", (), 1, None),
        ("-1d6/2", (3,), -2, None),
        ("3d6 <= 12", (4, 4, 4), 12, True),
        ("3d6<=12", (6, 6, 1), 13, False),
        ("3d6 >= 5", (1, 1, 3), 5, True),
        ("5+1d20>=15", (10,), 15, True),
        ("2d20kh1>=15", (3, 14), 14, False),
        ("2d6<=Pilotagem", (3, 4), 7, True),
        ("2d6>=5+2d8>=5", (5, 1, 8, 8), 3, None),
        ("2d10>=8!", (10, 8, 2), 2, None),
    ],
)
def test_skills_add_and_a_comparison_counts_only_bare_dice(text, faces, total, passed):
    result = thrown(text, *faces)
    assert (result.total, result.passed) == (total, passed)


def test_dice_are_marked_as_thrown_again_dropped_or_counted():
    fire, ice = thrown("3d6r1dl1[fogo]+(2d10>=7)[gelo]", 1, 2, 6, 5, 7, 6).thrown
    assert (fire.label, ice.label) == ("fogo", "gelo")
    assert [die.rerolled for die in fire.dice] == [True, False, False, False]
    assert [die.dropped for die in fire.dice] == [False, True, False, False]
    assert [die.counted for die in ice.dice] == [True, False]


def test_three_rolls_come_in_one():
    assert [each.total for each in roll_entered(parse("3#1d20+2"), (1, 9, 20))] == [3, 11, 22]


@pytest.mark.parametrize("faces", [(1,), (1, 2, 3), (1, 7), (0, 1)])
def test_physical_dice_must_be_the_dice_of_the_formula(faces):
    with pytest.raises(WrongFaces):
        thrown("2d6", *faces)


def test_a_formula_says_what_it_will_throw():
    said = formulas.describe(parse("2#(Força)d10kh1[golpe] >= Pilotagem+1"), LEVELS)
    (pool,) = said.pools
    assert (said.repeats, pool.count, pool.label, str(said.target)) == (2, 2, "golpe", ">=8")
    assert said.values == (("forca", 2), ("pilotagem", 7))


@pytest.mark.parametrize(
    ("text", "fault", "position"),
    [
        ("1d6/(1d2-1)", Fault.DIVISION_BY_ZERO, 4),
        ("1d6/(FR+1)", Fault.DIVISION_BY_ZERO, 4),
        ("2*(1d6", Fault.UNCLOSED, 3),
        ("(" * 11 + "1" + ")" * 11, Fault.TOO_DEEP, 11),
        ("1d1000r<1000", Fault.REROLL, 7),
        ("1d2!r1", Fault.REROLL, 1),
        ("4d6dl4", Fault.KEEP, 5),
        ("20#6d6", Fault.DICE_COUNT, 4),
        ("(Pilotagem*20)d6", Fault.DICE_COUNT, 1),
        ("(1d4)d6", Fault.DICE_NOT_ALLOWED, 1),
        ("1d6*99999*99999", Fault.RESULT, 10),
        ("3d6+Pilotagm", Fault.UNKNOWN_NAME, 5),
        ("2d6 fogo + 1d4", Fault.IN_THE_LABEL, 10),
        ("1" * 201, Fault.TOO_LONG, 201),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_formula_is_refused_with_its_position_before_any_die_falls(text, fault, position):
    with pytest.raises(FormulaError) as refusal:
        roll(parse(text), lambda faces: pytest.fail("a die fell"), LEVELS)
    assert (refusal.value.fault, refusal.value.position) == (fault, position)


def test_dice_that_never_settle_still_stop():
    assert len(roll(parse("2d6!"), max)[0].faces) == 2 + MAX_EXPLOSIONS
    assert len(roll(parse("1d6r1"), min)[0].faces) == 1 + MAX_REROLLS


def every_throw(formula, faces=(), chance=Fraction(1)):
    class AnotherDie(Exception):
        pass

    left = list(faces)

    def source(possible):
        if not left:
            raise AnotherDie(possible)
        return left.pop(0)

    try:
        yield roll(formula, source, LEVELS)[0], chance
    except AnotherDie as wanted:
        (possible,) = wanted.args
        for face in possible:
            yield from every_throw(formula, (*faces, face), chance / len(possible))


@pytest.mark.parametrize(
    "text",
    [
        *("4d4dl1", "3d4kl2-1d3", "3d4dh1*2", "2d4ro<=2", "3d3ro1kh2", "3dF+FR", "3d6>=5"),
        *("-(2d4+1)/1d3", "(FR)d6", "(Força)d4kh3", "1d2!"),
    ],
)
def test_odds_are_those_of_throwing_every_way(text):
    expected = Counter()
    for result, chance in every_throw(parse(text)):
        kept = result.kept
        expected[result.total, sum(kept), max(kept, default=0), min(kept, default=0)] += chance
    ways = count_ways(parse(text), LEVELS, MEASURES, Budget())
    assert {key: Fraction(n, sum(ways.values())) for key, n in ways.items()} == expected


def test_odds_of_dice_that_explode_or_are_thrown_again():
    assert formulas.distribution(parse("1d4r<3")) == {3: Fraction(1, 2), 4: Fraction(1, 2)}
    assert formulas.distribution(parse("2d6!"))[8] == Fraction(3, 36) + Fraction(2, 216)
    assert formulas.chance_to_pass(parse("3d6<=10")) == Fraction(1, 2)


@pytest.mark.parametrize("text", ["100d1000", "100d100kh50", "1d1000*1d1000", "4d6!kh3"])
def test_costly_odds_are_refused(text):
    with pytest.raises(FormulaError) as refusal:
        formulas.distribution(parse(text))
    assert refusal.value.fault == Fault.TOO_MUCH_WORK


PIECES = [
    *["1d6", "4d6", "2d10", "d20", "3d", "4dF", "d%", "(FR)d6", "2", "1", "0", "Força"] * 3,
    *["+", "-", " "] * 6,
    *[
        "*",
        "x",
        "/",
        "(",
        "(",
        ")",
        ")",
        "!",
        "kh",
        "kl2",
        "k1",
        "dl",
        "d1",
        "-L",
        "r1",
        "ro<3",
        ">=4",
        "<2",
        "=",
        "[a]",
        "[[",
        "]]",
        "2#",
        "#",
        ":",
        "/r",
        "d",
        "k",
        "h",
        "dano",
        " adv",
        "é",
    ],
]


def test_any_text_is_refused_or_prints_as_it_parses():
    chance, read = random.Random(17), 0
    for _ in range(12_000):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
        try:
            formula = parse(text)
            results = roll(formula, chance.choice, LEVELS)
        except FormulaError as error:
            assert 1 <= error.position <= len(text) + 1, text
            continue
        read += 1
        again = parse(str(formula))
        assert (again.root, again.target) == (formula.root, formula.target), text
        assert roll_entered(again, [f for each in results for f in each.faces], LEVELS) == results
    assert read > 1500
