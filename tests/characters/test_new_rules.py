"""Changing a game never rewrites a sheet."""

import re

import pytest
from django.urls import reverse

from campaigns.games.sheets import Sheet
from campaigns.models import Campaign
from characters.models import Character
from characters.points.corrections import correct_sheet
from characters.points.missions import close_mission, start_mission
from characters.sheets import powers
from characters.sheets.building import start_draft
from characters.sheets.new_rules import effects_on_sheets
from characters.sheets.npcs import create_npc
from characters.sheets.state import roster_of
from rolls.obstacles.changing_game import change_game, under_another_game
from tests.cast import signed_in
from tests.characters.story import enlist, rewrite
from tests.characters.test_parts import GUST, LIA, changed, playing, read
from tests.rolls.game_form.filling import confirmation

pytestmark = pytest.mark.django_db

WITH_POINTS = ("start = 20", "start = 20\npoints = 210")
LOWER_START = ("start = 20", "start = 10\npoints = 210")
DEARER = ("start = 20", 'start = 20\npoints = 210\ncosts = "1 + nível / 50"')


@pytest.fixture
def cast():
    return playing("porao", *WITH_POINTS)


@pytest.fixture
def rui(cast):
    return enlist(cast, Sheet("Rui", skills={"corpo": 55, "porte": 70, "escutar": 5}))


def totals(page):
    return re.findall(r"<dt>(?:Points granted|In skills|Banked points)</dt><dd>(\d+)", page)


def test_a_lower_start_lowers_nobody_who_is_in_play(cast, rui):
    rat = create_npc(by=cast.gm, name="Rato", levels={})
    before = read(cast.ana, "characters:record", rui)
    change_game(by=cast.gm, game_file=changed("porao", *LOWER_START))
    roster = roster_of(cast.campaign.id)
    assert [roster[each.id].level("arquivos") for each in (rui, rat)] == [20, 20]
    after = read(cast.ana, "characters:record", rui)
    assert after.count('class="record-line') == before.count('class="record-line')
    assert Character.objects.get(id=start_draft(by=cast.bia).id).level("arquivos") == 10


@pytest.mark.parametrize("change", [LOWER_START, DEARER])
def test_no_change_of_rules_alters_a_total_of_points_past_or_present(cast, rui, change):
    mission = start_mission(by=cast.gm, name="O sótão")
    close_mission(by=cast.gm, mission_id=mission.id, dead=[])
    past = reverse("characters:record_after", args=[cast.campaign.id, rui.id, mission.id])
    start_mission(by=cast.gm, name="O poço")
    correct_sheet(by=cast.gm, character_id=rui.id, levels={"porte": 75}, reason="Errei.")

    def both():
        pages = signed_in(cast.ana).get(past).text, read(cast.ana, "characters:record", rui)
        return list(map(totals, pages))

    assert both() == [["210", "70", "140"], ["215", "75", "140"]]
    change_game(by=cast.gm, game_file=changed("porao", *change))
    assert both() == [["210", "70", "140"], ["215", "75", "140"]]
    shown = {line.key: line.level for line in signed_in(cast.ana).get(past).context["lines"]}
    assert shown.get("arquivos", Campaign.objects.get(id=rui.campaign_id).rules.sheet.start) == 20


def test_a_record_counts_from_the_level_that_the_sheet_started_at(cast, rui):
    change_game(by=cast.gm, game_file=changed("porao", *LOWER_START))
    correct_sheet(by=cast.gm, character_id=rui.id, levels={"vontade": 25}, reason="Errei.")
    record = read(cast.ana, "characters:record", rui)
    for line in ("Corpo 20 → 55", "Escutar 20 → 5", "Vontade 20 → 25"):
        assert line in record
    assert " 0 → " not in record


def test_powers_and_fields_that_the_game_drops_stay_on_the_sheet():
    cast = playing("coroa")
    sheet = Sheet(**LIA | {"choices": {"classe": "soldado"}, "powers": ["brasa"]})
    lia = enlist(cast, sheet)
    powers.add_power(by=cast.gm, character_id=lia.id, own=GUST)
    change_game(by=cast.gm, game_file=changed("porao"))
    rewrite(Character.objects.get(id=lia.id), rank="Cabo")
    held = roster_of(cast.campaign.id)[lia.id].figure.powers
    assert {key: power.damage for key, power in held.items()} == {"rajada": "", "brasa": ""}
    assert "<strong>Age</strong>" in read(cast.ana, "characters:sheet", lia)
    change_game(by=cast.gm, game_file=changed("coroa"))
    figure = roster_of(cast.campaign.id)[lia.id].figure
    assert (figure.powers["rajada"].damage, figure.maximum("mana")) == ("1d4 + Saber", 9)


def test_the_gm_is_told_what_changes_on_each_sheet(cast, rui):
    start_draft(by=cast.bia, sheet=Sheet("Eva", skills={"corpo": 99, "porte": 99, "escutar": 60}))
    file = changed("porao", *LOWER_START, "/ 10", "/ 5", 'max = "vontade"', 'max = "2 * vontade"')
    campaign = Campaign.objects.get(id=cast.campaign.id)
    effects = dict(effects_on_sheets(campaign, under_another_game(campaign, game_file=file)))
    assert effects["Rui"] == [
        "Keeps the levels that it started with: Vontade 20, Arquivos 20.",
        "Hit points: 12 → 25",
        "Sanidade: 20 → 40",
    ]
    assert effects["Eva"] == [
        "It is not approved yet, so it starts from the new levels: "
        "Vontade 20 → 10, Arquivos 20 → 10.",
        "Hit points: 19 → 39",
        "This sheet spends 228 points, and the budget is 210.",
    ]


def test_a_change_is_saved_only_once_the_gm_has_seen_what_it_does_now(cast, rui):
    def save(fields):
        address = reverse("games:edit", args=[cast.campaign.id])
        return confirmation(signed_in(cast.gm).post(address, fields, HTTP_HX_REQUEST="true"))

    def hit_points():
        return roster_of(cast.campaign.id)[rui.id].max_hit_points

    file = changed("porao", *WITH_POINTS, "/ 10", "/ 5")
    shown = save({"changed": file, "opened": changed("porao", *WITH_POINTS)})
    assert shown["seen"] and hit_points() == 12
    correct_sheet(by=cast.gm, character_id=rui.id, levels={"porte": 75}, reason="Errei.")
    shown_again = save(shown)
    assert shown_again["seen"] != shown["seen"] and hit_points() == 13
    assert save(shown_again) == {} and hit_points() == 26
