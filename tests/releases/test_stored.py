"""What users stored with each release opens, whole, in this one."""

import gzip
import json

import pytest
from django.core.management import call_command

from campaigns.games.files import read_game
from rolls.archive.importing import import_campaign
from tests.cast import Api, signed_in
from tests.config.moving import set_up_page
from tests.releases.playing import PASSWORD, play
from tests.releases.store import HERE, answers, contents

RELEASES = sorted(known.parent for known in HERE.glob("*/known.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def stored(pattern):
    return sorted(file for release in RELEASES for file in release.glob(pattern))


def name_of(file):
    return file.relative_to(HERE).as_posix()


def known_of(release):
    return json.loads((release / "known.json").read_text())


def as_it_was(now, then):
    """`now`, less the fields that later releases added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_it_was(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_it_was, now, then))
    return now


def expect_the_fight_to_go_on(fight, end_turn):
    first, second = (each["character"] for each in fight["order"])
    turns = [
        (each["round"] - fight["round"], each["turn"]) for each in (fight, end_turn(), end_turn())
    ]
    assert turns == [(0, first), (0, second), (1, first)]


def expect_the_same_answers(server, known):
    for who, token in known["tokens"].items():
        then = known["answers"][who]
        assert as_it_was(answers(server, known["campaign"], token, then), then) == then


def expect_play_to_go_on(installation, release, tmp_path, server=None):
    server, known = server or installation.serve(), known_of(release)
    campaign = known["campaign"]
    expect_the_same_answers(server, known)
    with server.client({"token": known["tokens"]["player"]}, campaign) as api:
        waiting = known["answers"]["player"]["requests"][0]
        assert api.post("rolls", json={"request": waiting["id"]}).status_code == 201
    with server.client({"token": known["tokens"]["gm"]}, campaign) as api:
        expect_the_fight_to_go_on(api.get("fight").json(), lambda: api.post("fight/next").json())
    with server.client({"token": known["tokens"]["player"]}, campaign) as api:
        (tmp_path / "export.json").write_bytes(api.get("export").content)
    installation.run("verify", tmp_path / "export.json")
    if (release / "split").exists():
        expect_the_split_party_to_play_on(server, known_of(release / "split"))
        expect_a_player_to_sign_in(server, known_of(release / "split"))


def expect_the_split_party_to_play_on(server, known):
    expect_the_same_answers(server, known)
    gm, cellar, roof = (
        server.client({"token": known["tokens"][who]}, known["campaign"])
        for who in ("gm", "cellar", "roof")
    )
    with gm, cellar, roof:
        (hit,) = known["answers"]["cellar"]["attacks"]
        gm.post(f"attacks/{hit['id']}/damage", json={"amount": "5"}).raise_for_status()
        fight = cellar.post("fight/next").raise_for_status().json()
        assert fight["turn"] == fight["order"][1]["character"]
        assert [each["hit_points"] for each in gm.get("fight").json()["order"]] == [18, 14, 10]

        (call,) = known["answers"]["roof"]["calls"]
        check = {"test": "check", "skill": "navegacao", "difficulty": 12}
        answer = {"text": "Aceno.", "character": call["silent"][0], "rolls": [check]}
        answer["scene"] = known["answers"]["roof"]["scenes"][-1]["id"]
        (rolled,) = roof.post("posts", json=answer).raise_for_status().json()["rolls"]
        assert len(rolled["sides"][0]["dice"]) == 2  # the form made it 2d10
        assert roof.get("calls").json()["items"] == []
        assert "Aceno." not in cellar.get("posts").text

        (picture,) = known["answers"]["roof"]["posts?limit=200"][0]["pictures"]
        assert roof.get(server.url + picture["url"]).headers["Content-Type"] == "image/webp"


def expect_a_player_to_sign_in(server, known):
    with server.client() as browser:
        browser.get("/sign-in/")
        form = {"username": "bia", "password": PASSWORD}
        browser.post("/sign-in/", data=form, headers={"X-CSRFToken": browser.cookies["csrftoken"]})
        table = browser.get(f"/c/{known['campaign']}/").raise_for_status().text
    assert "Uma vela no horizonte." in table
    assert "Quem vem lá?" not in table


def test_every_release_is_stored():
    assert {"0.1.0", "0.2.0"} <= {release.name for release in RELEASES}


@pytest.mark.once
def test_its_database_opens(release, install, tmp_path):
    installation = install()
    installation.data.mkdir()
    stored = gzip.decompress((release / "quartel.sqlite3.gz").read_bytes())
    (installation.data / "quartel.sqlite3").write_bytes(stored)
    expect_play_to_go_on(installation, release, tmp_path)


@pytest.mark.once
def test_its_backup_restores_on_postgres(release, install, tmp_path):
    installation = install("postgres")
    installation.run("restore", release / "backup.quartel")
    expect_play_to_go_on(installation, release, tmp_path)


@pytest.mark.once
def test_its_backup_restores_from_the_set_up_page(release, install, tmp_path):
    installation = install("postgres" if release == RELEASES[0] else "sqlite")
    server = installation.serve()
    with set_up_page(server) as page:
        outcome = page.restore((release / "backup.quartel").read_bytes())
        assert "The backup is restored" in outcome and "The backup had no owner" in outcome
        assert page.client.get(page.link).status_code == 200
    expect_play_to_go_on(installation, release, tmp_path, server)


def imported(folder, user):
    """The GM's seat in the campaign of that export, which answers as it did."""
    with (folder / "campaign.json").open("rb") as file:
        gm = import_campaign(user=user, file=file)
    api, then = Api(gm), known_of(folder)["answers"]["gm"]
    now = {route: contents(api.client.get(api.root + route).json()) for route in then}
    assert as_it_was(now, then) == then
    return gm


def test_its_export_imports(release, cast):
    gm = imported(release, cast.outsider.user)
    api = Api(gm)
    assert "Colina" in signed_in(gm).get(f"/c/{gm.campaign_id}/").text
    expect_the_fight_to_go_on(api.get("fight").json(), lambda: api.post("fight/next", {}).json())


@pytest.mark.parametrize("file", stored("game.toml"), ids=name_of)
def test_a_split_partys_export_imports_with_the_game_that_the_form_made(file, cast):
    gm = imported(file.parent / "split", cast.outsider.user)
    assert gm.campaign.game == read_game(file.read_text("utf-8"))
    assert gm.campaign.game.test("check").outcomes[0].name.pt == "Glória"


@pytest.mark.once
@pytest.mark.parametrize("file", stored("**/campaign*.json"), ids=name_of)
def test_everyones_export_still_verifies(file, db):
    call_command("verify", file)


@pytest.mark.parametrize("file", stored("sheet.json"), ids=name_of)
def test_a_downloaded_sheet_is_read_whole(file, cast):
    api, then = Api(cast.ana), json.loads(file.read_bytes())["sheets"]
    parsed = api.client.post("/api/v1/sheets/parse", file.read_bytes(), "application/json").json()
    assert [sheet.pop("gear")[0]["name"] for sheet in then] == ["Cantil"]
    assert as_it_was(parsed["sheets"], then) == then


@pytest.mark.once
def test_the_campaigns_for_the_next_release_can_be_played(db, tmp_path, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    play(tmp_path)
    assert read_game((tmp_path / "game.toml").read_text("utf-8")).name.pt == "Marés"
