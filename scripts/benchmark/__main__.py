"""Starts real servers, measures them over loopback, and prints the table of docs/figures.md."""

import asyncio
import signal
import sys
import tempfile
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

from uvicorn.loops.auto import auto_loop_factory

from config.serving.open_files import allow_many_open_files
from scripts.benchmark import (
    browsing,
    crowd,
    exporting,
    moving,
    neighbours,
    playing,
    reading,
    rolling,
    sweep,
)
from scripts.benchmark.figures import ENGINES, Figure, hardware, table
from scripts.benchmark.seeds import Seeds
from scripts.benchmark.sites import Sites
from scripts.benchmark.sizes import FULL, QUICK, Sizes
from tests import chromium, postgres

MEASURES = {
    "roll": rolling.one_roll,
    "tables": rolling.many_tables,
    "played": playing.played_path,
    "map": moving.a_crowded_map,
    "screens": playing.many_screens,
    "large": neighbours.large_table,
    "crowd": crowd.idle_streams,
    "pages": reading.long_logs,
    "story": reading.long_stories,
    "sweep": sweep.every_route,
    "export": exporting.export_and_verify,
    "phone": browsing.on_a_phone,
}
# Each keeps one core busy for minutes and compares like with like, so the engines take a core each.
SIDE_BY_SIDE = ("crowd", "sweep", "export")


def _options() -> Namespace:
    parser = ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--engine", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--data", type=Path, help="keep the seeds here, and reuse them")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    options = parser.parse_args()
    if "postgres" in options.engine and not postgres.programs():
        parser.error(f"{postgres.MISSING}, or pass --engine sqlite")
    if "phone" in options.only and not chromium.program():
        parser.error(f"{chromium.MISSING}, or choose other measures with --only")
    return options


@contextmanager
def _sites(options: Namespace, sizes: Sizes) -> Iterator[dict[str, Sites]]:
    with tempfile.TemporaryDirectory(prefix="quartel-bench-") as scratch, ExitStack() as stack:
        folder, clusters = Path(scratch), {}
        folder.chmod(0o711)  # Under root, PostgreSQL runs as another user.
        if "postgres" in options.engine:
            clusters["postgres"] = stack.enter_context(postgres.Cluster(folder / "cluster"))
        seeds = Seeds((options.data or folder / "seeds").resolve(), sizes)
        sites = {
            name: Sites(folder / name, clusters.get(name), sizes, seeds) for name in options.engine
        }
        _seed(seeds, list(sites.values()), options.only)
        yield sites


def _seed(seeds: Seeds, engines: list[Sites], measures: list[str]) -> None:
    """Makes the seeds: the longest log on one core, and all the rest on the other."""
    start, sizes = perf_counter(), engines[0].sizes
    logs = [f"rolls-{rolls}" for rolls in reversed(sizes.logs)]
    stories = [f"posts-{posts}" for posts in sizes.stories]
    read = {"pages": logs, "export": logs[:2], "story": stories, "phone": ["demo"]}
    read["sweep"] = [f"campaign-{tenths}" for tenths in reversed(sizes.campaigns)]
    played = {"roll": "tables", "played": "table", "map": "table"}
    kept = dict.fromkeys(seed for name in measures for seed in read.get(name, ()))
    fresh = dict.fromkeys(played.get(name, name) for name in measures if name not in read)

    def make(seed: str) -> None:
        seeds.made(seed)
        for sites in engines if seed in kept else ():
            sites.kept(seed)

    print("Seeding.", file=sys.stderr)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(make, [*kept, *fresh]))
    print(f"Seeding: {perf_counter() - start:.0f} s", file=sys.stderr)


def _measure(name: str, sites: dict[str, Sites], engine: str) -> list[Figure] | None:
    """Runs one measure, or returns None if it broke, so that the others' figures survive."""
    start = perf_counter()
    try:
        with asyncio.Runner(loop_factory=auto_loop_factory()) as runner:
            figures = runner.run(MEASURES[name](sites[engine]))
    except Exception:
        print(f"{ENGINES[engine]}, {name}: FAILED\n{traceback.format_exc()}", file=sys.stderr)
        return None
    lines = [f"{ENGINES[engine]}, {name}: {perf_counter() - start:.0f} s"]
    lines += [f"  {figure.measure}: {figure.found}" for figure in figures]
    print("\n".join(lines), file=sys.stderr)
    return figures


def main() -> int:
    options = _options()
    allow_many_open_files()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers end too
    results: dict[str, list[Figure]] = {engine: [] for engine in options.engine}
    failed = []
    with _sites(options, QUICK if options.quick else FULL) as sites, ThreadPoolExecutor() as pool:
        for name in options.only:
            measure = partial(_measure, name, sites)
            found = pool.map(measure, sites) if name in SIDE_BY_SIDE else map(measure, sites)
            for engine, figures in zip(sites, found, strict=True):
                results[engine] += figures or []
                if figures is None:
                    failed.append(f"{name} on {ENGINES[engine]}")
    print(f"{hardware()}.\n\n{table(results)}")
    if failed:
        print(f"\nThese broke: {', '.join(failed)}.")
        return 2
    holds = all(figure.holds for figures in results.values() for figure in figures)
    return 0 if holds or options.quick else 1


sys.exit(main())
