"""The data under test. Each seed is made once, on SQLite, and copied for either engine."""

import hashlib
import json
import shutil
import sqlite3
import sys
import threading
from collections import defaultdict
from contextlib import closing
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any

import psycopg

from scripts.benchmark.sizes import Sizes
from tests.installation import ROOT, Installation

DATABASE = Path("data", "quartel.sqlite3")
_EMPTY = "empty"
_SHAPED_BY = (
    "[a-z]*/migrations/*.py",
    "[a-z]*/*/migrations/*.py",
    "rolls/history/index/indexing.py",
    "scripts/benchmark/inside/*.py",
)


def installation_in(folder: Path) -> Installation:
    """Makes an installation. All share one key, so a session works in every copy of its seed."""
    installation = Installation(folder, PYTHONPATH=str(ROOT), QUARTEL_SECRET_KEY="benchmark" * 6)
    installation.program = [sys.executable, "-m", "scripts.benchmark.inside"]
    return installation


def _fingerprint() -> str:
    """Hashes the schema and the seeding code, so that no stale seed is used."""
    files = sorted(file for pattern in _SHAPED_BY for file in ROOT.glob(pattern))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]


class Seeds:
    def __init__(self, folder: Path, sizes: Sizes) -> None:
        self._folder = folder / _fingerprint()
        self._sizes = sizes
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    @cached_property
    def recipes(self) -> dict[str, list[object]]:
        sizes = self._sizes
        return {
            _EMPTY: ["--migrate"],
            "table": ["--tables", 1],
            "screens": ["--seats", sizes.screens, sizes.screens],
            "tables": ["--tables", sizes.tables],
            "crowd": ["--tables", 1, "--crowd", sizes.crowd],
            "large": ["--tables", 1, "--tenths", sizes.tenths, 1],
            "demo": ["--demo", 40, "--story"],
            **{f"rolls-{rolls}": ["--demo", rolls] for rolls in sizes.logs},
            **{f"campaign-{tenths}": ["--campaign", tenths] for tenths in sizes.campaigns},
            **{f"posts-{posts}": ["--tables", 1, "--posts", posts] for posts in sizes.stories},
        }

    def empty(self) -> Path:
        """Returns the installation that the others begin from: only tables and static files."""
        return self.made(_EMPTY)[0]

    def made(self, name: str) -> tuple[Path, dict[str, Any]]:
        """Makes a seed if it is missing, and returns its folder and what `seed` printed."""
        recipe = self.recipes[name]
        folder = self._folder / "-".join(str(word).strip("-") for word in recipe)
        note = folder / "seeded.json"
        with self._locks[name]:
            if not note.exists():
                shutil.rmtree(folder, ignore_errors=True)
                if name != _EMPTY:
                    shutil.copytree(self.empty() / "data", folder / "data")
                folder.mkdir(parents=True, exist_ok=True)
                start = perf_counter()
                seeded = json.loads(installation_in(folder).run("seed", *recipe))
                note.write_text(json.dumps(seeded | {"seconds": perf_counter() - start}))
        return folder, json.loads(note.read_text())


def copy_rows(source: Path, url: str) -> None:
    """Copies a seed into a migrated PostgreSQL, which reads SQLite's way of writing each value."""
    with closing(sqlite3.connect(source)) as seed, psycopg.connect(url, autocommit=True) as copy:
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        tables = [name for (name,) in copy.execute(listing)]
        copy.execute("SET session_replication_role = replica")  # Keys go unchecked, in any order.
        copy.execute("SET TIME ZONE 'UTC'; SET synchronous_commit = off")
        for table in tables:
            rows = seed.execute(f'SELECT * FROM "{table}"')
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            copy.execute(f'DELETE FROM "{table}"')
            with copy.cursor().copy(f'COPY "{table}" ({columns}) FROM STDIN') as target:
                for row in rows:
                    target.write_row(row)
        for table, column in copy.execute(_COUNTERS).fetchall():
            counter = f"pg_get_serial_sequence('{table}', '{column}')"
            copy.execute(f'SELECT setval({counter}, max("{column}")) FROM "{table}"')
        # Or they would come by themselves, in the middle of a measure.
        copy.execute("VACUUM ANALYZE")
        copy.execute("CHECKPOINT")


_COUNTERS = (
    "SELECT table_name, column_name FROM information_schema.columns WHERE is_identity = 'YES'"
)
