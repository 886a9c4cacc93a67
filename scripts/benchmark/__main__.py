"""Starts real servers, measures them over loopback, and prints the table of docs/figures.md."""

import asyncio
import signal
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import repeat
from pathlib import Path
from time import perf_counter

from uvicorn.loops.auto import auto_loop_factory

from config.serving.open_files import allow_many_open_files
from scripts.benchmark import browsing, crowd, exporting, reading, rolling
from scripts.benchmark.figures import ENGINES, Figure, hardware, table
from scripts.benchmark.sites import Sites
from tests import chromium, postgres

MEASURES = {
    "roll": rolling.one_roll,
    "tables": rolling.many_tables,
    "crowd": crowd.idle_streams,
    "pages": reading.long_logs,
    "export": exporting.export_and_verify,
    "phone": browsing.on_a_phone,
}


def _options() -> Namespace:
    parser = ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--engine", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--data", type=Path, help="keep the long logs here, and reuse them")
    options = parser.parse_args()
    if "postgres" in options.engine and not postgres.programs():
        parser.error(f"{postgres.MISSING}, or pass --engine sqlite")
    if "phone" in options.only and not chromium.program():
        parser.error(f"{chromium.MISSING}, or choose other measures with --only")
    return options


@contextmanager
def _sites(engines: list[str], data: Path | None) -> Iterator[dict[str, Sites]]:
    with tempfile.TemporaryDirectory(prefix="quartel-bench-") as scratch, ExitStack() as stack:
        Path(scratch).chmod(0o711)  # Under root, PostgreSQL runs as another user.
        folder, clusters = (data or Path(scratch)).resolve(), {}
        if "postgres" in engines:
            clusters["postgres"] = stack.enter_context(postgres.Cluster(folder / "cluster"))
        yield {engine: Sites(folder / engine, clusters.get(engine)) for engine in engines}


def _make_long_logs(engines: Collection[Sites]) -> None:
    """Both engines' at once, since this is the longest part of a run."""
    print("Making the long logs, unless they are there.", file=sys.stderr)
    with ThreadPoolExecutor() as pool:
        for rolls in (reading.SHORT, reading.YEARS, reading.HUGE):
            list(pool.map(Sites.with_log, engines, repeat(rolls)))


def _measure(engine: str, sites: Sites, names: list[str]) -> list[Figure]:
    figures = []
    for name in names:
        start = perf_counter()
        with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
            found = runner.run(MEASURES[name](sites))
        print(f"{ENGINES[engine]}, {name}: {perf_counter() - start:.0f} s", file=sys.stderr)
        for figure in found:
            print(f"  {figure.measure}: {figure.found}", file=sys.stderr)
        figures += found
    return figures


def main() -> int:
    options = _options()
    allow_many_open_files()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers end too
    with _sites(options.engine, options.data) as sites:
        if {"pages", "export"} & set(options.only):
            _make_long_logs(sites.values())
        results = {engine: _measure(engine, sites[engine], options.only) for engine in sites}
    print(f"{hardware()}.\n\n{table(results)}")
    return 0 if all(figure.holds for figures in results.values() for figure in figures) else 1


sys.exit(main())
