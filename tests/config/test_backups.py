import gzip
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.config.play import AWARD, closed_missions
from tests.installation import Installation
from tests.live_server import wait_until

pytestmark = pytest.mark.once
ENGINES = ["sqlite", "postgres"]
# Reads every row through today's models, sharing no code with the backup.
EVERY_ROW = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    for row in model._base_manager.values():
        print(model._meta.label, json.dumps(row, default=str, sort_keys=True))
"""
BACK_UP_IF_DUE = "from config.backups.automatic import *; back_up_if_due()"
FROM_THE_FUTURE = (
    "INSERT INTO django_migrations (app, name, applied) VALUES ('rolls', '9999_x', '2040-01-01')"
)


def every_row(installation):
    return sorted(installation.run("shell", "-v0", "-c", EVERY_ROW).splitlines())


def campaign_names(installation):
    return sorted(name for (name,) in installation.sql("SELECT name FROM campaigns_campaign"))


def copies(installation, kind):
    return sorted((installation.data / "backups").glob(f"{kind}-*.quartel"))


def rewritten(backup, path, change):
    """A file with a sound checksum, whose records `change` has edited."""
    records = list(map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()))
    change(records)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))
    return path


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    home = Installation(tmp_path_factory.mktemp("origin"))
    home.demo("--rolls", 30)
    home.demo("--rolls", 30, "--ruleset", "mhanan")
    home.sql("UPDATE campaigns_campaign SET created_at = '1944-11-29 06:00:00.123456'")
    return home


@pytest.fixture(scope="module")
def backup(origin):
    origin.run("backup", "monday.quartel")
    return origin.folder / "monday.quartel"


@pytest.fixture(params=ENGINES)
def in_use(request, with_demo):
    home, _ = with_demo(request.param)
    home.sql("UPDATE campaigns_campaign SET name = 'Montese'")
    return home


def test_a_restored_postgresql_knows_its_tables_before_the_first_page(backup, install):
    postgres = install("postgres")
    postgres.run("restore", backup)
    unanalysed = "SELECT relname FROM pg_class WHERE relkind = 'r' AND reltuples < 0"
    assert postgres.sql(f"{unanalysed} AND relnamespace = 'public'::regnamespace") == []


def test_a_round_trip_through_postgresql_changes_no_row(origin, backup, install):
    postgres, sqlite = install("postgres"), install()
    postgres.run("restore", backup)
    postgres.run("backup", sqlite.folder / "back.quartel")
    sqlite.run("restore", "back.quartel")

    rows = every_row(origin)
    assert any("06:00:00.123456" in row for row in rows)
    assert every_row(postgres) == rows
    assert every_row(sqlite) == rows
    assert (sqlite.data / "secret-key").read_text() == (origin.data / "secret-key").read_text()
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sqlite.sql("UPDATE rolls_entry SET id = id")


@pytest.mark.parametrize(("source", "target"), [ENGINES, ENGINES[::-1]])
def test_a_backup_taken_during_play_restores_on_the_other_engine(
    with_demo, install, source, target
):
    (old, play), new = with_demo(source), install(target)
    server = old.serve()
    points, missions = play.banked_points(server), closed_missions(old)
    with play.going_on(server):
        wait_until(lambda: play.rolls and play.closed_missions)
        rolled_before = dict(play.rolls)
        old.run("backup", new.folder / "evening.quartel")
        assert len(play.rolls) > len(rolled_before)
    assert "Stop it first" in old.refusal("restore", "--replace", new.folder / "evening.quartel")
    server.stop()

    new.run("restore", "evening.quartel")
    server = new.serve()

    play.assert_log_holds(server, rolled_before)
    paid = closed_missions(new) - missions
    assert paid and play.banked_points(server) == [each + AWARD * paid for each in points]
    with play.client(server) as gm:
        play.roll(gm)
    new.demo("--rolls", 1)  # Counters of ids were moved on, or new rows would collide.


def test_restore_never_silently_overwrites_and_can_be_undone(in_use, backup, origin):
    assert "--replace" in in_use.refusal("restore", backup)
    assert set(campaign_names(in_use)) == {"Montese"}

    in_use.run("restore", "--replace", backup)
    assert campaign_names(in_use) == campaign_names(origin)

    in_use.run("restore", "--replace", *copies(in_use, "before-restore"))
    assert set(campaign_names(in_use)) == {"Montese"}


def test_a_file_that_fails_half_way_in_leaves_the_old_data(in_use, backup, tmp_path):
    def orphan_the_seats(records):
        start = records.index(next(r for r in records if "campaigns.member" in str(r)[:30]))
        records[start + 1][records[start]["fields"].index("campaign_id")] = "0" * 32

    broken = rewritten(backup, tmp_path / "broken", orphan_the_seats)

    assert "is damaged" in in_use.refusal("restore", "--replace", broken)
    assert set(campaign_names(in_use)) == {"Montese"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"Once upon a time",
        lambda data: gzip.compress(b'{"format": "another"}'),
        lambda data: data[:-200],
        lambda data: data[:999] + bytes([data[999] ^ 1]) + data[1000:],
        lambda data: gzip.compress(b"\n".join(gzip.decompress(data).splitlines()[:-1])),
    ],
    ids=["empty", "text", "another format", "cut off", "one bit", "no last line"],
)
def test_a_damaged_file_is_refused(install, backup, damage):
    home = install()
    (home.folder / "file").write_bytes(damage(backup.read_bytes()))
    assert "is damaged" in home.refusal("restore", "file")
    assert not list(home.data.glob("*.sqlite3"))


@pytest.mark.parametrize(
    "novelty", [{"version": 2}, {"migrations": [["rolls", "9999_x"]]}], ids=["format", "tables"]
)
def test_a_file_from_a_newer_release_is_refused(install, backup, tmp_path, novelty):
    newer = rewritten(backup, tmp_path / "newer", lambda records: records[0].update(novelty))
    assert "newer release" in install().refusal("restore", newer)


def test_backup_does_not_write_over_a_file_or_save_the_wrong_empty_folder(origin, backup, install):
    assert "--replace" in origin.refusal("backup", backup)
    assert "a folder that exists" in origin.refusal("backup", "nowhere/file")
    assert "part of the running" in origin.refusal("backup", "--replace", "data/quartel.sqlite3")
    assert "is empty" in install().refusal("backup", "file")


@pytest.mark.parametrize(("source", "target"), [ENGINES, ENGINES[::-1]])
def test_an_upgrade_is_backed_up_first_and_that_older_backup_restores(
    with_demo, install, source, target
):
    (home, _), later = with_demo(source), install(target)
    home.run("migrate", "sessions", "zero")  # An older release: one table fewer,
    home.run("migrate", "auth", "0011")  # and a column as it used to be.

    assert "saved first in" in home.serve().output

    later.run("restore", *copies(home, "before-upgrade"))
    later.run("migrate", "--check")
    assert campaign_names(later) == campaign_names(home)


def test_a_newer_database_is_refused_and_the_way_back_is_a_restore(in_use, backup):
    in_use.sql(FROM_THE_FUTURE)
    assert "newer release" in in_use.refusal("serve", "--port", "0")

    assert "set aside as replaced_" in in_use.run("restore", "--replace", backup)
    in_use.serve()


def test_a_corrupt_sqlite_file_is_set_aside_by_a_restore(install, backup, origin):
    home = install()
    home.data.mkdir()
    (home.data / "quartel.sqlite3").write_text("scribbles " * 1000)
    assert "restore --replace" in home.refusal("serve", "--port", "0")

    assert str(home.data) in home.run("restore", "--replace", backup).splitlines()[-1]

    assert campaign_names(home) == campaign_names(origin)
    assert next(home.data.glob("replaced_*.sqlite3")).read_text().startswith("scribbles")


def test_serve_makes_a_daily_backup_and_keeps_fourteen(with_demo, install):
    home, _ = with_demo()
    (home.data / "backups").mkdir()
    for name in ["mine.quartel", *(f"daily-2020-01-{day:02}.quartel" for day in range(1, 15))]:
        (home.data / "backups" / name).touch()
        os.utime(home.data / "backups" / name, (0, 0))
    oldest = copies(home, "daily")[0]

    server = home.serve()
    wait_until(lambda: not oldest.exists())
    server.stop()
    kept = copies(home, "daily")
    home.run("shell", "-c", BACK_UP_IF_DUE)

    assert len(kept) == 14 and copies(home, "daily") == kept
    assert (home.data / "backups" / "mine.quartel").exists()
    assert "Restored" in install().run("restore", kept[-1])


def test_two_hosts_of_one_postgresql_make_one_daily_backup_between_them(with_demo, install):
    first, _ = with_demo("postgres")
    hosts = [first, install(DATABASE_URL=first.variables["DATABASE_URL"])]

    def dailies_after_both_look():
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda host: host.run("shell", "-c", BACK_UP_IF_DUE), hosts))
        return [copy for host in hosts for copy in copies(host, "daily")]

    assert len(dailies_after_both_look()) == 1
    first.sql("UPDATE config_dailybackup SET made_at = made_at - interval '21 hours'")
    dailies = dailies_after_both_look()
    assert len(dailies) == 2

    (moved := install()).run("restore", max(dailies, key=lambda copy: copy.name))
    assert campaign_names(moved) == campaign_names(first)
    assert moved.sql("SELECT * FROM config_dailybackup") == []


def test_a_database_that_is_damaged_and_then_lost_points_to_its_backups(with_demo):
    home, play = with_demo()
    database = home.data / "quartel.sqlite3"
    (page,), (size,) = (
        home.sql(query)[0]
        for query in (
            "SELECT rootpage FROM sqlite_master WHERE name = 'rolls_entry'",
            "PRAGMA page_size",
        )
    )
    with database.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))

    server = home.serve()
    wait_until(lambda: "restore --replace" in server.output)
    assert "Traceback" not in server.output
    with play.client(server) as gm:
        assert gm.get("rolls").status_code == 503
    server.stop()

    database.write_bytes(b"")
    (yesterday := home.data / "backups" / "daily-2020-01-01.quartel").touch()
    assert str(yesterday) in home.serve().output
