"""A new installation restores a backup from its set-up page, while it serves."""

import gzip
import io
import os
import zipfile

import pytest
from django.core.management import CommandError

from campaigns.accounts.links import owner_link
from campaigns.accounts.registration import create_account
from config.backups import archive, arrival
from tests.config.moving import PIECE, set_up_page, sign_in
from tests.config.play import Play
from tests.config.test_backups import campaign_names, every_row, rewritten
from tests.installation import ROOT, Installation
from tests.live_server import wait_until

pytestmark = pytest.mark.once
RELEASE = ROOT / "tests/releases/0.2.0"
RESTORED = "The backup is restored"
# A server writes these by itself.
UNSETTLED = ("accounts.ThrottleCount", "config.", "history.", "notify.")
# The restore waits, with its rows written and not committed, for as long as this file exists.
PAUSE = """
import os, time, django
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
from config.backups import moving_in
def pause(settle_in=moving_in.settle_in):
    settle_in()
    open("paused", "w").close()
    while os.path.exists("pause"):
        time.sleep(0.05)
moving_in.settle_in = pause
"""


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as folder:
        for name, data in files.items():
            folder.writestr(name, data)
    return packed.getvalue()


def settled_rows(installation):
    return [row for row in every_row(installation) if not row.startswith(UNSETTLED)]


def sheets(server, demo):
    with Play(demo).client(server) as gm:
        return [gm.get(f"characters/{each['character']}").json() for each in demo["players"]]


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A server where a hero is hurt and tagged, and her player is signed in, and its backup."""
    home = Installation(tmp_path_factory.mktemp("old"))
    home.game = home.demo("--ruleset", "embers")
    server, player = home.serve(), home.game["players"][0]
    with Play(home.game).client(server) as gm, server.client() as phone:
        hero = f"characters/{player['character']}"
        pools = gm.get(hero).json()["pools"]
        pool = next(key for key in pools if key != "hit_points" and pools[key]["now"])
        gm.post(f"{hero}/pools", json={"pool": pool, "change": -1}).raise_for_status()
        gm.post(f"{hero}/conditions", json={"condition": "Soaked", "on": True}).raise_for_status()
        sign_in(phone, player["username"], player["password"])
        home.session = phone.cookies["sessionid"]
    home.sheets = sheets(server, home.game)
    server.stop()
    owner = home.game["gm"]["username"]
    home.sql(f"UPDATE accounts_user SET is_owner = 1 WHERE username = '{owner}'")
    # No push service has this address, so nothing is ever sent to it.
    home.sql(
        "INSERT INTO notify_subscription (user_id, session_key, endpoint, p256dh, auth, site, "
        f"has_ended) SELECT id, '{home.session}', 'none', '', '', '', 0 FROM accounts_user "
        f"WHERE username = '{player['username']}'"
    )
    home.sql("DELETE FROM accounts_onetimelink")
    home.run("backup", "monday.quartel")
    home.backup = (home.folder / "monday.quartel").read_bytes()
    return home


def is_signed_in(server, session):
    with server.client() as phone:
        return phone.get("/", headers={"Cookie": f"sessionid={session}"}).status_code == 200


def test_every_worker_of_a_postgresql_server_plays_on_with_no_restart(old, install):
    new = install("postgres")
    server = new.serve("--workers", 2)
    with set_up_page(server) as page:
        assert RESTORED in page.restore(old.backup)
        assert page.client.get(page.link).status_code == 404
        assert page.send_piece(old.backup).status_code == 404
        assert page.client.get(f"/set-up/{'0' * 40}/restore/").status_code == 404

    assert settled_rows(new) == settled_rows(old)
    assert all(is_signed_in(server, old.session) for _each_connection in range(20))
    hero = old.sheets[0]
    assert any(pool["now"] < pool["max"] for pool in hero["pools"].values())
    assert "Soaked" in str(hero["conditions"]) and any(sheet["powers"] for sheet in old.sheets)
    assert sheets(server, old.game) == old.sheets
    play = Play(old.game)
    with play.client(server) as gm:
        play.roll(gm)
        gm.post("posts", json={"text": "A new dawn."}).raise_for_status()
    # The workers' parent does this, and under its old key would take her device for signed out.
    wait_until(lambda: new.sql("SELECT 1 FROM notify_notification"), 60)
    assert not list(new.data.glob("restoring/*.quartel")) and "Traceback" not in server.output


def test_bad_files_are_refused_with_their_cause_and_a_good_one_restores(old, install, tmp_path):
    def changed(change):
        return rewritten(old.folder / "monday.quartel", tmp_path / "changed", change).read_bytes()

    def orphan_the_seats(records):
        start = records.index(next(r for r in records if "campaigns.member" in str(r)[:30]))
        records[start + 1][records[start]["fields"].index("campaign_id")] = "0" * 32

    new = install()
    server, key = new.serve(), (new.data / "secret-key").read_text()
    newer = changed(lambda records: records[0]["migrations"].append(["rolls", "9999_x"]))
    with set_up_page(server) as page:
        assert "newer release" in page.send_piece(newer).text
        assert "monday.quartel is damaged, or is not" in page.send_piece(b"\xff\xd8" * PIECE).text
        assert "use Import" in page.send_piece((RELEASE / "campaign.json").read_bytes()).text
        assert "over 16 GB" in page.send_piece(old.backup, size=17 * 1024**3).text
        assert "is damaged" in page.restore(b"")
        assert "its end is missing" in page.restore(old.backup[:-200])
        assert "monday.quartel is damaged" in page.restore(changed(orphan_the_seats))

        assert campaign_names(new) == [] and (new.data / "secret-key").read_text() == key
        assert not list(new.data.glob("restoring/*.quartel"))
        assert "Restore a backup" in page.client.get(page.link).text
        assert RESTORED in page.restore(zipped({"monday.quartel": old.backup}))
    assert is_signed_in(server, old.session) and sheets(server, old.game) == old.sheets


def test_a_reload_a_second_tap_and_a_power_cut_in_the_middle_lose_nothing(old, install):
    new = install()
    new.prepare(PAUSE)
    (new.folder / "pause").touch()
    server = new.serve()
    with set_up_page(server) as page:
        page.send_piece(old.backup)
        assert "Part of monday.quartel has arrived" in page.client.get(page.path).text
        assert page.send_piece(old.backup, PIECE, name="another").status_code == 409
        assert page.send_piece(old.backup).json() == {"received": PIECE}
        page.send(old.backup).raise_for_status()
        wait_until((new.folder / "paused").exists)
        assert page.send_piece(old.backup).json() == {"received": len(old.backup)}
        assert "Restoring the games" in page.client.get(page.path).text
        assert page.client.get(page.link).headers["Location"] == page.path  # She pressed Back.
    server.kill()
    (new.folder / "pause").unlink()

    assert campaign_names(new) == []
    with set_up_page(new.serve()) as page:
        assert "stopped before it had restored" in page.outcome()
        assert RESTORED in page.restore(old.backup)
    assert campaign_names(new) == campaign_names(old)


def test_a_server_that_has_an_account_takes_no_backup(db, client):
    link = owner_link()
    assert "Restore a backup" in client.get(link).text
    create_account(username="Ana", password="a cobra fumou")

    assert "Restore a backup" not in client.get(link).text
    answer = client.post(f"{link}restore/?name=a&size=1&offset=0", b"x", "application/octet-stream")
    assert answer.status_code == 403 and "already has accounts" in answer.text


def test_half_a_backup_is_deleted_an_hour_after_its_sender_left(db, settings, tmp_path):
    settings.DATA_DIR, data = tmp_path, (RELEASE / "backup.quartel").read_bytes()
    arrival.receive(arrival.Arrival("monday.quartel", len(data), "", ""), 0, data[:PIECE])
    arrival.discard_abandoned()
    assert arrival.current().stage == "sending"

    for file in tmp_path.glob("restoring/*"):
        os.utime(file, (0, 0))
    arrival.discard_abandoned()
    assert not (tmp_path / "restoring").exists()


def test_a_file_that_the_disk_has_no_room_for_is_refused_at_once(db, client, monkeypatch):
    monkeypatch.setattr("campaigns.lib.disk.KEPT_FREE", 2**60)
    address = f"{owner_link()}restore/?name=a&size=9000&offset=0"
    answer = client.post(address, b"x", "application/octet-stream")
    assert answer.status_code == 413 and "no room" in answer.text


def rows_in(data, path):
    path.write_bytes(data)
    return archive.examine(path), list(archive.batches(path))


@pytest.mark.parametrize(
    "repack",
    [
        gzip.decompress,
        gzip.compress,
        lambda data: b"\xef\xbb\xbf" + gzip.decompress(data).replace(b"\n", b"\r\n") + b"\r\n",
        lambda data: zipped({"a/": b"", "a/b.quartel": data, "__MACOSX/a/._b.quartel": b"x"}),
    ],
    ids=["unzipped by Safari", "gzipped again", "saved by Notepad", "zipped by the Finder"],
)
def test_a_backup_that_was_packed_another_way_has_the_same_rows(repack, tmp_path):
    data = (RELEASE / "backup.quartel").read_bytes()
    assert rows_in(repack(data), tmp_path / "a") == rows_in(data, tmp_path / "b")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: gzip.decompress(data)[:-500], "its end is missing"),
        (lambda data: zipped({"a": data})[:-100], "its end is missing"),
        (lambda data: zipped({"monday": data, "tuesday": data}), "Unzip"),
    ],
    ids=["unzipped and cut", "zipped and cut", "two in a zip"],
)
def test_a_repacked_file_that_is_not_one_whole_backup_says_why(spoil, cause, tmp_path):
    with pytest.raises(CommandError, match=cause):
        rows_in(spoil((RELEASE / "backup.quartel").read_bytes()), tmp_path / "a")
