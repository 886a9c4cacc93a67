"""What is tapped happens once, and a refusal never looks like a success."""

from playwright.sync_api import expect

from rolls.models import Entry
from rolls.obstacles import obstacles
from tests.browser.table import (
    button,
    choice,
    from_the_grid,
    sit_down,
)
from tests.rolls.combat.skirmish import fight, hurt, whose_turn
from tests.rolls.play import HIGH, LOW, MIDDLE, ask, marsh, on_the_table, try_it

# Only the timers that end a tap's guard are stopped, since the live page needs the others.
STOP_TIMERS = """() => {
    const start = setTimeout;
    window.setTimeout = (what, delay, ...more) => delay === 600 ? 0 : start(what, delay, ...more);
}"""


def tap_twice(page, target, once_shown):
    """The second tap lands on the same spot, after the screen has changed under it."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.evaluate(STOP_TIMERS)  # so that the second tap is quick on any machine
    page.mouse.click(*spot)
    once_shown()
    page.mouse.click(*spot)
    page.evaluate("fetch('/healthz').then(() => {})")
    assert len(posts) == 1


def test_two_quick_taps_on_next_round_advance_once(screen, cast):
    try_it(cast.ana, on_the_table(cast, marsh()), cast.driver, LOW, HIGH)
    gm = sit_down(screen(cast.gm), cast)
    tap_twice(
        gm,
        button(gm, "Next round"),
        expect(gm.locator("#bar").get_by_text("Round 2")).to_be_visible,
    )


def test_enter_pressed_twice_on_next_round_advances_once(screen, cast):
    try_it(cast.ana, on_the_table(cast, marsh()), cast.driver, LOW, HIGH)
    gm = sit_down(screen(cast.gm), cast)
    posts = []
    gm.on("request", lambda request: request.url.endswith("/round/") and posts.append(request))
    gm.evaluate(STOP_TIMERS)
    button(gm, "Next round").press("Enter")
    expect(gm.locator("#bar").get_by_text("Round 2")).to_be_visible()
    gm.keyboard.press("Enter")
    gm.evaluate("fetch('/healthz').then(() => {})")
    assert len(posts) == 1


def test_two_taps_on_create_hidden_over_a_slow_line_make_one_hidden_npc(screen, cast):
    gm = sit_down(screen(cast.gm), cast)
    gm.get_by_role("link", name="New NPC").click()
    gm.get_by_role("dialog").get_by_label("Name").fill("Assassin")
    posts = []
    gm.route("**/npcs/new/", lambda post: posts.append(post))

    button(gm, "Create hidden").dblclick()
    gm.evaluate("fetch('/healthz').then(() => {})")
    posts[0].continue_()
    expect(gm.get_by_role("dialog")).to_be_hidden()
    gm.evaluate("fetch('/healthz').then(() => {})")

    assert len(posts) == 1
    assert [npc.hidden for npc in cast.campaign.characters.filter(name="Assassin")] == [True]


def test_two_quick_taps_on_next_turn_pass_one_turn(screen, cast):
    fight(cast, (cast.driver, HIGH), (cast.sentry, MIDDLE), (cast.scout, LOW))
    gm = sit_down(screen(cast.gm), cast)
    current = expect(gm.locator("[aria-current=step]"))
    tap_twice(gm, button(gm, "Next turn"), lambda: current.to_contain_text("Sentinela"))
    assert whose_turn(cast.gm) == "Sentinela"


def test_two_quick_taps_on_roll_for_them_spare_the_next_row(screen, cast):
    ask(cast, marsh(), cast.driver, cast.scout)
    gm = sit_down(screen(cast.gm), cast)
    buttons = button(gm, "Roll for them")
    tap_twice(gm, buttons.first, lambda: expect(buttons).to_have_count(1))
    assert Entry.objects.count() == 1


def test_a_roll_whose_answer_was_lost_does_not_swallow_the_same_roll_next_round(screen, cast):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    ana = sit_down(screen(cast.ana), cast)
    ana.get_by_role("link", name="Roll", exact=True).click()
    ana.route("**/roll/", lose_the_answer, times=1)
    ana.get_by_role("button", name="Piloting 4").click()
    expect(ana.get_by_role("alert")).to_be_visible()
    ana.keyboard.press("Escape")
    obstacles.advance_round(by=cast.gm)
    ana.get_by_role("link", name="Roll", exact=True).click()
    ana.get_by_role("button", name="Piloting 4").click()
    expect(ana.locator("#log .entry")).to_have_count(2)


def test_whoever_could_not_be_asked_is_told_in_a_warning_toast(screen, cast):
    gm = sit_down(screen(cast.gm), cast)
    from_the_grid(gm, "Piloting")
    choice(gm, "2").click()
    hurt(cast, cast.driver, 30)
    button(gm, "Send request").click()
    expect(gm.locator(".toast.warn")).to_contain_text("Conceição is down")
