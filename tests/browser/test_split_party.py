from itertools import cycle

import pytest
from playwright.sync_api import expect

from characters.points.missions import start_mission
from rolls.checks import throwing
from rolls.story import pieces
from tests.browser.table import button, in_scene_menu, own_pools, sit_down, story, within
from tests.cast import make_character, make_seat
from tests.rolls.combat.skirmish import hurt

pytestmark = pytest.mark.once


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def fighters(page):
    return page.locator(".fighter-name > b")


def split_off(gm, cast, name, going, enemy):
    in_scene_menu(gm, "New scene").click()
    gm.get_by_role("dialog").get_by_label("Name").fill(name)
    for who in going:
        gm.get_by_role("dialog").get_by_label(who).check()
    button(gm, "Open it now").click()
    expect(gm.locator("#bar")).to_contain_text(name)
    scene = cast.campaign.scenes.get(name=name)
    pieces.add_npcs(by=cast.gm, scene_id=scene.id, name=enemy, levels={"atencao": 0})
    expect(gm.locator("#npcs")).to_contain_text(enemy)
    within(2, link(gm, "Start a fight"), button(gm, "Roll initiative"))
    expect(fighters(gm)).to_have_text([*going, enemy])


def test_two_fights_at_once_on_five_screens(server, screen, cast, monkeypatch):
    faces = cycle([3])
    monkeypatch.setattr(throwing, "die", lambda sides: next(faces))
    seats = [cast.bia, cast.ana, *(make_seat(cast.campaign, name) for name in ("olga", "amadeu"))]
    make_character(cast.campaign, "Olga Benário de Albuquerque", {"atencao": 3}, seats[2])
    make_character(cast.campaign, "Amadeu Figueiredo Neto", {"atencao": 2}, seats[3])
    start_mission(by=cast.gm, name="The bridge")
    gm = sit_down(screen(cast.gm), cast)
    tiao, conceicao, olga, amadeu = (sit_down(screen(seat, phone=True), cast) for seat in seats)

    split_off(gm, cast, "The mill", ["Tião", "Conceição", "Olga"], "Miller")
    split_off(gm, cast, "The road", ["Amadeu"], "Courier")
    expect(fighters(olga)).to_have_text(["Tião", "Conceição", "Olga", "Miller"])
    expect(fighters(amadeu)).to_have_text(["Amadeu", "Courier"])

    within(1, button(tiao, "End my turn"))
    within(1, button(amadeu, "End my turn"))
    within(1, button(gm, "Next turn"))
    expect(conceicao.get_by_text("Your turn, Conceição")).to_be_visible()
    expect(amadeu.locator("#bar")).to_contain_text("Round 2")
    expect(olga.locator("#bar")).to_contain_text("Round 1")

    hurt(cast, cast.driver, 6, note="A falling millstone")
    expect(story(olga)).to_contain_text("A falling millstone")
    expect(own_pools(conceicao)).to_contain_text("10/16")
    for secret in ("millstone", "Miller", "The mill"):
        expect(amadeu.locator("body")).not_to_contain_text(secret)

    asked = []
    gm.on("dialog", lambda question: (asked.append(question.message), question.accept()))
    in_scene_menu(gm, "Close the scene").click()
    expect(fighters(amadeu)).to_have_count(0)
    assert asked == ["A fight is under way. End it and close the scene?"]

    in_scene_menu(gm, "The mill").click()
    expect(gm.get_by_role("heading", level=1)).to_have_text("The mill")
    in_scene_menu(gm, "Everyone meets here").click()
    expect(fighters(amadeu)).to_have_text(["Tião", "Conceição", "Olga", "Miller"])
    expect(amadeu.locator("#fight")).to_contain_text("10/16")
    expect(story(amadeu)).not_to_contain_text("millstone")
