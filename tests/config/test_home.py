import re

from campaigns.actions import action
from characters.sheets.ledger import Kind, banked, write_entry
from config.demo.campaign import make_demo
from tests.cast import make_character, signed_in
from tests.rolls.play import ask, marsh


def award(cast, points):
    action(lambda by: write_entry(by, cast.driver, Kind.AWARD, points=points))(by=cast.gm)


def keep_button(browser):
    return re.search(r'action="([^"]*keep-points[^"]*)"', browser.get("/").text)[1]


def test_home_speaks_of_each_campaign_in_its_games_words(db):
    gm = make_demo("twenty", rolls=0).campaign.members.get(role="gm")
    assert "Between adventures" in signed_in(gm).get("/", headers={"Accept-Language": "en"}).text


def test_the_browser_keeps_no_copy_of_home_to_show_after_back(cast):
    assert "no-store" in signed_in(cast.ana).get("/").get("Cache-Control", "")


def test_a_gm_is_told_of_a_request_for_their_own_character_and_no_other(cast):
    own = make_character(cast.campaign, "Capitão", {"atletismo": 3}, cast.gm)
    ask(cast, marsh(), own, cast.driver)

    home = signed_in(cast.gm).get("/").text

    assert "for Capitão" in home and "for Conceição" not in home


def test_a_player_keeps_her_points_and_is_reminded_only_when_she_earns_more(cast):
    ana = signed_in(cast.ana)
    award(cast, 4)

    ana.post(keep_button(ana))

    assert "to spend" not in ana.get("/").text and banked(cast.driver) == 4
    award(cast, 3)
    assert "Conceição has 7 points to spend" in ana.get("/").text


def test_keeping_from_an_earlier_page_does_not_hide_a_newer_award(cast):
    ana = signed_in(cast.ana)
    award(cast, 4)
    earlier = keep_button(ana)
    award(cast, 3)

    ana.post(earlier)

    assert "Conceição has 7 points to spend" in ana.get("/").text
