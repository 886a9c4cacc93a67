import re

import pytest
from playwright.sync_api import expect

from characters.models import Character
from characters.points.missions import start_mission
from characters.sheets.building import start_draft, submit_sheet
from characters.sheets.review import approve
from tests.browser.builder import send_sheet, to_step, unfold
from tests.cast import make_cast, make_character, make_seat
from tests.characters.story import play_mission, sheet_with, url

pytestmark = pytest.mark.once

STORY = "Iracema drove a bus in Recife. Her father taught her to mend engines. She fears nothing."


def test_a_recruit_takes_a_build_learns_medicine_and_finds_it_in_the_record(screen, cast):
    ana, gm = screen(cast.ana, phone=True), screen(cast.gm)
    ana.goto(url(cast, "characters:new"))
    ana.get_by_label("Name", exact=True).fill("Iracema")
    ana.get_by_label("Backstory").fill(STORY)
    to_step(ana, "Points")
    ana.get_by_role("button", name="Driver").tap()
    expect(ana.get_by_label("Points left")).to_have_text("0")

    to_step(ana, "Who")
    ana.get_by_label("Backstory").focus()
    ana.get_by_label("Backstory").evaluate("story => story.setSelectionRange(10, 27)")
    ana.get_by_role("button", name="Justify a skill with this passage").tap()
    ana.get_by_role("button", name="Piloting 7").tap()
    to_step(ana, "Reasons")
    ana.get_by_label("Cite a passage for Mechanics").tap()
    ana.get_by_role("button", name="Her father taught her to mend engines.").tap()
    ana.get_by_role("button", name="jeep").tap()
    ana.get_by_role("button", name="truck").tap()
    for skill in ("Awareness", "Composure", "Endurance", "Athletics"):
        ana.get_by_label(f"Justification for {skill}").fill("Years of night shifts.")
    send_sheet(ana)
    expect(ana.locator(".stamp:visible")).to_have_text("Under review")
    expect(ana.locator(".backstory mark").first).to_have_text("drove a bus in Recife")

    gm.goto(url(cast, "characters:list"))
    gm.get_by_role("link", name="Review the sheet of Iracema").click()
    gm.get_by_role("button", name="Approve").click()
    expect(ana.locator(".stamp:visible")).to_have_text("Approved")

    gm.goto(url(cast, "characters:missions"))
    gm.get_by_role("link", name="Start a mission").click()
    gm.get_by_label("Name of a new mission").fill("Montese")
    gm.get_by_role("button", name="Start the mission").click()
    gm.get_by_role("link", name="Close the mission").click()
    gm.get_by_label("Conceição").check()
    gm.get_by_role("button", name="Close the mission").click()

    ana.get_by_role("link", name="Spend points").tap()
    ana.get_by_role("link", name="Medicine 0").tap()
    ana.get_by_label("2 (2 points)").check()
    ana.get_by_label("What in the mission justifies it?").fill("She held the lamp for Tião.")
    ana.get_by_role("button", name="Send to the GM").tap()
    expect(ana.get_by_role("alert")).to_contain_text("Medicine needs training")
    ana.get_by_label("Teacher").select_option(label="Tião, level 6")
    ana.get_by_role("button", name="Send to the GM").tap()
    gm.get_by_role("button", name="Approve").click()
    expect(ana.locator(".case")).to_contain_text("Approved")

    ana.get_by_role("link", name="Iracema").tap()
    ana.get_by_role("link", name="Service record").tap()
    record = ana.locator("#service-record")
    for line in ("drove a bus in Recife", "jeep, truck", "Mission award", "Medicine 0 → 2"):
        expect(record).to_contain_text(line)
    expect(ana.locator(".record-line").last).to_contain_text(
        re.compile("Taught by Tião.*bank: 2", re.S)
    )


def test_the_builder_counts_offline_and_a_closed_tab_loses_nothing(screen, cast):
    draft = start_draft(by=cast.ana, sheet=sheet_with({"frieza": 3}))
    ana = screen(cast.ana, phone=True)
    builder = url(cast, "characters:edit", draft.id)
    ana.goto(builder)
    ana.context.route("**/edit/", lambda route: route.abort())

    to_step(ana, "Points")
    unfold(ana, "Social")
    ana.get_by_label("Raise Composure").tap()
    expect(ana.get_by_label("Points left")).to_have_text("28")
    expect(ana.locator('[data-skill="frieza"] .chance')).to_have_text("55%")
    to_step(ana, "Who")
    ana.get_by_label("Backstory").fill("Written in a tunnel.")
    expect(ana.locator("#save-state")).to_contain_text("No connection")
    ana.close()
    assert Character.objects.get(id=draft.id).backstory == "She drove a bus."

    ana.context.unroute("**/edit/")
    again = ana.context.new_page()
    again.goto(builder)
    expect(again.locator("#save-state")).to_have_text("Saved")
    draft.refresh_from_db()
    assert (draft.backstory, draft.level("frieza")) == ("Written in a tunnel.", 4)


def test_a_save_whose_answer_was_lost_is_not_taken_for_someone_elses(screen, cast):
    ana = screen(cast.ana)
    ana.goto(url(cast, "characters:new"))
    ana.route("**/edit/*", lambda route: (route.fetch(), route.abort()), times=1)
    ana.get_by_label("Backstory").fill("First words")
    expect(ana.locator("#save-state")).to_contain_text("No connection")

    ana.get_by_label("Backstory").fill("First words, and more.")

    expect(ana.locator("#save-state")).to_have_text("Saved")
    assert Character.objects.get(status="draft").backstory == "First words, and more."


def test_two_people_saving_one_sheet_get_a_conflict_and_keep_both_texts(screen, cast):
    draft = start_draft(by=cast.ana, sheet=sheet_with(backstory="Born in Recife."))
    ana, gm = screen(cast.ana, phone=True), screen(cast.gm)
    for page in (ana, gm):
        page.goto(url(cast, "characters:edit", draft.id))
    gm.get_by_label("Rank").fill("Cabo")
    gm.get_by_label("Backstory").fill("Born in Recife. Owes the major money.")
    expect(gm.locator("#save-state")).to_have_text("Saved")

    ana.get_by_label("Backstory").fill("Born in Recife. Drove a bus.")
    expect(ana.locator("#conflict")).to_contain_text("Owes the major money.")
    expect(ana.get_by_role("textbox", name="Backstory")).to_have_value(re.compile("Drove a bus"))
    ana.get_by_role("button", name="Keep both").tap()

    expect(ana.locator("#save-state")).to_have_text("Saved")
    draft.refresh_from_db()
    assert draft.backstory == "Born in Recife. Owes the major money.\nDrove a bus."
    assert draft.rank == "Cabo"


def test_send_leads_to_each_thing_that_stops_the_sheet(screen, cast):
    sheet = sheet_with(justifications={}, citations={"pilotagem": "drove a bus"})
    ana = screen(cast.ana, phone=True)
    ana.goto(url(cast, "characters:edit", start_draft(by=cast.ana, sheet=sheet).id))
    ana.get_by_label("Backstory").fill("She flew.")
    to_step(ana, "Points")
    unfold(ana, "Social")
    ana.get_by_label("Raise Charisma").tap()
    expect(ana.get_by_label("Points left")).to_have_text("−1")

    send_sheet(ana)

    expect(ana.get_by_text("more points than you have")).to_be_in_viewport()
    ana.get_by_label("Lower Charisma").tap()
    send_sheet(ana)
    reasons = ana.get_by_role("textbox", name="Justification for")
    expect(reasons.first).to_be_focused()
    expect(ana.locator('[data-skill="pilotagem"] .lost')).to_be_visible()

    for reason in reasons.all():
        reason.fill("In the air force.")
    specialties = ana.get_by_label("Specialties of Piloting")
    specialties.fill("jeep\ntruck\ntank\nboat\nplane")
    send_sheet(ana)
    expect(specialties).to_be_focused()
    expect(ana.locator(".builder-steps .bad")).to_have_text(["Reasons"])


def test_the_gm_undoes_a_death_from_the_memorial(screen, cast):
    play_mission(cast, dead=[cast.scout])
    gm = screen(cast.gm, phone=True)
    gm.goto(url(cast, "characters:sheet", cast.scout.id))
    expect(gm.locator("#memorial")).to_contain_text("Fell in “Ponte”.")

    gm.get_by_role("link", name="Undo the death").tap()
    gm.get_by_role("button", name="Undo").tap()

    expect(gm.locator("#banked")).to_have_text("4")
    expect(gm.locator("#memorial")).to_have_count(0)


def test_the_gm_ends_a_mission_from_the_dashboard_in_two_taps_and_one_per_death(screen, cast):
    start_mission(by=cast.gm, name="Ponte")
    gm = screen(cast.gm)
    gm.goto(url(cast, "table:table"))

    gm.locator('a[href$="/close/"]').click()
    gm.locator("#dialog").get_by_label("Tião").click()
    gm.get_by_role("button", name="Close the mission").click()

    expect(gm.get_by_role("region", name="Conceição")).to_contain_text("Award: 4 points")
    expect(gm.get_by_role("region", name="Tião")).to_contain_text("Fell")


def test_a_mhanan_player_writes_a_negative_bonus_and_the_gm_edits_it_later(screen, db):
    cast = make_cast("mhanan", driver={}, scout={})
    ana, gm = screen(cast.ana, phone=True), screen(cast.gm)
    ana.goto(url(cast, "characters:new"))
    ana.get_by_label("Name", exact=True).fill("Ynara")
    to_step(ana, "Levels")
    ana.get_by_label("Lower INT").tap()
    to_step(ana, "Details")
    ana.get_by_label("Hit points").fill("14")
    ana.get_by_role("button", name="Send to the GM").tap()
    expect(ana.locator(".stamp:visible")).to_have_text("Under review")

    gm.goto(ana.url)
    gm.get_by_role("button", name="Approve").click()
    gm.get_by_role("link", name="Edit the bonuses").click()
    expect(gm.get_by_label("INT", exact=True)).to_have_value("-1")
    gm.get_by_label("INT", exact=True).fill("2")
    gm.get_by_role("button", name="Save").click()

    expect(ana.get_by_role("link", name="INT +2")).to_be_visible()


def test_text_typed_while_the_gm_approves_survives_into_the_approved_sheet(screen, cast):
    sent = submit_sheet(by=cast.ana, sheet=sheet_with())
    gm = screen(cast.gm)
    gm.goto(url(cast, "characters:edit", sent.id))
    approve(by=cast.gm, character_id=sent.id)

    to_step(gm, "Details")
    gm.get_by_label("Equipment").fill("A wrench")

    expect(gm.locator(".stamp:visible")).to_have_text("Approved")
    expect(gm.locator("#save-state")).to_have_text("Saved")
    assert Character.objects.get(id=sent.id).equipment == "A wrench"


def test_a_half_typed_review_waits_while_the_player_has_the_sheet_back(screen, cast):
    sent = submit_sheet(by=cast.ana, sheet=sheet_with())
    ana, gm = screen(cast.ana, phone=True), screen(cast.gm)
    for each in (ana, gm):
        each.goto(url(cast, "characters:sheet", sent.id))
    gm.get_by_text("Question Composure").click()
    gm.get_by_label("Comment on Composure").fill("Why so calm?")
    gm.locator("#review-comment").fill("Nearly there")

    ana.get_by_role("button", name="Take it back to edit").tap()
    expect(gm.locator("#review")).to_have_count(0)
    expect(gm.locator("#review-kept")).to_be_visible()
    send_sheet(ana)

    expect(gm.get_by_label("Comment on Composure")).to_have_value("Why so calm?")
    gm.reload()
    expect(gm.locator("#review-comment")).to_have_value("Nearly there")
    gm.get_by_role("button", name="Return").click()
    expect(ana.get_by_text("Nearly there")).to_be_visible()
    gm.wait_for_function("() => !localStorage.length")


def test_on_a_narrow_phone_a_refusal_stands_under_its_field(screen, cast):
    draft = start_draft(by=cast.ana, sheet=sheet_with())
    ana = screen(cast.ana, phone=True, viewport={"width": 360, "height": 640})
    ana.goto(url(cast, "characters:edit", draft.id) + "#reasons")
    bar, field = ana.locator(".builder-bar"), ana.get_by_label("Specialties of Piloting")
    height = bar.bounding_box()["height"]

    field.fill("a very long name for a class of vehicle, longer than any")

    expect(ana.locator("#save-state")).to_contain_text("Not saved")
    assert bar.bounding_box()["height"] <= height + 8
    box, note = field.bounding_box(), ana.locator(".field-problem").bounding_box()
    assert box["y"] + box["height"] <= note["y"]
    assert note["y"] + note["height"] <= bar.bounding_box()["y"]


def test_a_players_long_name_stays_inside_the_card_of_their_sheet(screen, cast):
    seat = make_seat(cast.campaign, "W" * 60)
    character = make_character(cast.campaign, "Iracema", {}, player=seat)
    gm = screen(cast.gm)
    gm.goto(url(cast, "characters:list"))
    card = gm.locator(f"#file-{character.id}")
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
