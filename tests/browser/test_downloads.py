"""The iPhone's home-screen app, acted out in Chromium. A real iPhone is untried."""

import json

import pytest
from playwright.sync_api import expect

from rolls.archive import downloads
from tests.characters.story import url
from tests.live_server import wait_until

pytestmark = pytest.mark.once
# As in Safari, the share sheet refuses to open once the tap has worn off.
HOME_SCREEN_APP = """
navigator.standalone = true;
window.shared = [];
navigator.share = async ({ files: [file] }) => {
  if (window.tapWoreOff) throw new DOMException("", "NotAllowedError");
  shared.push([file.name, await file.text()]);
};
"""


@pytest.fixture
def iphone(server, cast, screen):
    page = screen(cast.gm, phone=True)
    page.add_init_script(HOME_SCREEN_APP)
    page.on("download", lambda download: pytest.fail(f"{download.url} opened a preview"))
    return page


def shared_by(page, count):
    wait_until(lambda: page.evaluate("shared.length") == count)
    return dict(page.evaluate("shared"))


def test_the_gm_saves_her_files_from_the_share_sheet_and_stays_on_the_page(cast, iphone):
    iphone.goto(url(cast, "history:downloads"))
    iphone.get_by_role("link", name="Download the campaign").click()
    assert "Monte Castello" in shared_by(iphone, 1)["monte-castello.json"]
    iphone.get_by_role("link", name="CSV for a Brazilian Excel").click()
    assert ";" in shared_by(iphone, 2)["monte-castello.csv"]

    iphone.goto(url(cast, "transfer:export", cast.driver.id))
    iphone.get_by_role("link", name="Download JSON").click()
    (sheet,) = shared_by(iphone, 1).values()
    assert "Conceição" in json.dumps(json.loads(sheet), ensure_ascii=False)


def test_a_file_that_was_slow_to_come_is_saved_with_a_second_tap(cast, iphone):
    iphone.goto(url(cast, "history:downloads"))
    iphone.evaluate("window.tapWoreOff = true")
    iphone.get_by_role("link", name="Download the campaign").click()
    save = iphone.get_by_role("button", name="Save the file")
    expect(save).to_be_focused()
    iphone.evaluate("window.tapWoreOff = false")
    save.click()

    assert list(shared_by(iphone, 1)) == ["monte-castello.json"]
    expect(save).to_have_count(0)


def test_a_refused_download_says_why(cast, iphone, monkeypatch):
    monkeypatch.setattr(downloads, "AT_ONCE", 0)
    iphone.goto(url(cast, "history:downloads"))
    iphone.get_by_role("link", name="Download the campaign").click()
    expect(iphone.locator(".toast")).to_contain_text("busy with other downloads")


def test_on_plain_http_the_app_sends_her_to_safari(cast, iphone):
    iphone.goto(url(cast, "history:downloads"))
    iphone.evaluate("delete navigator.share")
    iphone.get_by_role("link", name="Download the campaign").click()
    expect(iphone.locator(".toast")).to_contain_text("open Quartel in Safari")
