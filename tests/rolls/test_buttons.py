"""What is offered works: no seat is shown a button that the server would refuse.

The random games try one button at a time. These try them all, at a few awkward moments.
"""

import re

import pytest
from django.db import transaction

from campaigns import game_sessions
from campaigns.models import Member, Role
from characters.points.missions import close_mission, start_mission
from characters.sheets.npcs import retire_npc
from rolls.combat import dying, props, turns
from rolls.obstacles import obstacles
from tests.cast import make_character, signed_in
from tests.random_games.faults import problems_in
from tests.random_games.forms import Filled, as_it_stands
from tests.random_games.offers import offers_in_html
from tests.random_games.seats import HTMX
from tests.rolls.combat.skirmish import attack, borrow, fight, hurt, url
from tests.rolls.play import (
    HIGH,
    LOW,
    MIDDLE,
    WORST,
    ask,
    marsh,
    on_the_table,
    sneaking_past,
    try_it,
)

pytestmark = pytest.mark.once


class Presser:
    """Presses every button on a page and in the dialogs that it opens, and rolls each back."""

    def __init__(self, member):
        self.name, self.client = member.name, signed_in(member)
        self.pressed, self.refused, self._tried = set(), [], set()

    def visit(self, url, headers=None):
        answer = self.client.get(url, headers=headers)
        if not self._worked(answer, url, Filled("", {})):
            return
        for offer in offers_in_html(answer.text):
            if offer.kind == "post":
                self._press_each(offer)
            elif offer.kind == "dialog" and self._is_new(offer.address):
                self.visit(offer.address, HTMX)

    def _press_each(self, offer):
        for filled in as_it_stands(offer):
            if self._is_new(offer.address, filled.values):
                with transaction.atomic():
                    answer = self.client.post(offer.address, filled.values, headers=HTMX)
                    transaction.set_rollback(True)
                if self._worked(answer, offer.address, filled):
                    self.pressed.add(offer.route)

    def _is_new(self, *press):
        """One skill, or one number, stands for the rest."""
        alike = re.sub(r"skill=\w+|'-?\d+'", "", repr(press))
        is_new = alike not in self._tried
        self._tried.add(alike)
        return is_new

    def _worked(self, answer, address, filled):
        """A refusal is fair only if it asks for a field that was left empty."""
        if answer.status_code < 400:
            return True
        problems = problems_in(answer)
        if not (problems and all(filled.explains(field) for field, _ in problems)):
            self.refused.append(f"{self.name}: “{filled.label}” {address}: {problems}")
        return False


def press_everything(cast, *seats):
    """Gives the routes that took a press."""
    pressers = [Presser(seat) for seat in seats]
    for presser, seat in zip(pressers, seats, strict=True):
        sheets = [url(cast, "characters:sheet", each.id) for each in seat.characters.all()]
        for page in ("/", url(cast, "table:table"), *sheets):
            presser.visit(page)
    refused = [line for presser in pressers for line in presser.refused]
    assert not refused, "\n".join(refused)
    return set().union(*(presser.pressed for presser in pressers))


@pytest.fixture
def mission(cast):
    mission = start_mission(by=cast.gm, name="Ponte")
    game_sessions.open_session(by=cast.gm)
    return mission


def test_on_the_way_in(cast, mission):
    sniper = make_character(cast.campaign, "Sniper", {}, hidden=True)
    bog = on_the_table(cast, marsh())
    try_it(cast.ana, bog, cast.driver, HIGH, LOW)
    try_it(cast.bia, bog, cast.scout, WORST, LOW)
    gate = on_the_table(cast, sneaking_past(cast.sentry), "The gate")
    try_it(cast.bia, gate, cast.scout, LOW, HIGH)
    ask(cast, marsh(difficulty=4), cast.driver, dice=[MIDDLE, MIDDLE], roll_now=True)
    ask(cast, sneaking_past(cast.driver, passive=False), sniper, cast.scout)
    obstacles.prepare(by=cast.gm, name="The safe", terms=marsh())

    pressed = press_everything(cast, cast.gm, cast.ana, cast.bia, cast.spectator)

    names = "answer attempt roll ask ask_at rule lift_lock next_round reveal_obstacle"
    assert {f"table:{name}" for name in names.split()} <= pressed


def test_in_a_fight_with_one_down_and_one_now_watching(cast, mission):
    borrow(cast)
    props.make_prop(by=cast.gm, design=props.Design(name="Door", dno=9), hidden=False)
    on_the_table(cast, marsh())
    fight(cast, (cast.scout, HIGH), (cast.sentry, MIDDLE), (cast.driver, LOW))
    ask(cast, marsh(), cast.driver, cast.scout)
    attack(cast, cast.sentry, cast.driver, dice=[HIGH, LOW])
    hurt(cast, cast.driver, 20)
    Member.objects.filter(id=cast.bia.id).update(role=Role.SPECTATOR)

    pressed = press_everything(cast, cast.gm, cast.ana, cast.bia)

    names = "next_turn act terms attack fighter dismiss_hit roll_dying strike end"
    assert {f"combat:{name}" for name in names.split()} <= pressed


def test_after_the_fight_and_after_the_mission(cast, mission):
    borrow(cast)
    on_the_table(cast, sneaking_past(cast.sentry), "The gate")
    fight(cast, (cast.scout, HIGH), (cast.sentry, MIDDLE))
    attack(cast, cast.scout, cast.sentry)
    hurt(cast, cast.driver, 20)
    dying.confirm_death(by=cast.gm, character_id=cast.driver.id)
    hurt(cast, cast.scout, 2)
    turns.end_fight(by=cast.gm)
    assert "table:answer" not in press_everything(cast, cast.bia)

    retire_npc(by=cast.gm, npc_id=cast.sentry.id)
    assert "table:attempt" not in press_everything(cast, cast.gm, cast.ana, cast.bia)

    close_mission(by=cast.gm, mission_id=mission.id, dead=[])
    assert "characters:start_mission" in press_everything(cast, cast.gm, cast.bia)
