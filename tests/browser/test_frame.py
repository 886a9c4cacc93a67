import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.once


def test_the_language_follows_the_browser_and_can_be_switched(screen, cast):
    page = screen(cast.ana, phone=True, locale="pt-BR")
    page.goto("/")
    expect(page.get_by_role("heading", name="Minhas campanhas")).to_be_visible()

    page.get_by_label("Conta e idioma").click()
    page.get_by_role("button", name="English").click()

    expect(page.get_by_role("heading", name="My campaigns")).to_be_visible()
