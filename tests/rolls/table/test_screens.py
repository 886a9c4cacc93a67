"""What the table's pages hold for each seat."""

import re

import pytest

from campaigns.lib.personal_names import give_short_names
from campaigns.lib.refusals import Invalid
from characters.models import Character
from characters.points.deaths import record_death
from characters.points.missions import start_mission
from characters.sheets import npcs
from characters.sheets.short_names import set_short_name
from rolls.combat.conditions import set_condition
from rolls.log.clocks import clock_at
from rolls.models import Entry
from rolls.obstacles.board import board_of
from rolls.story import pieces, prepared_posts
from tests.cast import make_character, signed_in
from tests.rolls.combat.skirmish import table_of, url
from tests.rolls.obstacles.test_offers import GOAL, dialog, post
from tests.rolls.play import HIGH, LOW, ask, log_of, marsh, on_the_table, sneaking_past, try_it
from tests.rolls.story.telling import say, scene_for, texts


@pytest.mark.once
@pytest.mark.parametrize(
    ("full", "short"),
    [
        (["Sargento Benedito Alves", "Sargento Dalva de Souza"], ["Benedito", "Dalva"]),
        (["2º Ten. José da Silva", "Cabo JOSÉ Pereira", "Jose"], ["José", "Pereira", "Jose 2"]),
        (["Sebastião “Tião” Rocha", "Sargento", "★"], ["Tião", "Sargento", "★"]),
        (["Maximiliano Prado", "W" * 80, "W" * 79], ["Prado", "W" * 10, "WWWWWWW 2"]),
    ],
)
def test_a_short_name_skips_the_rank_and_is_never_anothers(full, short):
    give_short_names(people := [Character(name=name) for name in full])
    assert [each.short_name for each in people] == short


def test_a_player_chooses_her_short_name_but_not_a_comrades(cast):
    set_short_name(by=cast.ana, character_id=cast.driver.id, name="Ceição")
    assert [each.short_name for each in board_of(cast.gm).squad] == ["Ceição", "Tião"]
    with pytest.raises(Invalid, match="Tião already goes by that name"):
        set_short_name(by=cast.ana, character_id=cast.driver.id, name="TIAO")


def test_advice_on_the_squad_ends_when_the_mission_starts(cast):
    assert "nobody covers it" in table_of(cast.gm)
    start_mission(by=cast.gm, name="The bridge")
    assert "nobody covers it" not in table_of(cast.gm)


def test_the_next_step_is_the_mission_then_the_prepared_scene_and_in_plain_talk_none(cast):
    def step():
        steps = table_of(cast.gm).split('class="steps"')[1].split("</div>")[0]
        return " ".join(re.sub("<[^>]*>", "", steps.partition(">")[2]).split())

    assert step() == "Start a mission"
    start_mission(by=cast.gm, name="The bridge")
    road = scene_for(cast, name="The road", prepared=True)
    assert step() == "Open “The road”"
    post(cast.gm, "story:open_scene", road.id)
    assert step() == ""

    wire = on_the_table(cast, marsh())
    assert step() == ""
    assert "Round 1" not in table_of(cast.ana)
    try_it(cast.ana, wire, cast.driver, LOW, HIGH)
    assert step() == "Next round"
    assert "Round 1" in table_of(cast.ana)
    post(cast.gm, "table:next_round", round=clock_at(cast.campaign.id).round)
    try_it(cast.ana, wire, cast.driver, HIGH, LOW)
    assert step() == ""

    set_condition(by=cast.gm, character_id=cast.scout.id, condition="dazed", on=True, rounds=2)
    assert step() == "Next round"


def test_a_dead_characters_player_is_told_who_fell_and_can_still_write(cast):
    record_death(by=cast.gm, character_id=cast.driver.id, reason="A mine on the road.")
    assert "Conceição has fallen." in table_of(cast.ana)
    assert "A mine on the road." in table_of(cast.ana)
    post(cast.ana, "story:write", text="Avenge me!", **{"as": "out"})
    assert texts(cast.bia) == ["Avenge me!"]
    assert 'id="write"' not in table_of(cast.spectator)


def test_the_odds_of_a_contest_go_by_names_and_name_no_hidden_npc(cast):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    ask(cast, sneaking_past(sniper, concealed=False), cast.scout)
    ask(cast, sneaking_past(cast.sentry, concealed=False), cast.scout)
    page = table_of(cast.bia)
    assert "Tião wins" in page and "Sentinela wins" in page
    assert not re.search("Sniper|agent wins|reactor wins", page)


def test_requests_and_rolls_land_in_the_scene_that_is_looked_at(cast):
    cellar = scene_for(cast, cast.driver)
    offered = dialog(cast.gm, "table:ask", scene=cellar.id).text
    assert f'{cast.driver.id}" checked' in offered and f'{cast.scout.id}" checked' not in offered
    post(cast.gm, "table:ask", scene=cellar.id, characters=cast.driver.id, roll_now="1", **GOAL)
    post(cast.ana, "table:roll", scene=cellar.id, character=cast.driver.id, **GOAL)
    post(cast.ana, "table:roll_free", scene=cellar.id, expression="1d6")
    assert [entry.scene_id for entry in Entry.objects.all()] == [cellar.id] * 3
    assert log_of(cast.bia) == []


def test_a_whisper_whose_reader_was_unticked_stays_a_whisper(cast):
    post(cast.ana, "story:write", text="Psst.", whisper="true")
    assert (texts(cast.gm), texts(cast.bia)) == (["Psst."], [])


def test_what_a_prepared_scene_holds_is_off_the_dashboard_until_it_opens(cast):
    road = scene_for(cast, prepared=True)
    pieces.add_npcs(by=cast.gm, scene_id=road.id, name="Guard", levels={})
    post(cast.gm, "story:new_obstacle", road.id, name="The wire", reveal="true", **GOAL)
    prepared_posts.prepare_post(by=cast.gm, scene_id=road.id, text="Fog.")
    assert not re.search("Guard|The wire|Fog", table_of(cast.gm))
    post(cast.gm, "story:open_scene", road.id)
    assert all(each in table_of(cast.gm) for each in ("Guard", "The wire", "Fog."))
    assert "The wire" in table_of(cast.ana) and "Fog." not in table_of(cast.ana)


def test_a_long_list_shows_its_latest_and_the_rest_on_demand(cast):
    npcs.create_npcs(by=cast.gm, name="Guard", levels={}, count=20)
    page = table_of(cast.gm)
    assert (page.count('id="npc-'), "Show 13 more" in page) == (8, True)
    whole = signed_in(cast.gm).get(url(cast, "table:table"), {"more": "npcs"})
    assert whole.text.count('id="npc-') == 21


def test_a_player_has_one_big_button_and_the_other_requests_behind_it(cast):
    for skill in ("pilotagem", "atencao"):
        ask(cast, marsh(skill=skill), cast.driver)
    first, rest = table_of(cast.ana).split('id="also-asked"')
    assert "Roll Piloting" in first and "Roll Awareness" in rest


def test_a_stale_edit_is_refused_and_a_scene_outside_ones_cast_does_not_exist(cast):
    said = say(cast.ana, "One.")
    post(cast.ana, "story:change", said.id, text="Two.", edits=0)
    assert post(cast.ana, "story:change", said.id, text="Three.", edits=0).status_code == 409
    cellar = {"scene": scene_for(cast, cast.driver).id}
    for route in ("table:table", "story:page"):
        assert signed_in(cast.bia).get(url(cast, route), cellar).status_code == 404


def test_a_reveal_in_a_scene_apart_says_who_will_see_it(cast):
    cellar = scene_for(cast, cast.driver)
    post(cast.gm, "table:roll_free", scene=cellar.id, expression="1d6", visibility="secret")
    roll = Entry.objects.get()
    assert "Those in its scene will see" in dialog(cast.gm, "table:rule", roll.id, reveal="").text
    post(cast.gm, "table:rule", roll.id, ruling="reveal")
    assert "Everyone will see" in dialog(cast.gm, "table:rule", roll.id, reveal="").text
