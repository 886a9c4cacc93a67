from itertools import cycle

import pytest
from playwright.sync_api import expect

from characters.gear import armoury, items
from characters.points.missions import start_mission
from rolls.checks import throwing
from tests.browser.table import button, newest_entry, own_pools, sit_down, story, to_pane, within
from tests.cast import make_character, make_seat
from tests.rolls.play import HIGH, LOW, MIDDLE

pytestmark = pytest.mark.once

SQUAD = ["Tião", "Conceição", "Olga", "Amadeu"]


@pytest.fixture
def seats(server, cast):
    """Awareness alone sets the order: the squad, the sentries, the sniper. All have rifles."""
    campaign = cast.campaign
    cast.sentry.delete()
    olga, amadeu = make_seat(campaign, "olga"), make_seat(campaign, "amadeu")
    everyone = [
        cast.driver,
        cast.scout,
        make_character(campaign, "Olga Benário de Albuquerque", {"atencao": 3}, olga),
        make_character(campaign, "Amadeu Figueiredo Neto", {"atencao": 2}, amadeu),
        *(make_character(campaign, f"Sentry {n}", {"atencao": 1}) for n in range(1, 7)),
        make_character(campaign, "Sniper", {"atencao": 0}, hidden=True),
    ]
    stock = {item.damage: item.id for item in armoury.armoury_of(campaign)}
    items.hand_out(by=cast.gm, item_id=stock["2d6+3"], character_ids=[e.id for e in everyone])
    items.hand_out(by=cast.gm, item_id=stock["4d6"], character_ids=[cast.scout.id])
    start_mission(by=cast.gm, name="The farmhouse")
    return cast.bia, cast.ana, olga, amadeu


@pytest.fixture
def load(monkeypatch):
    def load_dice(*throws):
        faces = cycle(face for throw in throws for face in throw)
        monkeypatch.setattr(throwing, "die", lambda sides: next(faces))

    return load_dice


def row(page, name):
    return page.locator("#fight li", has_text=name)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def target(page, name):
    return page.get_by_role("dialog").get_by_role("button", name=name)


def tick(page, name):
    return page.get_by_role("dialog").get_by_label(name)


def step(page, name):
    return page.locator(".asked").get_by_role("button", name=name)


def typing(page, amount):
    return lambda: page.get_by_label("Number or dice").fill(amount)


def test_four_players_against_six_sentries_and_a_sniper(screen, cast, seats, load):
    gm = sit_down(screen(cast.gm), cast)
    players = [sit_down(screen(seat, phone=True), cast) for seat in seats]
    tiao, conceicao, olga, amadeu = players
    load(MIDDLE)
    within(2, link(gm, "Start a fight"), button(gm, "Roll initiative"))
    expect(gm.locator(".fighter-name > b")).to_have_text([*SQUAD, "Sentry", "Sniper"])
    expect(olga.locator(".fighter-name > b")).to_have_text([*SQUAD, "Sentry"])
    expect(gm.locator("#npcs li", has_text="Sentry")).to_have_count(0)
    expect(tiao.get_by_text("Your turn, Tião")).to_be_visible()
    expect(olga.get_by_text("Your turn")).to_have_count(0)

    load(HIGH, LOW, (4, 4, 4, 4))
    three = [tick(tiao, f"Sentry {n}") for n in (1, 2, 3)]
    grenade = link(tiao, "Attack"), tick(tiao, "Grenade"), *three, target(tiao, "Attack")
    within(7, *grenade, step(tiao, "Roll damage"))
    within(1, step(gm, "Apply 16"))
    expect(row(olga, "Sentry").locator(".out")).to_have_count(3)
    within(1, button(tiao, "End my turn"))

    load(HIGH, LOW, (1, 1))
    link(conceicao, "Attack").click()
    expect(target(conceicao, "Sentry 1")).to_contain_text("Out of the fight")
    expect(conceicao.get_by_role("dialog")).not_to_contain_text("Sniper")
    within(2, target(conceicao, "Sentry 4"), step(conceicao, "Roll damage"))
    within(1, step(gm, "Apply 5"))
    expect(row(gm, "Sentry")).to_contain_text("7/12")
    expect(row(conceicao, "Sentry")).not_to_contain_text("/12")
    within(1, button(conceicao, "End my turn"))

    expect(row(gm, "Olga")).to_have_attribute("aria-current", "step")
    within(1, button(gm, "Next turn"))
    expect(amadeu.get_by_text("Your turn, Amadeu")).to_be_visible()
    within(1, button(gm, "Turn back"))
    load(LOW, HIGH)
    within(3, link(olga, "Attack"), target(olga, "Sentry 5"))
    # A second shot in one turn waits for the GM.
    within(3, link(olga, "Attack again"), target(olga, "Sentry 5"))
    expect(olga.locator("#calls")).to_contain_text("The GM has yet to set the difficulty.")
    within(1, step(gm, "4"))
    expect(story(gm).locator(".entry", has_text="attack on Sentry 5")).to_have_count(2)
    within(1, button(olga, "End my turn"))
    within(1, button(amadeu, "End my turn"))

    expect(gm.locator(".attackers a")).to_have_text(["4", "5", "6"])
    load(HIGH, LOW, (1, 2))
    within(2, link(gm, "Attack with Sentry 4"), target(gm, "Conceição"))
    expect(newest_entry(conceicao)).to_contain_text("The attack hits")
    within(1, step(gm, "Damage 2d6+3"))
    expect(own_pools(conceicao)).to_contain_text("10/16")
    within(1, button(gm, "Next turn"))

    expect(tiao.get_by_text("Your turn, Tião")).to_be_visible()
    expect(gm.locator("#bar")).to_contain_text("Round 1")
    load(HIGH, LOW, (6, 6))
    within(2, link(gm, "Attack with Sniper"), target(gm, "Amadeu"))
    within(1, step(gm, "Damage 2d6+3"))
    expect(own_pools(amadeu)).to_contain_text("Out of the fight")
    within(2, row(gm, "Amadeu").get_by_role("link"), button(gm, "Confirm the death"))
    expect(newest_entry(olga)).to_contain_text("has fallen")
    expect(story(amadeu)).to_contain_text("Attack on Amadeu")
    expect(story(olga)).not_to_contain_text("ttack on Amadeu")
    for page in players:
        assert "Sniper" not in page.content()
    within(1, button(gm, "Next turn"))
    expect(gm.locator("#bar")).to_contain_text("Round 2")

    for name in (*SQUAD, "Sentry", "Sniper"):
        expect(row(gm, name)).to_be_in_viewport(ratio=1)
    to_pane(olga, "Now")
    expect(row(olga, "Sentry")).to_be_in_viewport(ratio=1)
    for page in (gm, olga):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    within(2, row(gm, "Conceição").get_by_role("link"), typing(gm, "4"), button(gm, "Heal"))
    expect(own_pools(conceicao)).to_contain_text("14/16")
    expect(newest_entry(gm)).to_contain_text("recovers 4")
    within(2, newest_entry(gm).locator(".gist summary"), button(newest_entry(gm), "Undo"))
    expect(own_pools(conceicao)).to_contain_text("10/16")

    within(3, gm.get_by_label("More for the fight"), link(gm, "End"), button(gm, "End the fight"))
    expect(olga.locator("#around li b")).to_have_text(["Sentry 4", "Sentry 5", "Sentry 6"])


def test_an_ambush_needs_no_initiative(screen, cast, seats):
    gm = sit_down(screen(cast.gm), cast)
    within(
        3,
        gm.locator("#npcs").get_by_role("link", name="Sentry 2"),
        link(gm, "Attack"),
        target(gm, "Olga"),
    )
    expect(newest_entry(gm)).to_contain_text("Rifle: attack on Olga")
