"""Game files: reading one, writing one, and those that come with Quartel."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from campaigns.games import checking
from campaigns.games.faults import Cause, GameError
from campaigns.games.game import Game
from campaigns.games.parts import Power

MAX_FILE_LENGTH = 300_000
MAX_KEY_PARTS = 20
BUILT_IN = ("vingador", "mhanan")
STARTERS = ("embers", "tide", "dust", "twenty", "under", "partial", "pool")
SHIPPED = (*BUILT_IN, *STARTERS)

_CAUSES = {
    "missing": Cause.MISSING,
    "extra_forbidden": Cause.UNKNOWN_KEY,
    "literal_error": Cause.NOT_A_CHOICE,
    "string_pattern_mismatch": Cause.BAD_CHARACTERS,
    "string_unicode": Cause.BAD_CHARACTERS,
    "string_too_long": Cause.TOO_LONG,
    "too_long": Cause.TOO_MANY,
    "string_too_short": Cause.TOO_SHORT,
    "too_short": Cause.TOO_SHORT,
    "less_than_equal": Cause.TOO_HIGH,
    "greater_than_equal": Cause.TOO_LOW,
}
# tomllib takes quadratic time and memory over a key of thousands of dotted parts.
_KEY_PART = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*{_KEY_PART}){{{MAX_KEY_PARTS}}}")


@cache
def shipped_game(key: str) -> Game:
    """Returns one of the games in `BUILT_IN` or `STARTERS`."""
    if key not in SHIPPED:
        raise KeyError(key)
    return stored_game(shipped_file(key))


def shipped_file(key: str) -> str:
    return (files(__package__) / "shipped" / f"{key}.toml").read_text("utf-8")


def stored_game(text: str) -> Game:
    """Reads a file that `read_game` once took, unchecked, so a stricter check stops no campaign."""
    return Game.model_validate(_table_in(text))


def read_game(text: str) -> Game:
    """Reads a game from TOML, and raises `GameError` unless it can be played."""
    return checked_game(_table_in(text))


def _table_in(text: str) -> dict[str, Any]:
    if len(text) > MAX_FILE_LENGTH:
        raise GameError(Cause.TOO_LARGE, limit=MAX_FILE_LENGTH)
    if deep := _DEEP_KEY.search(text):
        raise GameError(Cause.NOT_TOML, line=text.count("\n", 0, deep.start()) + 1)
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line ([0-9]+), column [0-9]+\)$", str(error))
        line = int(found[1]) if found else len(text.splitlines())
        raise GameError(Cause.NOT_TOML, line=line) from error
    if isinstance(tests := table.get("tests"), dict):
        table["tests"] = [
            test | {"key": key} if isinstance(test, dict) else test for key, test in tests.items()
        ]
    return table


def checked_game(data: Mapping[str, Any]) -> Game:
    """Makes a game from data shaped as `Game.as_json` gives it. Raises `GameError`."""
    try:
        game = Game.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the better clue.
        errors = error.errors()
        first = next((each for each in errors if each["type"] == "extra_forbidden"), errors[0])
        raise _refusal(first, data) from error
    if len(write_game(game)) > MAX_FILE_LENGTH:
        raise GameError(Cause.TOO_LARGE, limit=MAX_FILE_LENGTH)
    checking.check(game)
    return game


def checked_power(data: Mapping[str, Any]) -> Power:
    """Reads one power apart from any game. Raises `GameError`."""
    try:
        return Power.model_validate(data)
    except ValidationError as error:
        raise _refusal(error.errors()[0], data) from error


def write_game(game: Game) -> str:
    table = game.model_dump(exclude_defaults=True)
    table["tests"] = {test.pop("key"): test for test in table["tests"]}
    return tomli_w.dumps(table, indent=2)


def _refusal(error: ErrorDetails, data: Any) -> GameError:
    """Names the key as its author wrote it: a test by its key, and a string as one value."""
    path: list[str] = []
    for step in error["loc"]:
        if isinstance(data, str | int | float) or step == "[key]":
            break
        if isinstance(step, int):
            data = data[step] if isinstance(data, list | tuple) and step < len(data) else None
            is_test = path == ["tests"] and isinstance(data, dict) and "key" in data
            path.append(str(data["key"] if is_test else step + 1)[:80])
        else:
            data = data.get(step) if isinstance(data, dict) else None
            path.append(step[:80])
    context = error.get("ctx", {})
    limit = next(
        (context[k] for k in ("max_length", "min_length", "le", "ge") if k in context), None
    )
    cause = _CAUSES.get(error["type"], Cause.WRONG_TYPE)
    choices = ", ".join(re.findall(r"(?!or\b)\b\w+", context.get("expected", "")))
    return GameError(cause, ".".join(path), limit=limit, detail=choices)
