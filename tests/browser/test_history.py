import json

import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.table import in_scene_menu
from tests.characters.story import url
from tests.rolls.history.saga import play_saga, rolled
from tests.rolls.play import ask, marsh

pytestmark = pytest.mark.once

# What a phone on http://192.168… lacks.
PLAIN_HTTP = "delete Navigator.prototype.clipboard; delete window.ClipboardItem"


def pasted(page):
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('textarea'), {id: 'p'}))"
    )
    page.locator("#p").press("Control+V")
    text = page.locator("#p").input_value()
    page.locator("#p").evaluate("box => box.remove()")
    return text


def copied_by(page, button):
    page.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
    button.click()
    expect(page.locator("#toasts")).to_contain_text("Copied")
    return pasted(page)


@pytest.mark.parametrize("script", [PLAIN_HTTP, ""], ids=["plain-http", "secure"])
def test_two_taps_copy_a_live_roll_in_the_format_chosen_before(screen, cast, script):
    page = screen(cast.bia, phone=True)
    page.add_init_script(script)
    page.goto(url(cast, "table:table"))
    entry = rolled(cast.ana, cast.driver)
    line = page.locator(f"#entry-{entry.id} summary").first
    button = page.locator("#log").get_by_label("Copy for the forum")

    line.click()
    assert f"fingerprint {entry.digest[:16]}[/url]" in copied_by(page, button)

    page.goto(url(cast, "history:log"))
    page.get_by_text("Forum format").click()
    page.get_by_label("Markdown").check()
    page.goto(url(cast, "table:table"))
    line.click()
    assert copied_by(page, button).startswith("**Goal test**")


def test_the_gm_copies_a_request_and_a_round_in_one_tap_each(screen, cast):
    ask(cast, marsh(), cast.driver)
    page = screen(cast.gm)
    page.goto(url(cast, "table:table"))
    in_scene_menu(page, "Copy the round").click()
    expect(page.locator("#toasts")).to_contain_text("no roll in this round yet")
    rolled(cast.bia, cast.scout)

    assert "The GM asks Conceição" in copied_by(page, page.get_by_label("Copy the request"))
    assert "Round 1[/u][/b]" in copied_by(page, in_scene_menu(page, "Copy the round"))


def test_a_browser_that_refuses_to_copy_shows_the_text(screen, cast):
    entry = rolled(cast.ana, cast.driver)
    page = screen(cast.bia)
    page.add_init_script(f"{PLAIN_HTTP}; document.execCommand = () => false")
    page.goto(url(cast, "history:log"))
    page.get_by_role("link", name="Copy for the forum").click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_contain_text(entry.digest[:16])


def test_filters_live_in_the_address(screen, cast):
    play_saga(cast)
    page = screen(cast.bia, phone=True)
    page.goto(url(cast, "history:log"))
    page.get_by_label("Search the whole campaign").fill("TIAO")
    page.get_by_text("Filters").click()
    page.get_by_label("Outcome").select_option(label="Catastrophe")
    page.get_by_role("button", name="Filter").click()

    expect(page.get_by_text("1 entry found")).to_be_visible()
    assert page.url.endswith("/history/?q=TIAO&outcome=catastrophe")
    expect(page.get_by_label("Outcome")).to_have_value("catastrophe")


def test_an_export_that_is_too_large_is_refused_before_it_is_sent(screen, cast, settings):
    settings.LARGER_BODIES = {"history:import": 3 * 1024 * 1024}
    page, posts = screen(cast.gm), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.goto("/import/")
    field, file = page.get_by_label("The GM's export"), {"name": "a.json", "mimeType": "text/json"}

    field.set_input_files(file | {"buffer": bytes(3 * 1024 * 1024)})
    page.get_by_role("button", name="Import the campaign").click()
    expect(field).to_have_js_property("validationMessage", "This is too large. The limit is 3 MB.")

    field.set_input_files(file | {"buffer": b"{}"})
    page.get_by_role("button", name="Import the campaign").click()
    expect(page.get_by_text("Nothing was imported.")).to_be_visible()
    assert len(posts) == 1


def test_a_campaign_is_downloaded_and_imported_by_someone_else(screen, cast, tmp_path):
    play_saga(cast)
    page, path = screen(cast.gm), tmp_path / "campaign.json"
    page.goto(url(cast, "history:downloads"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the campaign").click()
    download.value.save_as(path)
    assert json.loads(path.read_bytes())["view"] == "gm"
    page.close()
    Campaign.objects.filter(id=cast.campaign.id).delete()

    page = screen(cast.outsider)
    page.goto("/import/")
    page.get_by_label("The GM's export").set_input_files(path)
    page.get_by_role("button", name="Import the campaign").click()

    expect(page.get_by_text("The campaign is here.")).to_be_visible()
