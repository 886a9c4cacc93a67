import pytest

from campaigns.lib.refusals import Conflict, Invalid
from characters.models import Status
from characters.sheets import house_rules
from characters.sheets.building import save_sheet, send_for_approval, start_draft, submit_sheet
from characters.sheets.ledger import Kind, banked
from characters.sheets.review import approve, return_sheet
from tests.cast import DRIVER, signed_in
from tests.characters.story import sheet_with, url


@pytest.fixture
def sent(cast):
    return submit_sheet(by=cast.ana, sheet=sheet_with())


def test_a_returned_sheet_shows_its_player_the_comment_beside_the_skill(cast, sent):
    verdict = {"verdict": "return", "comment": "Almost.", "comment.mecanica": "Seven, from a bus?"}
    signed_in(cast.gm).post(url(cast, "characters:review", sent.id), verdict)

    builder = signed_in(cast.ana).get(url(cast, "characters:edit", sent.id)).text

    assert "Almost." in builder
    assert "Seven, from a bus?" in builder.split('data-skill="mecanica"')[-1].split("</li>")[0]


def test_the_gms_comments_never_reach_the_rest_of_the_table(cast, sent):
    return_sheet(
        by=cast.gm, character_id=sent.id, comment="Too much", by_skill={"frieza": "Why so"}
    )
    bia, page = signed_in(cast.bia), url(cast, "characters:sheet", sent.id)
    assert bia.get(page).status_code == 404

    send_for_approval(by=cast.ana, character_id=sent.id)
    approve(by=cast.gm, character_id=sent.id)

    shown = bia.get(page).text
    assert "Iracema" in shown
    assert "Too much" not in shown
    assert "Why so" not in shown


def test_returning_needs_a_comment(cast, sent):
    with pytest.raises(Invalid, match="what the player should change"):
        return_sheet(by=cast.gm, character_id=sent.id)


def test_the_gm_approves_only_the_version_that_was_read(cast, sent):
    save_sheet(
        by=cast.gm, character_id=sent.id, revision=sent.revision, sheet=sheet_with(rank="Cabo")
    )
    with pytest.raises(Conflict, match="changed while"):
        approve(by=cast.gm, character_id=sent.id, revision=sent.revision)


def test_a_sheet_is_approved_once(cast, sent):
    assert approve(by=cast.gm, character_id=sent.id).status == Status.APPROVED
    with pytest.raises(Conflict):
        approve(by=cast.gm, character_id=sent.id)
    assert sent.ledger.filter(kind=Kind.OPENING).count() == 1


def test_a_budget_lowered_during_review_stops_the_approval_and_says_why(cast, sent):
    house_rules.set_points(by=cast.gm, budget=30, cap=10, award=4, trusts_purchases=False)
    with pytest.raises(Invalid, match="the budget is 30"):
        approve(by=cast.gm, character_id=sent.id)


def test_a_veteran_comes_in_above_the_budget_as_an_opening_entry(cast):
    sheet = sheet_with(DRIVER | {"carisma": 6}, unspent=2)
    veteran = start_draft(by=cast.ana, sheet=sheet, veteran=True)
    send_for_approval(by=cast.ana, character_id=veteran.id)
    review = signed_in(cast.gm).get(url(cast, "characters:sheet", veteran.id))
    assert "38 points in skills and 2 banked" in review.text

    approve(by=cast.gm, character_id=veteran.id)

    opening = veteran.ledger.first()
    assert (opening.kind, opening.points, banked(veteran)) == (Kind.VETERAN, 40, 2)


def test_a_recruit_cannot_bring_banked_points(cast):
    recruit = submit_sheet(by=cast.ana, sheet=sheet_with(unspent=9))
    assert banked(approve(by=cast.gm, character_id=recruit.id)) == 0
