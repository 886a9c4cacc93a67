import pytest

from characters.models import Purchase
from characters.points.evolution import return_purchase
from characters.points.missions import close_mission, start_mission
from rolls.checks.rolling import roll
from rolls.checks.terms import Terms
from rolls.obstacles.rulings import reveal, void
from tests.cast import signed_in
from tests.characters.story import play_mission, propose, url


def rolled(by, character, note, skill="frieza", **terms):
    terms = Terms(**{"test": "goal", "difficulty": 3} | terms, skill=skill)
    return roll(by=by, character_id=character.id, terms=terms, note=note)


@pytest.fixture
def rolls(cast):
    """A closed mission. Each roll's note names it."""
    rolled(cast.ana, cast.driver, "roll-before")
    mission = start_mission(by=cast.gm, name="Ponte")
    contest = {"test": "contest", "difficulty": None, "reactor_id": cast.driver.id}
    made = {
        "public": rolled(cast.ana, cast.driver, "roll-public"),
        "private": rolled(cast.ana, cast.driver, "roll-private", visibility="private"),
        "blind": rolled(cast.gm, cast.driver, "roll-blind", visibility="blind"),
        "secret": rolled(cast.gm, cast.driver, "roll-secret", visibility="secret"),
        "defence": rolled(
            cast.gm, cast.sentry, "roll-defence", "intimidacao", reactor_skill="frieza", **contest
        ),
        "voided": rolled(cast.ana, cast.driver, "roll-voided"),
        "elsewhere": rolled(cast.ana, cast.driver, "roll-elsewhere", "atencao"),
        "mate": rolled(cast.bia, cast.scout, "roll-mate"),
    }
    void(by=cast.gm, entry_id=made["voided"].id)
    close_mission(by=cast.gm, mission_id=mission.id)
    return made


def dialog(cast):
    return url(cast, "debrief:propose", cast.driver.id) + "?skill=frieza"


def shown(member, page, rolls):
    text = signed_in(member).get(page).text
    return {name for name in ("before", *rolls) if f"roll-{name}" in text}


def test_the_gm_sees_the_missions_rolls_with_that_skill_beside_the_proposal(cast, rolls):
    propose(cast.driver, "frieza", 5)
    expected = {"public", "private", "blind", "secret", "defence"}
    assert shown(cast.gm, url(cast, "debrief:latest"), rolls) == expected


def test_a_player_may_cite_only_the_rolls_that_they_can_see(cast, rolls):
    assert shown(cast.ana, dialog(cast), rolls) == {"public", "private", "defence"}
    citable = {str(rolls[name].id) for name in ("public", "private", "defence")}
    wish, ana = {"level": 5, "justification": "Kept calm."}, signed_in(cast.ana)

    for unseen in ("blind", "secret"):
        assert ana.post(dialog(cast), wish | {"rolls": rolls[unseen].id}).status_code == 422
    ana.post(dialog(cast), wish | {"rolls": list(citable)})

    assert set(Purchase.objects.get().cited_rolls) == citable


def test_a_blind_roll_can_be_cited_once_it_is_revealed(cast, rolls):
    reveal(by=cast.gm, entry_id=rolls["blind"].id)
    assert "blind" in shown(cast.ana, dialog(cast), rolls)


def test_a_citation_shows_nobody_a_roll_that_is_not_theirs_to_see(cast, rolls):
    cited = [rolls[name].id for name in ("public", "private", "blind", "secret")]
    propose(cast.driver, "frieza", 5, cited_rolls=cited)
    page = url(cast, "debrief:latest")

    assert shown(cast.ana, page, rolls) == {"public", "private"}
    assert shown(cast.bia, page, rolls) == {"public"}


def test_a_returned_purchase_tells_only_its_player_why_and_reopens_as_it_was(cast):
    play_mission(cast)
    purchase = propose(cast.driver, "frieza", 5, "Kept calm.")
    return_purchase(by=cast.gm, purchase_id=purchase.id, comment="You ran away.")
    page = url(cast, "debrief:latest")

    assert "You ran away." in signed_in(cast.ana).get(page).text
    assert "You ran away." not in signed_in(cast.bia).get(page).text
    assert "Kept calm." in signed_in(cast.ana).get(dialog(cast)).text


def test_a_proposal_from_an_earlier_mission_still_waits_at_the_latest_debrief(cast):
    play_mission(cast, "First")
    propose(cast.driver, "frieza", 5, "From long ago.")
    play_mission(cast, "Second")
    assert "From long ago." in signed_in(cast.gm).get(url(cast, "debrief:latest")).text


def test_a_running_mission_has_no_debrief(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    assert signed_in(cast.gm).get(url(cast, "debrief:mission", mission.id)).status_code == 404
