"""One person's browser: the table that it has open, and what the stream has made of it."""

from urllib.parse import urlencode

from django.urls import reverse

from tests.cast import signed_in
from tests.open_pages import Tab
from tests.random_games.offers import offers_in, offers_in_html, parse
from tests.random_games.scripted import SCRIPTED

HTMX = {"HX-Request": "true"}
FORM_ENCODED = "application/x-www-form-urlencoded"


class Seat:
    def __init__(self, member):
        self.member, self.name, self.is_gm = member, member.name, member.is_gm
        self.client = signed_in(member)
        self.open(reverse("table:table", args=[member.campaign_id]))

    def open(self, address):
        """Loads the table at this address, and follows it from then on."""
        self.address, self.tab = address, Tab(self.member, address)
        page = self.load_the_story()
        self.only_scene = page.css_first("#log").attributes["data-scene"]
        box = page.css_first("#write")
        self.loaded_box = box.html if box else ""
        fixed = offers_in_html(self.loaded_box + page.css_first("nav.tabs").html)
        self._links = [offer for offer in fixed if offer.kind != "post"]
        self._content = self._undo_mark = None
        self.receive([])

    def load_the_story(self):
        """Gives the page that it came in."""
        page = parse(self.client.get(self.address).text)
        self.cards = self.cards_in(page)
        self.story_address = page.css_first("#log").attributes["data-pages"]
        if page.css_first("#log > .later"):
            self._go_to_the_end()
        return page

    def _go_to_the_end(self):
        last_page = self.client.get(f"{self.story_address}?{self.address.partition('?')[2]}").text
        self.cards = self.cards_in(parse(f'<div id="log">{last_page}</div>'))

    def receive(self, entries):
        if not entries and self._content == self.tab.content:
            return
        for html in entries:
            self._receive_entry(*parse(html).css("body > .entry"))
        if self._content != self.tab.content:
            self._content, self.page = self.tab.content, parse(self.tab.content)
            page = self.page
            self.live = live_parts(page)
            self.scene = page.css_first("[data-here]").attributes["data-here"] or ""
            mark = page.css_first("#mission").attributes["data-undo-mark"]
            if self._undo_mark not in (None, mark):
                self._go_to_the_end()
            self._undo_mark = mark
            self._live_offers = [o for part in page.css("[data-live]") for o in offers_in(part)]
        self._scripted = [offer for script in SCRIPTED for offer in script(self)]

    def _receive_entry(self, new, *changed):
        """As static/rolls/story.js does it."""
        if new.attributes["data-kind"] == "sharing":
            self._go_to_the_end()
        for card in changed:
            if card.id in self.cards:
                self.cards[card.id] = self._with_own_tools(card)
        if "data-revealed" in new.attributes:
            self.cards.pop(new.id, None)
        is_shown = new.attributes["data-kind"] not in ("edit", "withdrawal")
        belongs = not self.only_scene or new.attributes.get("data-scene") == self.only_scene
        if is_shown and belongs:
            self.cards.setdefault(new.id, self._with_own_tools(new))

    def _with_own_tools(self, card):
        for tool in card.css("[data-author][hidden]"):
            if tool.attributes["data-author"] == str(self.member.id) or self.is_gm:
                del tool.attrs["hidden"]
        # A script keeps a reply's quotation in step with the post that it quotes.
        for quotation in card.css("[data-quotes] span"):
            quotation.decompose()
        return card.html

    def cards_in(self, page):
        return {card.id: self._with_own_tools(card) for card in page.css("#log > .entry")}

    def offers(self, cards=None):
        """Those of the table and of its story, or of only the last few `cards`."""
        shown = list(self.cards.values())[-cards:] if cards else self.cards.values()
        on_cards = [offer for html in shown for offer in offers_in_html(html)]
        return [*self._live_offers, *on_cards, *self._links, *self._scripted]

    def get(self, address, *, as_dialog=False):
        if not as_dialog:
            return self.client.get(address)
        if self.scene and "scene=" not in address:
            address += f"{'&' if '?' in address else '?'}scene={self.scene}"
        return self.client.get(address, headers=HTMX)

    def post(self, address, values):
        return self.client.post(address, urlencode(values, doseq=True), FORM_ENCODED, headers=HTMX)


def live_parts(page):
    return {part.id: part.html for part in page.css("[data-live]")}
