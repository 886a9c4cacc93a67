"""The installations under test. Each has a database of its own, and a real server when asked."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import psutil

from scripts.benchmark.people import Person, Table, request
from scripts.benchmark.seeds import DATABASE, Seeds, copy_rows, installation_in
from scripts.benchmark.sizes import FULL, Sizes
from scripts.benchmark.wire import Connection
from tests.installation import Installation
from tests.postgres import Cluster


@dataclass(frozen=True)
class Work:
    """Processor time, and queries to the database."""

    seconds: float
    queries: int

    def __sub__(self, earlier: "Work") -> "Work":
        return Work(self.seconds - earlier.seconds, self.queries - earlier.queries)


@dataclass(frozen=True)
class Site:
    installation: Installation
    tables: list[Table]
    crowd: list[Person]
    seeding_seconds: float
    cluster: Cluster | None

    @contextmanager
    def serving(self) -> Iterator["Served"]:
        # A server makes a backup as it starts, unless today's seems to be made.
        self.installation.sql("DELETE FROM config_dailybackup")
        self.installation.sql(
            "INSERT INTO config_dailybackup (id, made_at, size, failure)"
            " VALUES (1, CURRENT_TIMESTAMP, 0, '')"
        )
        server = self.installation.serve()
        try:
            yield Served(self, server.port, psutil.Process(server.process.pid))
        finally:
            server.stop()
            if "Traceback" in server.output:
                print(server.output, file=sys.stderr)
        if any(self.installation.data.glob("backups/daily-*")):
            raise RuntimeError("A backup ran beside what was being measured.")


@dataclass(frozen=True)
class Served:
    site: Site
    port: int
    process: psutil.Process
    _database_processes: dict[str, float] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return self.site.tables[0]

    @cached_property
    def hand(self) -> Connection:
        """A connection for one request at a time."""
        return Connection(self.port)

    async def at_rest(self) -> Work:
        """Waits until no screen has anything left to get. Gives what the server has done so far."""
        return Work(**json.loads(await self.hand.fetch(request("/at-rest/", {}))))

    async def work_done(self) -> Work:
        """Returns what `at_rest` does, plus PostgreSQL's processor time."""
        done = await self.at_rest()
        return replace(done, seconds=done.seconds + self._database_seconds())

    def _database_seconds(self) -> float:
        if not (cluster := self.site.cluster):
            return 0
        first = (cluster.folder / "data/postmaster.pid").read_text().split()[0]
        for process in (first, *Path(f"/proc/{first}/task/{first}/children").read_text().split()):
            # Linux counts in nanoseconds here, and elsewhere only in ticks of 10 ms.
            with suppress(OSError):  # A process that has ended keeps its last count.
                spent = Path(f"/proc/{process}/schedstat").read_text().split()[0]
                self._database_processes[process] = int(spent) / 1e9
        return sum(self._database_processes.values())

    def database_connections(self) -> int:
        if not self.site.cluster:
            return sum(file.path.endswith(".sqlite3-wal") for file in self.process.open_files())
        count: int = self.site.installation.sql(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )[0][0]
        return count


class Sites:
    """The installations of one engine. With no cluster, that is SQLite."""

    def __init__(
        self, folder: Path, cluster: Cluster | None, sizes: Sizes = FULL, seeds: Seeds | None = None
    ) -> None:
        self.sizes = sizes
        self._folder = folder
        self._cluster = cluster
        self._seeds = seeds or Seeds(folder / "seeds", sizes)
        self._kept: dict[str, Site] = {}
        self._copies = count()

    def kept(self, seed: str) -> Site:
        """Returns a shared installation, for measures that only read."""
        if seed not in self._kept:
            self._kept[seed] = self.fresh(seed)
        return self._kept[seed]

    def fresh(self, seed: str) -> Site:
        source, seeded = self._seeds.made(seed)
        folder = self._folder / f"{seed}-{next(self._copies)}"
        installation = installation_in(folder)
        if self._cluster:
            shutil.copytree(self._seeds.empty() / "data", installation.data)
            url = installation.variables["DATABASE_URL"] = self._cluster.new_database(self.template)
            copy_rows(source / DATABASE, url)
        else:
            shutil.copytree(source / "data", installation.data)
        os.sync()  # Or the first commits would wait for this copy.
        tables = [
            Table(**table | {"people": [Person(**person) for person in table["people"]]})
            for table in seeded["tables"]
        ]
        crowd = [Person(**person) for person in seeded["crowd"]]
        return Site(installation, tables, crowd, seeded["seconds"], self._cluster)

    @cached_property
    def template(self) -> str:
        """The name of a migrated PostgreSQL database."""
        assert self._cluster
        installation = installation_in(self._folder / "template")
        shutil.copytree(self._seeds.empty() / "data", installation.data)
        url: str = self._cluster.new_database()
        installation.variables["DATABASE_URL"] = url
        installation.run("seed", "--migrate")
        return url.rpartition("/")[2]
