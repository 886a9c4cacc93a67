"""Whose turn it is. Each combatant is owed one turn a round, wherever they stand in the order.

The table's turn never rests on a hidden combatant, and nothing that decides it reads one. A hidden
combatant whom it has passed stays owed that turn, and the GM plays it first. So the table may be
in the next round while the GM finishes this one.

By sides, a round is the players' turn and then the NPCs'. All of a side may act, in any order.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Self

STEPS_KEPT = 100


@dataclass(frozen=True)
class Place:
    id: str
    hidden: bool = False
    standing: bool = True
    group: str = ""  # those who share it take one turn together
    owed: int = 1  # turns still to take, up to the end of the table's round
    missed: bool = False  # was down for their turn of the last round
    is_npc: bool = False

    def goes_with(self, other: "Place") -> bool:
        return (self.group or self.id, self.hidden) == (other.group or other.id, other.hidden)


@dataclass(frozen=True)
class Step:
    """A turn that ended, with what Back needs. A hidden turn changed only its own `actors`."""

    round: int
    actors: tuple[str, ...]
    hidden: bool = False
    turn: str | None = None
    before: Mapping[str, tuple[int, bool]] = field(default_factory=dict)  # `owed` and `missed`


@dataclass(frozen=True)
class Order:
    round: int
    places: tuple[Place, ...] = ()
    turn: str | None = None  # the turn that players see, which stays put until it ends
    steps: tuple[Step, ...] = ()
    by_sides: bool = False

    def place(self, who: str) -> Place:
        return next(each for each in self.places if each.id == who)

    @property
    def in_the_open(self) -> Self:
        """The order as a player knows it, with no hidden combatants."""
        return replace(self, places=tuple(p for p in self.places if not p.hidden), steps=())

    @property
    def current(self) -> Place | None:
        at_the_table = [self.place(self.turn)] if self.turn else []
        return min([*at_the_table, *self._waiting(hidden=True)], key=self._rank, default=None)

    @property
    def current_side(self) -> list[Place]:
        """Those of the current combatant's side who are owed the same turn, standing or not."""
        lead = self.current
        return [p for p in self.places if lead and (p.is_npc, p.owed) == (lead.is_npc, lead.owed)]

    @property
    def acting(self) -> tuple[str, ...]:
        """The current combatant, with those of their group or side who share the turn."""
        lead = self.current
        if not lead:
            return ()
        if self.by_sides:
            return tuple(p.id for p in self.current_side if p.standing) or (lead.id,)
        sharing = (p for p in self._waiting(lead.hidden) if p.owed == lead.owed)
        return (lead.id, *(p.id for p in sharing if p != lead and p.goes_with(lead)))

    @property
    def current_round(self) -> int:
        """The round that the current turn belongs to."""
        return self.round + 1 - (self.current.owed if self.current else 1)

    @property
    def turns_left(self) -> int:
        return sum(each.standing and each.owed > 0 for each in self.places)

    def settled(self) -> Self:
        """Gives the table's turn to the first who is owed one, unless someone holds it."""
        if any(p.id == self.turn and p.owed and not p.hidden for p in self.places):
            return self
        first = min(self._waiting(hidden=False), key=self._rank, default=None)
        return replace(self, turn=first.id if first else None)

    def opened(self) -> Self:
        """By sides, only the players who beat every NPC in the open act in the first round."""
        behind = dropwhile(lambda p: not (p.is_npc and p.standing), self.in_the_open.places)
        slow = [p.id for p in behind if self.by_sides and not p.is_npc]
        return self._changing(slow, lambda each: replace(each, owed=0))

    def after_turn(self, *, at_the_table: bool = False, only: Collection[str] = ()) -> Self:
        """Ends the current turn or, `at_the_table`, the one that players see.

        By sides, it may end for `only` some of those who share it.
        """
        view = self.in_the_open if at_the_table else self
        actors = tuple(who for who in view.acting if who in only or not (only and self.by_sides))
        ended = self._changing(actors, lambda each: replace(each, owed=each.owed - 1))
        if actors and all(self.place(who).hidden for who in actors):
            return ended._remembering(Step(self.round, actors, hidden=True))
        if self.by_sides and (lead := view.current) and lead.is_npc:
            # A player who joined or rose during the NPCs' turn acts with the others, next round.
            late = [p.id for p in self._waiting(False) if not p.is_npc and p.owed >= lead.owed]
            ended = ended._changing(late, lambda each: replace(each, owed=lead.owed - 1))
        return ended._remembering(self._step(actors))._handed_on()

    def next_round(self) -> Self:
        """Begins the next round. Whoever has not acted loses the turn."""
        places = tuple(replace(each, owed=1, missed=False) for each in self.places)
        begun = replace(self, round=self.round + 1, places=places, turn=None)
        return begun._remembering(self._step(())).settled()

    def back(self) -> Self:
        """Undoes the end of the last turn. Whoever joined since is owed a turn in that round."""
        step, earlier = self.steps[-1], replace(self, steps=self.steps[:-1])
        if step.hidden:
            owing = earlier._changing(step.actors, lambda each: replace(each, owed=each.owed + 1))
            return owing._claimed_by(step.actors[0])

        def as_then(place: Place) -> Place:
            owed, missed = step.before.get(place.id, (1, False))
            return replace(place, owed=owed, missed=missed)

        places = tuple(map(as_then, self.places))
        return replace(earlier, round=step.round, places=places, turn=step.turn).settled()

    def joined(self, newcomer: Place, index: int) -> Self:
        """Adds a combatant. Call `settled` once all have joined.

        Going back within this round gives no turn to one who joins with none owed.
        """
        has_acted = {} if newcomer.owed else {newcomer.id: (0, False)}
        steps = tuple(
            replace(step, before={**step.before, **has_acted}) if step.round == self.round else step
            for step in self.steps
        )
        places = (*self.places[:index], newcomer, *self.places[index:])
        return replace(self, places=places, steps=steps)

    def without(self, who: str) -> Self:
        steps = tuple(
            replace(
                step,
                actors=tuple(each for each in step.actors if each != who),
                before={each: then for each, then in step.before.items() if each != who},
            )
            for step in self.steps
            if step.actors != (who,)
        )
        left = replace(self, places=tuple(p for p in self.places if p.id != who), steps=steps)
        return left._handed_on() if self.turn == who else left

    def moved(self, who: str, *, up: bool) -> Self:
        """Moves a combatant's group past the next one. A visible group skips hidden ones too."""
        mover, places = self.place(who), list(self.places if up else reversed(self.places))
        group = [each for each in places if each.goes_with(mover)]
        rest = [each for each in places if not each.goes_with(mover)]
        ahead = [p for p in places[: places.index(group[0])] if mover.hidden or not p.hidden]
        index = next((n for n, p in enumerate(rest) if ahead and p.goes_with(ahead[-1])), 0)
        rest[index:index] = group
        return replace(self, places=tuple(rest if up else reversed(rest)))

    def given_back(self, who: str) -> Self:
        """Undoes a combatant's fall, and gives them at once the turn that passed them by."""
        round_is_new = all(each.owed for each in self.in_the_open.places)

        def restored(place: Place) -> Place:
            owed = place.owed + (place.missed and round_is_new)
            return replace(place, standing=True, owed=owed, missed=False)

        return self._changing([who], restored)._claimed_by(who)

    def revealed(self, who: str) -> Self:
        """Shows a hidden combatant, who then takes any turn they are owed in the open."""
        return self._changing([who], lambda each: replace(each, hidden=False))._claimed_by(who)

    def concealed(self, who: str) -> Self:
        """Hides a combatant. If it is their turn, they keep it, and the table moves on."""
        hiding = self._changing([who], lambda each: replace(each, hidden=True))
        return hiding._handed_on() if self.turn == who else hiding

    def _rank(self, place: Place) -> tuple[int, bool, int]:
        return -place.owed, self.by_sides and place.is_npc, self.places.index(place)

    def _waiting(self, hidden: bool) -> list[Place]:
        return [p for p in self.places if p.hidden == hidden and p.standing and p.owed]

    def _changing(self, ids: Collection[str], change: Callable[[Place], Place]) -> Self:
        return replace(self, places=tuple(change(p) if p.id in ids else p for p in self.places))

    def _claimed_by(self, who: str) -> Self:
        place = self.place(who)
        is_ahead = not self.turn or self._rank(place) < self._rank(self.place(self.turn))
        may = is_ahead and place in self._waiting(hidden=False)
        return replace(self, turn=who) if may else self

    def _handed_on(self) -> Self:
        passed = replace(self, turn=None).settled()
        if passed.turn:
            return passed
        places = tuple(
            replace(p, owed=p.owed + 1, missed=False)
            if p.standing
            else replace(p, owed=1, missed=p.owed > 0)
            for p in self.places
        )
        return replace(passed, round=self.round + 1, places=places).settled()

    def _step(self, actors: tuple[str, ...]) -> Step:
        before = {each.id: (each.owed, each.missed) for each in self.places}
        return Step(self.round, actors, turn=self.turn, before=before)

    def _remembering(self, step: Step) -> Self:
        return replace(self, steps=(*self.steps, step)[-STEPS_KEPT:])
