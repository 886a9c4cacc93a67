"""The keys that a form's parts get, so that what refers to a part follows it when it is renamed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from campaigns.games import names
from campaigns.games.formulas import fold_name
from campaigns.games.game import Game
from campaigns.games.texts import Keyed
from rolls.game_form.fields import Row
from rolls.game_form.spelling import Formulas

IN_FORMULAS = ("skills", "values", "pools")


class Naming:
    """Gives each part its key. With `in_play`, a renamed part keeps the key that sheets use."""

    def __init__(self, base: Game, *, in_play: bool) -> None:
        self.in_play = in_play
        self.new_keys: dict[str, dict[str, str]] = defaultdict(dict)  # by kind, then by old key
        self.written: dict[str, dict[str, str]] = defaultdict(dict)  # by kind, then by name
        self._renamed: dict[str, str] = {}
        self.formulas = Formulas(base, self._renamed)
        self.new_keys["pools"][names.HIT_POINTS] = names.HIT_POINTS
        for name in (*names.OF_HIT_POINTS, *base.word("hit_points").pair):
            self.written["pools"][fold_name(name)] = names.HIT_POINTS

    def named(self, kind: str, row: Row, before: Keyed | None) -> dict[str, Any]:
        """Returns a part as it was, with the name in `row` and the key that follows from it."""
        name = row.text(before.name if before else None)
        key = fold_name(row.value[:200])
        if before and (self.in_play or row.translating or name is before.name):
            key = before.key
        self.note(kind, row.value, key, before.key if before else None)
        if before and name is not before.name and kind in IN_FORMULAS:
            self._renamed[before.key] = key
        return dict(before or ()) | {"name": name or "", "key": key}

    def note(self, kind: str, name: str, key: str, old_key: str | None) -> None:
        self.written[kind][fold_name(name[:200])] = key
        if old_key:
            self.new_keys[kind][old_key] = key

    def key_of(self, kinds: Iterable[str], typed: str) -> str:
        """Returns the key of a typed name. An unknown name stays, for the game's check to quote."""
        name = fold_name(typed[:200])
        return next((self.written[k][name] for k in kinds if name in self.written[k]), typed)

    def surviving(self, kinds: Iterable[str], keys: Iterable[str | None]) -> list[str]:
        """Returns the new keys of those parts that are still in the form."""
        new = {old: key for kind in kinds for old, key in self.new_keys[kind].items()}
        return [new[key] for key in keys if key in new]

    @property
    def sheet_names(self) -> dict[str, str]:
        """Each way to write what a formula may name, with its key."""
        tables = [self.written[kind] for kind in (*IN_FORMULAS, "settings")]
        pairs = (pair for table in tables for pair in table.items() if pair[0])
        return {written: key for name, key in pairs for written in (name, key)}
