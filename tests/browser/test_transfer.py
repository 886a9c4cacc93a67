import re
import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from campaigns.web.pages import link
from characters.models import Character
from characters.sheets.building import sheet_of
from characters.sheets.catalogue import skills_of
from characters.sheets.checking import BACKSTORY_LIMIT, KIT_LIMIT, REASON_LIMIT
from characters.sheets.house_rules import OWN_SKILLS_LIMIT
from characters.transfer import limits
from characters.transfer.paper import lay_out
from tests.browser.inspection import faults_of
from tests.cast import make_character
from tests.characters.transfer.reading import xlsx

pytestmark = pytest.mark.once

SENTENCE = "Cresceu na oficina do pai, em Santos, e aos doze anos já desmontava motores. "


def test_a_player_mends_a_pasted_sheet_imports_it_and_copies_it_for_the_forum(screen, cast):
    page = screen(cast.ana, phone=True, permissions=["clipboard-read"])
    page.goto(link("transfer:import", cast.ana))
    pasted = page.get_by_label("Or paste the sheet")
    pasted.fill("nome - Luz\nfrieza 2,5")
    page.get_by_role("button", name="Read and preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    expect(pasted).to_have_value("nome - Luz\nfrieza 2,5")

    pasted.fill("nome - Luz\naltura 180\nfrieza 2 (naufragou)")
    page.get_by_role("button", name="Read and preview").click()
    expect(page.get_by_text("“altura: 180” was left out")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Composure").fill("3")
    expect(page.get_by_text("2 of 32 points")).to_be_hidden()
    assert faults_of(page) == []
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.get_by_text("1 sheet imported.")).to_be_visible()

    page.goto(link("transfer:export", cast.ana, Character.objects.get(name="Luz").id))
    page.get_by_role("button", name="Copy for the forum").click()
    assert "[b]Composure:[/b] 3" in page.evaluate("navigator.clipboard.readText()")


def test_the_gm_uploads_a_squad_and_hands_out_the_sheets(screen, cast):
    page = screen(cast.gm)
    page.goto(link("transfer:import", cast.gm))
    book = xlsx({"Plan1": [["Nome", "Luz", "Raio"], ["Frieza", 4, 2]]})
    upload = {"name": "squad.xlsx", "mimeType": "application/octet-stream", "buffer": book}
    page.get_by_label("Choose a file").set_input_files(upload)
    page.get_by_role("button", name="Read and preview").click()
    page.get_by_role("region", name="Luz").get_by_label("Player").select_option(label="ana")
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.get_by_role("alert")).to_contain_text("Choose who plays “Raio”")
    page.get_by_role("region", name="Raio").get_by_label("Player").select_option(label="bia")
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.get_by_text("2 sheets imported.")).to_be_visible()
    assert Character.objects.get(name="Raio").player == cast.bia


def test_the_largest_squad_is_confirmed_with_a_level_added_to_its_last_sheet(screen, cast):
    page = screen(cast.ana)
    page.goto(link("transfer:import", cast.ana))
    squad = "".join(f"Nome: Recruta {number}\nFrieza 1\n" for number in range(limits.SHEETS))
    page.get_by_label("Or paste the sheet").fill(squad)
    page.get_by_role("button", name="Read and preview").click()
    last = page.get_by_role("region", name="Recruta 49")
    last.get_by_text("Other skills").click()
    last.get_by_label("Medicine").fill("2")
    page.get_by_role("button", name="Confirm the import").click()
    expect(page.get_by_text("50 sheets imported.")).to_be_visible()
    assert Character.objects.get(name="Recruta 49").level("medicina") == 2


def fullest_character(cast, own_skills=0, backstory=SENTENCE * 7):
    cast.campaign.own_skills = [
        {"key": f"own{number}", "name": f"Armas pesadas de campanha {number}", "group": "combat"}
        for number in range(own_skills)
    ]
    cast.campaign.save()
    levels = dict.fromkeys(skills_of(cast.campaign), 10)
    character = make_character(cast.campaign, SENTENCE, levels, cast.ana)
    character.skills.update(justification=(SENTENCE * 20)[:REASON_LIMIT])
    specialties = [f"{SENTENCE[:38]}{number}" for number in range(10)]
    character.skills.filter(key__in=["pilotagem", "idioma", "sobrevivencia"]).update(
        specialties=specialties
    )
    kit = (f"{SENTENCE}\n" * 99)[:KIT_LIMIT]
    Character.objects.filter(id=character.id).update(
        backstory=backstory, equipment=kit, notes=kit, rank=SENTENCE, nationality=SENTENCE
    )
    return character


def printed_pages(page, url):
    """Also checks that the first page cuts nothing off to be one page."""
    page.goto(url)
    page.evaluate("document.fonts.ready")
    pdf = page.pdf(prefer_css_page_size=True)
    page.set_viewport_size({"width": 695, "height": 1040})  # A4 within its margins
    page.emulate_media(media="print")
    cut_off = page.eval_on_selector_all(
        ".front, .front :is(.short-story, .ruled, .reason, .eyebrow, .skill-name, dd)",
        """parts => parts
            .filter(p => p.scrollHeight > p.clientHeight + 4 || p.scrollWidth > p.clientWidth)
            .map(p => p.textContent)""",
    )
    assert cut_off == []
    assert re.search(rb"/MediaBox \[0 0 59[45]\.?\d* 84[12]", pdf)
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_a_blank_sheet_prints_on_one_page(screen, cast):
    assert printed_pages(screen(cast.ana), link("transfer:blank", cast.ana)) == 1


@pytest.mark.parametrize("own_skills", [0, 2, 12, OWN_SKILLS_LIMIT])
def test_the_fullest_sheet_prints_on_one_page(screen, cast, own_skills):
    url = link("transfer:print", cast.ana, fullest_character(cast, own_skills).id)
    assert printed_pages(screen(cast.ana, locale="pt-BR"), url) == 1


def test_a_long_backstory_follows_on_its_own_pages(screen, cast):
    story = (f"{SENTENCE * 8}\n\n" * 40)[:BACKSTORY_LIMIT]
    url = link("transfer:print", cast.ana, fullest_character(cast, backstory=story).id)
    page = screen(cast.ana, phone=True)
    page.goto(url)
    expect(page.locator(".front")).to_contain_text("See the attached pages.")
    assert 5 <= printed_pages(page, url) <= 8


def driver_with(cast, **fields):
    Character.objects.filter(id=cast.driver.id).update(**fields)
    return link("transfer:print", cast.ana, cast.driver.id)


def printed_text(page, url):
    page.goto(url)
    page.evaluate("document.fonts.ready")
    pdf = page.pdf(prefer_css_page_size=True)
    reader = ["pdftotext", "-layout", "-", "-"]
    return subprocess.run(reader, input=pdf, capture_output=True, check=True).stdout.decode()


def test_a_backstory_takes_all_the_room_that_the_page_has_left(screen, cast):
    page = screen(cast.ana, locale="pt-BR")
    in_paragraphs = "\n\n".join([(SENTENCE * 2)[:126]] * 4) + "..."
    assert len(in_paragraphs) == 513
    assert printed_pages(page, driver_with(cast, backstory=in_paragraphs)) == 1
    assert printed_pages(page, driver_with(cast, backstory=SENTENCE * 18)) == 1


@pytest.mark.parametrize("own_skills", [0, 2, 12, 13, OWN_SKILLS_LIMIT])
def test_the_longest_backstory_that_stays_on_the_page_is_not_cut(screen, cast, own_skills):
    character = fullest_character(cast, own_skills)
    sheet = sheet_of(character, cast.ana)
    stories = ("\n".join([SENTENCE] * lines) for lines in range(40, 0, -1))
    story = next(
        each
        for each in stories
        if lay_out(cast.campaign, replace(sheet, backstory=each)).story_fits
    )
    Character.objects.filter(id=character.id).update(backstory=story)
    assert printed_pages(screen(cast.ana), link("transfer:print", cast.ana, character.id)) == 1


def test_a_long_rank_prints_whole_and_a_longer_one_is_offered_in_the_annex(screen, cast):
    page = screen(cast.ana)
    assert "Segundo-Tenente da Reserva" in printed_text(
        page, driver_with(cast, rank="Segundo-Tenente da Reserva")
    )
    expect(page.get_by_text("Some texts were shortened")).to_have_count(0)

    page.goto(driver_with(cast, rank=SENTENCE.strip()))
    page.get_by_role("link", name="Add them in full, in an annex").click()
    expect(page.locator(".attached")).to_contain_text(SENTENCE.strip())


def test_the_browsers_own_print_on_the_sheet_gives_the_same_pages_as_the_button(screen, cast):
    url = driver_with(cast, backstory=SENTENCE * 40, notes="Owes the sergeant.")
    for member in (cast.ana, cast.bia):
        page = screen(member)
        paper = printed_text(page, url)
        assert printed_text(page, link("characters:sheet", member, cast.driver.id)) == paper
        assert ("Owes the sergeant." in paper) == (member == cast.ana)
        expect(page.locator(".front")).to_be_hidden()
