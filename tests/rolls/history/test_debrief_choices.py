from campaigns.games.sheets import Sheet
from characters.sheets.ledger import banked
from tests.cast import signed_in
from tests.characters.story import enlist, url
from tests.rolls.test_any_game import playing


def test_a_player_is_offered_only_the_skills_that_their_points_can_raise(db):
    cast = playing("vinte-lados")
    hero = enlist(cast, Sheet("Ari", skills={"vigor": 4, "forca": 4}))
    assert banked(hero) == 2
    page = signed_in(cast.ana).get(url(cast, "debrief:latest")).text
    offered = {key for key in cast.campaign.game.skills if f"raise/?skill={key}" in page}
    assert offered == cast.campaign.game.skills.keys() - {"vigor", "forca"}
