"""A page that is made of panels: frozen values, each of which draws one live element."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple, Protocol
from uuid import UUID

from django.db.models import Model
from django.http import QueryDict

from campaigns.slices import State


class Panel(NamedTuple):
    """A template and all that it may show. Equal panels draw the same HTML."""

    template: str
    names: tuple[str, ...]
    values: tuple[object, ...]

    @property
    def context(self) -> dict[str, object]:
        return dict(zip(self.names, self.values, strict=True))


def panel(template: str, **values: object) -> Panel:
    return Panel(template, _names(*values), tuple(values.values()))


@cache
def _names(*names: str) -> tuple[str, ...]:
    """Gives one tuple to all panels with these names, since every open screen keeps its panels."""
    return names


Panels = Mapping[str, Panel]
Shortcut = Callable[[State, UUID, Panels], Panels]
_shortcuts: dict[frozenset[str], Shortcut] = {}  # by the tables that were written


def shortcut(model: type[Model]) -> Callable[[Shortcut], Shortcut]:
    """Marks a function that spares working out every panel, when only this model changed.

    It takes the state, a seat's id and that screen's panels, and gives those that may differ.
    """

    def register(function: Shortcut) -> Shortcut:
        _shortcuts[frozenset([model._meta.db_table])] = function
        return function

    return register


def shortcut_for(written: set[str]) -> Shortcut | None:
    return _shortcuts.get(frozenset(written))


class PanelPage(Protocol):
    """A view that has this as its `panels` is kept up to date without being run again."""

    def seen_by(self, state: State, seat_id: UUID, query: QueryDict) -> Mapping[str, Panel]:
        """Gives the panels by the ids of their elements, or raises Http404. It makes no query."""

    def drawer(self, campaign_id: UUID) -> Callable[[Panel], str]: ...
