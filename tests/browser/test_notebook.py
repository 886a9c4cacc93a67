"""What is typed in the notebook's editor outlives the page."""

from playwright.sync_api import expect

from campaigns.notebook.pictures import illustrate_page
from tests.browser.test_pictures import choose
from tests.campaigns.notebook.test_pages import rewritten, written
from tests.characters.story import url
from tests.pictures.samples import PNG, stored


def test_a_draft_outlives_a_reload_and_keeps_what_another_wrote_meanwhile(screen, cast):
    mill = written(cast.ana, text="The mill.\n\nThe well.")
    ana = screen(cast.ana)
    editor = url(cast, "notebook:edit", mill.id)
    ana.goto(editor)
    text = ana.locator("#page-text")
    text.fill("The mill is mined.\n\nThe well.")
    rewritten(cast.bia, mill, "The mill.\n\nThe well is dry.")

    ana.reload()
    expect(text).to_have_value("The mill is mined.\n\nThe well.")
    ana.get_by_role("button", name="Save").click()
    expect(ana).to_have_url(url(cast, "notebook:page", mill.id))
    expect(ana.get_by_text("The well is dry.").first).to_be_visible()

    ana.goto(editor)
    expect(text).to_have_value("The mill is mined.\n\nThe well is dry.")


def test_a_draft_keeps_its_pictures_and_those_that_another_added_meanwhile(screen, cast):
    mill, old, bias = written(cast.ana), stored(cast.ana, "Old"), stored(cast.bia, "The well")
    illustrate_page(by=cast.ana, page_id=mill.id, picture_ids=[old.id])
    ana = screen(cast.ana)
    ana.goto(url(cast, "notebook:edit", mill.id))
    ana.get_by_role("button", name="Remove the picture").click()
    choose(ana, PNG)
    expect(ana.locator(".chosen-picture img[src]")).to_have_count(1)
    ana.get_by_label("Description").fill("The wheel")
    illustrate_page(by=cast.bia, page_id=mill.id, picture_ids=[old.id, bias.id])

    ana.reload()
    expect(ana.get_by_label("Description").last).to_have_value("The wheel")
    ana.get_by_role("button", name="Save").click()
    expect(ana).to_have_url(url(cast, "notebook:page", mill.id))
    assert [each.picture.description for each in mill.pictures.all()] == ["The well", "The wheel"]
