"""A character as play has left it. Pools and conditions are kept a layer above, which answers."""

from typing import Any

from django.dispatch import Signal

from campaigns.games.figures import Figure
from campaigns.models import Member
from characters.models import Character
from characters.sheets.vitality import figure_of

# What has happened to `figure`, of `character`, as far as `viewer` knows? The answer is a figure.
figure_wanted = Signal()


def figure_known_to(viewer: Member, character: Character) -> Figure:
    """The caller makes sure that the viewer may read this character's sheet."""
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
