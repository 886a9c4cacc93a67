from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.games.files import MAX_FILE_LENGTH, SHIPPED, read_game, shipped_file, shipped_game
from campaigns.models import Campaign, Role
from rolls.obstacles.changing_game import change_game
from tests.cast import make_seat, signed_in
from tests.rolls.game_form.filling import GameForm, confirmation

pytestmark = pytest.mark.once


@pytest.fixture
def gm(cast):
    return signed_in(cast.gm, hx_request="true")


def opened(gm, key="twenty", **headers):
    return GameForm(gm.get("/games/new/", {"from": key}, headers=headers))


def made(gm, key="twenty", changes=(), without=(), **headers):
    response = gm.post("/games/file/", opened(gm, key, **headers).posted(changes, without))
    assert response.status_code == 200, response.text
    return read_game(response.text)


def upload(gm, data, address="/games/new/", **headers):
    return gm.post(address, {"file": SimpleUploadedFile("game.toml", data)}, headers=headers)


@pytest.mark.parametrize("language", ["en", "pt-BR"])
@pytest.mark.parametrize("key", SHIPPED)
def test_an_untouched_form_gives_back_the_whole_game(gm, key, language):
    assert made(gm, key, accept_language=language) == shipped_game(key)


def test_a_renamed_skill_is_renamed_wherever_the_game_uses_it(gm):
    game = made(gm, changes={"groups.0.skills.2": "Fibra Ótica", "groups.0.skills.new1": "Vigor"})
    assert game.formula(game.sheet.hit_points).names == ("fibra otica",)
    assert "vigor" in game.skills


def test_a_removed_skill_leaves_the_builds_and_the_rest_is_kept(gm):
    before, game = shipped_game("vingador"), made(gm, "vingador", without=["groups.0.skills.0"])
    (gone,) = before.skills.keys() - game.skills.keys()
    assert any(gone in build.levels for build in before.builds)
    assert not any(gone in build.levels for build in game.builds)
    assert (game.look, game.rules, game.words) == (before.look, before.rules, before.words)


def test_a_changed_text_serves_both_languages_unless_the_gm_is_translating(gm):
    assert made(gm, changes={"name": "Seas"}).name.pair == ("Seas", "Seas")
    translated = made(gm, changes={"name": "Seas", "translating": "on"})
    assert translated.name.pair == ("Um Dado de Vinte", "Seas")


def test_outcomes_are_made_from_choices_and_those_with_one_name_are_one(gm):
    changes = {
        "tests.0.own": "2d10 + nível",
        "tests.0.outcomes.0.choice": "beats_by",
        "tests.0.outcomes.0.number": "5",
        "tests.0.outcomes.0.name": "Glory",
        "tests.0.outcomes.1.choice": "alike",
        "tests.0.outcomes.1.name": "Failure",
    }
    test = made(gm, changes=changes).tests[0]
    assert test.own == "2d10 + nível"
    assert [(line.when, line.key) for line in test.outcomes[:2]] == [
        ("own.total >= other.total + 5", "triumph"),
        ("own.highest == own.lowest", "failure"),
    ]
    assert [name.en for name in test.outcome_names.values()] == ["Glory", "Success", "Failure"]


def test_the_odds_follow_the_form(gm):
    changes = {"tests.0.own": "1d4 + level", "tests.0.at": "4", "tests.0.outcomes.2.name": "<b>Yes"}
    changes |= {"tests.0.outcomes.0.choice": "natural"}  # a 20, which this die never shows
    table = gm.post("/games/odds/", opened(gm).posted(changes)).text
    success = table.split("&lt;b&gt;Yes")[1].split("</tr>")[0]
    assert [success.count(chance) for chance in ("25.0%", "50.0%", "75.0%")] == [1, 1, 3]


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [
        ("name", " ", "Name of the game: fill this in."),
        ("sheet.points", "many", "“many” is not a whole number."),
        ("sheet.costs", "1 2", "Price of each level: give 6 costs"),
        ("sheet.hit_points", "10 + Luck", "Hit points: at position 6, “Luck”"),
        ("groups.1.skills.0", "Strength", "Strength: “strength” is already in use."),
        ("tests.0.own", "1d20 +", "Check › The character rolls: at position 7"),
        ("tests.0.outcomes.0.number", "", "Triumph › The dice add up to exactly…: fill this in."),
        ("tests.0.outcomes.0.name", "", "Check › Outcome: fill this in."),
        ("tests.0.outcomes.3.choice", "beats", "Check › Failure: only the last outcome"),
        ("tests.0.outcomes.0.choice", "otherwise", "Check › Triumph: only the last outcome"),
        ("campaign", "", "Name of the campaign: fill this in."),
    ],
)
def test_a_refusal_names_the_field_and_the_cause(gm, field, typed, words):
    changes = {"campaign": "Seas", "tests.0.outcomes.0.choice": "natural", field: typed}
    response = gm.post("/games/new/", opened(gm).posted(changes))
    assert response.status_code == 422
    assert f'data-field="{field}">{words}' in unescape(response.text)


def test_a_file_opens_in_the_form_and_its_texts_stay_text(gm):
    file = shipped_file("pool").replace("A Fistful", "</textarea><script>ROW").replace("\n", "\r\n")
    response = upload(gm, file.encode("utf-8-sig"))
    assert "<script>ROW" not in response.text
    assert read_game(gm.post("/games/file/", GameForm(response).posted()).text) == read_game(file)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"format = 1\nname = \n", "linha 2"),
        (shipped_file("pool").replace("points", "ponts").encode(), "sheet.ponts"),
        (shipped_file("pool").encode("cp1252"), "A linha 2 não é texto UTF-8"),
        (b"#" * (4 * MAX_FILE_LENGTH + 1), "300000"),
    ],
    ids=["not TOML", "misspelt", "not UTF-8", "too large"],
)
def test_a_bad_file_is_refused_in_the_gms_language(gm, data, words):
    response = upload(gm, data, accept_language="pt-BR")
    assert response.status_code in (413, 422) and words in response.text


@pytest.fixture
def address(cast):
    return f"/c/{cast.campaign.id}/game/"


def game_of(cast):
    return Campaign.objects.get(id=cast.campaign.id).game


def test_a_skill_renamed_in_mid_campaign_stays_on_the_sheets(cast, gm, address):
    form = GameForm(gm.get(address))
    (field,) = (name for name, value in form.fields.items() if value == "Piloting")
    assert gm.post(address, form.posted({field: "Sailing"})).status_code == 204
    assert game_of(cast).skills["pilotagem"].name.en == "Sailing"


def test_saving_an_untouched_form_leaves_a_built_in_game_built_in(cast, gm, address):
    assert gm.post(address, GameForm(gm.get(address)).posted()).status_code == 204
    assert Campaign.objects.get(id=cast.campaign.id).ruleset == "vingador"


def test_two_gms_keep_each_others_changes_unless_they_changed_the_same(cast, gm, address):
    change_game(by=cast.gm, ruleset="twenty")
    other = signed_in(make_seat(cast.campaign, "caio", Role.GM), hx_request="true")
    form = GameForm(gm.get(address))
    other.post(address, form.posted({"name": "Seas", "tests.0.own": "2d10 + level"}))
    gm.post(address, form.posted({"tests.0.hardest": "25", "words.squad.name": "Crew"}))
    game = game_of(cast)
    assert (game.name.en, game.word("squad").en) == ("Seas", "Crew")
    assert (game.tests[0].own, game.tests[0].difficulties) == ("2d10 + level", (2, 25))

    assert gm.post(address, form.posted({"name": "Skies"})).status_code == 409
    assert game_of(cast) == game
    gm.post(address, form.posted({"name": "Skies", "replace": "on"}))
    assert game_of(cast).name.en == "Skies"


def test_a_campaign_takes_an_uploaded_game_and_only_its_gms_start_from_it(cast, gm, address):
    form = GameForm(upload(gm, shipped_file("pool").encode(), address))
    assert game_of(cast) == shipped_game("vingador")
    shown = gm.post(address, form.posted())
    assert "No longer has:" in shown.text and game_of(cast) == shipped_game("vingador")
    gm.post(address, confirmation(shown))
    assert game_of(cast) == made(gm, str(cast.campaign.id)) == shipped_game("pool")
    assert signed_in(cast.outsider).get(f"/games/new/?from={cast.campaign.id}").status_code == 404
