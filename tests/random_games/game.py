"""One game, played a step at a time. All that happens in it follows from its seed."""

from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from unittest import mock

from django.db import transaction
from django.http import HttpResponse
from django.test.signals import template_rendered

from characters.models import Character, Item
from rolls.checks import throwing
from rolls.combat.models import Prop
from rolls.models import Entry, Scene
from rolls.obstacles.models import Obstacle
from tests.open_pages import deliver, hearing
from tests.random_games.faults import ID, problems_in
from tests.random_games.invariants import INVARIANTS
from tests.random_games.moves import Chooser, Move
from tests.random_games.offers import parse, route_of
from tests.random_games.opening import set_the_table
from tests.random_games.seats import Seat


@dataclass(frozen=True)
class Step:
    move: Move
    answer: HttpResponse
    entries: list[Entry]  # those that it wrote
    sent: dict[Seat, bytes]  # what each seat's stream carried

    @property
    def was_taken(self):
        return self.answer.status_code < 400


class Game:
    """A context manager, which leaves the database as it found it."""

    def __init__(self, ruleset, seed):
        self.ruleset, self.seed, self.steps = ruleset, seed, 0
        self._story, self._names = [], {}

    def __enter__(self):
        dice = Random(f"{self.seed} dice")
        self.luck = Random(f"{self.ruleset} {self.seed}")
        with ExitStack() as stack:
            stack.enter_context(transaction.atomic())
            stack.callback(transaction.set_rollback, True)
            stack.enter_context(mock.patch.object(throwing, "die", lambda n: dice.randint(1, n)))
            # The test client would copy the context of every template that is drawn.
            stack.enter_context(mock.patch.object(template_rendered, "send", lambda **signal: []))
            self._heard = stack.enter_context(hearing())
            members, opening = set_the_table(self.ruleset, self.luck)
            self.tell(f"A game of {self.ruleset}: {opening}.")
            self.campaign, self.seats = members[0].campaign, [Seat(each) for each in members]
            self.gm, self.players = self.seats[0], self.seats[1:]
            self.log = list(self.campaign.entries.order_by("position"))
            self._chooser = Chooser(self)
            self._invariants = [invariant(self) for invariant in INVARIANTS]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def play_a_step(self):
        self.steps += 1
        move = self._chooser.next_move(self.luck)
        self.tell(_in_words(move))
        for invariant in self._invariants:
            invariant.before(move)
        self._heard.clear()
        answer = move.seat.post(move.address, move.filled.values)
        step = Step(move, answer, self._new_entries(), self._deliver())
        self._tell_outcome(step)
        for invariant in self._invariants:
            invariant.after(step)
        if route_of(to := answer.get("HX-Redirect", "/")) == "table:table":
            move.seat.open(to.partition("#")[0])
        return step

    def end(self):
        self._learn_names()
        for invariant in self._invariants:
            invariant.at_the_end()

    def _new_entries(self):
        last = self.log[-1].position if self.log else 0
        new = list(self.campaign.entries.filter(position__gt=last).order_by("position"))
        self.log += new
        return new

    def _deliver(self):
        delivered = deliver([seat.tab for seat in self.seats], self._heard)
        for seat, (_, entries) in zip(self.seats, delivered, strict=True):
            seat.receive(entries)
        return {seat: sent for seat, (sent, _) in zip(self.seats, delivered, strict=True)}

    def tell(self, line):
        self._story.append(f"{self.steps:4}. {line}")

    def _tell_outcome(self, step):
        if not step.was_taken:
            said = " ".join(text for _, text in problems_in(step.answer))
            self._story.append(f"        refused, {step.answer.status_code}: {said}")
        for entry in step.entries:
            card = parse(self.gm.cards.get(f"entry-{entry.id}", ""))
            said = [each.text(separator=" ") for each in card.css(".entry-title, .who, .verdict")]
            words = " ".join(" · ".join(said).split())
            self._story.append(f"        {entry.id}, {entry.visibility} {entry.kind}: {words}")

    def _learn_names(self):
        self._names |= {str(each.id): f"entry {each.position}" for each in self.log}
        self._names |= {str(seat.member.id): seat.name for seat in self.seats}
        for model in (Character, Item, Obstacle, Prop, Scene):
            rows = model.objects.filter(campaign=self.campaign).exclude(name="")
            self._names |= {str(id): name for id, name in rows.values_list("id", "name")}

    def story(self, ending=""):
        """What has happened so far, with names in place of ids."""
        if not transaction.get_rollback():
            self._learn_names()
        text = "\n".join([*self._story, ending]).replace(f"/c/{self.campaign.id}", "")
        return ID.sub(lambda id: f"<{self._names.get(id[0], id[0][:4])}>", text)


def _in_words(move):
    taps = " › ".join([*(link.label for link in move.trail), move.filled.label])
    given = {name: ", ".join(values) for name, values in move.filled.values.items() if any(values)}
    fields = " ".join(f"{name}={value!r}" for name, value in given.items())
    how = {True: "", None: " sends an old form", False: " sends what is not offered"}
    return f"{move.seat.name}{how[move.is_offered]}: {taps}  [{move.address} {fields}]"
