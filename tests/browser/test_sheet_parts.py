"""Building a sheet in a game with classes, budgets by group and powers."""

import pytest
from playwright.sync_api import expect

from characters.models import Character
from characters.sheets.review import approve
from tests.browser.builder import send_sheet, to_step
from tests.characters.test_parts import playing

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_witch_is_built_with_her_values_following_and_proposes_a_power(screen):
    cast = playing("coroa")
    home = f"/c/{cast.campaign.id}"
    ana = screen(cast.ana, phone=True)
    ana.goto(f"{home}/sheets/new/")
    ana.get_by_label("Name", exact=True).fill("Lia")
    ana.get_by_label("Classe").select_option("bruxa")
    to_step(ana, "Points")
    for skill in ("Saber", "Saber", "Destreza", "Misticismo", "Patamar"):
        ana.get_by_role("button", name=f"Raise {skill}").click()
    expect(ana.get_by_label("Atributos: Points left")).to_have_text("5")
    expect(ana.locator("#points-left")).to_have_text("11")
    expect(ana.locator("#numbers dd")).to_have_text(["14", "10", "12"])
    expect(ana.locator("#power-rows strong")).to_have_text(["Brasa", "Unguento"])
    send_sheet(ana)
    expect(ana.get_by_text("The GM has your sheet")).to_be_visible()
    lia = approve(by=cast.gm, character_id=Character.objects.get(name="Lia").id)

    gm = screen(cast.gm)
    gm.goto(f"{home}/sheets/{lia.id}/")
    ana.get_by_role("link", name="Add a power").click()
    ana.get_by_label("Name", exact=True).fill("Rajada")
    ana.get_by_label("Damage").fill("1d4 + sabr")
    ana.get_by_role("button", name="Send to the GM").click()
    expect(ana.locator(".problems")).to_contain_text("“sabr” is not a name")
    ana.get_by_label("Damage").fill("1d4 + saber")
    ana.get_by_role("button", name="Send to the GM").click()
    gm.get_by_role("button", name="Approve").click()
    expect(gm.locator("#powers")).to_contain_text("1d4 + Saber of damage")
    expect(ana.get_by_role("button", name="Remove: Rajada")).to_be_visible()
