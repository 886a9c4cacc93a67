import json
from dataclasses import replace

import pytest

from campaigns.games import formulas
from campaigns.games.dice import Throw
from campaigns.games.faults import Cause, GameError
from campaigns.games.figures import Figure, odds_for, rule_for
from campaigns.games.files import read_game, write_game
from campaigns.games.game import Game
from campaigns.games.playing import Rules, thawed
from campaigns.games.when import read_when
from tests.campaigns.games.test_games import SAMPLES, sample

pytestmark = pytest.mark.once

SHEETS = [json.loads(line) for line in (SAMPLES / "sheets.jsonl").read_text("utf-8").splitlines()]


def rules_with(name, *changes):
    text = sample(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return Rules(read_game(text))


def lia(*changes):
    sheet = SHEETS[0]["sheet"]
    return Figure(rules_with("coroa", *changes), sheet["skills"], sheet["choices"])


@pytest.mark.parametrize("case", SHEETS, ids=lambda case: case["game"])
def test_a_character_has_its_values_pools_and_odds_as_it_stands(case):
    rules, sheet = rules_with(case["game"]), case["sheet"]
    figure = Figure(rules, sheet["skills"], sheet.get("choices", {}))
    assert figure.values == case["values"]
    assert {key: pool._asdict() for key, pool in figure.pools.items()} == case["pools"]
    for step in case["steps"]:
        if asked := dict(step.get("odds", {})):
            difficulty = asked.pop("difficulty")
            odds = odds_for(rules.main, figure.footing(rules.main, **asked), difficulty)
            assert {key: str(chance) for key, chance in odds.items()} == step["are"]
        elif "condition" in step:
            figure = replace(figure, conditions=(step["condition"],))
        elif "rest" in step:
            kept = {
                k: n for k, n in figure.changes.items() if not rules.pools[k].refills_at("rest")
            }
            figure = replace(figure, changes=kept)
        elif step.get("refused"):
            assert figure.lacks_for(rules.powers["unguento"]) == [step["pool"]]
        else:
            figure = replace(figure, changes={step["pool"]: step["change"]})
        if "now" in step:
            assert figure.pool(step["pool"]).now == step["now"]


def test_a_shaken_witch_is_told_where_each_number_came_from():
    figure = lia().in_play({}, ("abalado", "na cobertura"))
    footing = figure.footing(figure.rules.main, "misticismo", modifier=1)
    assert [(each.kind, each.names[0], each.amount) for each in footing.contributions] == [
        ("skill", "Misticismo", 5),
        ("modifier", "", 1),
        ("condition", "Abalado", -2),
        ("base", "Saber", 4),
        ("named", "Patamar", 5),
    ]
    # A roll's own copy of the test is enough to tell it again.
    rule = rule_for(thawed(figure.rules.main.frozen), footing)
    own, other = rule.results(Throw((7,), footing.level), Throw((), 17))
    assert (own.total, other.total) == (17, 17)
    assert rule.decide(Throw((7,), footing.level), Throw((), 17)).outcome == "sucesso"


def test_a_condition_forces_its_option_only_in_its_own_skills():
    figure = lia("modifier = -2", 'option = "vantagem"\nskills = ["luta"]\ncannot_act = true')
    figure, rule = figure.in_play({}, ("abalado",)), figure.rules.main
    assert figure.footing(rule, "luta").forced_by == "abalado"
    assert [figure.footing(rule, skill).option for skill in ("luta", "saber")] == ["vantagem", ""]
    assert figure.stopped_by.key == "abalado"


def test_a_witch_has_the_powers_of_her_class_and_adds_her_lore_to_an_ember():
    figure = lia()
    assert list(figure.powers) == ["brasa", "unguento"]
    damage = figure.rules.game.formula(figure.powers["brasa"].damage)
    assert formulas.roll(damage, min, figure.numbers_in(damage))[0].total == 6
    assert figure.defence == 14


def test_a_value_follows_the_present_amount_of_a_pool():
    figure = lia("10 + destreza + patamar / 2", "mana + pontos de vida")
    assert figure.in_play({"mana": -4, "hit_points": -1}).defence == 50


def test_a_pool_that_starts_empty_fills_no_further_than_its_maximum():
    figure = lia('refills = "rest"', 'starts = "empty"')
    assert [figure.in_play({"mana": n}).pool("mana").now for n in (0, 5, 99)] == [0, 5, 24]


def test_each_group_has_its_own_range_start_and_budget():
    rules = rules_with("coroa", "points = 8", 'points = 8\ncosts = "nível + 1"')
    rank, strength, fighting = map(rules.scale_of, ("patamar", "forca", "luta"))
    assert (rank.start, rank.budget, rank.price(9)) == (1, None, 0)
    assert (strength.budget, [strength.price(n) for n in (-1, 0, 3)]) == ("atributos", [-1, 0, 9])
    assert (fighting.budget, fighting.levels_up_to(9)[-1], rank.levels_up_to(9)[-1]) == ("", 9, 20)


@pytest.mark.parametrize(
    ("portuguese", "english"),
    [
        ("total <= nível / 5 e não passivo", "own.total <= level / 5 and not passive"),
        ("maior == 6 ou total > alvo", "own.highest == 6 or own.total > other.total"),
        ("alvo.menor < DIFICULDADE", "other.lowest < difficulty"),
    ],
)
def test_an_outcome_reads_the_same_in_portuguese(portuguese, english):
    first, second = read_when(portuguese), read_when(english)
    assert first.operands and first.names == second.names
    for number in range(12):
        values = {key: (number * n) % 7 for n, key in enumerate(sorted(first.names), 1)}
        values["passive"] = number % 3 == 0
        assert first.holds(values) == second.holds(values)


def test_in_format_1_a_skill_keeps_a_name_that_formulas_now_have():
    changes = '"Vigor", "Astúcia"', '"Nível", "H"', "2 * vigor", "2 * nível"
    rules = rules_with("vinte-lados", *changes, 'own = "1d20 + level"', 'own = "2d20-h + level"')
    assert Figure(rules, {"nivel": 3}).maximum("hit_points") == 14
    assert str(rules.main.formulas[0]) == "2d20dh1+level"


@pytest.mark.parametrize("name", ["coroa", "porao"])
def test_a_game_of_format_2_comes_back_the_same(name):
    game = read_game(sample(name))
    assert read_game(write_game(game)) == game
    assert Game.model_validate(json.loads(json.dumps(game.as_json(), sort_keys=True))) == game


@pytest.mark.parametrize(
    ("old", "new", "cause", "key", "quoted"),
    [
        ("format = 2", "format = 1", Cause.NEEDS_FORMAT_2, "choices", ""),
        ("10 + destreza", "10 + DEFESA", Cause.CIRCULAR, "values.1.formula", "DEFESA"),
        ("dom * patamar", "Mana * patamar", Cause.CIRCULAR, "pools.1.max", "Mana"),
        ("10 + destreza", "1d4 + destreza", Cause.FORMULA, "values.1.formula", ""),
        ("10 + destreza", "10 + Nível", Cause.FORMULA, "values.1.formula", "Nível"),
        ("10 + destreza", "10 / destreza", Cause.FORMULA, "values.1.formula", ""),
        ("2d6 + saber", "2d6 + Sabêr + sabr", Cause.FORMULA, "powers.1.damage", "sabr"),
        ("kh1 + level", "kh1 + nivl", Cause.FORMULA, "tests.teste.options.vantagem.own", "nivl"),
        ('name = "Defesa"', 'name = "Luta"', Cause.REPEATED, "values.1", "luta"),
        ('name = "Defesa"', 'name = "Nível"', Cause.RESERVED_NAME, "values.1", "nivel"),
        ("sangue = 6", "vigor = 6", Cause.REPEATED, "choices.1.options.2.sets", "vigor"),
        ('base = "forca"', 'base = "forsa"', Cause.UNKNOWN, "groups.3.skills.1.base", "forsa"),
        ('["brasa", ', '["braza", ', Cause.UNKNOWN, "choices.1.options.2.powers", "braza"),
        ("{ mana = 3 }", "{ mona = 3 }", Cause.UNKNOWN, "powers.1.cost", "mona"),
        ("modifier = -2", 'option = "azar"', Cause.UNKNOWN, "conditions.1.option", "azar"),
        ('defence = "defesa"', 'defence = "ca"', Cause.UNKNOWN, "sheet.defence", "ca"),
        ("start = 0", "start = 5", Cause.OUT_OF_RANGE, "groups.2.start", "5"),
        ("points = 8", 'costs = "level - 1"', Cause.PRICE, "groups.2.costs", "0"),
        ("points = 8", "costs = [1, 1000]", Cause.TOO_HIGH, "groups.2.costs.2", ""),
        ("[-10, 10]", "[10, -10]", Cause.BACKWARDS, "tests.teste.modifiers", ""),
    ],
)  # fmt: skip
def test_a_bad_part_is_refused_with_what_was_typed(old, new, cause, key, quoted):
    with pytest.raises(GameError) as refusal:
        rules_with("coroa", old, new)
    error = refusal.value
    said = error.formula.name if error.formula else error.detail
    assert (error.cause, error.key, said) == (cause, key, quoted)
