import gzip
import io
import json
import zipfile
from base64 import b64encode
from functools import reduce
from operator import getitem
from pathlib import Path
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection

from campaigns import missions
from campaigns.games.files import SHIPPED
from campaigns.pictures.converting import convert
from characters.points.missions import start_mission
from characters.sheets import house_rules
from rolls.archive import mission_file, mission_import
from rolls.obstacles.changing_game import change_game
from rolls.story import pieces
from tests.cast import Api, make_cast, signed_in
from tests.pictures.samples import CONVERTED, png_claiming
from tests.rolls.combat.skirmish import borrow, make_mhanan_cast, url
from tests.rolls.history.saga import exported
from tests.rolls.reuse.raid import close_raid, file_of, play_raid, prepare_raid, send, upload
from tests.rolls.reuse.test_copying import assert_is_the_raid_as_prepared
from tests.rolls.story.telling import scene_for

GAMES = Path(__file__).parents[3] / "campaigns/games/shipped"


@pytest.fixture
def elsewhere(db):
    borrow(other := make_cast())
    return other


@pytest.fixture
def quick_pictures(monkeypatch):
    monkeypatch.setattr(mission_import, "convert", lambda data: CONVERTED)


@pytest.fixture
def raid_file(cast):
    return json.loads(file_of(cast, prepare_raid(cast).mission))


def rows():
    counted = (each for each in apps.get_models() if each._meta.app_label != "accounts")
    return {each: each.objects.count() for each in counted if each.__name__ != "Session"}


def refusal(cast, data, status=422):
    before, answer = rows(), send(cast, data)
    assert answer.status_code == status, answer.text
    assert rows() == before
    return answer.json()["errors"][0]["message"]


def test_a_played_mission_has_the_same_file_with_nothing_of_the_group(cast):
    raid = prepare_raid(cast)
    before = file_of(cast, raid.mission)
    play_raid(cast, raid)
    assert file_of(cast, raid.mission) == before
    close_raid(cast, raid)
    assert file_of(cast, raid.mission) == before
    seats = cast.campaign.members.all()
    ids = [cast.campaign, cast.driver, cast.scout, *seats, *cast.campaign.entries.all()]
    words = ["Conceição", "Tião", "Monte Castello", "Cover me", "the mine", "came home", '"ana"']
    for each in (*(str(row.id) for row in ids), *words):
        assert each.encode() not in before
    assert "Fog lies on the river" in before.decode()


def test_a_file_comes_in_while_another_mission_is_played(cast, elsewhere, raid_file, monkeypatch):
    running, depths = start_mission(by=elsewhere.gm, name="Under way"), []
    outside = len(connection.atomic_blocks)
    noting = lambda data: depths.append(len(connection.atomic_blocks)) or convert(data)  # noqa: E731
    monkeypatch.setattr(mission_import, "convert", noting)
    answer = upload(elsewhere, raid_file)
    assert answer.url == url(elsewhere, "characters:missions")
    assert depths == [outside] * 4
    assert_is_the_raid_as_prepared(elsewhere.campaign.missions.get(name="The raid"))
    elsewhere.campaign.refresh_from_db()
    assert (elsewhere.campaign.mission, elsewhere.campaign.entries.count()) == (running, 0)
    assert "The cellar" in signed_in(elsewhere.gm).get(answer.url).text


def test_a_double_tap_imports_once_and_the_same_file_again_is_told(
    elsewhere, raid_file, quick_pictures
):
    assert [upload(elsewhere, raid_file, key="tap").status_code for _ in "12"] == [302, 302]
    again = upload(elsewhere, raid_file, key="later")
    assert again.status_code == 409
    assert "“The raid” is already among the prepared missions" in again.text
    start_mission(by=elsewhere.gm, mission_id=elsewhere.campaign.missions.get().id)
    first, second = (send(elsewhere, raid_file, **{"Idempotency-Key": "bot"}) for _ in "12")
    assert (first.status_code, first.json()) == (201, second.json())
    assert elsewhere.campaign.missions.count() == 2


@pytest.mark.django_db
@pytest.mark.parametrize("game", SHIPPED)
def test_a_mission_of_each_game_comes_back_the_same(game):
    ours, theirs = (make_cast(driver={}, scout={}) for _ in "12")
    for each in (ours, theirs):
        change_game(by=each.gm, ruleset=game)
    campaign = ours.campaign
    mission = missions.prepare(by=ours.gm, name="Ação & <b>")
    scene = scene_for(ours, prepared=True, mission_id=mission.id)
    (npc,) = pieces.add_npcs(by=ours.gm, scene_id=scene.id, name="Foe", levels={})
    npc.choices = {key: each.options[0].key for key, each in campaign.rules.choices.items()}
    npc.powers, npc.named_rolls = [*campaign.rules.powers][:2], [{"name": "Bite", "dice": "1d6+1"}]
    npc.save()
    file = b"".join(Api(ours.gm).get(f"missions/{mission.id}/file").streaming_content)
    assert send(theirs, file).status_code == 201
    twin = theirs.campaign.characters.get(name="Foe")
    back = file_of(theirs, theirs.campaign.missions.get())
    assert back == file.replace(str(npc.id).encode(), str(twin.id).encode())


def test_another_games_file_is_refused(raid_file):
    assert refusal(make_mhanan_cast(), raid_file) == (
        "This adventure is for “Vingador Negro”, and this campaign plays “Planeta Mhanan”."
    )


def test_an_edited_game_takes_the_file_unless_it_lost_what_the_mission_needs(
    elsewhere, raid_file, quick_pictures
):
    text = (GAMES / "vingador.toml").read_text()
    change_game(by=elsewhere.gm, game_file=text.replace("tests.goal", "tests.other"))
    assert "“The wire”: This game's tests are" in refusal(elsewhere, raid_file)
    change_game(by=elsewhere.gm, game_file=text + "\n# Ours\n")
    assert send(elsewhere, raid_file).status_code == 201


def test_a_campaigns_own_skill_is_asked_for_by_name_and_found_under_another_key(cast, elsewhere):
    group = cast.campaign.game.group_keys[0]
    key = house_rules.add_skill(by=cast.gm, name="Swim", group=group)
    house_rules.rename_skill(by=cast.gm, key=key, name="Apneia")
    mission = missions.prepare(by=cast.gm, name="The lake")
    scene = scene_for(cast, prepared=True, mission_id=mission.id)
    pieces.add_npcs(by=cast.gm, scene_id=scene.id, name="Frogman", levels={key: 4})
    file = file_of(cast, mission)
    assert "this campaign lacks: Apneia. Add them in the house rules" in refusal(elsewhere, file)
    house_rules.add_skill(by=elsewhere.gm, name="apnéia", group=group)
    assert send(elsewhere, file).status_code == 201
    assert elsewhere.campaign.characters.get(name="Frogman").level("apneia") == 4


def zip_bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mission.json", b" " * 20_000_000)
    return file.getvalue()


def test_a_file_of_another_kind_is_told_for_what_it_is(cast, raid_file):
    whole = json.dumps(raid_file).encode()
    sheet = {"format": "quartel-sheets", "version": 1, "sheets": []}
    for data, cause in [
        (exported(cast.gm), "a whole campaign's export"),
        (sheet, "This file holds sheets"),
        ({"format": "quartel-mission", "version": 2, "all": "new"}, "a newer release"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-1], "cut short"),
        (b'{"format": "quartel-mission", "scenes": ' + b"[" * 100_000, "cut short or damaged"),
        *(
            (each, "not a mission's file")
            for each in (b"", b"[]", b"{}", zip_bomb(), gzip.compress(whole))
        ),
    ]:
        assert cause in refusal(cast, data)


def changed(file, path, value):
    file = json.loads(json.dumps(file))
    *steps, last = (int(each) if each.isdigit() else each for each in path.split())
    reduce(getitem, steps, file)[last] = value
    return file


def test_a_bad_value_is_refused_before_any_picture_is_decoded(elsewhere, raid_file, monkeypatch):
    monkeypatch.setattr(mission_import, "convert", lambda data: pytest.fail(path))
    stranger = str(uuid4())
    for path, value, cause in [
        ("version", "1", "“version” is missing or wrong"),
        ("name", " ", "Name: fill this in"),
        ("name", ["A", "B"], "“name” is missing or wrong"),
        ("seats", "Ana", "“seats” is missing or wrong"),
        ("npcs 1 movement", "far", "“npcs › 2 › movement” is missing or wrong"),
        ("npcs 0 levels atencao", 99, "“Guarda”: Awareness must be from"),
        ("npcs 0 notes", "a\x00", "“Guarda”: GM's notes: remove the characters"),
        ("npcs 0 gear 0 damage", "2d6+", "“Guarda”: At position"),
        ("npcs 0 powers", ["fireball"], "nothing called “fireball”"),
        ("npcs 0 portrait_id", stranger, "a picture that it lacks"),
        ("npcs 1 id", raid_file["npcs"][0]["id"], "an NPC or an object that it lacks"),
        ("props 0 dno", 10**6, "“The truck”: DNO must be from"),
        ("scenes 0 npcs 0 id", stranger, "an NPC or an object that it lacks"),
        ("scenes 0 posts 1 character_id", str(elsewhere.scout.id), "an NPC or an object"),
        ("scenes 0 obstacles 1 terms reactor_id", str(elsewhere.sentry.id), "an NPC or an object"),
        ("scenes 0 obstacles 0 terms difficulty", 999, "“The wire”: Difficulty must be from"),
        ("scenes 0 obstacles 0 name", "", "“The bridge”: Name: fill this in"),
        ("scenes 0 light", "noon", "“The bridge”: Choose the light"),
        ("scenes 0 clocks 0 ticks", 7, "“The alarm”: Progress must be from 0 to 6"),
        ("scenes 0 map covers", [[1, 2]], "“The bridge”: Choose a part of the map"),
        ("scenes 0 map spots 0 x", -1, "off the map"),
        ("scenes 0 map spots 0 id", stranger, "an NPC or an object that it lacks"),
        ("pictures 0 data", "not base64!", "“pictures › 1 › data” is missing or wrong"),
    ]:
        assert cause in refusal(elsewhere, changed(raid_file, path, value)), path


def test_a_bad_picture_refuses_the_whole_file(elsewhere, raid_file):
    for data, status, cause in [
        (b"<svg onload='steal()'>", 422, "“A helmet”: SVG is not accepted"),
        (png_claiming(60_000, 60_000), 413, "“A helmet”: This picture has too many pixels"),
    ]:
        file = changed(raid_file, "pictures 1 data", b64encode(data).decode())
        assert cause in refusal(elsewhere, file, status)


def test_objects_wait_for_the_rule_of_scenery(raid_file):
    assert "Switch it on in the house rules" in refusal(make_cast(), raid_file)


def test_a_file_past_a_limit_is_neither_read_nor_written(cast, raid_file, monkeypatch, settings):
    for scenes in (
        [{"name": "A"}] * 201,
        [{"name": "A", "notes": "x" * 1_000_000}] * 5,
        [0] * 9999,
    ):
        assert "at most 200 scenes" in refusal(cast, raid_file | {"scenes": scenes}, 413)
    hoard = changed(raid_file, "npcs 0 gear", [{"name": "Bullet"}] * 3001)
    assert "3000 items" in refusal(cast, hoard, 413)
    address = url(cast, "reuse:download", cast.campaign.missions.get().id)
    settings.MISSION_FILE_BYTES = 1000
    assert signed_in(cast.gm).get(address).status_code == 413
    monkeypatch.setattr(mission_file, "MOST_POSTS", 1)
    assert "at most 200 scenes, 1 posts" in signed_in(cast.gm).get(address).text


def test_a_file_that_an_editor_saved_again_still_opens(elsewhere, raid_file, quick_pictures):
    text = json.dumps(raid_file, sort_keys=True, indent=4).replace("\n", "\r\n")
    assert send(elsewhere, text.encode("utf-8-sig")).status_code == 201
    assert_is_the_raid_as_prepared(elsewhere.campaign.missions.get())


def test_the_manuals_example_is_a_file(cast):
    manual = (Path(__file__).parents[3] / "docs/mission-files.md").read_text()
    assert send(cast, manual.split("```json")[1].split("```")[0].encode()).status_code == 201
    assert cast.campaign.scenes.get().prepared_posts.get().text == "Fog lies on the river."
