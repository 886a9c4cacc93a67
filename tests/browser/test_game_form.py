"""A GM makes a game with classes and spells in the form, in Portuguese."""

import pytest

from campaigns.models import Campaign
from tests.browser.game_form import make_the_d20_game

pytestmark = pytest.mark.once


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "laptop"])
def test_a_gm_gives_a_class_of_the_d20_game_a_new_spell(screen, cast, phone):
    make_the_d20_game(screen(cast.gm, phone=phone, locale="pt-BR"), "A fogueira do vau")
    rules = Campaign.objects.get(name="A fogueira do vau").rules
    spell = rules.powers["labareda"]
    assert (spell.cost, spell.skill, spell.damage) == ({"mana": 3}, "misticismo", "1d6 + Saber")
    assert rules.conditions[spell.gives].modifier == -1
    assert "labareda" in rules.choices["classe"].option("brasante").powers
