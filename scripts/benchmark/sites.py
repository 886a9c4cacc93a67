"""The installations under test. Each has a database of its own, and a real server when asked."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import psutil

from scripts.benchmark.people import Person, Table
from tests.installation import ROOT, Installation
from tests.postgres import Cluster


@dataclass(frozen=True)
class Site:
    installation: Installation
    tables: list[Table]
    crowd: list[Person]
    demo_seconds: float

    @contextmanager
    def serving(self) -> Iterator["Served"]:
        # A server backs SQLite up as it starts, unless today's copy seems to be there.
        (backups := self.installation.data / "backups").mkdir(exist_ok=True)
        (todays_copy := backups / "daily-0.quartel").touch()
        server = self.installation.serve()
        try:
            yield Served(self, server.port, psutil.Process(server.process.pid))
        finally:
            server.stop()
            if "Traceback" in server.output:
                print(server.output, file=sys.stderr)
        if list(backups.iterdir()) != [todays_copy]:
            raise RuntimeError("A backup ran beside what was being measured.")


@dataclass(frozen=True)
class Served:
    site: Site
    port: int
    process: psutil.Process

    @property
    def table(self) -> Table:
        return self.site.tables[0]

    def database_connections(self) -> int:
        if "DATABASE_URL" not in self.site.installation.variables:
            return sum(file.path.endswith(".sqlite3-wal") for file in self.process.open_files())
        count: int = self.site.installation.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )[0][0]
        return count


@dataclass(frozen=True)
class Sites:
    """One engine's. With no cluster it is SQLite."""

    folder: Path
    cluster: Cluster | None

    def playing(self, name: str, tables: int, crowd: int = 0) -> Site:
        """Made afresh, since measuring it adds rolls."""
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self._site(name, 0, "--tables", tables, "--crowd", crowd)

    def with_log(self, rolls: int) -> Site:
        """One campaign, made by `demo --rolls`. It is only read, so a later run can reuse it."""
        return self._site(f"rolls-{rolls}", rolls)

    def _site(self, name: str, rolls: int, *seeding: object) -> Site:
        folder = self.folder / name
        note = folder / "seeded.json"
        if not note.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            database = self.cluster and self.cluster.new_database().rpartition("/")[2]
            seeded = _seed(self._installation(folder, database), rolls, *seeding)
            note.write_text(json.dumps(seeded | {"database": database}))
        seeded = json.loads(note.read_text())
        return Site(
            self._installation(folder, seeded["database"]),
            [Table([Person(**p) for p in t["people"]], t["last_page"]) for t in seeded["tables"]],
            [Person(**person) for person in seeded["crowd"]],
            seeded["demo_seconds"],
        )

    def _installation(self, folder: Path, database: str | None) -> Installation:
        installation = Installation(folder, PYTHONPATH=str(ROOT))
        installation.program = [sys.executable, "-m", "scripts.benchmark.inside"]
        if self.cluster:
            installation.variables["DATABASE_URL"] = self.cluster.url(database)
        return installation


def _seed(installation: Installation, rolls: int, *seeding: object) -> dict[str, Any]:
    start = perf_counter()
    if rolls:
        installation.demo("--rolls", rolls)
    timing = {"demo_seconds": perf_counter() - start}
    return timing | dict(json.loads(installation.run("seed", *seeding)))
