"""A first sheet on a phone is a few short steps, in every shipped game."""

import pytest
from playwright.sync_api import expect

from campaigns.games.files import SHIPPED
from campaigns.group.founding import found_campaign
from campaigns.web.pages import link
from characters.models import Character, Status
from characters.sheets.building import start_draft, submit_sheet
from characters.sheets.review import return_sheet
from tests.browser.builder import expect_step, send_sheet, to_step, unfold
from tests.browser.inspection import faults_of
from tests.browser.table import button
from tests.cast import make_seat
from tests.characters.story import enlist, sheet_with, url

pytestmark = pytest.mark.once

TALLEST_STEP = 1266  # the whole page, in pixels: one screen and a half


def recruit(screen, cast, ruleset, own_skills=(), **options):
    gm = found_campaign(user=cast.gm.user, name="Montese", ruleset=ruleset, own_skills=own_skills)
    seat = make_seat(gm.campaign, "caio")
    page = screen(seat, phone=True, **options)
    page.goto(link("characters:mine", seat))
    return page


def leave_by(page, name):
    assert page.evaluate("document.documentElement.scrollHeight") <= TALLEST_STEP
    expect(page.locator(".field-problem, .problems")).to_have_count(0)
    for budget in page.locator("#points-left").all():
        expect(budget).to_be_in_viewport()
    button(page, name).tap()


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_a_recruit_follows_the_steps_to_a_sent_sheet_with_no_error(screen, cast, ruleset):
    has_reasons = ruleset == "vingador"
    page = recruit(screen, cast, ruleset, ["tiro", "briga"] if has_reasons else [])
    expect(page.locator(".builder-steps a")).to_have_count(4 if has_reasons else 3)
    page.get_by_label("Name", exact=True).fill("Iracema")
    for choice in page.locator("[data-choice] select").all():
        choice.select_option(index=1)
    leave_by(page, "Next")
    if has_reasons:
        button(page, "Scout").tap()
        expect(page.get_by_role("spinbutton", name="Shooting")).to_have_value("4")
        leave_by(page, "Next")
        for reason in page.get_by_role("textbox", name="Justification for").all():
            reason.fill("In the backlands.")
    else:
        page.get_by_role("button", name="Raise").first.tap()
    leave_by(page, "Next")
    if ruleset in ("embers", "tide"):  # Their skills have another budget, and start folded.
        skills = page.locator(".level-group").last
        expect(skills.get_by_role("button", name="Raise").first).to_be_in_viewport()
        button(page, "Next").tap()
    leave_by(page, "Send to the GM")

    expect(page.get_by_text("has your sheet")).to_be_visible()
    sent = Character.objects.get(name="Iracema")
    assert (sent.status, sent.skills.count()) == (Status.SUBMITTED, 6 if has_reasons else 1)


def test_next_asks_for_one_missing_thing_at_a_time(screen, cast):
    page = recruit(screen, cast, "vingador")
    note, go_on = page.locator(".field-problem"), button(page, "Next")
    go_on.tap()
    expect(note).to_have_text("Give the character a name.")
    page.keyboard.type("Iracema")
    go_on.tap()
    button(page, "Medic").tap()
    page.get_by_label("Raise Stealth").tap()
    go_on.tap()
    expect(note).to_have_text("That is more points than you have.")
    assert faults_of(page) == []
    page.get_by_label("Lower Stealth").tap()
    go_on.tap()

    for skill in ("Athletics", "Endurance", "Awareness", "Medicine", "Composure", "Charisma"):
        go_on.tap()
        expect(note).to_contain_text(f"{skill} needs a justification")
        page.keyboard.type("At the hospital.")
    assert faults_of(page) == []
    go_on.dblclick()
    expect_step(page, "Details")
    assert faults_of(page) == []
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert Character.objects.get(name="Iracema").status == Status.DRAFT


def test_a_build_followed_by_send_asks_for_one_reason_and_shows_no_error(screen, cast):
    page = recruit(screen, cast, "vingador")
    page.get_by_label("Name", exact=True).fill("Iracema")
    to_step(page, "Points")
    button(page, "Scout").tap()
    send_sheet(page)
    expect(page.locator(".field-problem")).to_have_class(["field-problem warn"])
    expect(page.get_by_label("Justification for Stealth")).to_be_focused()


def test_the_last_step_shows_its_warnings_and_a_low_bar_on_a_small_phone(screen, cast):
    page = recruit(screen, cast, "embers", locale="pt-BR", viewport={"width": 360, "height": 640})
    page.get_by_label("Nome", exact=True).fill("Iracema")
    page.get_by_label("Classe").select_option(label="Brasante")
    button(page, "Avançar").tap()
    page.get_by_label("Aumentar Saber").tap()
    expect(page.locator("#save-state")).to_have_text("Salvo")
    height = page.locator(".builder-bar").bounding_box()["height"]
    page.get_by_role("link", name="Detalhes").tap()
    expect(page.get_by_text("Sobram 10 pontos")).to_be_in_viewport()
    assert page.locator(".builder-bar").bounding_box()["height"] == height


def test_a_typed_skill_is_added_by_enter_and_by_next(screen, cast):
    page = recruit(screen, cast, "mhanan")
    page.get_by_label("Name", exact=True).fill("Kael")
    button(page, "Next").tap()
    page.get_by_label("What is it called?").fill("Sword")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Raise Sword")).to_be_visible()
    page.get_by_label("What is it called?").fill("Bow")
    button(page, "Next").tap()
    expect(page.get_by_label("Raise Bow")).to_be_visible()


def test_back_a_reload_and_another_tab_keep_the_step_and_all_that_was_typed(screen, cast):
    page = recruit(screen, cast, "vingador")
    page.get_by_label("Name", exact=True).fill("Iracema")
    button(page, "Next").tap()
    button(page, "Spy").tap()
    button(page, "Next").tap()
    page.get_by_label("Justification for Charisma").fill("Sang on the radio.")

    page.reload()
    expect_step(page, "Reasons")
    expect(page.get_by_label("Justification for Charisma")).to_have_value("Sang on the radio.")
    page.go_back()
    expect(button(page, "Spy")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(page.get_by_label("Name", exact=True)).to_be_visible()
    page.get_by_label("Rank").fill("Cabo")
    expect(page.locator("#save-state")).to_have_text("Saved")

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Nationality").fill("Brazilian")
    expect(other.locator("#save-state")).to_have_text("Saved")
    page.get_by_label("Backstory").fill("Born in Recife.")
    expect(page.get_by_label("Nationality")).to_have_value("Brazilian")
    expect(page.locator("#save-state")).to_have_text("Saved")
    stored = Character.objects.get(name="Iracema", rank="Cabo", nationality="Brazilian")
    assert (stored.backstory, stored.level("persuasao")) == ("Born in Recife.", 7)


def test_a_returned_sheet_opens_at_the_gms_question(screen, cast):
    sent = submit_sheet(by=cast.ana, sheet=sheet_with())
    return_sheet(by=cast.gm, character_id=sent.id, comment="", by_skill={"frieza": "Why so calm?"})
    ana = screen(cast.ana, phone=True)
    ana.goto(url(cast, "characters:edit", sent.id))
    expect(ana.get_by_text("Why so calm?")).to_be_visible()
    expect(ana.get_by_text("See the comments on: Composure.")).to_be_in_viewport()


def test_a_veteran_goes_on_above_the_budget(screen, cast):
    draft = start_draft(by=cast.ana, sheet=sheet_with(), veteran=True)
    ana = screen(cast.ana, phone=True)
    ana.goto(url(cast, "characters:edit", draft.id) + "#points")
    expect(ana.locator(".builder-steps")).to_be_in_viewport()
    unfold(ana, "Social")
    ana.get_by_label("Raise Composure").tap()
    expect(ana.get_by_label("Points left")).to_have_text("−1")
    button(ana, "Next").tap()
    expect_step(ana, "Reasons")
    send_sheet(ana)
    expect(ana.get_by_text("has your sheet")).to_be_visible()


def test_an_approved_sheet_has_no_points_to_spend_and_is_done_from_any_step(screen, cast):
    iracema = enlist(cast)
    ana = screen(cast.ana, phone=True)
    ana.goto(url(cast, "characters:edit", iracema.id))
    expect(ana.locator(".builder-steps a")).to_have_text(["Who", "Reasons", "Details"])
    to_step(ana, "Reasons")
    button(ana, "jeep").tap()
    button(ana, "Done").tap()
    expect(ana.locator("#dossier")).to_contain_text("jeep")
