"""An import works in bounded steps, and nobody sees it until it is whole."""

import io
import json
import shutil
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.access import live_seats
from campaigns.group import deletion
from campaigns.lib.refusals import Conflict, Invalid, Throttled, TooLarge
from campaigns.models import Campaign, Member, Mission
from rolls.archive import exporting, importing, reading, storing
from rolls.archive.rows import row_from
from rolls.archive.tables import TABLES, ExportedTable
from rolls.history.models import Posting
from rolls.models import Entry
from tests.cast import signed_in
from tests.pictures.samples import stored
from tests.rolls.history.saga import as_file, exported, taken_away

MEGABYTE = 1024 * 1024


def bring_in(cast, document):
    return importing.import_campaign(user=cast.outsider.user, file=as_file(document))


def before_each_batch(monkeypatch, watch):
    batches = storing.Spool.batches

    def watched(spool, model):
        for batch in batches(spool, model):
            watch(batch)
            yield batch

    monkeypatch.setattr(storing.Spool, "batches", watched)
    monkeypatch.setattr(storing, "BATCH_ROWS", 3)
    monkeypatch.setattr(deletion, "ERASED_AT_A_TIME", 3)


def test_the_lock_is_free_between_batches_and_nobody_sees_the_campaign(
    transactional_db, cast, saga, monkeypatch
):
    document, sizes = taken_away(cast), []

    def watch(batch):
        assert not connection.in_atomic_block
        assert not live_seats().filter(campaign=cast.campaign.id).exists()
        assert not deletion.restorable_seats(cast.outsider.user).exists()
        sizes.append(len(batch))

    before_each_batch(monkeypatch, watch)
    backwards = dict(reversed(document.items()))
    assert exported(bring_in(cast, backwards)) == document
    assert max(sizes) == 3


def test_after_a_crash_the_same_file_is_imported_whole(transactional_db, cast, saga, monkeypatch):
    document = taken_away(cast)

    def crash(batch):
        if Entry.objects.count() > 6:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        before_each_batch(patch, crash)
        bring_in(cast, document)
    assert Campaign.objects.get(id=cast.campaign.id).deleted_at
    assert exported(bring_in(cast, document)) == document


def test_a_second_upload_takes_over_from_one_that_is_still_writing(cast, saga, monkeypatch):
    document, seats = taken_away(cast), []

    def upload_again(batch):
        if Entry.objects.count() > 6:
            monkeypatch.undo()
            seats.append(bring_in(cast, document))

    before_each_batch(monkeypatch, upload_again)
    with pytest.raises(Conflict, match="sent again"):
        bring_in(cast, document)
    assert exported(seats[0]) == document


def test_a_refusal_at_the_last_step_leaves_nothing(transactional_db, cast, saga, monkeypatch):
    document = taken_away(cast)
    before_each_batch(monkeypatch, len)
    with pytest.raises(Invalid, match="role"):
        bring_in(cast, document | {"seat": str(cast.ana.id)})
    assert not Campaign.objects.filter(id=cast.campaign.id).exists()
    assert not Entry.objects.exists()


def with_free_disk(monkeypatch, free):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage._replace(free=free()))


def test_a_nearly_full_disk_refuses_an_import_before_a_row_is_written(cast, saga, monkeypatch):
    document = taken_away(cast)
    monkeypatch.setattr(storing, "BATCH_BYTES", 1000)
    with_free_disk(monkeypatch, lambda: 100 * MEGABYTE + 20_000)
    before_each_batch(monkeypatch, lambda batch: pytest.fail("written"))
    with pytest.raises(TooLarge, match="disk has no room"):
        bring_in(cast, document)
    assert not Campaign.objects.filter(id=cast.campaign.id).exists()


def test_an_import_gives_up_while_play_still_has_room_if_the_disk_fills(cast, saga, monkeypatch):
    document = taken_away(cast)
    with_free_disk(monkeypatch, lambda: (90 if Entry.objects.exists() else 900) * MEGABYTE)
    before_each_batch(monkeypatch, len)
    with pytest.raises(TooLarge, match="disk has no room"):
        bring_in(cast, document)
    assert not Campaign.objects.filter(id=cast.campaign.id).exists()


def test_a_nearly_full_disk_takes_no_large_upload_and_no_picture(cast, monkeypatch):
    with_free_disk(monkeypatch, lambda: 102 * MEGABYTE)
    refused = signed_in(cast.gm).post("/import/", {"file": io.BytesIO(bytes(3 * MEGABYTE))})
    assert (refused.status_code, "disk has no room" in refused.text) == (413, True)
    with_free_disk(monkeypatch, lambda: 100 * MEGABYTE)
    with pytest.raises(TooLarge, match="disk has no room"):
        stored(cast.ana)


class CountedFile(io.BytesIO):
    reads = 0

    def read(self, size=-1):
        self.reads += 1
        return super().read(size)


@pytest.mark.once
@pytest.mark.parametrize("start", [b'{"seat":"', b'{"', b'{"seats":[{"name":"'])
def test_one_endless_string_is_refused_after_a_few_reads(start):
    file = CountedFile(start + b"a" * 20 * MEGABYTE)
    with pytest.raises(TooLarge, match="12 MB"):
        reading.header_of(file)
    assert file.reads < 25
    assert file.tell() <= reading.PIECE_LIMIT + MEGABYTE


def test_too_many_tries_are_refused_before_the_file_is_read(cast, monkeypatch):
    monkeypatch.setattr(importing, "TRIES", replace(importing.TRIES, limit=1))
    with pytest.raises(Invalid):
        importing.import_campaign(user=cast.gm.user, file=io.BytesIO(b"{}"))
    file = CountedFile(b"{}")
    with pytest.raises(Throttled):
        importing.import_campaign(user=cast.gm.user, file=file)
    assert file.reads == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_that_windows_saved_again_opens(cast, saga, encoding):
    document = taken_away(cast)
    file = io.BytesIO(json.dumps(document, ensure_ascii=False, indent=2).encode(encoding))
    assert exported(importing.import_campaign(user=cast.outsider.user, file=file)) == document


def test_binary_columns_travel_a_row_at_a_time(cast, monkeypatch):
    table = ExportedTable("blobs", Posting, "campaign", ("block",), left_out=("id",))
    for module in (exporting, importing):
        monkeypatch.setattr(module, "TABLES", (*TABLES, table))
    picture = bytes(range(256)) * (5 * MEGABYTE // 256)
    for block in range(3):
        Posting.objects.create(campaign=cast.campaign, key=b"\x00", block=block, bits=picture)
    with CaptureQueriesContext(connection) as queries:
        document = taken_away(cast)
    assert sum('AS "bits"' in query["sql"] for query in queries) == 3
    sizes = []
    before_each_batch(monkeypatch, lambda batch: sizes.append((type(batch[0]), len(batch))))

    bring_in(cast, document)

    assert sizes.count((Posting, 1)) == 3
    assert [bytes(row.bits) == picture for row in Posting.objects.all()] == [True] * 3
    for bits in ("not base64", "AAAA" * (reading.BINARY_LIMIT // 3 + 1)):
        with pytest.raises(Invalid, match="“bits”"):
            row_from(table, document["blobs"][0] | {"bits": bits})


def test_an_older_version_opens_and_its_rows_are_upgraded(cast, monkeypatch):
    document = taken_away(cast) | {"version": 1}
    upgrades = {1: lambda row: {}, 2: lambda row: row | {"name": row["name"].upper()}}
    tables = [replace(t, upgrades=upgrades) if t.model is Member else t for t in TABLES]
    monkeypatch.setattr(importing, "TABLES", tables)
    monkeypatch.setattr(reading, "VERSION", reading.VERSION + 1)
    assert bring_in(cast, document).name == cast.gm.name.upper() != cast.gm.name


@pytest.mark.once
def test_tables_that_point_at_each_other_are_cut_where_a_reference_can_wait():
    # The campaign points at its running mission, and every mission at its campaign.
    order = storing._targets_first(dict.fromkeys([Entry, Mission, Campaign]))
    assert order == [Campaign, Mission, Entry]
