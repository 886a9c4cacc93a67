"""Whose view of an entry is filed. A viewer reads only what was filed for their audiences."""

from collections.abc import Sequence

from campaigns.models import Viewer
from rolls.log import gate
from rolls.log.kind import Seen
from rolls.models import Entry

GM, TABLE = "gm", "table"
_GM, _TABLE = Viewer(is_gm=True), Viewer()


def audiences_of(viewer: Viewer) -> list[str]:
    if viewer.is_gm:
        return [GM]
    return [TABLE, viewer.seat_id.hex] if viewer.seat_id else [TABLE]


def views_of(entry: Entry, rulings: Sequence[Entry] = ()) -> list[tuple[list[str], Seen]]:
    """Returns each way in which the entry is seen, and by whom. The GM's comes first."""
    reveals = (later for later in rulings if later.kind == gate.REVEAL)
    seats = {seat.hex: Viewer(seat) for each in (entry, *reveals) for seat in each.seats}
    is_for_all = gate.is_for_the_table(entry) or gate.is_revealed(rulings)
    others = {TABLE: _TABLE} if is_for_all else seats
    if not (entry.sealed or entry.gm_only or rulings):
        whole = gate.seen_by(_GM, entry)
        return [([GM, *others], whole)] if whole else []
    return [
        ([audience], seen)
        for audience, viewer in ({GM: _GM} | others).items()
        if (seen := gate.seen_by(viewer, entry, rulings))
    ]
