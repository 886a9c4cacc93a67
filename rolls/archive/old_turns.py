"""Before version 3, an export may say only whose turn it is, and not who is still owed one."""

from collections.abc import Iterator
from typing import Any

from rolls.archive.rows import row_from
from rolls.archive.tables import ExportedTable
from rolls.combat.models import Combatant

# The mark of a hidden NPC whom the table's turn had passed.
_DUE = "due"


class OldTurns:
    """Holds a file's combatants until all are read, and then gives each the turns it is owed."""

    def __init__(self) -> None:
        self._rows: list[tuple[Combatant, bool, bool]] = []

    def take(self, table: ExportedTable, written: dict[str, Any]) -> None:
        lacks_owed, is_due = written.get("owed") is None, written.get("turn") == _DUE
        upgraded = written | ({"owed": 0} if lacks_owed else {}) | ({"turn": ""} if is_due else {})
        row = row_from(table, upgraded)
        assert isinstance(row, Combatant)
        self._rows.append((row, lacks_owed, is_due))

    def rows(self) -> Iterator[Combatant]:
        has_reached_the_turn = False
        for row, lacks_owed, is_due in sorted(self._rows, key=lambda each: each[0].place):
            has_reached_the_turn |= row.turn == Combatant.Turn.NOW
            if lacks_owed:
                row.owed = has_reached_the_turn + is_due
            yield row
