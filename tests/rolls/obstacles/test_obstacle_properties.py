"""Any order of attempts, rounds, locks and rulings, checked against a model of its own."""

from contextlib import suppress
from itertools import cycle
from unittest import mock

import pytest
from django.db import transaction
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from campaigns.lib.refusals import Refusal
from rolls.checks import throwing
from rolls.obstacles import obstacles, requests, rulings
from tests.cast import make_cast
from tests.rolls.play import HIGH, LOW, MIDDLE, WORST, ask_at, marsh, on_the_table

# Both characters have Endurance 3 or less, so against difficulty 3 these always fall as named.
THROWS = {
    "failure": LOW + HIGH,
    "success": HIGH + LOW,
    "catastrophe": WORST + LOW,
    "tie": MIDDLE * 2,
}
ENDINGS = {"success": "past", "catastrophe": "locked"}
people = st.sampled_from([0, 1])
outcomes = st.sampled_from(["failure", "failure", "tie", "catastrophe", "success"])


class Marsh(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.cast = cast = make_cast(driver={"resistencia": 3}, scout={"resistencia": 3})
        self.players = [(cast.ana, cast.driver), (cast.bia, cast.scout)]
        self.obstacle = on_the_table(cast, marsh(skill="resistencia"))
        self.round, self.squad_locked = 1, False
        self.attempts = []  # those not voided: who, round, entry, and how it ended

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def own(self, who):
        return [attempt for attempt in self.attempts if attempt["who"] == who]

    def is_stopped(self, who):
        return self.squad_locked or any(attempt["ending"] for attempt in self.own(who))

    def throw(self, who, results, act):
        faces = cycle(face for result in results for face in THROWS[result])
        entries = []
        with mock.patch.object(throwing, "die", lambda sides: next(faces)), suppress(Refusal):
            entries = act()
        for entry in entries:
            assert not self.is_stopped(who), "an attempt past a lock or a success"
            assert entry.round not in [each["round"] for each in self.own(who)], "two in a round"
            ending = ENDINGS.get(entry.facts["outcome"])
            self.attempts.append(
                {"who": who, "round": entry.round, "id": entry.id, "ending": ending}
            )
        return entries

    @rule(who=people, results=st.lists(outcomes, min_size=1, max_size=3), by_gm=st.booleans())
    def attempt(self, who, results, by_gm):
        member, character = self.players[who]
        is_free = not self.is_stopped(who) and all(a["round"] < self.round for a in self.own(who))
        ids = {"obstacle_id": self.obstacle.id, "character_id": character.id}
        by = self.cast.gm if by_gm else member
        entries = self.throw(who, results, lambda: requests.attempt(by=by, **ids))
        assert entries or not is_free, "a free attempt was refused"

    @rule(who=people, rounds=st.integers(1, 3))
    def ask(self, who, rounds):
        with suppress(Refusal):
            ask_at(self.cast, self.obstacle, self.players[who][1], rounds=rounds)

    @rule()
    def next_round(self):
        obstacles.advance_round(by=self.cast.gm)
        self.round += 1

    @precondition(lambda self: any(attempt["ending"] == "locked" for attempt in self.attempts))
    @rule()
    def extend_lock(self):
        with suppress(Refusal):
            obstacles.extend_lock(by=self.cast.gm, obstacle_id=self.obstacle.id)
        self.squad_locked = True

    @rule(who=st.none() | people)
    def lift_lock(self, who):
        character_id = None if who is None else self.players[who][1].id
        with suppress(Refusal):
            obstacles.lift_lock(
                by=self.cast.gm, obstacle_id=self.obstacle.id, character_id=character_id
            )
        if self.squad_locked and who is not None:
            return
        self.squad_locked = False
        for attempt in self.attempts if who is None else self.own(who):
            if attempt["ending"] == "locked":
                attempt["ending"] = None

    @precondition(lambda self: self.attempts)
    @rule(
        data=st.data(), ruling=st.sampled_from(["void", "grant_marginal", "overrule"]), to=outcomes
    )
    def rule_on_an_attempt(self, data, ruling, to):
        attempt = self.attempts[data.draw(st.integers(0, len(self.attempts) - 1))]
        with suppress(Refusal):
            rulings.apply(by=self.cast.gm, entry_id=attempt["id"], ruling=ruling, outcome=to)
            was_a_lock = attempt["ending"] == "locked"
            attempt["ending"] = "past" if ruling == "grant_marginal" else ENDINGS.get(to)
            if ruling == "void":
                self.attempts.remove(attempt)
            if was_a_lock and not any(each["ending"] == "locked" for each in self.attempts):
                self.squad_locked = False


@pytest.mark.once
def test_nobody_gets_two_attempts_in_a_round_or_one_past_a_lock(db):
    # Shrinking a failure takes five minutes.
    quick = settings(max_examples=40, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(Marsh, settings=quick)
