"""Asks the `rolls` app, which keeps pools and conditions, how play has left a character."""

from typing import Any

from django.dispatch import Signal

from campaigns.games.figures import Figure
from campaigns.models import Member
from characters.models import Character
from characters.sheets.vitality import figure_of

# A receiver returns `figure` as play has left `character`, as far as `viewer` knows.
figure_wanted = Signal()


def figure_known_to(viewer: Member, character: Character) -> Figure:
    """Returns a character with its pools and conditions. The caller checks who may read it."""
    asked = {"viewer": viewer, "character": character, "figure": figure_of(character)}
    ((_receiver, figure),) = figure_wanted.send(None, **asked)
    assert isinstance(figure, Figure)
    return figure


def as_json(figure: Figure) -> dict[str, Any]:
    return {
        "values": figure.values,
        "pools": {key: gauge._asdict() for key, gauge in figure.pools.items()},
        "conditions": list(figure.conditions),
        "powers": list(figure.powers),
    }
