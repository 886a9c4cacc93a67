"""Fingers and the mouse on a map, whose spots are given in metres."""

from playwright.sync_api import expect

from rolls.maps import editing, moving
from rolls.maps.models import Map
from tests.browser.table import sit_down
from tests.rolls.story.telling import scene_for


def lay_out(cast, spots, *, picture=None, **options):
    """Makes a scene with a map that is 40 m wide. `spots` gives each character's."""
    scene = scene_for(cast, name="The farmyard", **options)
    editing.set_map(by=cast.gm, scene_id=scene.id, picture_id=picture and picture.id, width=40)
    for character, spot in spots.items():
        put(cast, scene, character, spot)
    return scene


def put(cast, scene, character, spot):
    moving.move(by=cast.gm, scene_id=scene.id, thing_id=character.id, x=spot[0], y=spot[1])


def map_tab(page):
    return page.locator(".pane-switch[data-pane=map]")


def at_the_map(page, cast):
    map_tab(sit_down(page, cast)).click()
    expect(board(page)).to_be_visible()
    return page


def board(page):
    return page.locator("#map-board")


def tool(page, name):
    return board(page).get_by_role("button", name=name, exact=True)


def take_up(page, name):
    """Picks one of the GM's tools."""
    board(page).get_by_text("Edit").click()
    tool(page, name).click()


def faces(page):
    return page.get_by_role("list", name="Who stands where").get_by_role("button")


def face(page, name):
    return faces(page).filter(has=page.locator(".map-told > b", has_text=name))


def strip(page):
    return page.locator(".map-strip > p")


def sheet(page):
    expect(board(page)).to_be_visible()
    return page.locator(".map-sheet").bounding_box()


def pixel(page, place):
    """Finds a spot of the map, or the middle of an element, on the screen."""
    if not isinstance(place, tuple):
        box = place.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    box, width = sheet(page), float(page.locator("#map").get_attribute("data-size").split()[0])
    return box["x"] + place[0] * box["width"] / width, box["y"] + place[1] * box["width"] / width


class Hand:
    """Presses, moves and lets go: with fingers on a phone, and with the mouse elsewhere."""

    def __init__(self, page):
        self.page, self.at = page, []
        has_touch = page.evaluate("navigator.maxTouchPoints")
        self.glass = page.context.new_cdp_session(page) if has_touch else None

    def touch(self, kind, pixels):
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(pixels)]
        self.glass.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def press(self, *places):
        self.at = [pixel(self.page, place) for place in places]
        if self.glass:
            self.touch("touchStart", self.at)
        else:
            self.page.mouse.move(*self.at[0])
            self.page.mouse.down()
        return self

    def move(self, *places):
        before, self.at = self.at, [pixel(self.page, place) for place in places]
        halfway = [
            ((x + u) / 2, (y + v) / 2) for (x, y), (u, v) in zip(before, self.at, strict=True)
        ]
        for pixels in (halfway, self.at):
            self.touch("touchMove", pixels) if self.glass else self.page.mouse.move(*pixels[0])
        return self

    def let_go(self):
        self.touch("touchEnd", []) if self.glass else self.page.mouse.up()


class Drag:
    """One drag, which `within` counts as one tap."""

    def __init__(self, page, start, end):
        self.page, self.start, self.end = page, start, end

    def click(self):
        Hand(self.page).press(self.start).move(self.end).let_go()


def drag(page, start, end):
    Drag(page, start, end).click()


def stored_map(scene):
    return Map.objects.get(scene=scene)
