"""A GM and four players do whatever their screens offer. docs/development.md has the variables."""

import os

import pytest

from tests.random_games.actions import IN_EVERY_RUN, MENUS, PAGES, WEIGHTS
from tests.random_games.runs import Run

SHORT_RUN, LONG_RUN = 600, 10_000
STEPS = int(os.environ.get("RANDOM_STEPS", SHORT_RUN))
SEED = os.environ.get("RANDOM_SEED", "0")
REPLAY = os.environ.get("RANDOM_REPLAY")
IS_BY_HAND = bool(REPLAY or "RANDOM_STEPS" in os.environ)


@pytest.mark.once
@pytest.mark.timeout(0 if IS_BY_HAND else 600)
def test_whatever_a_table_does_the_invariants_hold(db, capsys):
    def report(line):
        if IS_BY_HAND:
            with capsys.disabled():
                print(line, flush=True)

    run = Run(report)
    if REPLAY:
        ruleset, seed, steps = REPLAY.split(":")
        run.replay(ruleset, int(seed), int(steps))
    else:
        run.play(STEPS, SEED)
        report(run.summary())
    if run.stories:
        stories = (f"# {kind}\n{story}" for kind, story in run.stories.items())
        pytest.fail("\n\n".join(stories), pytrace=False)
    if not REPLAY and STEPS >= SHORT_RUN:
        favoured = {route for route, weight in WEIGHTS.items() if weight > 1} - PAGES - MENUS
        expected = favoured if STEPS >= LONG_RUN else IN_EVERY_RUN
        assert not expected - run.taken.keys(), "No screen offered these, or none was taken."
    if not REPLAY and STEPS >= LONG_RUN:
        assert all(run.milestones.values()), f"The run lacks a milestone: {run.milestones}"
