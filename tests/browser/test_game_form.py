"""A GM makes a game with classes and spells in the form, in Portuguese."""

import pytest
from playwright.sync_api import expect

from campaigns.group.founding import found_campaign
from campaigns.models import Campaign
from tests.browser.game_form import make_the_d20_game
from tests.rolls.powers.coven import play_coroa

pytestmark = pytest.mark.once


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "laptop"])
def test_a_gm_gives_a_class_of_the_d20_game_a_new_spell(screen, cast, phone):
    make_the_d20_game(screen(cast.gm, phone=phone, locale="pt-BR"), "A fogueira do vau")
    rules = Campaign.objects.get(name="A fogueira do vau").rules
    spell = rules.powers["labareda"]
    assert (spell.cost, spell.skill, spell.damage) == ({"mana": 3}, "misticismo", "1d6 + Saber")
    assert rules.conditions[spell.gives].modifier == -1
    assert "labareda" in rules.choices["classe"].option("brasante").powers


def test_a_gm_tries_a_new_formula_on_the_sample_and_saves_it_in_mid_campaign(screen, cast):
    gm = found_campaign(user=cast.gm.user, name="The ford", ruleset="embers")
    page = screen(gm)
    page.goto(f"/c/{gm.campaign_id}/game/")
    sample = page.get_by_role("complementary", name="A sample character")
    sample.get_by_label("Dexterity").fill("4")
    expect(sample).to_contain_text("Defence14")
    expect(sample.get_by_label("Dexterity")).to_be_focused()

    values = page.get_by_role("region", name="Values")
    values.locator("summary").click()
    values.get_by_label("Formula").fill("8 + Luck")
    expect(sample).to_contain_text("“Luck”")
    values.get_by_label("Formula").fill("8 + Dexterity")
    expect(sample).to_contain_text("Defence12")
    page.get_by_role("button", name="Save the game").click()
    page.wait_for_url("**/rules/")
    assert Campaign.objects.get(id=gm.campaign_id).game.values[0].formula == "8 + Dexterity"


def test_a_gm_who_saves_from_the_dialog_of_effects_is_not_warned_of_unsaved_work(screen, cast):
    page, warnings = screen(play_coroa(cast).gm), []
    page.on("dialog", lambda warning: (warnings.append(warning.type), warning.accept()))
    page.goto(f"/c/{cast.campaign.id}/game/")
    page.locator("[name='sheet.hit_points']").fill("12")
    page.get_by_role("button", name="Save the game").click()
    expect(page.locator("#effects")).to_contain_text("31 → 12")
    page.get_by_role("dialog").get_by_role("button", name="Save the game").click()
    page.wait_for_url("**/rules/")
    assert warnings == []
