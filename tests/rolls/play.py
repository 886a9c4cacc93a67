"""Short ways to set a scene and to load the dice."""

from contextlib import contextmanager
from unittest import mock

from rolls.checks import throwing
from rolls.checks.terms import Terms
from rolls.log import gate
from rolls.obstacles import obstacles, requests
from rolls.obstacles.requests import Asking

WORST, LOW, MIDDLE, HIGH, BEST = (1, 1, 1), (1, 2, 2), (3, 3, 4), (5, 6, 6), (6, 6, 6)


@contextmanager
def dice(*throws):
    """The server's next dice. All of them must be used, and no more."""
    faces = [face for throw in throws for face in throw]
    with mock.patch.object(throwing, "die", lambda sides: faces.pop(0)):
        yield
    assert faces == []


def marsh(**changes):
    return Terms(**{"test": "goal", "skill": "pilotagem", "difficulty": 3} | changes)


def sneaking_past(reactor, **changes):
    terms = {"test": "contest", "skill": "camuflagem", "reactor_id": reactor.id, "passive": True}
    return Terms(**terms | changes)


def on_the_table(cast, terms, name="The marsh"):
    obstacle = obstacles.prepare(by=cast.gm, name=name, terms=terms)
    obstacles.reveal(by=cast.gm, obstacle_id=obstacle.id)
    return obstacle


def ask(cast, terms, *characters, name="", **options):
    asking = Asking(character_ids=[character.id for character in characters], **options)
    return requests.ask_anew(by=cast.gm, terms=terms, asking=asking, name=name)


def ask_at(cast, obstacle, *characters, **options):
    asking = Asking(character_ids=[character.id for character in characters], **options)
    return requests.ask(by=cast.gm, obstacle_id=obstacle.id, asking=asking)


def try_it(member, obstacle, character, *throws):
    with dice(*throws):
        return requests.attempt(by=member, obstacle_id=obstacle.id, character_id=character.id)[-1]


def log_of(member):
    """What this seat sees of the log, oldest first."""
    known = gate.entries_known_to(member.viewer, member.campaign_id)
    return gate.seen_all(member.viewer, known.order_by("position"))
