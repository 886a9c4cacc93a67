"""Typed dice are rolled as they were meant, or refused with a way to write them."""

import pytest

from campaigns.lib.refusals import Invalid
from characters.sheets.item_designs import ItemDesign
from rolls.checks.free import roll_free
from rolls.display.storytelling import summary_of
from tests.cast import signed_in
from tests.rolls.combat.skirmish import seen, url
from tests.rolls.combat.test_acting import arm, shoot
from tests.rolls.obstacles.test_free_dialog import previewed
from tests.rolls.play import dice, log_of

pytestmark = pytest.mark.once


def rolled(cast, expression, *faces):
    with dice(faces):
        roll_free(by=cast.ana, expression=expression)
    return summary_of(log_of(cast.ana)[-1])


@pytest.mark.parametrize(
    ("expression", "total", "title"),
    [
        ("1d20+5 adv", 20, "Free roll"),
        ("d20 DIS", 6, "Free roll"),
        ("1d20+2 com vantagem", 17, "Free roll"),
        ("1d20 desvantagem na ponte", 6, "na ponte"),
        ("1d20 ataque com vantagem", 15, "ataque"),
        ("1d20+Pilotagem adv # curva +2", 19, "curva +2"),
    ],
)
def test_advantage_rolls_two_dice_and_keeps_one(cast, expression, total, title):
    told = rolled(cast, expression, 6, 15)
    assert (told.sides[0].total, told.title) == (total, title)


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("2d6 mais 3", "#"),
        ("2d6 dano menos um", "#"),
        ("2d6 dano + Pilotagem", "#"),
        ("2d6 mais pilotagem", "#"),
        ("4d6 drop lowest", "#"),
        ("4d6 tira o menor", "#"),
        ("4d6 reroll ones", "#"),
        ("2d6 dano x2", "#"),
        ("2d6 dano 2x", "#"),
        ("2d6 dano /2", "#"),
        ("2d6 dano dobrado", "#"),
        ("1d20 ataque >= 15", "#"),
        ("2d20 ataque kh1", "#"),
        ("3d6 ! dano", "#"),
        ("1d20 sem vantagem", "#"),
        ("1d20 adv dis", "#"),
        ("3d6 com vantagem", "2d20kh1"),
        ("1d100<=45 adv", "2d20kl1"),
        ("3d6!>4", "6d10>=8!"),
        ("3d6--1", "one minus sign"),
    ],
)
def test_dice_that_could_be_read_two_ways_are_refused(cast, expression, advice):
    with pytest.raises(Invalid) as refusal:
        roll_free(by=cast.ana, expression=expression)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    "label",
    ["rajada da MG-42", "mais forte", "drop kick", "disparo", "granada explosiva", "dano!"],
)
def test_plain_words_are_still_a_label(cast, label):
    assert rolled(cast, f"2d6 {label}", 3, 4).title == label


def test_after_a_hash_anything_is_a_label(cast):
    assert rolled(cast, "1d20 # adv x2", 3).title == "adv x2"


@pytest.mark.parametrize(
    ("expression", "faces", "total", "verdict"),
    [
        ("1d100<=45", [30], 30, "Yes"),
        ("1d100<=45+5", [51], 51, "No"),
        ("2d6>6", [5, 4], 9, "Yes"),
        ("3d6<=6", [1, 2, 4], 7, "No"),
        ("(1d6>=4)+1", [5], 2, ""),
        ("2d10>=8!", [10, 8, 2], 2, ""),
    ],
)
def test_one_die_or_a_count_that_cannot_vary_tests_the_total(
    cast, expression, faces, total, verdict
):
    told = rolled(cast, expression, *faces)
    assert (told.sides[0].total, told.verdict) == (total, verdict)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("(2d6+4)*3", "2 dice of 6 sides. Adds 4. Multiplies by 3."),
        ("2d6/2", "2 dice of 6 sides. Divides by 2, rounding down."),
        ("1d20-1d4", "1 die of 20 sides. Subtracts 1 die of 4 sides."),
        ("2+3*1d6", "Starts from 2. Adds (Starts from 3. Multiplies by 1 die of 6 sides.)"),
        ("-1d6", "1 die of 6 sides. Changes the sign."),
        ("1d20+5 adv", "2 dice of 20 sides. Keeps the highest. Adds 5."),
    ],
)
def test_the_words_under_the_box_say_the_arithmetic_too(cast, expression, words):
    assert words in previewed(cast.ana, expression)


@pytest.mark.parametrize(
    ("damage", "typed", "lost"),
    [("3d6", "641", 11), ("3d6", "6 4 1", 11), ("3d10", "641", 11), ("1d12+1d4", "10,1", 11)],
)
def test_physical_damage_dice_are_typed_as_the_field_suggests(cast, damage, typed, lost):
    arm(cast, cast.driver, ItemDesign(name="Rifle", damage=damage))
    attack = shoot(cast.gm, cast.driver, cast.sentry).attack
    signed_in(cast.gm).post(url(cast, "combat:deal_damage", attack.id), {"dice": typed})
    assert seen(cast.gm, cast.sentry).hit_points == 12 - lost


def test_a_free_rolls_physical_dice_need_no_spaces_either(cast):
    signed_in(cast.gm).post(url(cast, "table:roll_free"), {"expression": "3d6", "dice": "641"})
    assert [entry.content.sides[0].dice for entry in log_of(cast.gm)] == [[6, 4, 1]]
