"""The tests of the built-in games as release 0.1.0 decided them, written apart from their files.

Stored rolls only name these tests, so the games' files must give the same answers for ever.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from campaigns.games.dice import Outcome, Standing, Throw, Verdict
from rolls.rules.odds import sums

BEST, WORST = 18, 3

_GOAL_STANDINGS = {
    Outcome.CRITICAL_SUCCESS: Standing.PAST,
    Outcome.SUCCESS: Standing.PAST,
    Outcome.TIE: Standing.TRYING,
    Outcome.FAILURE: Standing.TRYING,
    Outcome.CATASTROPHE: Standing.LOCKED,
}


def critical(throw: Throw) -> int | None:
    return throw.sum if throw.sum in (BEST, WORST) else None


def goal_outcome(player: Throw, gm: Throw) -> Outcome:
    if player.sum == BEST:
        return Outcome.CRITICAL_SUCCESS
    if player.sum == WORST:
        return Outcome.CATASTROPHE
    if player.total > gm.total:
        return Outcome.SUCCESS
    return Outcome.TIE if player.total == gm.total else Outcome.FAILURE


def goal_verdict(outcome: Outcome, passive: bool = False) -> Verdict:
    return Verdict(outcome, _GOAL_STANDINGS[outcome])


def goal(player: Throw, gm: Throw, passive: bool = False) -> Verdict:
    return goal_verdict(goal_outcome(player, gm))


def contest_verdict(outcome: Outcome, passive: bool) -> Verdict:
    """What an outcome means when no critical brought it about."""
    if outcome == Outcome.AGENT:
        return Verdict(outcome, Standing.PAST, "wins")
    if outcome == Outcome.BOTH_FAIL:
        return Verdict(outcome, Standing.LOCKED, "both_worst")
    if passive:
        return Verdict(outcome, Standing.TRYING, "unnoticed")
    return Verdict(outcome, Standing.CLOSED, "even" if outcome == Outcome.TIE else "loses")


_CRITICAL_CONTESTS = {
    (WORST, WORST): Verdict(Outcome.BOTH_FAIL, Standing.LOCKED, "both_worst"),
    (BEST, BEST): Verdict(Outcome.TIE, Standing.CLOSED, "both_best"),
    (BEST, WORST): Verdict(Outcome.AGENT, Standing.PAST, "agent_best reactor_worst"),
    (BEST, None): Verdict(Outcome.AGENT, Standing.PAST, "agent_best"),
    (None, WORST): Verdict(Outcome.AGENT, Standing.PAST, "reactor_worst"),
    (WORST, BEST): Verdict(Outcome.REACTOR, Standing.LOCKED, "agent_worst reactor_best"),
    (WORST, None): Verdict(Outcome.REACTOR, Standing.LOCKED, "agent_worst"),
    (None, BEST): Verdict(Outcome.REACTOR, Standing.CLOSED, "reactor_best"),
}


def contest(agent: Throw, reactor: Throw, passive: bool = False) -> Verdict:
    if critical(agent) or critical(reactor):
        return _CRITICAL_CONTESTS[critical(agent), critical(reactor)]
    if agent.total > reactor.total:
        return contest_verdict(Outcome.AGENT, passive)
    outcome = Outcome.TIE if agent.total == reactor.total else Outcome.REACTOR
    return contest_verdict(outcome, passive)


def check_verdict(outcome: Outcome, passive: bool = False) -> Verdict:
    return Verdict(outcome, Standing.PAST if outcome == Outcome.SUCCESS else Standing.TRYING)


def check(player: Throw, difficulty: Throw, passive: bool = False) -> Verdict:
    """The difficulty is a side that throws no dice."""
    return check_verdict(Outcome.SUCCESS if player.total >= difficulty.total else Outcome.FAILURE)


def resisted_verdict(outcome: Outcome, passive: bool = False) -> Verdict:
    return Verdict(outcome, Standing.PAST if outcome == Outcome.AGENT else Standing.CLOSED)


def resisted(agent: Throw, reactor: Throw, passive: bool = False) -> Verdict:
    """A tie is no result: both sides throw again."""
    if agent.total == reactor.total:
        return resisted_verdict(Outcome.TIE)
    return resisted_verdict(Outcome.AGENT if agent.total > reactor.total else Outcome.REACTOR)


@dataclass(frozen=True)
class Test:
    __test__ = False  # a test of the game, not of pytest

    key: str
    dice: tuple[int, int]  # how many d6 each side throws
    outcomes: tuple[Outcome, ...]  # a tie that is not among them is thrown again
    decide: Callable[[Throw, Throw, bool], Verdict]
    ruled: Callable[[Outcome, bool], Verdict]  # for an outcome that the GM imposes
    is_opposed: bool = False  # the second side is a character, not a difficulty
    has_criticals: bool = False
    difficulties: range = range(0)
    usual_difficulties: range = range(0)

    @property
    def allows_marginal(self) -> bool:
        return Outcome.TIE in self.outcomes and not self.is_opposed

    @property
    def marginal_outcome(self) -> str:
        return Outcome.TIE

    def chances(self, own: int, other: int, passive: bool) -> Mapping[Verdict, Fraction]:
        chances: dict[Verdict, Fraction] = {}
        for (first, p), (second, q) in product(*(sums(dice).items() for dice in self.dice)):
            verdict = self.decide(Throw((first,), own), Throw((second,), other), passive)
            if verdict.outcome in self.outcomes:
                chances[verdict] = chances.get(verdict, Fraction()) + p * q
        decided = sum(chances.values())  # below 1 where ties are thrown again
        return {verdict: chance / decided for verdict, chance in chances.items()}


GOAL = Test(
    "goal",
    dice=(3, 3),
    outcomes=(
        Outcome.CRITICAL_SUCCESS,
        Outcome.SUCCESS,
        Outcome.TIE,
        Outcome.FAILURE,
        Outcome.CATASTROPHE,
    ),
    decide=goal,
    ruled=goal_verdict,
    has_criticals=True,
    difficulties=range(6),
    usual_difficulties=range(6),
)
CONTEST = Test(
    "contest",
    dice=(3, 3),
    outcomes=(Outcome.AGENT, Outcome.TIE, Outcome.REACTOR, Outcome.BOTH_FAIL),
    decide=contest,
    ruled=contest_verdict,
    is_opposed=True,
    has_criticals=True,
)
CHECK = Test(
    "check",
    dice=(2, 0),
    outcomes=(Outcome.SUCCESS, Outcome.FAILURE),
    decide=check,
    ruled=check_verdict,
    difficulties=range(-99, 100),
    usual_difficulties=range(6, 15),
)
RESISTED = Test(
    "resisted",
    dice=(2, 2),
    outcomes=(Outcome.AGENT, Outcome.REACTOR),
    decide=resisted,
    ruled=resisted_verdict,
    is_opposed=True,
)
TESTS = {test.key: test for test in (GOAL, CONTEST, CHECK, RESISTED)}
