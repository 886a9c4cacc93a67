"""A game whose odds are heavy still opens, and no page does unbounded work for it."""

import pytest

from campaigns.games.files import SHIPPED, read_game
from campaigns.games.formulas.odds import Budget
from campaigns.models import Campaign, Ruleset
from rolls.obstacles import rulebook
from rolls.rules.odds import chance_to_win
from tests.cast import signed_in
from tests.rolls.combat.skirmish import url

pytestmark = pytest.mark.once

GAME = """
format = 1
name = "Heavy"

[sheet]
levels = [0, 20]

[[groups]]
name = "Skills"
skills = ["Pilotagem"]
"""
TEST = """
[tests.t{n}]
name = "Test {n}"
own = "{own}"
other = "{other}+difficulty+{n}"
difficulties = [0, 11]
outcomes = [
  {{ when = "own.total >= other.total", key = "yes", name = "Yes", then = "past" }},
  {{ key = "no", name = "No", then = "trying" }},
]
"""


def play(cast, own, other):
    text = GAME + "".join(TEST.format(n=n, own=own, other=other) for n in range(6))
    read_game(text)
    Campaign.objects.filter(id=cast.campaign.id).update(ruleset=Ruleset.FILE, game_file=text)
    return Campaign.objects.get(id=cast.campaign.id)


def stop_after(monkeypatch, steps):
    spend, spent = Budget.spend, [0]

    def counting(budget, more):
        spend(budget, more)
        spent[0] += more
        assert spent[0] <= steps, "too much work for one page"

    monkeypatch.setattr(Budget, "spend", counting)


def test_six_tests_of_59_dice_get_all_their_odds_for_little_work(cast, monkeypatch):
    campaign = play(cast, "59d10+level", "325")
    stop_after(monkeypatch, 6_000_000)
    assert signed_in(cast.ana).get(url(cast, "table:rules")).status_code == 200
    monkeypatch.undo()
    tables = rulebook.odds_tables(campaign)
    assert all(None not in row for *_test, rows in tables for _level, row in rows)
    rule, _name, columns, rows = tables[-1]
    level, row = rows[-1]
    assert row[-1] == chance_to_win(rule, level, columns[-1])


def test_odds_that_are_heavy_in_every_cell_stop_at_a_limit(cast, monkeypatch):
    play(cast, "1d200+level", "1d200")
    stop_after(monkeypatch, 7_000_000)
    assert signed_in(cast.ana).get(url(cast, "table:rules")).status_code == 200
    assert signed_in(cast.ana).get(url(cast, "table:skills")).status_code == 200


@pytest.mark.parametrize("key", SHIPPED)
def test_every_shipped_game_has_its_whole_table(key):
    tables = rulebook.odds_tables(Campaign(ruleset=key, cap=10))
    assert all(None not in row for *_test, rows in tables for _level, row in rows)
