"""One character's way through one obstacle."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from campaigns.games.dice import Standing


class Bar(StrEnum):
    """Why there can be no attempt now."""

    PAST = "past"
    LOCKED = "locked"
    CLOSED = "closed"
    SQUAD_LOCKED = "squad_locked"
    TRIED = "tried"


@dataclass(frozen=True)
class Progress:
    standing: Standing = Standing.TRYING
    attempts: int = 0
    first_round: int = 0
    last_round: int = 0

    @property
    def rounds_spent(self) -> int:
        return self.last_round - self.first_round + 1 if self.attempts else 0

    def next_round(self, now: int) -> int:
        return max(now, self.last_round + 1)

    def bar(self, now: int, *, squad_locked: bool, may_go_ahead: bool = False) -> Bar | None:
        if self.standing != Standing.TRYING:
            return Bar(self.standing.value)
        if squad_locked:
            return Bar.SQUAD_LOCKED
        return Bar.TRIED if self.last_round >= now and not may_go_ahead else None


def progress(attempts: Iterable[tuple[int, Standing]]) -> Progress:
    """Sums up the attempts that count, each a round and a standing. The first ending holds."""
    made = sorted(attempts)
    if not made:
        return Progress()
    rounds, standings = zip(*made, strict=True)
    ending = next((each for each in standings if each != Standing.TRYING), Standing.TRYING)
    return Progress(ending, len(made), min(rounds), max(rounds))
