"""How much a run seeds and samples."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    # The targets name these.
    logs: tuple[int, int, int] = (2_000, 20_000, 200_000)
    stories: tuple[int, int] = (1_000, 100_000)
    campaigns: tuple[int, int] = (10, 100)  # in tenths of a usual one
    screens: int = 30
    tables: int = 20
    crowd: int = 2000
    tenths: int = 10  # of the largest table allowed
    loops: int = 30
    streams: int = 1000

    # No more than a steady ratio needs.
    rolls: int = 400
    visits: int = 15
    sweep_visits: int = 3
    laps: int = 12
    bouts: int = 11
    bout_seconds: float = 1.5
    rolls_beside: int = 80
    # The timekeeper, in the background, opens its connection only at its first turn, after 30 s.
    settling_seconds: float = 31


FULL = Sizes()
QUICK = Sizes(
    logs=(60, 80, 120),
    stories=(40, 200),
    campaigns=(1, 2),
    screens=8,
    tables=2,
    crowd=40,
    tenths=2,
    loops=3,
    streams=40,
    rolls=10,
    visits=2,
    sweep_visits=1,
    laps=2,
    bouts=1,
    bout_seconds=0.3,
    rolls_beside=5,
    settling_seconds=0.1,
)
