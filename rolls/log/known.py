"""The gate's rule as a condition for queries of entries.

Every page of the log needs it, and Django would take longer to build its subqueries than the
database takes to run them. So it is written in SQL.
"""

from typing import Any
from uuid import UUID

from django.db.models import BooleanField, Func

_COLUMNS = "id", "subject_id", "known", "visibility", "player_id", "other_player_id", "readers"
_WRITTEN_FOR = "{known} OR {player_id} = %s OR {other_player_id} = %s OR {readers} LIKE %s"
# An entry about another is shared with that one, unless it is secret.
_KNOWN = (
    _WRITTEN_FOR
    + """ OR ({visibility} <> 'secret' AND EXISTS (
        SELECT 1 FROM rolls_sharedentry shared
        WHERE shared.entry_id = COALESCE({subject_id}, {id})))"""
)
_REVEALED = f"""EXISTS (
    SELECT 1 FROM rolls_entry reveal
    WHERE reveal.kind = 'reveal' AND reveal.subject_id = {{id}} AND reveal.subject_id IS NOT NULL
        AND ({_KNOWN.format(**{name: f"reveal.{name}" for name in _COLUMNS})}))"""


class KnownTo(Func):
    """Holds where `gate.may_know` does, for a seat that is no GM's. No seat is a visitor."""

    output_field = BooleanField()
    conditions: tuple[str, ...] = (_KNOWN,)

    def __init__(self, seat_id: UUID | None) -> None:
        super().__init__(*_COLUMNS)
        self.values = [seat_id.hex, seat_id.hex, f"%{seat_id}%"] if seat_id else [None] * 3

    def as_sql(self, compiler: Any, *others: Any, **options: Any) -> tuple[str, list[Any]]:
        written = (compiler.compile(column)[0] for column in self.get_source_expressions())
        either = " OR ".join(self.conditions).format(**dict(zip(_COLUMNS, written, strict=True)))
        return f"({either})", self.values * len(self.conditions)


class ReadableBy(KnownTo):
    """Holds also for a roll whose reveal the seat knows of."""

    conditions = _KNOWN, _REVEALED


class ToldTo(KnownTo):
    """Holds as `ReadableBy` does, but not for what the seat can read only since it was shared."""

    conditions = _WRITTEN_FOR, _REVEALED
