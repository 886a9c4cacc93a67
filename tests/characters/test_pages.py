import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.games.sheets import Sheet
from campaigns.slices import forget_everything
from characters.points.missions import start_mission
from characters.sheets.building import start_draft, submit_sheet
from characters.sheets.ledger import Kind
from characters.sheets.review import return_sheet
from tests.cast import make_cast, signed_in
from tests.characters.story import buy, enlist, play_mission, propose, sheet_with, url
from tests.seeing import waiting_for

TRICK = "<b id=trick>"


@pytest.fixture(params=["vingador", "mhanan"])
def lived(request, db):
    """A table of either game with a hero, a death, a closed mission and markup in every text."""
    cast = make_cast(request.param, driver={}, scout={})
    skill = {"vingador": "pilotagem", "mhanan": "fr"}[request.param]
    texts = dict.fromkeys(("name", "backstory", "rank", "nationality", "equipment"), TRICK)
    reasons = {"justifications": {skill: TRICK}, "citations": {skill: TRICK}}
    cast.hero = enlist(cast, Sheet(skills={skill: 2}, notes="A spy", **texts, **reasons))
    cast.mission = play_mission(cast, TRICK, dead=[cast.scout])
    return cast


def pages_for_all(cast):
    return [
        url(cast, "characters:list"),
        url(cast, "characters:sheet", cast.hero.id),
        url(cast, "characters:sheet", cast.scout.id),
        url(cast, "characters:record", cast.hero.id),
        url(cast, "characters:record_after", cast.hero.id, cast.mission.id),
        url(cast, "characters:missions"),
        url(cast, "debrief:latest"),
        url(cast, "debrief:mission", cast.mission.id),
    ]


def pages_for_the_gm(cast):
    of_the_hero = ("correct", "death", "hand_over")
    return [
        *(url(cast, f"characters:{name}", cast.hero.id) for name in of_the_hero),
        url(cast, "characters:undo", cast.scout.id, cast.scout.ledger.get(kind=Kind.DEATH).id),
        url(cast, "characters:prepare_mission"),
        url(cast, "characters:start_mission"),
        url(cast, "characters:edit_mission", cast.mission.id),
        url(cast, "characters:close_mission", cast.mission.id),
        url(cast, "characters:house_rules"),
    ]


def test_every_page_opens_for_whom_it_should_and_text_stays_text(lived):
    builder = url(lived, "characters:edit", lived.hero.id)
    open_to = [
        (lived.gm, [*pages_for_all(lived), *pages_for_the_gm(lived), builder]),
        (lived.ana, [*pages_for_all(lived), builder]),
        (lived.spectator, pages_for_all(lived)),
    ]
    for member, pages in open_to:
        client = signed_in(member)
        for page in open_to[0][1]:
            answer = client.get(page)
            assert answer.status_code == (200 if page in pages else 403), page
            assert TRICK not in answer.text, page


def test_a_player_cannot_post_what_is_the_gms(lived):
    house = ("set_points", "set_borrowing", "move_skills", "add_skill", "change_skill")
    paths = [url(lived, f"characters:{name}") for name in house]
    paths += [url(lived, "characters:review", lived.hero.id), *pages_for_the_gm(lived)[:-1]]
    ana = signed_in(lived.ana)
    assert {ana.post(path).status_code for path in paths} == {403}


def test_private_notes_are_on_no_page_of_another_player(lived):
    assert "A spy" in signed_in(lived.gm).get(url(lived, "characters:sheet", lived.hero.id)).text
    bia = signed_in(lived.bia)
    assert not [page for page in pages_for_all(lived) if "A spy" in bia.get(page).text]


def test_npcs_have_no_sheet_page(cast):
    gm = signed_in(cast.gm)
    assert "Sentinela" not in gm.get(url(cast, "characters:list")).text
    assert gm.get(url(cast, "characters:sheet", cast.sentry.id)).status_code == 404


def test_the_sheet_as_it_stood_counts_a_purchase_approved_during_the_next_mission(cast):
    hero, first = enlist(cast), play_mission(cast, "First")
    late = propose(hero, "frieza", 5)
    second = start_mission(by=cast.gm, name="Second")
    gm = signed_in(cast.gm)
    gm.post(url(cast, "characters:approve_purchase", late.id))
    gm.post(url(cast, "characters:close_mission", second.id))
    buy(cast, hero, "frieza", 8)

    def after(mission):
        sheet = gm.get(url(cast, "characters:record_after", hero.id, mission.id)).context["sheet"]
        return sheet.skills["frieza"], sheet.unspent

    assert (after(first), after(second)) == ((5, 3), (8, 4))


def test_the_memorial_tells_how_they_fell_and_offers_their_player_a_replacement(cast):
    start_mission(by=cast.gm, name="Montese")
    signed_in(cast.gm).post(url(cast, "characters:death", cast.scout.id), {"reason": "A mine."})
    page = url(cast, "characters:sheet", cast.scout.id)

    for words in ("Fell in “Montese”.", "A mine.", "Make a replacement"):
        assert words in signed_in(cast.bia).get(page).text
    assert "Make a replacement" not in signed_in(cast.ana).get(page).text


def test_the_gm_hands_a_sheet_to_another_player(cast):
    signed_in(cast.gm).post(
        url(cast, "characters:hand_over", cast.scout.id), {"player": cast.ana.id}
    )
    assert set(cast.ana.characters.all()) == {cast.driver, cast.scout}


def test_each_person_is_told_what_waits_for_them(cast):
    play_mission(cast)
    propose(cast.driver, "frieza", 5)
    start_draft(by=cast.ana)
    submit_sheet(by=cast.bia, sheet=sheet_with())
    returned = submit_sheet(by=cast.bia, sheet=sheet_with(name="Jandira"))
    return_sheet(by=cast.gm, character_id=returned.id, comment="No.")

    gm, ana, bia = ([each.text for each in waiting_for(m)] for m in (cast.gm, cast.ana, cast.bia))

    assert gm == ["Review the sheet of Iracema", "Review 1 purchase"]
    assert ana == ["Conceição has 3 points to spend", "Finish your sheet"]
    assert bia == ["Tião has 4 points to spend", "The GM returned the sheet of Jandira"]


@pytest.mark.parametrize("name", ["characters:list", "characters:missions", "debrief:latest"])
def test_a_pages_queries_do_not_grow_with_the_squad(cast, name):
    gm = signed_in(cast.gm)

    def queries():
        play_mission(cast)
        forget_everything()
        with CaptureQueriesContext(connection) as captured:
            gm.get(url(cast, name))
        return len(captured)

    few = queries()
    for _ in range(3):
        enlist(cast)
    assert queries() == few
