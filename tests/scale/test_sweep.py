"""The benchmark's sweep, at its smallest. Its times mean nothing here, and are not looked at."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from scripts.benchmark.sites import Sites
from scripts.benchmark.sizes import QUICK
from scripts.benchmark.sweep import every_route


@pytest.mark.once
def test_the_sweep_opens_every_route_that_answers_a_get(tmp_path):
    sites = Sites(tmp_path, None, replace(QUICK, sweep_visits=0))

    with ThreadPoolExecutor(1) as apart:  # Playwright may keep an event loop in this thread.
        *_timed, unopened = apart.submit(asyncio.run, every_route(sites)).result()

    assert (unopened.measure, unopened.found) == ("Routes that the sweep could not open", "**0**")
