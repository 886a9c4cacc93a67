"""Someone who has no mouse: only Tab, the arrows, Enter, Space, Escape and typing."""

import pytest
from playwright.sync_api import expect

MOST_KEYS = 45  # to reach any control from wherever the focus is

# The key that a person would press next to get to `target`, or null once there.
_NEXT_KEY = """target => {
    const here = document.activeElement;
    if (here === target) return null;
    const isAhead = here.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (here.type === "radio" && here.name === target.name && here.form === target.form) {
        return isAhead ? "ArrowRight" : "ArrowLeft";
    }
    const [from, to] = [here, target].map(each => each.closest(".grid :is(th, td)"));
    if (!from || !to) return isAhead ? "Tab" : "Shift+Tab";
    if (from.parentElement !== to.parentElement) return isAhead ? "ArrowDown" : "ArrowUp";
    return isAhead ? "ArrowRight" : "ArrowLeft";
}"""
# Only a page that has just loaded may have its focus nowhere.
_FOCUS_IS_KEPT = "() => !window.wasUsed || document.activeElement !== document.body"


class Typist:
    def __init__(self, page):
        self.page = page

    def find(self, role, name, within=None):
        """Inside the dialog, when one is open. A name that ends in … is only a part of one."""
        scope = self.page.locator(within or "dialog[open], body:not(:has(dialog[open]))")
        return scope.get_by_role(role, name=name.rstrip("…"), exact=not name.endswith("…"))

    def reach(self, control):
        expect(control).to_be_visible()
        self.page.wait_for_load_state()
        assert self.page.evaluate(_FOCUS_IS_KEPT), f"the focus was lost before {control}"
        target = control.element_handle()
        for _press in range(MOST_KEYS):
            if not (key := target.evaluate(_NEXT_KEY)):
                self.page.evaluate("window.wasUsed = true")
                return
            self.page.keyboard.press(key)
        pytest.fail(f"{MOST_KEYS} keys do not reach {control}")

    def use(self, control, key="Enter"):
        self.reach(control)
        self.page.keyboard.press(key)

    def follow(self, name, within=None):
        self.use(self.find("link", name, within))

    def open(self, name, within=None):
        self.follow(name, within)
        expect(self.page.get_by_role("dialog")).to_be_visible()

    def press(self, name, within=None):
        self.use(self.find("button", name, within))

    def confirm(self, name):
        self.press(name)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def choose(self, *names, role="radio"):
        for name in names:
            self.use(self.find(role, name), "Space")
            expect(self.find(role, name)).to_be_checked()

    def select(self, name, option):
        menu = self.find("combobox", name)
        self.reach(menu)
        labels = menu.locator("option").all_inner_texts()
        steps = labels.index(option) - menu.evaluate("menu => menu.selectedIndex")
        for _step in range(abs(steps)):
            self.page.keyboard.press("ArrowDown" if steps > 0 else "ArrowUp")

    def write(self, name, text, role="textbox"):
        self.write_in(self.find(role, name), text)

    def write_in(self, field, text):
        self.reach(field)
        self.page.keyboard.type(text)

    def go_to(self, tab):
        """By the campaign's tabs, and then past them by the link that skips to the content."""
        if not self.find("link", tab, within=".tabs").count():
            self.use(self.page.locator(".tabs summary"))
        with self.page.expect_navigation():
            self.follow(tab, within=".tabs")
        self.follow("Pular para o conteúdo")
        self.page.evaluate("window.wasUsed = false")
