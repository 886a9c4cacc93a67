import re

import pytest
from playwright.sync_api import expect

from campaigns.pictures.places import pin_picture
from characters.gear import items
from characters.points.missions import start_mission
from characters.sheets.item_designs import ItemDesign
from rolls.combat import acting, sight
from rolls.maps import editing
from rolls.story import pieces, scenes
from tests.browser.inspection import faults_of
from tests.browser.maps import (
    Drag,
    Hand,
    at_the_map,
    board,
    drag,
    face,
    faces,
    lay_out,
    map_tab,
    pixel,
    put,
    sheet,
    stored_map,
    strip,
    take_up,
    tool,
)
from tests.browser.table import sit_down, story, within
from tests.browser.test_pictures import choose
from tests.cast import make_character
from tests.pictures.samples import PNG, stored
from tests.rolls.combat.skirmish import fight, hurt, make_mhanan_cast, url
from tests.rolls.play import dice
from tests.rolls.story.telling import scene_for

pytestmark = pytest.mark.once

BOW = ItemDesign(name="Bow", skill="fr", damage="1d6", range=60)
GRENADE = ItemDesign(name="Grenade", skill="fr", damage="2d6", range=20, expendable=True)
# Keeps all that a page is sent by its stream, which Playwright does not show.
EAVESDROP = """window.heard = [];
    const listen = EventSource.prototype.addEventListener;
    EventSource.prototype.addEventListener = function (name, handle) {
        listen.call(this, name, (event) => { heard.push(event.data); handle(event); });
    };"""


@pytest.fixture
def cast(server):
    return make_mhanan_cast()


@pytest.fixture
def scene(cast):
    return lay_out(cast, {cast.driver: (10, 20), cast.scout: (20, 20), cast.sentry: (20, 10)})


def in_dialog(page, name):
    return page.get_by_role("dialog").get_by_role("button", name=name)


def step(page, name):
    return page.locator("#story-pane").get_by_role("button", name=name)


class Wiretap:
    """Keeps every text that a page is sent."""

    def __init__(self, page):
        self.page, self.answers = page, []
        page.add_init_script(EAVESDROP)
        page.on("requestfinished", lambda request: self.answers.append(request.response()))

    def text(self):
        texts = [
            answer.text()
            for answer in self.answers
            if re.search("html|json", answer.headers.get("content-type", ""))
            and answer.status == 200
        ]
        return "\n".join(texts + self.page.evaluate("heard"))


def test_two_phones_fight_in_fog_with_a_hidden_sniper_and_a_grenade(screen, cast):
    guard, lookout = (make_character(cast.campaign, name, {}) for name in ("Guard", "Lookout"))
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    items.add_item(by=cast.gm, character_id=cast.driver.id, design=BOW)
    items.add_item(by=cast.gm, character_id=cast.scout.id, design=BOW)
    items.add_item(by=cast.gm, character_id=cast.scout.id, design=GRENADE)
    squad = {cast.driver: (6, 26), cast.scout: (22, 22)}
    enemy = {cast.sentry: (18, 16), guard: (21, 14), lookout: (37.37, 3.73), sniper: (25.25, 24.24)}
    scene = lay_out(cast, squad | enemy)
    sight.set_condition(by=cast.gm, condition="fog")
    fight(cast, (cast.driver, (6, 6)), (cast.scout, (4, 4)), *((each, (1, 1)) for each in enemy))
    acting.set_terms(by=cast.gm, difficulty=8, applies_damage=False)
    taps = [Wiretap(screen(seat, phone=True)) for seat in (cast.ana, cast.bia)]
    ana, bia = (sit_down(tap.page, cast) for tap in taps)
    gm = at_the_map(screen(cast.gm), cast)
    expect(face(gm, "Sniper")).to_contain_text("Hidden")

    within(1, map_tab(ana))
    expect(faces(ana)).to_have_text([re.compile("Conceição.*Has the turn")])
    expect(strip(ana)).to_have_text("Fog: you see only those within 9 m.")
    assert ana.locator(".map-range").bounding_box()["width"] == pytest.approx(
        sheet(ana)["width"] * 18 / 40, abs=4
    )
    within(1, Drag(ana, face(ana, "Conceição"), (12, 20)))
    expect(face(ana, "Sentinela")).to_contain_text("8 m north-east of Conceição")
    expect(face(gm, "Conceição")).to_contain_text("12 m from the left, 20 m from the top")
    map_tab(ana).click()

    with dice((6, 6), (3,)):
        within(3, map_tab(ana), face(ana, "Sentinela"), in_dialog(ana, "Sentinela"))
        within(1, step(ana, "Roll damage"))
        within(1, step(gm, "Apply 3"))
    within(1, step(ana, "End my turn"))
    put(cast, scene, lookout, (36.36, 4.84))

    expect(step(bia, "End my turn")).to_be_visible()
    with dice((6, 6), (6, 6)):
        circle = tool(bia, "Circle"), Drag(bia, (20, 15), (23, 15))
        within(5, map_tab(bia), *circle, in_dialog(bia, "Attack"), step(bia, "Roll damage"))
        within(1, step(gm, "Apply 12"))
    expect(story(bia)).to_contain_text("Guard takes 12")
    map_tab(bia).click()
    for name in ("Guard", "Sentinela"):
        expect(face(bia, name)).to_have_class(re.compile(r"\bout\b"))
    assert not cast.scout.items.filter(name="Grenade", quantity__gt=0).exists()

    for tap in taps:
        sent = tap.text()
        assert f"{cast.sentry.id} 18 16" in sent
        for secret in ("Sniper", str(sniper.id), "25.25", "37.37", "36.36"):
            assert secret not in sent
    assert f"{guard.id} 21 14" not in taps[0].text()


def test_the_gm_lays_a_map_out_the_night_before(screen, cast):
    scene = scene_for(cast, name="The farmyard", prepared=True)
    pieces.add_npcs(by=cast.gm, scene_id=scene.id, name="Guard", levels={}, count=3)
    pieces.add_piece(
        by=cast.gm,
        scene_id=scene.id,
        npc_id=cast.campaign.characters.get(name="Guard 3").id,
        stays_hidden=True,
    )
    gm = screen(cast.gm)
    gm.goto(url(cast, "story:scene", scene.id))
    gm.get_by_role("link", name="Add a map").click()
    choose(gm, PNG)
    in_dialog(gm, "Save").click()
    gm.get_by_role("link", name="Lay out the map").click()

    take_up(gm, "Set the scale")
    drag(gm, (5, 5), (15, 5))
    gm.get_by_label("Metres along this line").fill("20")
    gm.keyboard.press("Enter")
    expect(gm.locator("#map")).to_have_attribute("data-size", re.compile(r"^(59\.9|60\.)"))

    drag(gm, tool(gm, "Place Guard 1"), (50, 10))
    expect(face(gm, "Guard 1")).to_contain_text("50 m from the left, 10 m from the top")
    tool(gm, "Place Guard 2").press("Enter")
    expect(face(gm, "Guard 2")).to_be_focused()
    expect(face(gm, "Guard 2")).not_to_contain_text("Hidden")
    tool(gm, "Place all").click()
    expect(gm.locator("#spots")).to_have_text(re.compile(r"^(\s*\S+ \S+ \S+){5}\s*$"))
    expect(face(gm, "Guard 3")).to_contain_text("Hidden")
    face(gm, "Guard 3").click()
    tool(gm, "Take off").click()
    expect(tool(gm, "Place Guard 3")).to_be_visible()
    assert len({(spot.x, spot.y) for spot in stored_map(scene).spots.all()}) == 4

    take_up(gm, "Cover a part")
    tool(gm, "All of it").click()
    expect(gm.locator(".map-covers rect")).to_have_count(1)
    take_up(gm, "Uncover a part")
    drag(gm, (40, 38), (10, 15))
    expect(gm.locator(".map-covers rect")).to_have_count(4)

    scenes.open_scene(by=cast.gm, scene_id=scene.id)
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    expect(face(ana, "Guard 2")).to_be_visible()
    expect(face(ana, "Guard 1")).to_have_count(0)
    expect(ana.locator(".map-sheet img")).to_have_js_property("naturalWidth", 120)

    take_up(gm, "Picture and size")
    gm.once("dialog", lambda question: question.accept())
    in_dialog(gm, "Remove the map").click()
    expect(map_tab(ana)).to_be_hidden()
    expect(ana.locator("#log")).to_be_visible()


def test_a_group_with_no_scene_makes_a_map_of_the_pinned_picture(screen, cast):
    start_mission(by=cast.gm, name="The bridge")
    picture = stored(cast.gm, "The river")
    pin_picture(by=cast.gm, picture_ids=[picture.id])
    gm, ana = sit_down(screen(cast.gm), cast), sit_down(screen(cast.ana, phone=True), cast)
    expect(map_tab(ana)).to_be_hidden()

    gm.get_by_text("More tools").click()
    gm.get_by_role("link", name="Add a map").click()
    in_dialog(gm, "Use the pinned picture").click()

    expect(gm.get_by_role("img", name="The river")).to_be_visible()
    map_tab(ana).click()
    drag(ana, tool(ana, "Place Conceição"), (12, 8))
    expect(face(gm, "Conceição")).to_contain_text("12 m from the left, 8 m from the top")
    assert cast.campaign.scenes.get().name == "The bridge"


def test_a_drag_shows_its_length_and_outlasts_the_gms_changes(screen, cast, scene):
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    before = sheet(ana)

    hand = Hand(ana).press(face(ana, "Conceição")).move((10, 14.2))
    expect(ana.locator(".map-progress")).to_have_text("6 m of 9")
    put(cast, scene, cast.sentry, (30, 5))
    hurt(cast, cast.scout, 30)
    expect(face(ana, "Tião")).to_have_class(re.compile(r"\bout\b"))
    hand.move((10, 8.2))
    expect(strip(ana)).to_have_text("12 m: 3 m too far")
    hand.let_go()

    expect(ana.locator("#spots")).to_contain_text(f"{cast.driver.id} 10 8.2")
    assert sheet(ana) == before


def test_a_refused_move_goes_back_and_says_why(screen, cast, scene):
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    before = pixel(ana, face(ana, "Conceição"))

    def after_the_gm_shrank_the_map(route):
        editing.rescale(by=cast.gm, scene_id=scene.id, width=10)
        route.continue_()

    ana.route("**/move/", lambda route: route.abort(), times=1)
    drag(ana, face(ana, "Conceição"), (15, 15))
    expect(ana.locator(".toast")).to_contain_text("The server did not answer")
    assert pixel(ana, face(ana, "Conceição")) == before

    ana.route("**/move/", after_the_gm_shrank_the_map)
    drag(ana, face(ana, "Conceição"), (15, 15))
    expect(ana.locator(".toast")).to_contain_text("0 to 10")
    expect(face(ana, "Conceição")).to_contain_text("3 m from the left, 5 m from the top")


def test_two_fingers_zoom_one_pans_and_neither_moves_anybody(screen, cast, scene):
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    whole, spots, middle = sheet(ana), ana.locator("#spots").text_content(), pixel(ana, (15, 20))

    Hand(ana).press(face(ana, "Conceição"), (20, 20)).move((5, 20), (25, 20)).let_go()
    assert sheet(ana)["width"] == pytest.approx(2 * whole["width"], rel=0.02)
    assert pixel(ana, (15, 20)) == pytest.approx(middle, abs=3)

    drag(ana, face(ana, "Tião"), (15, 20))
    assert pixel(ana, (20, 20)) == pytest.approx(middle, abs=3)
    assert ana.locator("#spots").text_content() == spots

    zoomed = sheet(ana)
    put(cast, scene, cast.sentry, (10, 10))
    expect(face(ana, "Sentinela")).to_contain_text("10 m north of")
    assert sheet(ana) == zoomed


def test_the_wheel_zooms_round_the_mouse_and_the_map_fills_the_window(screen, cast, scene):
    gm = at_the_map(screen(cast.gm), cast)
    whole, under = sheet(gm), pixel(gm, (25, 15))

    gm.mouse.move(*under)
    gm.mouse.wheel(0, -400)
    expect(gm.locator(".map-bar")).to_have_text("2 m")
    assert sheet(gm)["width"] > 2 * whole["width"]
    assert pixel(gm, (25, 15)) == pytest.approx(under, abs=3)

    tool(gm, "Fill the window").click()
    assert board(gm).bounding_box() == {"x": 0, "y": 0, **gm.viewport_size}
    gm.keyboard.press("Escape")
    assert board(gm).bounding_box()["x"] > 0


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_a_player_moves_and_points_with_the_keyboard_alone(screen, cast, scene):
    ana, gm = (at_the_map(screen(seat), cast) for seat in (cast.ana, cast.gm))
    tool(ana, "Fill the window").focus()
    press(ana, "Tab Tab")
    expect(face(ana, "Conceição")).to_be_focused()

    press(ana, "ArrowLeft Escape Shift+ArrowUp")
    hurt(cast, cast.driver, 1)
    put(cast, scene, cast.sentry, (10, 10))
    expect(face(ana, "Sentinela")).to_contain_text("10 m north of")
    press(ana, "ArrowUp")
    expect(strip(ana)).to_contain_text("6 m of 9 · 6 m north")
    press(ana, "Enter")
    expect(face(gm, "Conceição")).to_contain_text("10 m from the left, 14 m from the top")
    expect(face(ana, "Conceição")).to_be_focused()

    tool(ana, "Point").press("Enter")
    press(ana, "Enter")
    expect(gm.locator(".map-news")).to_contain_text("ana points at the map.")


def test_the_list_says_who_is_how_far_and_in_which_direction(screen, cast, scene):
    put(cast, scene, cast.sentry, (13, 16))
    ana = at_the_map(screen(cast.ana, phone=True), cast)

    tool(ana, "List").click()

    expect(faces(ana)).to_have_text(
        [
            re.compile("10 m from the left, 20 m from the top$"),
            re.compile("Sentinela 5 m north-east of Conceição$"),
            re.compile("10 m east of Conceição$"),
        ]
    )
    expect(face(ana, "Sentinela")).to_have_accessible_name("Sentinela 5 m north-east of Conceição")
    face(ana, "Sentinela").click()
    expect(ana.get_by_role("dialog")).to_contain_text("Sentinela")


def test_the_others_see_where_one_points_even_with_the_map_closed(screen, cast, scene):
    ana, gm = at_the_map(screen(cast.ana, phone=True), cast), at_the_map(screen(cast.gm), cast)
    bia = sit_down(screen(cast.bia, phone=True), cast)
    for page in (gm, bia):
        page.clock.install()
        page.clock.pause_at(2**33)

    tool(ana, "Point").click()
    ana.touchscreen.tap(*pixel(ana, (29.5, 20)))

    expect(gm.locator(".map-pointer")).to_have_text("ana")
    assert pixel(gm, gm.locator(".map-pointer")) == pytest.approx(pixel(gm, (29.5, 20)), abs=3)
    expect(map_tab(bia)).to_have_attribute("data-count", "!")
    map_tab(bia).click()
    expect(bia.locator(".map-news")).to_have_text("ana points at the map. 10 m east of Tião")


def test_by_post_a_ghost_stands_where_the_sentry_was_at_the_last_look(screen, cast, scene):
    phone = at_the_map(screen(cast.ana, phone=True), cast)
    with phone.expect_response(
        lambda answer: answer.request.method == "POST" and "look" in answer.url
    ):
        map_tab(phone).click()
    put(cast, scene, cast.sentry, (30, 10))

    laptop = at_the_map(screen(cast.ana), cast)

    expect(face(laptop, "Sentinela")).to_contain_text("has moved 10 m east since you last looked")
    ghost = laptop.locator(".map-ghosts .map-disc")
    assert pixel(laptop, ghost) == pytest.approx(pixel(laptop, (20, 10)), abs=2)


def test_a_circle_round_nobody_only_measures_until_the_player_aims(screen, cast, scene):
    items.add_item(by=cast.gm, character_id=cast.driver.id, design=GRENADE)
    ana = at_the_map(screen(cast.ana, phone=True), cast)

    tool(ana, "Circle").click()
    for spot in ((6, 6), (9, 6)):
        ana.touchscreen.tap(*pixel(ana, spot))

    expect(strip(ana)).to_have_text("Within 3 m: nobody")
    tool(ana, "Aim").click()
    expect(ana.get_by_role("dialog").get_by_label("Grenade")).to_be_checked()


def test_a_gm_aims_a_sentry_and_moves_nobody_while_looking_as_a_player(screen, cast, scene):
    gm = at_the_map(screen(cast.gm), cast)
    face(gm, "Sentinela").click()
    face(gm, "Tião").click()
    expect(gm.get_by_role("dialog")).to_contain_text("Sentinela attacks")

    gm.goto(f"/c/{cast.campaign.id}/?as={cast.ana.id}")
    map_tab(gm).click()
    expect(faces(gm)).to_have_count(3)
    expect(gm.locator(".map-face.movable, #map-board .menu")).to_have_count(0)


def test_forty_in_a_huddle_can_each_be_tapped_on_a_phone(screen, cast, scene):
    for n in range(37):
        put(
            cast, scene, make_character(cast.campaign, f"Soldier {n}", {}), (20 + n % 3, 10 + n % 4)
        )
    gm = at_the_map(screen(cast.gm, phone=True), cast)
    expect(faces(gm)).to_have_count(40)

    assert faces(gm).evaluate_all("""faces => faces.every(face => {
        const { x, y, width, height } = face.getBoundingClientRect();
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return width >= 44 && height >= 44 && face.contains(top);
    })""")


@pytest.mark.parametrize("seat", ["gm", "ana"])
def test_the_map_and_its_list_pass_the_inspection(screen, cast, scene, seat):
    editing.cover(by=cast.gm, scene_id=scene.id, area=(30, 0, 40, 9), covered=True)
    make_character(cast.campaign, "W" * 80, {})
    fight(cast, (cast.driver, (6, 6)), (cast.sentry, (1, 1)))
    hurt(cast, cast.sentry, 30)
    page = screen(getattr(cast, seat), locale="pt-BR", reduced_motion="reduce")
    at_the_map(page, cast)
    board(page).locator("[data-toggles=full]").click()

    assert faults_of(page) == []
    board(page).locator("[data-toggles=as-list]").click()
    assert faults_of(page) == []


def test_a_slip_of_the_finger_is_taken_back_until_someone_else_moves_that_face(screen, cast, scene):
    ana, gm = at_the_map(screen(cast.ana, phone=True), cast), at_the_map(screen(cast.gm), cast)
    undo = tool(ana, "Undo the move")
    drag(ana, face(ana, "Conceição"), (30, 5))
    expect(face(gm, "Conceição")).to_contain_text("30 m from the left, 5 m from the top")
    within(1, undo)
    expect(face(gm, "Conceição")).to_contain_text("10 m from the left, 20 m from the top")
    expect(undo).to_be_hidden()
    drag(ana, face(ana, "Conceição"), (30, 5))
    expect(face(gm, "Conceição")).to_contain_text("30 m from the left")
    expect(undo).to_be_visible()
    put(cast, scene, cast.driver, (4, 4))
    expect(undo).to_be_hidden()


def test_a_long_name_keeps_its_number_and_the_gm_is_told_of_the_fog(screen, cast):
    names = ("Granadeiro da Divisão Azul 12", "Franco-atirador", "Panzergrenadierführer 3")
    spots = {make_character(cast.campaign, name, {}): (20, 8 * n) for n, name in enumerate(names)}
    lay_out(cast, spots)
    sight.set_condition(by=cast.gm, condition="fog")
    gm = at_the_map(screen(cast.gm), cast)
    labels = gm.locator(".map-name > b")
    expect(labels).to_have_text(["Granadeiro… 12", "Franco-atirador", "Panzergrenadie… 3"])
    assert labels.evaluate_all("all => all.every((b) => b.scrollWidth <= b.clientWidth)")
    expect(strip(gm)).to_contain_text("Fog · ")


def test_covering_all_asks_before_it_forgets_what_was_uncovered(screen, cast, scene):
    editing.cover(by=cast.gm, scene_id=scene.id, area=(0, 0, 5, 5), covered=True)
    gm = at_the_map(screen(cast.gm), cast)
    take_up(gm, "Cover a part")
    asked = []
    gm.once("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    tool(gm, "All of it").click()
    assert asked == ["Cover the whole map, and forget which parts were uncovered?"]


def test_the_gm_reveals_a_sniper_from_the_map(screen, cast, scene):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    put(cast, scene, sniper, (30, 5))
    gm, ana = at_the_map(screen(cast.gm, phone=True), cast), at_the_map(screen(cast.ana), cast)
    within(3, face(gm, "Sniper"), tool(gm, "More options"), in_dialog(gm, "Reveal"))
    expect(face(ana, "Sniper")).to_be_visible()
    expect(ana.locator("#map [data-more]")).to_have_count(0)


def test_a_drag_is_called_off_when_its_scene_closes(screen, cast, scene):
    ana = at_the_map(screen(cast.ana, phone=True), cast)
    hand = Hand(ana).press(face(ana, "Conceição")).move((30, 5))
    expect(strip(ana)).to_contain_text("too far")
    scenes.close_scene(by=cast.gm, scene_id=scene.id)
    expect(map_tab(ana)).to_be_hidden()
    hand.let_go()
    lay_out(cast, {cast.driver: (5, 5)})
    map_tab(ana).click()
    expect(strip(ana)).to_contain_text("Drag your face to move.")


def test_a_name_is_not_put_where_it_would_be_read_as_anothers(screen, cast, scene):
    places = at_the_map(screen(cast.gm), cast).evaluate(
        """async (tops) => {
            const style = document.getElementById("map-style");
            const { placeNames } = await import(new URL("crowd.js", style.href));
            const names = Array(3).fill({ width: 60, height: 14 });
            const column = (top) => [0, 34, top].map((y) => ({ x: 0, y }));
            return tops.map((top) => placeNames(column(top), names, 30)[0]);
        }""",
        [-48, -90],
    )
    assert places == ["", "above"]
