"""The form of the table of who may do what. `table.py` gathers its rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.permissions.world import marked
from tests.routes import all_routes

PEOPLE = ("anonymous", "outsider", "spectator", "another player", "owner", "gm")
ANYONE, SIGNED_IN, MEMBERS, PLAYERS, OWNER_AND_GM, GM = (PEOPLE[first:] for first in range(6))
OWNER = ("owner",)

TEXT = marked("Typed")
ROUTES = {route.name: route for route in all_routes()}
NAME_OF_A_THING = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Row:
    """A valid request. In its query and body, `{driver}` stands for a thing of the world."""

    method: str
    name: str
    allowed: tuple
    ids: str = ""  # the things that its path names, after the campaign
    body: object = None
    query: dict = field(default_factory=dict)
    given: Callable = lambda world: None
    unknown: bool = False  # the members who may not need not know that the thing exists
    stores: bool = True  # for a POST

    @property
    def route(self):
        return ROUTES[self.name]

    @property
    def is_in_a_campaign(self):
        return "campaign_id" in self.route.parameters

    def __str__(self):
        return f"{self.method} {self.name} {self.ids}".strip()


def get(*what, **details):
    return [Row("GET", *what, **details)]


def post(*what, **details):
    return [Row("POST", *what, **details)]


def form(name, allowed, ids="", body=None, **details):
    """A page and the POST that it sends, which are for the same people."""
    return get(name, allowed, ids, **details) + post(name, allowed, ids, body, **details)
