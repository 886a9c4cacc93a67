"""Copies every table as it stood at one instant, while people go on playing."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import models
from django.utils.translation import gettext as _

from campaigns.lib.snapshots import snapshot
from config.backups import archive
from config.backups.schema import Migration, applied_migrations, known_migrations, models_after
from config.database import schema_lock


def save(path: Path) -> int:
    with snapshot():
        return archive.write(path, _contents())


def streamed() -> Iterator[bytes]:
    """Makes a backup as it is downloaded, so that it needs no room and leaves no file."""
    with schema_lock(), snapshot():
        yield from _contents()


def _contents() -> archive.Contents:
    """Reads by the database's migrations, not today's models, as before an upgrade."""
    migrations = understood_migrations()
    tables = (_rows_of(label, model) for label, model in models_after(migrations).items())
    return archive.Contents(archive.Header(migrations, settings.SECRET_KEY), tables)


def understood_migrations() -> set[Migration]:
    applied = applied_migrations()
    if unknown := applied - known_migrations():
        message = _(
            "This database was used by a newer release of Quartel (it has the migration %s). "
            "Upgrade Quartel, or restore a backup made before that release."
        )
        raise CommandError(message % ".".join(min(unknown)))
    return applied


def _rows_of(label: str, model: type[models.Model]) -> archive.Rows:
    names = [field.attname for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.order_by().values_list(*names)
    # A picture's row may be megabytes long.
    has_bytes = any(isinstance(field, models.BinaryField) for field in model._meta.fields)
    return archive.Rows(label, names, rows.iterator(chunk_size=10 if has_bytes else 1000))
