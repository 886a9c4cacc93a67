"""The writing box says who will read, and has no usual place for the GM of a split party."""

import pytest
from playwright.sync_api import expect

from rolls.story import pieces, scenes
from tests.browser.table import box, button, sit_down, story, tick
from tests.rolls.story.telling import say, scene_for, texts

pytestmark = pytest.mark.once


def faces(page):
    return page.locator("#write-to .faces > :not([hidden])")


def test_the_gm_answers_the_mill_and_shares_it_afterwards(screen, cast):
    camp = scene_for(cast, name="Camp")
    gm, bia = (sit_down(screen(seat), cast) for seat in (cast.gm, cast.bia))
    box(gm).fill("The wheel creaks.")
    expect(faces(gm)).to_have_count(2)

    mill = scene_for(cast, cast.driver, name="Mill")
    expect(gm.locator("#write-to summary")).to_contain_text("Choose who reads")
    expect(faces(gm)).to_have_count(0)
    button(gm, "Send").click()
    gm.locator("#write-to").get_by_label("Mill").click()
    expect(faces(gm)).to_have_count(1)
    expect(faces(gm)).to_have_attribute("data-seat", str(cast.ana.id))
    button(gm, "Send").click()

    expect(box(gm)).to_have_value("")
    expect(gm.locator("#write-to summary")).to_contain_text("Choose who reads")
    assert (texts(cast.ana), texts(cast.bia)) == (["The wheel creaks."], [])

    box(gm).fill("A second thought.")
    scenes.close_scene(by=cast.gm, scene_id=mill.id)
    say(cast.gm, "You meet again.", scene=camp)
    expect(gm.locator("#write-to")).not_to_have_attribute("data-must-choose", "")
    expect(gm.locator("#write-to summary")).to_contain_text("Choose who reads")
    tick(gm, "to", "Camp")
    button(gm, "Send").click()
    expect(box(gm)).to_have_value("")

    gm.goto(f"{gm.url.partition('?')[0]}?scene={mill.id}")
    gm.get_by_role("link", name="Share with the table").click()
    button(gm, "Share with the table").click()
    expect(story(bia)).to_contain_text("The wheel creaks.")
    bia.get_by_role("link", name="Read the scene").click()
    expect(bia.get_by_role("heading", level=1)).to_have_text("Mill")
    expect(story(bia)).to_contain_text("The wheel creaks.")


def test_the_faces_follow_a_cast_that_changes_while_the_gm_writes(screen, cast):
    mill = scene_for(cast, cast.driver, name="Mill")
    gm = sit_down(screen(cast.gm), cast)
    tick(gm, "to", "Mill")
    box(gm).fill("The miller is a spy.")
    expect(faces(gm)).to_have_count(1)

    scenes.gather(by=cast.gm, scene_id=mill.id, character_ids=[cast.driver.id, cast.scout.id])
    expect(faces(gm)).to_have_count(2)
    expect(gm.locator("#write-to summary")).to_contain_text("Tião")

    scenes.gather(by=cast.gm, scene_id=mill.id, character_ids=None)
    expect(gm.locator("#write-to summary")).to_contain_text("Everyone")
    expect(box(gm)).to_have_value("The miller is a spy.")


def test_a_gm_who_chose_a_voice_is_offered_an_npc_made_later(screen, cast):
    camp = scene_for(cast, name="Camp")
    gm = sit_down(screen(cast.gm), cast)
    voice = gm.get_by_label("Write as")
    box(gm).focus()
    voice.select_option(label="Out of character")

    pieces.add_npcs(by=cast.gm, scene_id=camp.id, name="Miller", levels={"atencao": 0})

    expect(voice).to_contain_text("Miller")
    expect(voice).to_have_value("out")
