import pytest
from playwright.sync_api import expect

from tests.browser.maps import Drag, at_the_map, face, lay_out, tool
from tests.browser.table import button, within
from tests.cast import make_character
from tests.rolls.combat.skirmish import seen
from tests.rolls.play import dice
from tests.rolls.powers.coven import make_coven

pytestmark = pytest.mark.once


@pytest.fixture
def cast(server):
    return make_coven()


def test_a_witch_burns_those_in_a_circle_and_is_told_of_nobody_hidden(screen, cast):
    guard, far = (make_character(cast.campaign, name, {}) for name in ("Guard", "Lookout"))
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    enemy = {cast.sentry: (18, 8), guard: (23, 8), sniper: (20, 10), far: (36, 4)}
    lay_out(cast, {cast.driver: (6, 26)} | enemy)
    before = [seen(cast.gm, each).hit_points for each in enemy]
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    dialog = ana.get_by_role("dialog")
    spell = dialog.get_by_role("link", name="Brasa")

    within(2, face(ana, "Guard"), spell)
    expect(dialog).to_contain_text("Tap a target to use it")
    expect(dialog.locator("[name=target]:visible")).to_have_text(["Guard"])
    ana.keyboard.press("Escape")

    within(3, tool(ana, "Circle"), Drag(ana, (20, 8), (26, 8)), spell)
    expect(dialog.locator(".chip:has([name=targets]:checked)")).to_have_text(["Sentinela", "Guard"])
    assert str(sniper.id) not in dialog.inner_html()
    with dice([19], [2, 2]):
        within(1, button(ana, "Use it"))
        expect(ana.locator("#story-pane")).to_be_visible()
    after = [seen(cast.gm, each).hit_points for each in enemy]
    assert [now < was for now, was in zip(after, before, strict=True)] == [True, True, False, False]
