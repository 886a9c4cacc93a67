import os

from tests.open_pages import on_another_server
from tests.random_games.faults import Fault, difference
from tests.random_games.invariants.base import Invariant
from tests.random_games.offers import parse
from tests.random_games.seats import live_parts

RELOAD_EVERY = int(os.environ.get("RANDOM_RELOAD_EVERY", 1))


class PushedEqualsFresh(Invariant):
    """An open table shows what a reload would.

    A load costs as much as the rest of a step, so the seats are checked one at a time.
    """

    def after(self, step):
        turn, steps_since = divmod(self.game.steps, RELOAD_EVERY)
        if not steps_since:
            self._check(self.game.seats[turn % len(self.game.seats)])

    def at_the_end(self):
        for seat in self.game.seats:
            self._check(seat)

    def _check(self, seat):
        with on_another_server():
            page = parse(seat.get(seat.address).text)
        fresh = live_parts(page)
        for id in sorted(fresh.keys() | seat.live.keys()):
            if lines := difference(seat.live.get(id, ""), fresh.get(id, "")):
                raise Fault(f"#{id} is stale", f"{seat.name} has (-), and would load (+):\n{lines}")
        self._check_story(seat, seat.cards_in(page), not page.css_first("#log > .later"))

    def _check_story(self, seat, fresh, has_the_end):
        """Each holds only a stretch of the story, so they are compared where both reach."""
        for id in (each for each in fresh if each in seat.cards):
            if lines := difference(seat.cards[id], fresh[id]):
                kind = parse(fresh[id]).css_first(".entry").attributes["data-kind"]
                details = f"{seat.name} has (-), and would load (+), in {id}:\n{lines}"
                raise Fault(f"The card of a {kind} is stale", details)
        # A revealed roll moves to the end of an open table, and is loaded in its own place.
        pushed, loaded = (
            [id for id, html in cards.items() if " data-revealed" not in html]
            for cards in (seat.cards, fresh)
        )
        if has_the_end:
            length = min(len(pushed), len(loaded)) or max(len(pushed), len(loaded))
            if pushed[-length:] != loaded[-length:]:
                lines = difference(*("".join(f"<{id}>" for id in ids) for ids in (pushed, loaded)))
                raise Fault("The story's cards differ", f"For {seat.name}:\n{lines}")
