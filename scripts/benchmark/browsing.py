"""What a phone meets, in a real Chromium: the table's first load, and the builder's − and +."""

import asyncio
from dataclasses import dataclass

from playwright.sync_api import Browser, Page, Request, sync_playwright

from scripts.benchmark.figures import Figure
from scripts.benchmark.people import Person
from scripts.benchmark.sites import Sites
from tests.chromium import PHONE, launch

MOST_KB = 120
FOR_GOOD = "immutable"
# Each tap must change the points left before the browser does anything else.
_TAPS = """() => [1, -1].map((step) => {
  const left = () => document.getElementById("points-left").textContent, before = left();
  document.querySelector(`[data-skill="atletismo"] [data-step="${step}"]`).click();
  return left() !== before;
})"""


@dataclass(frozen=True)
class Transfer:
    url: str
    size: int  # as it travelled, with its headers
    caching: str

    @property
    def is_static(self) -> bool:
        return "/static/" in self.url

    @property
    def is_a_picture(self) -> bool:
        """Whether this is a posted picture, whose weight is its sender's to choose."""
        return "/pictures/" in self.url and not self.is_static


def first_load(page: Page, url: str) -> list[Transfer]:
    """Returns all that an empty browser fetches, until its stream has updated the page."""
    finished: list[Request] = []
    page.on("requestfinished", lambda request: finished.append(request))
    page.goto(url)
    page.wait_for_selector("#connection[data-state=open]", state="attached")
    page.evaluate("document.fonts.ready")
    # A headless browser does not ask for the icon by itself.
    with page.expect_request_finished():
        page.evaluate("fetch(document.querySelector('[rel=icon]').href).then((r) => r.text())")
    return [_transfer(request) for request in finished]


def _transfer(request: Request) -> Transfer:
    sizes, response = request.sizes(), request.response()
    assert response and response.ok, request.url
    size = sizes["responseHeadersSize"] + sizes["responseBodySize"]
    return Transfer(request.url, size, response.headers.get("cache-control", ""))


def phone_of(person: Person, browser: Browser, site: str) -> Page:
    """Opens a phone's page, which takes gzip, as phones refuse Brotli over plain HTTP."""
    gzip = {"Accept-Encoding": "gzip"}
    context = browser.new_context(base_url=site, locale="pt-BR", extra_http_headers=gzip, **PHONE)
    context.add_cookies([{"name": "sessionid", "value": person.session, "url": site}])
    return context.new_page()


async def on_a_phone(sites: Sites) -> list[Figure]:
    with sites.kept("demo").serving() as server:
        site = f"http://127.0.0.1:{server.port}"
        transfers, taps = await asyncio.to_thread(_browse, server.table.player(), site)
    pictures = sum(each.size for each in transfers if each.is_a_picture) / 1000
    weight = sum(each.size for each in transfers) / 1000 - pictures
    kept = [FOR_GOOD in each.caching for each in transfers if each.is_static]
    return [
        Figure(
            "The player's table, first load, with a full log",
            f"≤ {MOST_KB} KB",
            f"**{weight:.0f} KB** in {len(transfers)} requests, and {pictures:.0f} KB of pictures",
            weight <= MOST_KB,
        ),
        Figure(
            "Its static files cached for good", "all", f"**{sum(kept)} of {len(kept)}**", all(kept)
        ),
        Figure(
            "− and + in the builder, offline",
            "at once",
            "**at once**" if all(taps) else "waits",
            all(taps),
        ),
    ]


def _browse(player: Person, site: str) -> tuple[list[Transfer], list[bool]]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = phone_of(player, browser, site)
        transfers = first_load(page, player.page())
        page.goto(player.page("sheets/new/"))
        page.context.set_offline(True)
        return transfers, page.evaluate(_TAPS)
