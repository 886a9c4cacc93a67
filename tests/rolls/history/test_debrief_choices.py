import pytest
from django.template.loader import render_to_string

from campaigns.games.sheets import Sheet
from characters.sheets.ledger import banked
from rolls.log.gate import seen_or_404
from tests.cast import signed_in
from tests.characters.story import enlist, url
from tests.rolls.test_any_game import playing, roll


def test_a_player_is_offered_only_the_skills_that_their_points_can_raise(db):
    cast = playing("vinte-lados")
    hero = enlist(cast, Sheet("Ari", skills={"vigor": 4, "forca": 4}))
    assert banked(hero) == 2
    page = signed_in(cast.ana).get(url(cast, "debrief:latest")).text
    offered = {key for key in cast.campaign.game.skills if f"raise/?skill={key}" in page}
    assert offered == cast.campaign.game.skills.keys() - {"vigor", "forca"}


@pytest.mark.parametrize(("name", "has_a_target"), [("vinte-lados", True), ("under", False)])
def test_the_debrief_gives_a_difficulty_only_where_it_is_the_target(db, name, has_a_target):
    cast = playing(name)
    test, skill = cast.campaign.rules.main.key, next(iter(cast.campaign.game.skills))
    entry = roll(cast, test, skill, cast.campaign.rules.middling_difficulty)
    seen = seen_or_404(cast.gm.viewer, cast.campaign.id, entry["id"])
    line = render_to_string("rolls/history/debrief_roll.html", {"roll": seen})
    assert line.count("<b>") == 1 + has_a_target
