"""What a measure gives, and the table that they all end in."""

import os
import platform
import re
import sqlite3
import subprocess
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

import psutil

from tests.postgres import programs

ENGINES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}


@dataclass(frozen=True)
class Figure:
    measure: str
    target: str
    found: str
    holds: bool = True


def compared(measure: str, value: float, base: float, most: float, unit: str = "ms") -> Figure:
    """Makes the figure of a ratio. Times are given in seconds, and sizes in bytes."""
    scale = {"ms": 1e3, "s": 1, "MB": 1e-6}[unit]
    found = f"**{value / base:.2f} ×** ({value * scale:.1f} / {base * scale:.1f} {unit})"
    return Figure(measure, f"≤ {most} ×", found, value / base <= most)


def percentile(samples: Sequence[float], rank: int) -> float:
    return quantiles(samples, n=100, method="inclusive")[rank - 1]


async def interleaved(
    sides: Sequence[Callable[[], Awaitable[float]]], times: int
) -> list[list[float]]:
    """Samples the sides in turns, so that noise hits all alike, after a tenth more to warm up."""
    samples: list[list[float]] = [[] for _ in sides]
    for turn in range(times + times // 10 + 1):
        order = list(enumerate(sides))
        for place, side in reversed(order) if turn % 2 else order:
            samples[place].append(await side())
    return [each[-times:] for each in samples]


def table(results: Mapping[str, list[Figure]]) -> str:
    rows = [["Measure", "Target", *(ENGINES[engine] for engine in results)]]
    rows.append(["---"] * len(rows[0]))
    engines = [{each.measure: each for each in figures} for figures in results.values()]
    targets = {each.measure: each.target for figures in results.values() for each in figures}
    for measure, target in targets.items():
        rows.append([measure, target, *(_cell(found.get(measure)) for found in engines)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(figure: Figure | None) -> str:
    return figure.found + ("" if figure.holds else " MISSED") if figure else "not measured"


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.+)", described.read_text())
    parts = [
        f"{os.cpu_count()} cores of {named[1] if named else platform.processor()}",
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        platform.system(),
        f"Python {platform.python_version()}",
        f"SQLite {sqlite3.sqlite_version}",
    ]
    if folder := programs():
        version = subprocess.check_output([folder / "pg_ctl", "--version"], text=True)
        parts.append(f"PostgreSQL {version.split()[2]}")
    return ", ".join(parts)
