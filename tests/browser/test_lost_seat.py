"""What a GM could read leaves the screen with the role, also on pages that never update."""

import pytest
from playwright.sync_api import expect

from campaigns.group import seats
from campaigns.notebook.pages import Contents, add_page

pytestmark = pytest.mark.once

SECRET = "The priest is the spy"


@pytest.fixture
def editor(screen, cast):
    """The GM has a hidden page open in the editor, and Ana is a GM too."""
    seats.change_role(by=cast.gm, seat_id=cast.ana.id, role="gm")
    hidden = add_page(by=cast.gm, contents=Contents(SECRET, SECRET), is_shown=False)
    gm = screen(cast.gm, phone=True)
    gm.goto("/")  # The first page sets cookies, and a cached page is used only with the same ones.
    gm.goto(f"/c/{cast.campaign.id}/notebook/{hidden.id}/edit/")
    expect(gm.get_by_label("Text")).to_have_value(SECRET)
    return gm


def test_a_demoted_gms_open_editor_gives_up_the_hidden_page(editor, cast):
    seats.change_role(by=cast.ana, seat_id=cast.gm.id, role="player")
    expect(editor.get_by_role("main")).to_contain_text("not yours to see")
    assert SECRET not in editor.content()


def test_a_removed_gms_open_editor_is_cleared_with_its_title(editor, cast):
    seats.remove_member(by=cast.ana, seat_id=cast.gm.id)
    expect(editor.locator("#connection")).to_contain_text("no longer in this campaign")
    assert SECRET not in editor.content()


def test_back_after_a_demotion_does_not_bring_the_hidden_page_again(editor, cast):
    editor.goto("/")
    seats.change_role(by=cast.ana, seat_id=cast.gm.id, role="player")
    editor.go_back()
    assert SECRET not in editor.content()


def test_an_editor_keeps_what_is_typed_while_the_role_stands(editor):
    editor.get_by_label("Text").fill("Or the baker")
    editor.evaluate("document.body.dataset.same = 'page'")
    with editor.expect_response(lambda answer: answer.request.method == "HEAD") as asked:
        editor.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert asked.value.status == 200
    expect(editor.locator("body")).to_have_attribute("data-same", "page")
    expect(editor.locator("#connection")).to_be_empty()
