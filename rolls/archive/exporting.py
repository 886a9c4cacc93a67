"""A campaign as one JSON document, written a row at a time. docs/proof.md describes the format."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

from django.db.models import BinaryField, QuerySet
from django.utils import timezone

from campaigns.lib.snapshots import snapshot
from campaigns.models import Member
from rolls import log
from rolls.archive.reading import FORMAT, VERSION, Json
from rolls.archive.tables import CAMPAIGN, TABLES, ExportedTable
from rolls.archive.verifying import GM, TABLE, check_after
from rolls.history.paging import BATCH, entries_at
from rolls.log import chain, gate
from rolls.log.kind import Seen
from rolls.models import Entry

CHUNK = 256 * 1024


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat(timespec="microseconds") if isinstance(value, datetime) else str(value)


_encode = json.JSONEncoder(default=_as_text, ensure_ascii=False, separators=(",", ":")).encode


def export(member: Member) -> Iterator[bytes]:
    """Streams the export. The zone is taken now, as the file is written after the view returns."""
    return _chunks(member, timezone.get_current_timezone())


def _chunks(member: Member, zone: tzinfo) -> Iterator[bytes]:
    # What can change is read at one instant and set aside, so a slow download holds no transaction.
    with SpooledTemporaryFile(CHUNK) as aside:
        with snapshot():
            heads = log.heads_of(member.campaign_id, True, False)
            for text in _beginning(member, heads, zone):
                aside.write(text.encode())
        aside.seek(0)
        yield from iter(partial(aside.read, CHUNK), b"")
    # Cut by the entries written, not by those read: a short chunk would betray secret ones.
    lines = _log(member, heads.position, zone)
    while text := "".join(islice(lines, BATCH)):
        yield text.encode()


def _beginning(member: Member, heads: log.Heads, zone: tzinfo) -> Iterator[str]:
    chains = {TABLE: heads.chains[True]} | ({GM: heads.chains[False]} if member.is_gm else {})
    header = {
        "format": FORMAT,
        "version": VERSION,
        "view": "gm" if member.is_gm else "player",
        "seat": member.id,
        "zone": str(zone),
        "chains": {name: {"length": end[0], "head": end[1]} for name, end in chains.items()},
        "campaign": list(_rows(member, CAMPAIGN)).pop(),
    }
    yield _encode(header).removesuffix("}")
    for table in TABLES:
        if member.is_gm or table.share:
            yield f',\n"{table.name}":['
            for place, row in enumerate(_rows(member, table)):
                yield f"{',' if place else ''}\n{_encode(row)}"
            yield "]"


def _rows(member: Member, table: ExportedTable) -> Iterator[Json]:
    rows, share = table.rows(member.campaign), table.share
    if member.is_gm:
        yield from _values(table, rows, [each.name for each in table.fields])
    elif share:
        own = share.own_columns.split()
        columns = share.columns.split()
        wanted = [*columns, *own, share.owner] if own else columns
        shared = _values(table, rows.filter(share.rows(member)), dict.fromkeys(wanted))
        for row in share.as_known(member, shared):
            is_theirs = bool(own) and row[share.owner] == member.id
            yield {name: row[name] for name in (columns + own if is_theirs else columns)}


def _values(table: ExportedTable, rows: QuerySet[Any], names: Iterable[str]) -> Iterator[Json]:
    """Reads a table's rows: one at a time if they hold binary data, which may be megabytes."""
    if any(isinstance(each, BinaryField) for each in table.fields):
        # By the key alone, or each read would work out again which rows the member may have.
        values = table.model._base_manager.values(*names)
        return (values.get(pk=key) for key in list(rows.values_list("pk", flat=True)))
    return rows.values(*names).iterator(BATCH)


def _log(member: Member, end: int, zone: tzinfo) -> Iterator[str]:
    yield ',\n"entries":['
    count, last, check = 0, None, ""
    for entry, seen in _seen_up_to(member, end):
        written = _written(entry, seen, zone) | {"follows": last}
        written["check"] = check = check_after(check, written)
        yield f"{',' if count else ''}\n{_encode(written)}"
        count, last = count + 1, entry.id
    yield f'],\n"end":{_encode({"entries": count, "last": last, "check": check})}}}\n'


def _seen_up_to(member: Member, end: int) -> Iterator[tuple[Entry, Seen]]:
    for entries in entries_at(member, range(1, end + 1)):
        rulings = gate.rulings_on([each for each in entries if each.sealed and not member.is_gm])
        gate.load_shares([*entries, *(each for some in rulings.values() for each in some)], end)
        for entry in entries:
            so_far = [each for each in rulings.get(entry.id, ()) if each.position <= end]
            if seen := gate.seen_by(member.viewer, entry, so_far):
                yield entry, seen


def _written(entry: Entry, seen: Seen, zone: tzinfo) -> Json:
    written = entry.record() | {
        "local_time": _as_text(entry.at.astimezone(zone)),
        "chain": TABLE if entry.known else GM,
        "sealed": _part(entry.sealed_salt, entry.sealed, is_open=seen.for_gm or seen.revealed),
        "gm_only": _part(entry.gm_only_salt, entry.gm_only, is_open=seen.for_gm),
        "digest": entry.digest,
    }
    if not (entry.known or seen.for_gm):
        # Its place in the GM's chain would count the secret entries before it.
        written |= {"chain": None, "link": None, "digest": None}
    return written


def _part(salt: str, facts: Json, *, is_open: bool) -> dict[str, Any]:
    """Writes a part or only its digest. An empty part has a digest too, so nobody can tell."""
    if is_open:
        return {"salt": salt, "facts": facts}
    return {"commitment": chain.commitment(salt, facts)}
