"""SQLite's own files keep no erased text, and its log is never copied beside a write."""

import gzip
import sqlite3
from contextlib import closing

import pytest

from config import checkpoints, environment
from tests.installation import ROOT
from tests.live_server import wait_until

pytestmark = pytest.mark.once


@pytest.fixture
def path(tmp_path):
    return tmp_path / environment.SQLITE_FILE


@pytest.fixture
def database(path, monkeypatch):
    """A connection as Quartel opens it, on a build of SQLite that leaves deleted text in place."""
    monkeypatch.delenv("DATABASE_URL", raising=False)
    setup = environment.database(path.parent)["OPTIONS"]["init_command"]
    with closing(sqlite3.connect(path, isolation_level=None, timeout=0)) as connection:
        connection.executescript(f"PRAGMA secure_delete=OFF; {setup}; CREATE TABLE posts (text)")
        yield connection


def files_with(word, folder):
    return [file.name for file in folder.glob("*.sqlite3*") if word in file.read_bytes()]


def test_a_withdrawn_post_leaves_the_files_of_a_running_server(with_demo):
    home, play = with_demo()
    with play.client(home.serve()) as gm:
        post = gm.post("posts", json={"text": "zebra " * 2000}).json()
        assert files_with(b"zebra", home.data)
        assert gm.post(f"posts/{post['id']}/withdraw").status_code == 200
        wait_until(lambda: not files_with(b"zebra", home.data))


def test_an_upgrade_drops_the_text_that_an_earlier_release_left_in_free_pages(install):
    home = install()
    home.data.mkdir()
    stored = (ROOT / "tests/releases/0.1.0/quartel.sqlite3.gz").read_bytes()
    (file := home.data / environment.SQLITE_FILE).write_bytes(gzip.decompress(stored))
    with closing(sqlite3.connect(file, isolation_level=None)) as earlier:
        earlier.execute("PRAGMA secure_delete=OFF")
        earlier.execute("CREATE TABLE erased AS SELECT ? AS text", ["zebra " * 1_000_000])
        earlier.execute("DROP TABLE erased")
    assert files_with(b"zebra", home.data)
    home.serve()
    wait_until(lambda: not files_with(b"zebra", home.data))


def test_deleted_text_is_not_left_in_free_pages(database, path):
    database.execute("INSERT INTO posts VALUES (?)", ["zebra " * 2000])
    checkpoints.empty_log(path)
    database.execute("DELETE FROM posts")
    checkpoints.empty_log(path)
    assert files_with(b"zebra", path.parent) == []


def test_text_that_a_long_download_still_reads_goes_once_it_ends(database, path):
    database.execute("INSERT INTO posts VALUES ('zebra')")
    with closing(sqlite3.connect(path, isolation_level=None)) as download:
        download.execute("BEGIN")
        download.execute("SELECT * FROM posts").fetchall()
        database.execute("DELETE FROM posts")
        checkpoints.empty_log(path)
        assert download.execute("SELECT * FROM posts").fetchall() == [("zebra",)]
    checkpoints.empty_log(path)
    assert files_with(b"zebra", path.parent) == []


def test_no_commit_starts_a_checkpoint_however_long_the_log(database, path):
    size = path.stat().st_size
    database.execute("INSERT INTO posts VALUES (zeroblob(8 * 1024 * 1024))")
    assert path.stat().st_size == size


def test_nobody_can_write_while_the_log_is_copied(database, path, monkeypatch):
    database.execute("INSERT INTO posts VALUES ('first')")
    connect, outcomes = sqlite3.connect, []

    def write_beside(statement):
        if "wal_checkpoint" in statement:
            try:
                database.execute("INSERT INTO posts VALUES ('racing')")
            except sqlite3.OperationalError as error:
                outcomes.append(error.sqlite_errorname)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(write_beside)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    checkpoints.empty_log(path)
    checkpoints.empty_log(path)  # With nothing new, it leaves the database alone.
    assert outcomes == ["SQLITE_BUSY"]
    assert database.execute("SELECT * FROM posts").fetchall() == [("first",)]
