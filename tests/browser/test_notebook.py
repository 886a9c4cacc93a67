"""What is typed in the notebook's editor outlives the page."""

from playwright.sync_api import expect

from tests.campaigns.notebook.test_pages import rewritten, written
from tests.characters.story import url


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
