"""Stores an imported campaign in short transactions, so that other tables play on meanwhile.

Until its last step, the campaign is marked as deleted and nobody sits in it, so no one can see or
restore it. What a crash leaves is erased by the next import of it, or with the deleted campaigns.
"""

import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from datetime import timedelta
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django.db import transaction
from django.db.models import ForeignKey, Model
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.group.deletion import Superseded, erase_campaign, step_in_deleted
from campaigns.lib.disk import require_disk_room
from campaigns.lib.records import AppendOnly
from campaigns.lib.refusals import Conflict
from campaigns.models import Campaign

BATCH_ROWS = 500
BATCH_BYTES = 4 * 1024 * 1024

# A reference that is filled in once its target is there: model, row, column and target.
Postponed = tuple[type[Model], UUID, str, UUID]


class Spool(ExitStack):
    """Checked rows, set aside in a temporary file for each model."""

    def __init__(self) -> None:
        super().__init__()
        self.files: dict[type[Model], IO[bytes]] = {}
        self.size = self._checked_up_to = 0

    def add(self, row: Model) -> None:
        if type(row) not in self.files:
            self.files[type(row)] = self.enter_context(TemporaryFile())  # noqa: SIM115
        data = pickle.dumps(row)
        self.size += len(data)
        if self.size > self._checked_up_to:
            require_disk_room(temporary=len(data) + BATCH_BYTES)
            self._checked_up_to = self.size + BATCH_BYTES
        self.files[type(row)].write(data)

    def batches(self, model: type[Model]) -> Iterator[list[Model]]:
        file = self.files[model]
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            stop = min(end, file.tell() + BATCH_BYTES)
            batch: list[Model] = []
            while file.tell() < stop and len(batch) < BATCH_ROWS:
                batch.append(pickle.load(file))
            yield batch


def require_new(campaign_id: UUID) -> None:
    """Refuses a campaign that is here already, unless it is deleted and nobody sits in it."""
    here = Campaign.objects.filter(id=campaign_id)
    if here.filter(deleted_at=None).exists() or here.filter(members__user__isnull=False).exists():
        message = _("This campaign is already here. If it was deleted, its GM can bring it back.")
        raise Conflict(message, "file")


@contextmanager
def stored_out_of_sight(campaign: Campaign, spool: Spool) -> Iterator[Callable[[], None]]:
    """Gives the function that makes the campaign visible. Any failure erases it again."""

    def show() -> None:
        with step_in_deleted(hidden):
            Campaign.objects.filter(id=campaign.id).update(deleted_at=None)

    require_disk_room(stored=2 * spool.size)  # The rows, and as much again for their indexes.
    hidden = copy(campaign)
    postponed = _postpone([hidden], set())
    try:
        _erase_earlier_try(campaign.id)
        hidden.deleted_at = timezone.now()
        with transaction.atomic():
            hidden.save(force_insert=True)
        try:
            _write(hidden, spool, postponed)
            yield show
        except Exception:
            with suppress(Superseded):
                erase_campaign(hidden)
            raise
    except Superseded:
        message = _("This campaign was sent again meanwhile. Look for it on your home page.")
        raise Conflict(message, "file") from None


def _erase_earlier_try(campaign_id: UUID) -> None:
    """Erases an earlier import of this campaign, and stops one that is still writing it."""
    with transaction.atomic():
        earlier = Campaign.objects.select_for_update(no_key=True).filter(id=campaign_id).first()
        require_new(campaign_id)
        if not (earlier and earlier.deleted_at):
            return
        earlier.deleted_at -= timedelta(microseconds=1)
        earlier.save(update_fields=["deleted_at"])
    erase_campaign(earlier)


def _write(hidden: Campaign, spool: Spool, postponed: list[Postponed]) -> None:
    written: set[object] = {Campaign}
    for model in _targets_first(spool.files):
        for batch in spool.batches(model):
            require_disk_room()  # Something else may be filling the disk too.
            postponed += _postpone(batch, written)
            with step_in_deleted(hidden):
                model._base_manager.bulk_create(batch)
        written.add(model)
    for start in range(0, len(postponed), BATCH_ROWS):
        with step_in_deleted(hidden):
            for model, row_id, column, target in postponed[start : start + BATCH_ROWS]:
                model._base_manager.filter(pk=row_id).update(**{column: target})


def _references(model: type[Model]) -> "list[ForeignKey[Any, Any]]":
    return [field for field in model._meta.fields if isinstance(field, ForeignKey)]


def _can_wait(field: "ForeignKey[Any, Any]") -> bool:
    return field.null and not issubclass(field.model, AppendOnly)


def _postpone(rows: list[Model], written: set[object]) -> list[Postponed]:
    """Empties the references to tables that are not written yet, and returns them."""
    model, postponed = type(rows[0]), []
    for field in _references(model):
        if field.related_model not in written and _can_wait(field):
            for row in rows:
                if target := getattr(row, field.attname):
                    postponed.append((model, row.pk, field.attname, target))
                    setattr(row, field.attname, None)
    return postponed


def _targets_first(models: Mapping[type[Model], object]) -> list[type[Model]]:
    """Orders models so that references' targets come first. A circle is cut where one can wait."""
    needs: dict[Any, set[Any]] = {
        model: {field.related_model for field in _references(model)} & models.keys() - {model}
        for model in models
    }
    while True:
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            for target, model in pairwise(error.args[1]):
                if all(_can_wait(f) for f in _references(model) if f.related_model is target):
                    needs[model].remove(target)
                    break
            else:
                raise
