"""A GM makes the d20 game in the form, in Portuguese, and the table plays a fight in it."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from campaigns.games.files import shipped_file
from campaigns.games.sheets import Sheet
from campaigns.models import Campaign
from campaigns.web.pages import link
from characters.points.missions import start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.npcs import create_npc
from characters.sheets.review import approve
from rolls.obstacles.changing_game import change_game
from tests.browser.game_form import make_the_d20_game
from tests.browser.inspection import faults_of
from tests.browser.table import button, choice, newest_entry, own_pools, sit_down, tool, within
from tests.cast import make_seat
from tests.rolls.combat.skirmish import fight
from tests.rolls.play import dice
from tests.rolls.powers.coven import left, play_coroa, send

pytestmark = pytest.mark.once

KINDLER = Sheet(
    "Maria Aparecida das Candeias",
    skills={"patamar": 1, "saber": 3, "misticismo": 4},
    choices={"classe": "brasante"},
)


def in_the_dialog(page, role, name):
    return page.get_by_role("dialog").get_by_role(role, name=name)


def test_a_game_made_in_the_form_is_played_with_a_spell_a_condition_and_a_rest(screen, cast):
    gm = screen(cast.gm, locale="pt-BR", color_scheme="dark")
    make_the_d20_game(gm, "A fogueira do vau")
    campaign = Campaign.objects.get(name="A fogueira do vau")
    table = SimpleNamespace(campaign=campaign, gm=campaign.members.get())
    seat = make_seat(campaign, "ana")
    maria = approve(by=table.gm, character_id=submit_sheet(by=seat, sheet=KINDLER).id)
    wolf = create_npc(by=table.gm, name="Lobo", levels={"patamar": 3, "destreza": 2})
    start_mission(by=table.gm, name="O vau")
    fight(table, (maria, [20]), (wolf, [1]))
    sit_down(gm, table)
    ana = sit_down(screen(seat, phone=True, locale="pt-BR"), table)
    pools = own_pools(ana)
    expect(pools).to_contain_text("Mana 9/9")

    with dice([6], [4]):
        within(
            3,
            pools,
            in_the_dialog(ana, "link", "Labareda"),
            in_the_dialog(ana, "button", "Lobo"),
        )
        expect(newest_entry(gm)).to_contain_text("Lobo: Pontos de vida −7 (5/12), Chamuscado")
    expect(gm.locator(f"#fighter-{wolf.id}")).to_contain_text("Chamuscado 2 rodadas")
    expect(pools).to_contain_text("Mana 6/9")

    within(3, gm.locator(f"#fighter-{maria.id} a"), button(gm, "Abalado"))
    expect(pools).to_contain_text("Abalado")
    within(2, pools, button(ana, "Gastar Mana"))
    expect(pools).to_contain_text("Mana 5/9")

    ana.get_by_role("link", name="Rolar", exact=True).click()
    ana.get_by_role("link", name="Mais opções de Misticismo").click()
    against_12 = in_the_dialog(ana, "button", "Dificuldade 12")
    expect(against_12).to_contain_text("70%")
    choice(ana, "Vantagem").check()
    expect(against_12).to_contain_text("91%")
    with dice([3, 9]):
        against_12.click()
        expect(newest_entry(gm)).to_contain_text("Misticismo 4 · Abalado −2 · Saber 3")

    within(
        2,
        tool(gm, "Descanso"),
        button(gm, "Descansar"),
    )
    expect(pools).to_contain_text("Mana 9/9")
    pools.click()
    expect(in_the_dialog(ana, "link", "Labareda")).to_be_visible()
    assert faults_of(ana) == []


def test_two_quick_taps_regain_one_point_and_spend_none(screen, cast):
    send(play_coroa(cast).ana, cast.driver, "pools", pool="mana", change=-5)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    own_pools(ana).click()
    button(ana, "Regain Mana").dblclick()
    expect(ana.get_by_role("dialog")).to_be_hidden()
    expect(own_pools(ana)).to_contain_text("Mana 20/24")
    ana.reload()
    assert left(cast, cast.driver) == 20


def test_a_new_npcs_level_has_the_range_of_the_skill_that_is_chosen(screen, cast):
    change_game(by=cast.gm, game_file=shipped_file("embers"))
    gm = sit_down(screen(cast.gm), cast)
    gm.get_by_role("link", name="New NPC").click()
    level = in_the_dialog(gm, "spinbutton", "Level")
    expect(level).to_have_attribute("max", "5")
    choice(gm, "Strength").check()
    expect(level).to_have_attribute("min", "-1")
    choice(gm, "Tier").check()
    level.fill("10")
    gm.get_by_label("Name", exact=True).fill("Dragon")
    button(gm, "Create").first.click()
    expect(gm.locator("#npcs")).to_contain_text("Tier 10")


def test_a_turn_by_sides_offers_the_powers_and_keeps_its_words_meanwhile(screen, cast):
    fight(play_coroa(cast), (cast.driver, [20]), (cast.sentry, [1]), by_sides=True)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    turn = ana.get_by_role("link", name="Play my turn")
    with dice([15]):
        within(
            3,
            turn,
            lambda: in_the_dialog(ana, "textbox", "Your post").fill("Sleep now."),
            in_the_dialog(ana, "link", "Sono de/pedra"),
            in_the_dialog(ana, "button", cast.sentry.name),
        )
        expect(own_pools(ana)).to_contain_text("Mana 20/24")
    turn.click()
    expect(in_the_dialog(ana, "textbox", "Your post")).to_have_value("Sleep now.")


def test_a_request_does_not_open_on_a_trait(screen, cast):
    change_game(by=cast.gm, game_file=shipped_file("embers"))
    gm = screen(cast.gm)
    gm.goto(link("table:ask", cast.gm))
    expect(gm.get_by_label("Skill", exact=True)).to_have_value("forca")
