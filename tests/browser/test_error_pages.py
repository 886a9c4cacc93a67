import errno

import pytest
from django.db.backends.utils import CursorWrapper
from playwright.sync_api import expect

from tests.browser.inspection import faults_of

pytestmark = pytest.mark.once


def test_a_wrong_address_gets_a_page_that_leads_home(screen, cast):
    page = screen(cast.ana, phone=True, locale="pt-BR")
    page.goto("/nowhere/")
    expect(page.get_by_role("heading", name="Fora do mapa")).to_be_visible()

    page.get_by_role("main").get_by_role("link", name="Minhas campanhas").click()

    expect(page.get_by_text("Monte Castello").first).to_be_visible()


def test_the_page_for_an_outage_needs_no_database_and_tries_again(screen, cast, monkeypatch):
    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    page = screen(cast.ana, locale="pt-BR", color_scheme="dark")
    with monkeypatch.context() as outage:
        outage.setattr(CursorWrapper, "execute", fail)
        assert page.goto("/").status == 503
    expect(page.get_by_role("alert")).to_contain_text("disco")
    assert faults_of(page) == []

    page.get_by_role("link", name="Tentar de novo").click()

    expect(page.get_by_text("Monte Castello").first).to_be_visible()
