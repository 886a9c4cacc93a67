from contextlib import suppress

import pytest
from django.conf import settings
from playwright.sync_api import Error, expect, sync_playwright

from tests.chromium import MISSING, PHONE, launch, program
from tests.live_server import session_cookie

LAPTOP = {"viewport": {"width": 1366, "height": 768}}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def chromium():
    if not program():
        pytest.skip(MISSING)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


def _leave(page):
    """The full Chromium never finishes closing a page that is on its way to another."""
    for _try in range(5):
        with suppress(Error):  # The page's own navigation came between.
            page.goto("about:blank")
        # An interrupted try may still arrive, and would then interrupt the next one.
        with suppress(Error):
            page.wait_for_url("about:blank", timeout=2000)
            return
    page.goto("about:blank")


@pytest.fixture
def screen(chromium, server):
    """Opens a browser of its own for a member, or for a visitor. A script error fails the test."""
    contexts, errors = [], []

    def note_policy_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_screen(member=None, *, phone=False, locale="en", **options):
        device = PHONE if phone else LAPTOP
        context = chromium.new_context(base_url=server, locale=locale, **(device | options))
        contexts.append(context)
        if member:
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session_cookie(member)}
            context.add_cookies([cookie | {"url": server}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", note_policy_violation)
        return page

    yield open_screen
    for context in contexts:
        for page in context.pages:
            _leave(page)
        context.close()
    assert errors == []
