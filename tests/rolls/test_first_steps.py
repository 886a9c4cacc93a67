"""A new campaign shows its GM one true next step at a time, until the first request."""

import re

import pytest

from campaigns.group.front_page import write_front_page
from campaigns.models import Member, Role
from campaigns.web.pages import link
from characters.points.missions import start_mission
from characters.sheets.building import submit_sheet
from characters.sheets.review import approve
from tests.cast import make_character, make_seat, signed_in
from tests.characters.story import sheet_with


@pytest.fixture
def gm(cast):
    signed_in(cast.gm).post("/campaigns/new/", {"name": "Montese", "ruleset": "vingador"})
    return Member.objects.get(campaign__name="Montese")


def step_of(member):
    table = signed_in(member).get(link("table:table", member)).text
    return "".join(re.findall(r'id="first-step-(\w+)"', table))


def send(gm, route, **fields):
    return signed_in(gm).post(link(route, gm), fields)


def skip(gm, *steps):
    for step in steps:
        assert send(gm, "campaigns:pass_over_step", step=step).status_code == 302


def test_each_step_goes_away_once_it_is_done(gm):
    assert step_of(gm) == "premise"
    write_front_page(by=gm, premise="Italy, 1944.", pace="", picture_ids=[])
    make_seat(gm.campaign, "dora", Role.SPECTATOR)
    assert step_of(gm) == "invitation"
    caio = make_seat(gm.campaign, "caio")
    assert (step_of(gm), step_of(caio)) == ("sheets", "")
    first, second = (submit_sheet(by=caio, sheet=sheet_with(name=name)) for name in ("Ivo", "Zé"))
    approve(by=gm, character_id=first.id)
    assert step_of(gm) == "sheets"
    approve(by=gm, character_id=second.id)
    assert step_of(gm) == "mission"
    start_mission(by=gm, name="The bridge")
    assert step_of(gm) == "scene"
    send(gm, "story:new_scene", name="The cellar", prepared="true")
    assert step_of(gm) == "scene"
    send(gm, "story:new_scene", name="The road")
    assert step_of(gm) == "request"


def test_a_gm_who_asks_for_a_roll_at_once_is_not_led_any_more(gm):
    ivo = make_character(gm.campaign, "Ivo", {"frieza": 3}, make_seat(gm.campaign, "caio"))
    asked = send(gm, "table:ask", characters=ivo.id, test="goal", skill="frieza", difficulty=3)
    assert (asked.status_code, step_of(gm)) == (302, "")


def test_a_step_that_is_skipped_twice_takes_no_other_with_it(gm):
    skip(gm, "premise", "premise")
    assert step_of(gm) == "invitation"
    assert send(gm, "campaigns:pass_over_step", step="lunch").status_code == 422


def test_the_first_roll_is_offered_only_once_somebody_can_roll_and_is_the_last_step(gm):
    skip(gm, "premise", "invitation", "sheets", "mission", "scene")
    assert step_of(gm) == ""
    make_character(gm.campaign, "Ivo", {}, gm)
    assert step_of(gm) == "request"
    skip(gm, "request")
    assert step_of(gm) == ""


def test_an_older_campaign_has_no_first_steps(cast):
    assert step_of(cast.gm) == ""


def test_inviting_players_again_shows_the_same_link(gm):
    first, again = (send(gm, "campaigns:invite_players")["Location"] for _tap in range(2))
    assert first == again
    assert "/join/" in signed_in(gm).get(first).text
