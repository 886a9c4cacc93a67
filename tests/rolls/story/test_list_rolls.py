import pytest

from campaigns.lib.prose.blocks import blocks_of
from campaigns.lib.refusals import Conflict, Forbidden, Invalid
from rolls.archive.importing import import_campaign
from rolls.display.payloads import entry_json
from rolls.obstacles import rulings
from rolls.story import scenes
from rolls.story.list_rolls import in_words, roll_on_notes, roll_on_page, rollable_in
from tests.campaigns.notebook.test_pages import written
from tests.cast import Api, signed_in
from tests.rolls.combat.skirmish import url
from tests.rolls.history.saga import as_file, exported, found, ids, taken_away
from tests.rolls.play import dice, log_of
from tests.rolls.story.telling import drawn, scene_for

ROAD = "## On the road (d6)\n1-3 Mud\n4-5 A patrol\n6 A <b>mine</b>"
D66 = "\n".join(f"{tens}1-{tens}6 Row {tens}" for tens in range(1, 7))


def lists(text):
    return rollable_in(blocks_of(text))


def key_of(text):
    return lists(text)[0].key


@pytest.mark.parametrize(
    ("text", "name", "rows"),
    [
        ("* Fog\n* **Rain**\n* Sun", "d3", {2: "Rain"}),
        ("- Fog\n- Rain", "d2", {1: "Fog"}),
        ("• Fog\n\n• Rain\n\n• Sun", "d3", {3: "Sun"}),
        ("* Fog\n  * thick\n* Rain", "d2", {1: "Fog\nthick"}),
        ("* 1 knife\n* 2 grenades\n* 3 rations", "d3", {2: "2 grenades"}),
        ("* 1d6 wolves\n* 2 bears", "d2", {1: "1d6 wolves"}),
        ("1. Fog\n2) Rain\n3: Sun\n4 - Hail", "d4", {2: "Rain", 4: "Hail"}),
        ("1.Fog\n\n2.Rain\n\n3.Sun", "d3", {3: "Sun"}),
        ("1. Fog\n1. Rain", "d2", {2: "Rain"}),
        ("1. 2 wolves\n2. 3 bears", "d2", {1: "2 wolves"}),
        ("1 - 3 wolves\n2 - Fog\n3 - 2 bears", "d3", {1: "3 wolves", 3: "2 bears"}),
        ("1 - 3 Mud\n4 a 6 Fog", "d6", {3: "Mud", 4: "Fog"}),
        ("1. A patrol of\nSS men\n2. Fog that\nhides all", "d2", {2: "Fog that\nhides all"}),
        ("1. Patrol\n* four men\n2. Fog", "d2", {1: "Patrol\nfour men"}),
        (ROAD, "d6", {3: "Mud", 4: "A patrol", 6: "A <b>mine</b>"}),
        ("* 1-3: Mud\n* 4-6: Fog", "d6", {4: "Fog"}),
        ("01–20 Mud\n21–95 Fog\n96-00 Tank", "d100", {1: "Mud", 96: "Tank", 100: "Tank"}),
        ("d%\n01-99 Mud\n00 Tank", "d100", {99: "Mud", 100: "Tank"}),
        ("00-49 Mud\n50-99 Fog", "d100", {100: "Mud", 49: "Mud", 50: "Fog"}),
        ("1-8 Mud\n9-0 Fog", "d10", {10: "Fog"}),
        ("1-10 Mud\n11-20 Fog", "d20", {20: "Fog"}),
        ("2-6 Foe\n7 Wary\n8-12 Friend", "2d6", {2: "Foe", 7: "Wary"}),
        ("Mood, 2d6:\n2-9 Foe\n10+ Friend", "2d6", {12: "Friend"}),
        ("Roll 2d4 for it\n" + "\n".join(f"* {n}" for n in "abcdefg"), "2d4", {2: "a", 8: "g"}),
        ("d6+1\n2-4 Mud\n5-7 Fog", "d6+1", {7: "Fog"}),
        (D66, "d66", {11: "Row 1", 36: "Row 3"}),
        ("d66\n11-36 Mud\n41-66 Fog", "d66", {36: "Mud", 41: "Fog"}),
        ("# Names d4\nAna\nBia\nCaio\nDavi", "d4", {1: "Ana", 4: "Davi"}),
        ("| 1d4 | Who | Has |\n|-|-|-|\n| 1-3 | Cook | Soup |\n| 4 | Spy | |", "d4", {4: "Spy"}),
        ("d6 - 2 days out\n1-3 Fog\n4-6 Rain", "d6", {6: "Rain"}),
        ("1 Fog\n2 Rain", "d2", {2: "Rain"}),
        ("| Who | Has |\n|-|-|\n| Cook | Soup |\n| Spy | Map |", "d2", {2: "Spy · Map"}),
        ("Roll | Who\n1-2 | Cook\n3-4 | Spy", "d4", {3: "Spy"}),
        ("D6\tWho\n1–5\tCook\n6\t2 spies", "d6", {6: "2 spies"}),
        ("1\tCook\n2\tSpy", "d2", {1: "Cook"}),
        ("d4\tWho\td4\tWho\n1\tA\t3\tC\n2\tB\t4\tD", "d4", {1: "A", 3: "C"}),
    ],
)  # fmt: skip
def test_a_list_is_read_as_it_was_typed_or_pasted(text, name, rows):
    (only,) = lists(text)
    assert (only.doubt, only.results and only.results.dice.name) == ("", name)
    assert {result: in_words(only.results.rows[result]) for result in rows} == rows


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("1-2 Mud\n4-6 Fog", "No row has the number 3, which can come up on d6."),
        ("1-3 Mud\n3-6 Fog", "Two rows have the number 3."),
        ("d8\n1-3 Mud\n4-6 Fog", "No row has the number 7, which can come up on d8."),
        ("d6\n1-3 Mud\n4-8 Fog", "8 cannot come up on d6."),
        ("2d6\n1-6 Mud\n7-12 Fog", "1 cannot come up on 2d6."),
        ("d6\n3-1 Mud\n4-6 Fog", "The range 3–1 runs backwards."),
        ("d6\n* Mud\n* Fog", "d6 has 6 results, and this list has 2 rows."),
        ("* 1-2 Mud\n* 3-4 Fog\n* Sun", "The row “Sun” has no number."),
        ("99d9999\n1 Mud\n2 Fog", "A list to roll on has at most 1000 results."),
    ],
)
def test_a_list_that_leaves_a_doubt_names_it(text, doubt):
    assert [(each.results, each.doubt) for each in lists(text)] == [(None, doubt)]


@pytest.mark.parametrize(
    "text", ["Fog.\nRain.", "* Alone", "1944 was cold.\n300 men came.", "10:30 Go\n11:45 Stop"]
)
def test_prose_is_no_list(text):
    assert lists(text) == []


def test_lists_that_follow_one_another_stay_apart():
    text = "Sky:\n1. Fog\n2. Rain\nFoes:\n1. Spy\n2. Tank\n3. Dog\n\n* a\n* b\n\n* c\n* d"
    told = [(each.title, each.results.dice.name) for each in lists(text)]
    assert told == [("Sky", "d2"), ("Foes", "d3"), ("", "d2"), ("", "d2")]


def test_an_open_roll_on_the_gms_notes_tells_the_table_only_the_row(cast):
    road = scene_for(cast, notes=ROAD)
    with dice((6,)):
        entry = roll_on_notes(by=cast.gm, scene_id=road.id, key=key_of(ROAD))
    assert entry.scene_id == road.id
    card = drawn(cast.ana, entry)
    assert "A &lt;b&gt;mine&lt;/b&gt;" in card
    known = f"{card} {entry_json(log_of(cast.ana)[0])} {exported(cast.ana)['entries']}"
    assert not [secret for secret in ("On the road", "Mud", '"d6"', "'d6'") if secret in known]
    assert "On the road" in drawn(cast.gm, entry)
    assert found(cast.ana, q="mine") == ids(entry)
    document = taken_away(cast)
    again = exported(import_campaign(user=cast.outsider.user, file=as_file(document)))
    assert again["entries"] == document["entries"]


def test_a_secret_roll_is_the_gms_until_it_is_revealed(cast):
    page = written(cast.gm, "Road", ROAD)
    with pytest.raises(Forbidden):
        roll_on_page(by=cast.ana, page_id=page.id, key=key_of(ROAD), secret=True)
    with dice((4,)):
        entry = roll_on_page(by=cast.gm, page_id=page.id, key=key_of(ROAD), secret=True)
    assert log_of(cast.ana) == []
    rulings.reveal(by=cast.gm, entry_id=entry.id)
    assert "A patrol" in drawn(cast.ana, entry)


def test_a_player_who_is_apart_rolls_a_d66_in_front_of_their_cast(cast):
    page = written(cast.ana, "Finds", D66)
    scene_for(cast, cast.driver)
    with dice((3, 5)):
        roll_on_page(by=cast.ana, page_id=page.id, key=key_of(D66))
    (seen,) = log_of(cast.ana)
    assert (seen.content.title, seen.content.sides[0].total) == ("Finds", 35)
    assert (seen.content.row, log_of(cast.bia)) == ("Row 3", [])


@pytest.mark.parametrize(
    "text", ["* a\n* b", "001-999 a\n000 b", "d4-1\n0 a\n1-3 b", "3-9 a\n10-18 b"]
)
def test_the_lowest_throw_gives_the_first_row_with_any_dice(cast, text, monkeypatch):
    road = scene_for(cast, notes=text)
    monkeypatch.setattr("rolls.checks.throwing.die", lambda sides: 1)
    roll_on_notes(by=cast.gm, scene_id=road.id, key=key_of(text))
    assert log_of(cast.ana)[0].content.row == "a"


def test_an_old_button_rolls_its_own_list_or_none(cast):
    road, key = scene_for(cast, notes=ROAD), key_of(ROAD)
    scenes.edit_scene(by=cast.gm, scene_id=road.id, name="Road", notes=f"* Sun\n* Fog\n\n{ROAD}")
    with dice((1,)):
        assert Api(cast.gm).post(f"scenes/{road.id}/lists", {"key": key}).json()["row"] == "Mud"
    gapped = ROAD.replace("1-3", "1-2")
    scenes.edit_scene(by=cast.gm, scene_id=road.id, name="Road", notes=gapped)
    with pytest.raises(Conflict, match="changed meanwhile"):
        roll_on_notes(by=cast.gm, scene_id=road.id, key=key)
    with pytest.raises(Invalid, match="No row has the number 3"):
        roll_on_notes(by=cast.gm, scene_id=road.id, key=key_of(gapped))


def test_a_page_offers_a_roll_to_those_who_play(cast):
    address = url(cast, "notebook:page", written(cast.ana, "Road", ROAD).id)
    gm, ana, guest = (
        signed_in(who).get(address).text for who in (cast.gm, cast.ana, cast.spectator)
    )
    assert ["Roll d6" in page for page in (gm, ana, guest)] == [True, True, False]
    assert ["In secret" in page for page in (gm, ana)] == [True, False]
