"""The owner's page says whether all is well, and gives a backup to its owner alone."""

import gzip
import html
import re
import shutil
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from campaigns.accounts.models import User
from config.backups import archive, automatic
from config.serving.reach import CLOUDFLARE, TAILSCALE, Reach
from config.serving.renames import note_rename
from config.serving.troubles import Trouble
from manage import version
from rolls.notify.models import Notification
from tests.campaigns.doors import invitation_path
from tests.cast import signed_in
from tests.config.moving import sign_in

PASSWORD = "a cobra fumou"
LASTING = "https://quartel.example.org"


@pytest.fixture
def owner(cast, settings, tmp_path):
    settings.DATA_DIR, user = tmp_path, cast.ana.user
    user.set_password(PASSWORD)
    user.is_owner = True
    user.save()
    return signed_in(cast.ana)


def expect_all_to_be_well(owner, *words):
    page = owner.get("/server/").text
    assert [word for word in ("All is well", *words) if word not in page] == []
    assert "Waiting for you" not in owner.get("/").text


def expect_a_fault(owner, fault, *remedies):
    page = owner.get("/server/").text
    assert [word for word in ("Something needs you", fault, *remedies) if word not in page] == []
    assert fault in owner.get("/").text


def link_in(answer):
    return html.unescape(re.search(r'href="(/server/backup/file/[^"]+)"', answer.text)[1])


@pytest.mark.parametrize(
    ("way_in", "words"),
    [
        (Reach(""), "no address for other devices"),
        (Reach("http://192.168.0.12:8000"), "opens on this network"),
        (Reach("https://a.trycloudflare.com", CLOUDFLARE), "until Quartel stops"),
        (Reach("https://laptop.tail1.ts.net", TAILSCALE), "open, through Tailscale"),
        (Reach(LASTING), "and it lasts"),
    ],
)
def test_no_way_of_playing_is_a_fault(owner, shared_as, way_in, words):
    shared_as(way_in)
    expect_all_to_be_well(owner, words, way_in.address, version())


def test_a_shut_tunnel_waits_on_the_owners_home_and_on_no_other(owner, cast, shared_as):
    shared_as(Reach("", TAILSCALE, Trouble("tailscale signed out", command="sudo tailscale up")))
    expect_a_fault(owner, "Players cannot reach", "Tailscale is signed out", "sudo tailscale up")

    with CaptureQueriesContext(connection) as queries:
        home = signed_in(cast.gm).get("/").text
    assert "/server/" not in home and "config_dailybackup" not in str(queries.captured_queries)


def test_a_renamed_laptop_is_a_fault_until_the_players_have_its_address(owner, cast, shared_as):
    old, new = "https://laptop.tail1.ts.net", "https://quartel.tail1.ts.net"

    def rename(before, after):
        note_rename(before)
        shared_as(Reach(after, TAILSCALE))

    def a_player_signs_in():
        User.objects.filter(id=cast.gm.user_id).update(last_login=timezone.now())

    a_player_signs_in()
    rename(old, new)
    expect_a_fault(owner, "The address has changed", f"{old} no longer opens", f'copy="{new}"')
    rename(new, old)
    expect_all_to_be_well(owner, old)
    rename(old, new)
    a_player_signs_in()
    expect_all_to_be_well(owner, new)


def test_a_disk_that_is_nearly_full_is_told_before_play_stops(owner, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=300 * 2**20)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    expect_a_fault(owner, "The disk is nearly full: 300.0", "Delete files")


def test_a_failed_backup_is_told_until_one_succeeds(owner, tmp_path):
    expect_all_to_be_well(owner, "The first one will be made")
    (tmp_path / "backups").write_text("A file is in the folder's way.")
    with pytest.raises(FileExistsError):
        automatic.back_up_if_due()
    expect_a_fault(owner, "The daily backup failed.", "File exists", "None has been made yet.")

    (tmp_path / "backups").unlink()
    automatic.back_up_if_due()
    expect_all_to_be_well(owner, "The last one is from")


def test_missing_push_is_a_fault_only_for_a_lasting_address(owner, shared_as, monkeypatch):
    monkeypatch.setattr("rolls.notify.push.service.is_installed", lambda: False)
    expect_all_to_be_well(owner, "cannot send notifications")
    shared_as(Reach(LASTING))
    expect_a_fault(owner, "cannot send notifications", "pip install pywebpush")


def test_notifications_that_keep_failing_are_told_with_nothing_of_their_campaign(owner, cast):
    to = {"seat": cast.bia, "user": cast.bia.user, "channel": "push", "marks": []}
    Notification.objects.create(**to, due_at=timezone.now(), failures=1)
    expect_all_to_be_well(owner)
    Notification.objects.update(failures=6)
    expect_a_fault(owner, "Notifications are not getting out", "reaches the internet")
    page = owner.get("/server/").text
    assert cast.campaign.name not in page and cast.bia.name not in page


def test_the_password_gives_a_link_for_five_minutes_in_that_browser(owner, cast, monkeypatch):
    link = link_in(owner.post("/server/backup/", {"current": PASSWORD}))
    assert owner.get(link).status_code == 200
    assert owner.get("/server/backup/file/").status_code == 403
    assert signed_in(cast.ana).get(link).status_code == 403

    monkeypatch.setattr("config.server.views.PERMIT_LIFETIME", timedelta(seconds=-1))
    assert "give your password again" in owner.get(link).text


def test_guessing_the_owners_password_is_stopped(owner):
    answers = [owner.post("/server/backup/", {"current": f"guess {n}"}) for n in range(10)]
    assert {answer.status_code for answer in answers} == {422}
    assert owner.post("/server/backup/", {"current": PASSWORD}).status_code == 429


def test_an_owner_whose_password_was_blanked_gets_no_backup_and_is_told_the_way(owner, cast):
    User.objects.filter(is_owner=True).update(password="")
    cast.ana.user.refresh_from_db()
    owner = signed_in(cast.ana)
    assert owner.post("/server/backup/", {"current": ""}).status_code == 422
    assert owner.post("/server/backup/", {"current": PASSWORD}).status_code == 422
    assert "resetpassword" in owner.get("/server/backup/").text


def test_those_who_join_are_told_who_keeps_the_backups(owner, cast, client):
    User.objects.filter(is_owner=True).update(admits_strangers=True)
    for path in ("/sign-up/", invitation_path(cast.gm)):
        assert "hold every campaign's secrets" in client.get(path).text


# Random text, so that the backup is larger than all the buffers on its way.
PADDING = """
import secrets
from django.contrib.sessions.models import Session
for number in range(40):
    text = secrets.token_hex(500_000)
    Session.objects.create(pk=number, session_data=text, expire_date="2999-01-01T00:00Z")
"""


@pytest.mark.once
@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_people_roll_while_a_backup_downloads_and_no_file_is_left(with_demo, engine, tmp_path):
    home, play = with_demo(engine)
    gm = play.demo["gm"]
    home.sql(f"UPDATE accounts_user SET is_owner = true WHERE username = '{gm['username']}'")
    home.run("shell", "-c", PADDING)
    server = home.serve()
    with server.client() as browser, play.client(server) as table:
        sign_in(browser, gm["username"], gm["password"])
        csrf = {"X-CSRFToken": browser.cookies["csrftoken"]}
        link = link_in(
            browser.post("/server/backup/", data={"current": gm["password"]}, headers=csrf)
        )
        with browser.stream("GET", link) as answer:
            chunks = answer.iter_raw()
            first = next(chunks)
            play.roll(table)
            assert "All is well" in browser.get("/server/").text
            (file := tmp_path / "downloaded").write_bytes(first + b"".join(chunks))

    assert archive.examine(file).secret_key == (home.data / "secret-key").read_text()
    assert not gzip.decompress(file.read_bytes()).startswith(b"\x1f\x8b")
    assert next(iter(play.rolls)).encode() not in gzip.decompress(file.read_bytes())
    assert not [each for each in home.data.rglob("*.quartel*") if "daily" not in each.name]
