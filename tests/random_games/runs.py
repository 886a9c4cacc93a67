"""Plays many games, counts what was done in them, and keeps the shortest story of each fault."""

import time
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.random_games.faults import Fault
from tests.random_games.game import Game
from tests.random_games.milestones import MILESTONES, milestones_in, whereabouts
from tests.random_games.opening import GAMES

LONGEST_GAME = 250


class Run:
    def __init__(self, report=lambda line: None):
        self.report, self._began = report, time.process_time()
        self.steps = Counter(dict.fromkeys(GAMES, 0))
        self.taken, self.refused, self.strays = Counter(), Counter(), Counter()
        self.milestones = Counter(dict.fromkeys(sorted(MILESTONES), 0))
        self.stories, self.times_met = {}, Counter()
        self.games, self.game, self._stack = 0, None, ExitStack()

    def begin(self, ruleset, seed):
        self.games += 1
        self.game = self._stack.enter_context(Game(ruleset, seed))

    def step(self):
        self.steps[self.game.ruleset] += 1
        with self._noting_faults():
            before = whereabouts(self.game.campaign)
            step = self.game.play_a_step()
            self.milestones.update(milestones_in(step, before, whereabouts(self.game.campaign)))
            counts = self.taken if step.was_taken else self.refused
            (counts if step.move.is_offered else self.strays)[step.move.route] += 1

    def end(self):
        with self._noting_faults():
            self.game.end()
        self._close()

    def _close(self):
        if self.game:
            self.report(f"{self.steps.total()} steps, {len(self.stories)} distinct faults")
        self.game = None
        self._stack.close()

    @contextmanager
    def _noting_faults(self):
        """A fault ends its game, and the run goes on with the next."""
        try:
            yield
        except Fault as fault:
            self._note(fault.kind, str(fault))
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__} in {where.name}"
            self._note(kind, "".join(traceback.format_exception(error, limit=-6)))

    def _note(self, kind, details):
        game = self.game
        replay = f"RANDOM_REPLAY={game.ruleset}:{game.seed}:{game.steps}"
        story = game.story(f"At step {game.steps}: {details}\nTo play it again: {replay}")
        self.stories[kind] = min(self.stories.get(kind, story), story, key=len)
        self.times_met[kind] += 1
        self.report(f"{kind} ({replay})")
        self._close()

    def summary(self):
        steps = self.steps.total()
        cost = 1000 * (time.process_time() - self._began) / max(steps, 1)
        lines = [f"{steps} steps at {cost:.0f} ms of CPU each: {dict(self.steps)}"]
        lines.append(", ".join(f"{count} × {name}" for name, count in self.milestones.items()))
        lines.append(f"{'':32}  taken refused  strays")
        for route in sorted({*self.taken, *self.refused, *self.strays}):
            counts = (each[route] for each in (self.taken, self.refused, self.strays))
            lines.append(f"{route:32}" + "".join(f"{count:7} " for count in counts))
        return "\n".join([*lines, *(f"{n} × {kind}" for kind, n in self.times_met.items())])

    def _is_over(self, steps):
        """It gives up where a fault ends nearly every game as it begins."""
        is_hopeless = self.times_met.total() > 12 + self.steps.total() / 20
        return is_hopeless or self.steps.total() >= steps

    def play(self, steps, run_seed):
        """Shares the steps among the shipped games."""
        run, length = self, min(LONGEST_GAME, -(-steps // len(GAMES)))

        class Table(RuleBasedStateMachine):
            @initialize(seed=st.integers(0, 2**32))
            def sit_down(self, seed):
                # Hypothesis often draws a number again, and that game would be the same.
                self.seed, self.has_begun = seed + run.games, False

            @rule()
            def someone_moves(self):
                if run._is_over(steps):
                    return
                if not self.has_begun:
                    self.has_begun = True
                    run.begin(min(GAMES, key=run.steps.get), self.seed)
                if run.game:
                    run.step()

            def teardown(self):
                if run.game:
                    run.end()

        options = settings(
            max_examples=8,
            stateful_step_count=length,
            phases=[Phase.generate],
            derandomize=False,
            suppress_health_check=list(HealthCheck),
        )
        while not self._is_over(steps):
            machine = seed(f"{run_seed} {self.games}")(lambda: Table())
            run_state_machine_as_test(machine, settings=options)

    def replay(self, ruleset, seed, steps):
        self.begin(ruleset, seed)
        while self.game and self.game.steps < steps:
            self.step()
        if self.game:
            self.report(self.game.story())
            self.end()
