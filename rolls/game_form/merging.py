"""Two GMs' changes to one game, put together."""

from typing import Any

from django.utils.translation import gettext as _

from campaigns.games.faults import GameError
from campaigns.games.files import checked_game
from campaigns.games.game import Game
from campaigns.lib.refusals import Conflict

REPLACE = "replace"  # the field that lets a GM's own version win


def merged(opened: Game, mine: Game, theirs: Game) -> Game:
    """Merges two edits of a game. Raises `Conflict` if they change one part or do not fit."""
    if theirs == opened:
        return mine
    try:
        return checked_game(_merged(*(game.as_json() for game in (opened, mine, theirs))))
    except GameError as error:
        raise _conflict() from error


def _merged(opened: Any, mine: Any, theirs: Any) -> Any:
    if theirs in (opened, mine):
        return mine
    if mine == opened:
        return theirs
    versions = [opened or {}, mine, theirs]
    if all(isinstance(each, dict) for each in versions):
        parts = {key: _merged(*(each.get(key) for each in versions)) for key in mine | theirs}
        return {key: part for key, part in parts.items() if part is not None}
    # Tests and groups are merged one by one, while neither GM has added, moved or removed any.
    if (keys := _keys(opened)) and keys == _keys(mine) == _keys(theirs):
        return [_merged(*each) for each in zip(*versions, strict=True)]
    raise _conflict()


def _keys(rows: Any) -> list[Any]:
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return []
    keys = [row.get("key") or row.get("name") for row in rows]
    return keys if all(keys) else []


def _conflict() -> Conflict:
    message = _(
        "The game was changed in the same place since you opened it, so nothing was saved. "
        "What you typed is still here. See the other version in a new tab, or replace it."
    )
    return Conflict(message, REPLACE)
