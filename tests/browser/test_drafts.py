"""What is typed is neither lost nor sent twice."""

import pytest
from playwright.sync_api import expect

from rolls.models import Entry
from rolls.story import scenes
from tests.browser.table import box, button, newest_entry, send, sit_down, tick
from tests.browser.test_pictures import choose
from tests.characters.story import url
from tests.pictures.samples import PNG
from tests.rolls.story.telling import scene_for, texts

pytestmark = pytest.mark.once


def lose_the_next_reply(page, address):
    def lose(route):
        route.fetch()
        route.abort()

    page.route(address, lose, times=1)


def test_send_tapped_during_an_upload_says_so_and_goes_when_the_picture_arrives(screen, cast):
    ana, held = sit_down(screen(cast.ana, phone=True), cast), []
    ana.route(f"**{url(cast, 'pictures:upload')}", lambda route: held.append(route))
    box(ana).fill("The map.")
    choose(ana, PNG)
    button(ana, "Send").click()
    expect(ana.locator("#write").get_by_role("status")).to_contain_text("as soon as the picture")

    held[0].continue_()

    expect(newest_entry(ana).locator(".gallery img")).to_have_count(1)
    expect(ana.locator("#write").get_by_role("status")).to_have_count(0)
    assert texts(cast.gm) == ["The map."]


def test_a_draft_sent_again_after_a_lost_reply_and_a_reload_is_thrown_once(screen, cast):
    ana = sit_down(screen(cast.ana), cast)
    lose_the_next_reply(ana, f"**{url(cast, 'story:write')}")
    box(ana).fill("I fire. [[3d6]]")
    button(ana, "Send").click()
    expect(ana.get_by_role("alert")).to_be_visible()

    sit_down(ana, cast)
    button(ana, "Send").press("Enter")
    expect(box(ana)).to_have_value("")
    assert (len(texts(cast.gm)), Entry.objects.filter(kind="free").count()) == (1, 1)

    expect(ana.locator(".tap-shield")).to_have_count(0)
    send(ana, "I fire. [[3d6]]")
    assert len(texts(cast.gm)) == 2


def test_an_old_draft_of_the_notes_is_offered_beside_newer_notes(screen, cast):
    scene, gm = scene_for(cast), screen(cast.gm, phone=True)
    gm.goto(url(cast, "story:scene", scene.id))
    notes = gm.get_by_label("GM's notes")
    notes.fill("The guard sleeps.")
    gm.reload()
    expect(notes).to_have_value("The guard sleeps.")

    scenes.edit_scene(by=cast.gm, scene_id=scene.id, name=scene.name, notes="The dog is awake.")
    gm.reload()
    expect(notes).to_have_value("The dog is awake.")
    notes.fill("The dog barks.")
    gm.reload()
    expect(gm.locator("[data-older-draft]")).to_contain_text("The guard sleeps.")
    button(gm, "Add it to the text").click()
    expect(gm.locator("[data-older-draft]")).to_be_hidden()
    button(gm, "Save").click()

    expect(gm.get_by_text("Notes saved.")).to_be_visible()
    scene.refresh_from_db()
    assert scene.notes == "The dog barks.\n\nThe guard sleeps."


def test_a_whisper_begun_in_a_scene_is_sent_after_it_closes(screen, cast):
    scene = scene_for(cast)
    ana = sit_down(screen(cast.ana), cast)
    box(ana).fill("I keep the gold.")
    tick(ana, "to", "Only the GM")
    scenes.close_scene(by=cast.gm, scene_id=scene.id)
    expect(ana.get_by_role("heading", level=1)).to_have_text("Between missions")

    button(ana, "Send").click()

    expect(box(ana)).to_have_value("")
    assert (texts(cast.gm), texts(cast.bia)) == (["I keep the gold."], [])
