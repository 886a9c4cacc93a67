"""A round by post, in which each person comes only when Quartel waits for them."""

from playwright.sync_api import expect

from campaigns.group.front_page import write_front_page
from campaigns.web.pages import link
from characters.sheets.item_designs import ItemDesign
from rolls.combat import acting
from rolls.combat.wounds import hurt
from rolls.notify.waiting import waits_for
from tests.browser.table import button, sit_down, story, within
from tests.cast import make_character
from tests.rolls.combat.skirmish import battle, fight, seen
from tests.rolls.combat.test_acting import arm
from tests.rolls.play import BEST, HIGH, LOW, WORST, dice
from tests.rolls.story.telling import recruit

CARBINE = ItemDesign(name="Carbine", skill="atletismo", damage="1d6", range=100, capacity=5)
PISTOL = ItemDesign(name="Pistol", skill="atletismo", damage="1d6", range=20, capacity=7)
HIT = (HIGH, LOW, (3,))


def is_awaited(member):
    return any(item.kind != "news" for item in waits_for(member))


def play_a_turn(page, words, target):
    dialog = page.get_by_role("dialog")
    with dice(*HIT):
        within(
            5,
            page.get_by_role("link", name="Play my turn"),
            lambda: dialog.get_by_label("Your post").fill(words),
            dialog.get_by_role("radio", name="Pistol"),
            dialog.get_by_role("checkbox", name=target.name),
            button(page, "Send and end the turn"),
        )
        expect(story(page)).to_contain_text(words)


def play_the_enemy(page):
    with dice(*HIT * 6):
        page.get_by_role("link", name="Play the enemy's turn").click()
        page.get_by_role("dialog").get_by_label("Your post").fill("The whole line opens fire.")
        button(page, "Send and end the turn").click()
        expect(story(page)).to_contain_text("The whole line opens fire.")


def test_a_round_of_four_players_against_six_enemies_takes_five_visits(screen, cast):
    write_front_page(by=cast.gm, premise="", pace="daily", picture_ids=[])
    squad = {cast.ana: cast.driver, cast.bia: cast.scout}
    squad |= dict(recruit(cast, name) for name in ("caio", "dora"))
    enemies = [make_character(cast.campaign, f"Soldado {n}", {}) for n in range(1, 7)]
    for each in (*squad.values(), *enemies):
        arm(cast, each, CARBINE)
        arm(cast, each, PISTOL)
    throws = [(each, BEST) for each in squad.values()] + [(each, WORST) for each in enemies]
    fight(cast, *throws, by_sides=True, group_alike=True)
    acting.set_terms(by=cast.gm, difficulty=2, applies_damage=True)

    visits = []
    while battle(cast.gm).round == 1:
        # The GM comes whenever anything waits for them, and the players in no set order.
        member = next(filter(is_awaited, (cast.gm, *reversed(squad))))
        page = sit_down(screen(member, phone=True), cast)
        if member.is_gm:
            play_the_enemy(page)
        else:
            play_a_turn(page, f"{member.name} fires.", enemies[len(visits)])
        visits.append(member.name)

    assert visits == ["dora", "caio", "bia", "ana", "gm"]
    wounds = [seen(cast.gm, each) for each in (*enemies, *squad.values())]
    lost = [each.maximum - each.hit_points for each in wounds]
    assert (lost[:6], sorted(lost[6:])) == ([3, 3, 3, 3, 0, 0], [3, 3, 6, 6])
    assert list(filter(is_awaited, (cast.gm, *squad))) == list(squad)


def test_reloading_in_mid_turn_keeps_the_words_and_the_target(screen, cast):
    arm(cast, cast.driver, CARBINE)
    arm(cast, cast.driver, PISTOL)
    cast.driver.items.filter(name="Pistol").update(ammunition=0)
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    ana.get_by_role("link", name="Play my turn").click()
    dialog = ana.get_by_role("dialog")
    dialog.get_by_label("Your post").fill("One more clip.")
    dialog.get_by_role("checkbox", name=cast.sentry.name).check()
    dialog.get_by_role("button", name="Reload").click()
    expect(dialog).to_contain_text("7/7")
    expect(dialog.get_by_role("radio", name="Pistol")).to_be_checked()
    expect(dialog.get_by_role("checkbox", name=cast.sentry.name)).to_be_checked()
    expect(dialog.get_by_label("Your post")).to_have_value("One more clip.")


def test_a_side_shows_the_gm_its_wounds_and_opens_to_each_fighter(screen, cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, HIGH), (cast.scout, WORST), by_sides=True)
    gm = sit_down(screen(cast.gm), cast)
    squad, enemy = gm.locator(".fight-side").all()
    expect(squad.locator(".muster > span")).to_contain_text(["Conceição", "Tião"])
    expect(squad.locator(".to-act")).to_contain_text(["Conceição"])

    hurt(by=cast.gm, character_id=cast.sentry.id, amount="3")
    expect(enemy.locator("summary")).to_contain_text("9/12")
    within(2, enemy.locator("summary"), enemy.get_by_role("link", name=cast.sentry.name))
    expect(gm.get_by_role("dialog")).to_contain_text(cast.sentry.name)


def test_a_gm_on_a_phone_puts_a_condition_on_someone_in_three_taps(screen, cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    gm = sit_down(screen(cast.gm, phone=True), cast)
    condition = gm.get_by_role("group", name="Conditions").get_by_role("button").first
    within(3, button(gm, "Now"), gm.locator(f"#fighter-{cast.sentry.id} a"), condition)
    expect(gm.locator(f"#fighter-{cast.sentry.id} .tag")).to_have_count(1)


def test_a_turn_starts_from_what_was_typed_in_the_box_and_then_empties_it(screen, cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    box, dialog = ana.locator("#write textarea"), ana.get_by_role("dialog")
    box.fill("I duck behind the cart.")
    ana.get_by_role("link", name="Play my turn").click()
    expect(dialog.get_by_label("Your post")).to_have_value("I duck behind the cart.")
    expect(dialog).to_contain_text("Weapons come from the GM.")
    button(ana, "Close").click()
    expect(box).to_have_value("I duck behind the cart.")

    ana.get_by_role("link", name="Play my turn").click()
    button(ana, "Send and end the turn").click()
    expect(story(ana)).to_contain_text("I duck behind the cart.")
    expect(box).to_have_value("")


def test_a_turn_never_takes_the_words_of_a_whisper(screen, cast):
    fight(cast, (cast.driver, BEST), (cast.sentry, WORST), by_sides=True)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    box = ana.locator("#write textarea")
    box.fill("I pocket the map.")
    ana.locator("#write-to summary").click()
    ana.locator("[data-gm-alone]").check()
    ana.get_by_role("link", name="Play my turn").click()
    expect(ana.get_by_role("dialog").get_by_label("Your post")).to_have_value("")
    button(ana, "Send and end the turn").click()
    expect(ana.get_by_role("link", name="Play my turn")).to_be_hidden()
    expect(box).to_have_value("I pocket the map.")


def test_a_first_fight_points_to_the_armoury_until_a_player_has_a_weapon(screen, cast):
    arm(cast, cast.sentry, CARBINE)
    gm = screen(cast.gm)
    gm.goto(link("combat:initiative", cast.gm))
    hand_out = gm.get_by_role("link", name="Hand out weapons")
    expect(hand_out).to_have_attribute("href", link("characters:armoury", cast.gm))
    arm(cast, cast.driver, CARBINE)
    gm.reload()
    expect(hand_out).to_have_count(0)
