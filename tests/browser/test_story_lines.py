"""The story reads like a book: one line to a deed, with the briefing first."""

import pytest
from playwright.sync_api import expect

from campaigns import missions
from characters.gear import armoury, items
from characters.points.missions import close_mission, start_mission
from rolls.combat import damage, dying
from rolls.combat.acting import Aim, Ruling, attack_with
from rolls.combat.pools import change_pool, rest
from rolls.obstacles import rulings
from rolls.story.reading import PAGE_SIZE
from rolls.story.unread import mark_read
from tests.browser.inspection import faults_of
from tests.browser.table import button, sit_down, story, within
from tests.cast import make_character
from tests.rolls.combat.skirmish import hurt
from tests.rolls.play import HIGH, LOW, dice
from tests.rolls.powers.coven import play_coroa, send, undo
from tests.rolls.story.telling import say, scene_for

pytestmark = pytest.mark.once

RIFLE, GRENADE = "2d6+3", "4d6"
HIT = "Tião hits Sentinela with Rifle: 21 against 7"


def lines(page):
    return page.locator("#log > .entry:visible .gist-text")


def arm(cast, weapon):
    stock = {item.damage: item for item in armoury.armoury_of(cast.campaign)}
    (item,) = items.hand_out(by=cast.gm, item_id=stock[weapon].id, character_ids=[cast.scout.id])
    item.name = "Rifle" if weapon == RIFLE else "Grenade"
    item.save()
    return item


def shoot(cast, item, *targets):
    aim = Aim(target_ids=[each.id for each in targets or [cast.sentry]], item_id=item.id)
    terms = {"ruling": Ruling(difficulty=2), "dice": [HIGH, LOW]}
    return attack_with(by=cast.gm, character_id=cast.scout.id, aim=aim, **terms)


def wound(by, shot, *faces):
    with dice(faces):
        return damage.deal_damage(by=by, attack_id=shot.attack.id)


def both_read(page, expected):
    """Checks the open page, and then a fresh load."""
    expect(lines(page)).to_have_text(expected)
    page.reload()
    expect(lines(page)).to_have_text(expected)


def test_a_hit_stays_one_line_through_its_damage_a_death_and_a_void(screen, cast):
    shot = shoot(cast, arm(cast, RIFLE))
    gm, bia = (sit_down(screen(each, phone=each is cast.bia), cast) for each in (cast.gm, cast.bia))
    expect(lines(bia)).to_have_text([HIT])
    say(cast.ana, "Get down!", cast.driver)
    wound(cast.bia, shot, 6, 6)
    expect(lines(bia)).to_have_text([f"{HIT}, rolls 15 for damage"])
    wound(cast.gm, shot)
    felled = f"{HIT}, 15 damage, and Sentinela goes down"
    expect(bia.locator("#announcer")).to_have_text(felled)
    dying.confirm_death(by=cast.gm, character_id=cast.sentry.id)
    both_read(bia, [f"{felled}, and dies"])

    rulings.void(by=cast.gm, entry_id=shot.entries[0].id)
    both_read(gm, [f"{HIT} Voided", "The GM voids “Tião attacks Sentinela”"])


def test_a_line_opens_to_its_entries_and_their_tools(screen, cast):
    wound(cast.gm, shoot(cast, arm(cast, RIFLE)), 2, 2)
    gm = sit_down(screen(cast.gm, phone=True), cast)
    within(2, lines(gm), button(story(gm).locator(".cards [data-kind=damage]"), "Undo"))
    expect(lines(gm).first).to_have_text(f"{HIT}, rolls 7 for damage")
    expect(story(gm).locator(".die.pips-2:visible")).to_have_count(4)
    assert not faults_of(gm)


def test_a_grenade_names_each_whom_it_wounds_in_portuguese(screen, cast):
    other = make_character(cast.campaign, "Soldado 2", {})
    ana = sit_down(screen(cast.ana, locale="pt-BR"), cast)
    wound(cast.gm, shoot(cast, arm(cast, GRENADE), cast.sentry, other), 1, 2, 3, 4)
    line = "Tião acerta Sentinela, Soldado 2 com Grenade: 21 contra 7"
    both_read(ana, [f"{line}; 10 de dano em Sentinela; 10 de dano em Soldado 2"])


def test_damage_a_page_after_its_hit_joins_it(screen, cast, settings):
    settings.ROLLS_PER_MINUTE = 1000
    shot = shoot(cast, arm(cast, RIFLE))
    for number in range(PAGE_SIZE):
        say(cast.gm, f"Post {number}.")
    wound(cast.gm, shot, 2, 2)
    gm = sit_down(screen(cast.gm), cast)
    expect(lines(gm)).to_have_text(["Sentinela takes 7 damage"])
    story(gm).evaluate("log => { log.scrollTop = 0; }")
    expect(lines(gm)).to_have_text([f"{HIT}, 7 damage"])


def test_she_comes_back_at_the_hit_whose_damage_she_missed(screen, cast):
    shot = shoot(cast, arm(cast, RIFLE))
    mark_read(by=cast.ana, entry_id=say(cast.gm, "Wait.").id, every_scene=True)
    wound(cast.gm, shot, 2, 2)
    ana = sit_down(screen(cast.ana), cast)
    expect(ana.locator(f".stopped + #entry-{shot.entries[0].id}")).to_be_in_viewport()


def test_a_power_a_rest_and_an_undo_take_one_line_each(screen, cast):
    play_coroa(cast)
    ana = sit_down(screen(cast.ana), cast)
    with dice([10], [3, 3]):
        used = send(cast.ana, cast.driver, "powers/brasa", targets=[cast.sentry.id])["entries"]
    spell = "Conceição hits Sentinela with Brasa: rolls 21"
    both_read(ana, [f"{spell}, 10 damage"])
    undo(cast, used[1])
    change_pool(by=cast.gm, character_id=cast.driver.id, pool="mana", change=-2)
    hurt(cast, cast.scout, 1)
    rest(by=cast.gm)
    both_read(
        ana,
        [
            f"{spell} Voided",
            "The GM voids “Conceição uses Brasa”",
            "Conceição loses 2 Mana",
            "Tião takes 1 damage",
            "A rest: Conceição regains 2 Mana",
        ],
    )


def test_the_story_opens_on_the_briefing_folds_the_gear_and_ends_on_the_epilogue(screen, cast):
    ana = sit_down(screen(cast.ana), cast)
    arm(cast, RIFLE)
    mission = missions.prepare(by=cast.gm, name="The bridge", briefing="Hold it until dawn.")
    start_mission(by=cast.gm, mission_id=mission.id)
    expect(story(ana).locator(".briefing")).to_have_text("The bridge Hold it until dawn.")
    expect(story(ana).locator(".entry")).to_have_count(0)
    for weapon in (RIFLE, GRENADE, GRENADE):
        arm(cast, weapon)
    expect(story(ana).locator(".entry")).to_have_count(3)
    expect(lines(ana)).to_have_count(1)
    close_mission(by=cast.gm, mission_id=mission.id)
    expect(story(ana).locator(".entry + .briefing")).to_have_text("End of the mission The bridge")
    missions.write_epilogue(by=cast.gm, mission_id=mission.id, epilogue="It held.")
    expect(story(ana).locator(".entry + .briefing")).to_have_text("Epilogue The bridge It held.")


def test_a_story_that_comes_to_fit_its_window_follows_play(screen, cast):
    start_mission(by=cast.gm, name="The bridge", briefing="Hold it.\n\n" * 20)
    ana = sit_down(screen(cast.ana), cast)
    expect(story(ana).get_by_role("heading", name="The bridge")).to_be_in_viewport()
    ana.set_viewport_size({"width": 1366, "height": 2000})
    expect(story(ana).get_by_text("Hold it.").last).to_be_in_viewport()
    arm(cast, RIFLE)
    expect(story(ana).locator(".entry")).to_have_count(1)
    expect(ana.locator("#to-the-end")).to_be_hidden()


def test_a_long_briefing_opens_at_its_top(screen, cast):
    mission = missions.prepare(by=cast.gm, name="The bridge", briefing="Hold it.\n\n" * 60)
    start_mission(by=cast.gm, mission_id=mission.id)
    ana = sit_down(screen(cast.ana, phone=True), cast)
    expect(story(ana).get_by_role("heading", name="The bridge")).to_be_in_viewport()


def test_a_stretch_apart_is_marked_once_and_what_is_more_private_still_is(screen, cast):
    say(cast.gm, "The road.")
    cellar = scene_for(cast, cast.driver, cast.scout)
    roll = {"test": "goal", "skill": "atencao", "difficulty": 2}
    say(cast.ana, "I look.", cast.driver, cellar, rolls=[roll])
    say(cast.ana, "I pocket it.", cast.driver, cellar, to=[], rolls=[roll])
    ana = sit_down(screen(cast.ana), cast)
    expect(story(ana).locator(".scene-break")).to_have_text("Apart from the table: The cellar")
    expect(story(ana).locator(".entry.apart")).to_have_count(4)
    expect(story(ana).locator(".tag:visible")).to_have_text(["Private"])
    expect(lines(ana).last).to_contain_text("Private")
    assert not faults_of(ana)
