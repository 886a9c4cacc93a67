"""All who hear notices in one process share one connection to PostgreSQL."""

import subprocess
import sys

import pytest
from django.db import connection

from campaigns.live.listener import hearing
from campaigns.models import Member
from campaigns.notices import changed
from tests.live_server import wait_until


def listening_connections():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE query LIKE 'LISTEN%' AND datname = current_database()"
        )
        return cursor.fetchone()[0]


@pytest.mark.postgres
def test_it_serves_each_hearer_until_the_last_one_leaves(transactional_db, cast):
    first, second = [], []
    wait_until(lambda: listening_connections() == 0)
    with hearing(first.append, first.clear):
        with hearing(second.append, second.clear):
            changed(cast.campaign.id, Member)
            wait_until(lambda: first and second)
            assert listening_connections() == 1
        changed(cast.campaign.id, Member)
        wait_until(lambda: len(first) == 2)
    assert len(second) == 1
    wait_until(lambda: listening_connections() == 0)


@pytest.mark.postgres
def test_a_process_that_ends_while_it_hears_does_not_wait_for_the_listener(
    settings, tmp_path, monkeypatch
):
    monkeypatch.chdir(settings.BASE_DIR)
    monkeypatch.setenv("QUARTEL_DATA_DIR", str(tmp_path))
    program = """
import os, threading
from campaigns.live.listener import hearing
def hear_for_good():
    with hearing(print, heard.set):
        threading.Event().wait()
heard = threading.Event()
threading.Thread(target=hear_for_good, daemon=True).start()
heard.wait()
threading.Thread.join = lambda *given, write=os.write, **options: write(2, b"joined")
"""
    command = [sys.executable, "manage.py", "shell", "--no-imports", "--command", program]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
