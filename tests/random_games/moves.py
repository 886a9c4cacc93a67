"""Chooses the next move: one that a screen offers or, now and then, one that it may not."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from tests.random_games.actions import LEFT_OUT, WEIGHTS
from tests.random_games.faults import Fault, problems_in
from tests.random_games.forms import Filled, could_send, fill_in
from tests.random_games.offers import Offer, offers_in, parse, path_of, route_of
from tests.random_games.seats import Seat

CARDS_IN_REACH = 12
DEEPEST = 4
STRAYING = 0.12
NOT_FROM_A_PAGE = {*LEFT_OUT, "table:table"}


@dataclass(frozen=True)
class Move:
    seat: Seat
    address: str
    filled: Filled
    trail: tuple[Offer, ...] = ()  # the links that led to its form
    # False if the seat's screens lack it now. None where either answer is right: for an old copy
    # of a form that is still offered, and for a player's form that the GM sends.
    is_offered: bool | None = True

    @property
    def route(self):
        return route_of(self.address)

    def value(self, name):
        return self.filled.values.get(name, [""])[-1]


@dataclass
class Chooser:
    game: object
    # By route: forms that someone was offered and filled in, sent or not.
    remembered: dict = field(default_factory=lambda: defaultdict(list))
    # By a form's address: the links to the dialogs and pages that have held it.
    sources: dict = field(default_factory=lambda: defaultdict(dict))

    def next_move(self, luck):
        if self.remembered and luck.random() < STRAYING:
            return self._stray(luck)
        while not (move := self._offered(luck)):
            pass
        self.remembered[move.route].append(move)
        return move

    def _offered(self, luck):
        """Gives None where the links lead to no button."""
        cards = CARDS_IN_REACH if luck.random() < 0.8 else None
        seat, offer = _pick([(s, s.offers(cards)) for s in self.game.seats], luck)
        trail = []
        while offer.kind != "post":
            if offer.route == "table:table":
                self.game.tell(f"{seat.name} opens “{offer.label}”: {offer.address}")
                seat.open(offer.address)
                return None
            trail.append(offer)
            offers = self._follow(seat, offer)
            if offers is None:
                raise self._dead_link(seat, trail)
            offers = [o for o in offers if o.route not in NOT_FROM_A_PAGE and o not in trail]
            if not offers or len(trail) > DEEPEST:
                return None
            _, offer = _pick([(seat, offers)], luck)
            if offer.kind == "post":
                self._remember_another(seat, offers, trail, luck)
        return self._move(seat, offer, trail, luck)

    def _move(self, seat, offer, trail, luck):
        scene = "" if any(link.kind == "page" for link in trail) else seat.scene
        filled = fill_in(offer, luck, scene)
        return filled and Move(seat, offer.address, filled, tuple(trail))

    def _remember_another(self, seat, offers, trail, luck):
        """A form that is filled in and not sent stands for a dialog that is left open."""
        offer = luck.choice([each for each in offers if each.kind == "post"])
        if move := self._move(seat, offer, trail, luck):
            self.remembered[move.route].append(move)

    def _follow(self, seat, link):
        """What the dialog or page offers, or None if it does not open."""
        answer = seat.get(link.address, as_dialog=link.kind == "dialog")
        if answer.status_code == 302:
            answer = seat.get(answer.url)
        if answer.status_code >= 400:
            return None
        page = parse(answer.text)
        offers = offers_in(page.css_first("main") or page)
        for offer in offers:
            if offer.kind == "post":
                self.sources[path_of(offer.address)][link.address] = link
        return offers

    def _dead_link(self, seat, trail):
        link = trail[-1]
        answer = seat.get(link.address, as_dialog=link.kind == "dialog")
        self.game.tell(f"{seat.name}: {' › '.join(each.label for each in trail)}: {link.address}")
        said = " ".join(text for _, text in problems_in(answer))
        return Fault(f"An offered link to {link.route} gives {answer.status_code}", said)

    def _stray(self, luck):
        """Sends a form from earlier in the game, as its own seat or as another."""
        move = luck.choice(self.remembered[luck.choice(list(self.remembered))][-5:])
        seat = move.seat if luck.random() < 0.5 else luck.choice(self.game.seats)
        acts_for_a_player = seat.is_gm and not move.seat.is_gm
        is_offered = None if acts_for_a_player or self._is_offered(seat, move) else False
        return replace(move, seat=seat, is_offered=is_offered)

    def _is_offered(self, seat, move):
        path = path_of(move.address)

        def is_among(offers):
            forms = (o for o in offers if o.kind == "post" and path_of(o.address) == path)
            return any(could_send(form, move.filled.values) for form in forms)

        links = list(self.sources[path].values())
        return is_among(seat.offers()) or any(
            is_among(self._follow(seat, link) or ()) for link in [*move.trail[-1:], *links[-3:]]
        )


def _pick(offers_by_seat, luck):
    """First a route, so that a grid of a hundred links is no likelier than one button."""
    by_route = defaultdict(lambda: defaultdict(list))
    for seat, offers in offers_by_seat:
        for offer in offers:
            if offer.route not in LEFT_OUT:
                by_route[offer.route][seat].append(offer)
    (route,) = luck.choices(list(by_route), [WEIGHTS.get(each, 1) for each in by_route])
    seat = luck.choice(list(by_route[route]))
    return seat, luck.choice(by_route[route][seat])
